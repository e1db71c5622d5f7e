{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.example.com, uid: crd-1},
  spec: {group: example.com, names: {kind: Gadget, plural: gadgets}, versions: [{name: v1, served: true, storage: true}, {name: v2, served: true}],
    conversion: {strategy: Webhook, webhook: {clientConfig: {service: {namespace: gadgets, name: convert}}}}}}
---
{apiVersion: example.com/v1, kind: Gadget, metadata: {name: one, namespace: gadgets, uid: gadget-1}}
---
{apiVersion: v1, kind: Service, metadata: {name: convert, namespace: gadgets, uid: svc-1}, spec: {type: ClusterIP}}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, endpoints: [],
  metadata: {name: convert-a, namespace: gadgets, uid: slice-1, creationTimestamp: "2026-03-01T12:00:00Z", labels: {kubernetes.io/service-name: convert}}}
---
{apiVersion: v1, kind: ConfigMap,
  metadata: {name: parent, namespace: shop, uid: cm-1, deletionTimestamp: "2026-03-01T11:00:00Z", finalizers: [foregroundDeletion]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: child, namespace: shop, uid: cm-2,
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: parent, uid: cm-1, blockOwnerDeletion: true}]}}
