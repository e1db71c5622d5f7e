{apiVersion: v1, kind: Namespace, metadata: {name: shop, uid: ns-1}, spec: {finalizers: [kubernetes]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop, uid: pod-1}, spec: {nodeName: worker-1}, status: {phase: Running}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop, uid: cm-1}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: old, uid: ns-2, deletionTimestamp: "2026-03-01T11:59:40Z"}, spec: {finalizers: [kubernetes]},
  status: {conditions: [{type: NamespaceDeletionContentFailure, status: "True", reason: ContentDeletionFailed, lastTransitionTime: "2026-03-01T12:00:00Z",
    message: "Failed to delete all resource types, 1 remaining: unexpected items still remain in namespace: old for gvr: /v1, Resource=pods"}]}}
---
{apiVersion: v1, kind: Pod, spec: {nodeName: worker-1}, status: {phase: Running},
  metadata: {name: slow, namespace: old, uid: pod-2, deletionTimestamp: "2026-03-01T11:59:55Z", deletionGracePeriodSeconds: 10}}
