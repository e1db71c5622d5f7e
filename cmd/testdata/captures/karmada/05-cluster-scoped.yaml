# Trimmed from what the API server returned while the real controllers ran.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations: {clusterpropagationpolicy.karmada.io/name: reader}
  creationTimestamp: '2026-12-25T10:37:09Z'
  labels: {clusterpropagationpolicy.karmada.io/permanent-id: 4fb4d1ee-6c4d-4659-adeb-ac43f2645ef0}
  name: reader
  uid: d4c6aab0-7363-4a91-9503-3831378c4914
rules:
- apiGroups: ['']
  resources: [pods]
  verbs: [get]
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterPropagationPolicy
metadata:
  creationTimestamp: '2026-12-25T10:37:10Z'
  finalizers: [karmada.io/cluster-propagation-policy-controller]
  generation: 1
  labels: {clusterpropagationpolicy.karmada.io/permanent-id: 4fb4d1ee-6c4d-4659-adeb-ac43f2645ef0}
  name: reader
  uid: 09f5a769-9549-4d1d-9b68-af2de473779e
spec:
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [member1]
  preemption: Never
  preserveResourcesOnDeletion: true
  priority: 0
  resourceSelectors:
  - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: reader}
  schedulerName: default-scheduler
---
apiVersion: work.karmada.io/v1alpha2
kind: ClusterResourceBinding
metadata:
  annotations: {clusterpropagationpolicy.karmada.io/name: reader}
  creationTimestamp: '2026-12-25T10:37:10Z'
  finalizers: [karmada.io/cluster-resource-binding-controller]
  generation: 2
  labels: {clusterpropagationpolicy.karmada.io/permanent-id: 4fb4d1ee-6c4d-4659-adeb-ac43f2645ef0, clusterresourcebinding.karmada.io/permanent-id: 010612a7-4fed-4107-bd73-9c3ebc99c5c8}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/cluster-resource-binding-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: reader-clusterrole
  ownerReferences:
  - {apiVersion: rbac.authorization.k8s.io/v1, blockOwnerDeletion: true, controller: true, kind: ClusterRole, name: reader, uid: d4c6aab0-7363-4a91-9503-3831378c4914}
  uid: ff2e87ce-35ed-44ff-9313-67e5d2a991a5
spec:
  clusters:
  - {name: member1}
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [member1]
  preserveResourcesOnDeletion: true
  resource: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, name: reader, resourceVersion: '1158', uid: d4c6aab0-7363-4a91-9503-3831378c4914}
  schedulerName: default-scheduler
status:
  aggregatedStatus:
  - {applied: true, clusterName: member1, health: Healthy}
  conditions:
  - {lastTransitionTime: '2026-12-25T10:37:13Z', message: All works have been successfully applied, reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {clusterresourcebinding.karmada.io/name: reader-clusterrole, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-12-25T10:37:13Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {clusterresourcebinding.karmada.io/permanent-id: 010612a7-4fed-4107-bd73-9c3ebc99c5c8, work.karmada.io/permanent-id: a1442a5c-348d-47cc-af69-73aa61973fac}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: reader-65fbbc7cc7
  namespace: karmada-es-member1
  uid: 5c7b526d-2ac1-4b88-92ca-7f3589fb6aec
spec:
  preserveResourcesOnDeletion: true
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: reader}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:37:13Z', message: Work is being dispatched to member clusters., reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:37:13Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  creationTimestamp: '2026-12-25T10:33:38Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {work.karmada.io/permanent-id: 094c8ca1-64c2-4d54-9287-dcb2f1fe3abf}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: shop-55c4c4674c
  namespace: karmada-es-member1
  ownerReferences:
  - {apiVersion: v1, blockOwnerDeletion: true, controller: true, kind: Namespace, name: shop, uid: 62083b6e-90b3-4f34-8071-e3c2e3f45381}
  uid: 2491a6ba-41d5-46ec-9ced-7fd77ea2ddd8
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: Namespace
      metadata: {name: shop}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:38Z', message: Work is being dispatched to member clusters., reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:33:38Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
