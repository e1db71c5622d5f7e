{apiVersion: v1, kind: ServiceAccount, metadata: {name: {{.Name}}, labels: {{.Labels}} }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: {{.Namespace}}-{{.Name}}, labels: {{.Labels}} }
rules:
  - {apiGroups: [{{.Group}}], resources: [{{.Resource}}], verbs: [get, list, watch, update, patch]}
  - {apiGroups: [""], resources: [secrets], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: {{.Namespace}}-{{.Name}}, labels: {{.Labels}} }
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{.Namespace}}-{{.Name}} }
subjects: [{kind: ServiceAccount, name: {{.Name}}, namespace: {{.Namespace}} }]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{.Name}}, labels: {{.Labels}} }
spec:
  selector: {matchLabels: {app: {{.Name}} }}
  template:
    metadata: {labels: {app: {{.Name}} }}
    spec:
      serviceAccountName: {{.Name}}
      containers: [{name: manager, image: example.invalid/{{.Name}} }]
{{- if .Webhook}}
---
apiVersion: v1
kind: Service
metadata: {name: {{.Name}}, labels: {{.Labels}} }
spec: {selector: {app: {{.Name}} }, ports: [{name: https, port: 443}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: {{.Namespace}}-{{.Name}}, labels: {{.Labels}} }
webhooks:
  - name: validate.{{.Group}}
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: {{.Namespace}}, name: {{.Name}} }, caBundle: {{.CABundle}} }
    rules: [{apiGroups: [{{.Group}}], apiVersions: [v1], resources: [{{.Resource}}], operations: [UPDATE, DELETE]}]
{{- end}}
