---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: gadgets.example.com, uid: crd-2, deletionTimestamp: "2026-03-01T11:59:59Z", finalizers: [customresourcecleanup.apiextensions.k8s.io]},
  spec: {group: example.com, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true, storage: true}]}}
---
{apiVersion: example.com/v1, kind: Gadget, metadata: {name: two, namespace: shop, uid: gadget-1}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: guard, uid: hook-1},
  webhooks: [{name: guard.example.com, failurePolicy: Fail, clientConfig: {service: {namespace: shop, name: guard}},
    rules: [{apiGroups: [example.com], apiVersions: ["*"], resources: ["*"], operations: [DELETE]}]}]}
---
{apiVersion: v1, kind: Service, metadata: {name: guard, namespace: shop, uid: svc-1}, spec: {type: ClusterIP}}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, endpoints: [],
  metadata: {name: guard-a, namespace: shop, uid: slice-1, creationTimestamp: "2026-03-01T12:00:00Z", labels: {kubernetes.io/service-name: guard}}}
