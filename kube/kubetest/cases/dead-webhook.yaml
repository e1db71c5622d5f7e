apiVersion: tls.example.com/v1
kind: Certificate
metadata: {name: www, finalizers: [tls.example.com/revoke], annotations: {manager: tls-controller}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: tls-admission}
webhooks:
  - name: validate.tls.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig: {service: {namespace: tls-system, name: tls-webhook}}
    rules: [{apiGroups: [tls.example.com], apiVersions: [v1], resources: [certificates], operations: [CREATE, UPDATE]}]
