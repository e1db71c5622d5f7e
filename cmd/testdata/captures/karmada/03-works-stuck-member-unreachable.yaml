# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T10:33:11Z'
  finalizers: [karmada.io/cluster-controller]
  generation: 4
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/cluster-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: member1
  uid: 9904bee8-2be9-4026-ae59-8b6230d2f156
spec: {syncMode: Push}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:14Z', message: collected complete APIEnablements from the cluster, reason: Complete, status: 'True', type: CompleteAPIEnablements}
  - {lastTransitionTime: '2026-12-25T10:35:49Z', message: cluster is not reachable, reason: ClusterNotReachable, status: 'False', type: Ready}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: gone-configmap, resourcebinding.karmada.io/namespace: t, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-12-25T10:34:58Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:35:21Z'
  finalizers: [karmada.io/execution-controller]
  generation: 3
  labels: {resourcebinding.karmada.io/permanent-id: 8907f4c2-790d-4348-9ccd-93ad8c7b4fa4, work.karmada.io/permanent-id: cd6b7801-0c65-4f14-be9d-b27f7241a39f}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: gone-7454b8c5bd
  namespace: karmada-es-member1
  uid: 71a76f6a-6743-45a7-bbd6-df3e5f8dd570
spec:
  preserveResourcesOnDeletion: true
  suspendDispatching: true
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: gone, namespace: t}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:35:16Z', message: Work dispatching is in a suspended state., reason: SuspendDispatching, status: 'False', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:34:58Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: nr-configmap, resourcebinding.karmada.io/namespace: t, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-12-25T10:34:58Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:35:50Z'
  finalizers: [karmada.io/execution-controller]
  generation: 2
  labels: {resourcebinding.karmada.io/permanent-id: 5f8ca612-2802-4753-8842-f8d5cc56bf8a, work.karmada.io/permanent-id: c3b44b1c-dd19-4829-bdb3-176ce9343b3e}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: nr-8558cfd6f9
  namespace: karmada-es-member1
  uid: a41a34fd-11e8-47cb-b7f6-823df67b0bac
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: nr, namespace: t}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:58Z', message: Work is being dispatched to member clusters., reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:34:58Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: nrp-configmap, resourcebinding.karmada.io/namespace: t, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-12-25T10:34:59Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:35:50Z'
  finalizers: [karmada.io/execution-controller]
  generation: 2
  labels: {resourcebinding.karmada.io/permanent-id: d551d5f2-a9f5-4283-bfd7-67f05912ad64, work.karmada.io/permanent-id: 6062cc31-8039-4128-8d50-efec5b43b55c}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: nrp-77d8c88c59
  namespace: karmada-es-member1
  uid: 14c7bd95-1bc7-4a52-b435-359ce07edd20
spec:
  preserveResourcesOnDeletion: true
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: nrp, namespace: t}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:59Z', message: Work is being dispatched to member clusters., reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:34:59Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
