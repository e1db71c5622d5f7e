# Trimmed from what the API server returned while the real controllers ran.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {propagationpolicy.karmada.io/name: leak, propagationpolicy.karmada.io/namespace: t, resourcebinding.karmada.io/dependencies: '[{"apiVersion":"v1","kind":"ConfigMap","namespace":"t","name":"dd"}]'}
  creationTimestamp: '2026-12-25T10:37:57Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:38:05Z'
  finalizers: [karmada.io/binding-controller, karmada.io/binding-dependencies-distributor]
  generation: 3
  labels: {propagationpolicy.karmada.io/permanent-id: 2fbc2937-ae96-47d4-b9a3-59a1a62321b4, resourcebinding.karmada.io/permanent-id: 127a4597-ee68-4650-8d3f-889069af08fd}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/binding-controller": {}
          v:"karmada.io/binding-dependencies-distributor": {}
      f:status: {}
    manager: karmada-controller-manager
  name: leak-deployment
  namespace: t
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: leak, uid: 1c76c785-320f-4285-9d77-9e6f53a6a9f0}
  uid: de49e709-6a31-4550-aebd-8e466352faad
spec:
  clusters:
  - {name: member1, replicas: 1}
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [member1]
  preserveResourcesOnDeletion: false
  propagateDeps: true
  replicas: 1
  resource: {apiVersion: apps/v1, kind: Deployment, name: leak, namespace: t, resourceVersion: '1462', uid: 1c76c785-320f-4285-9d77-9e6f53a6a9f0}
  schedulerName: default-scheduler
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:37:57Z', message: All works have been successfully applied, reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-25T10:37:57Z'
  finalizers: [karmada.io/binding-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/depended-by-dbb4c585c: 127a4597-ee68-4650-8d3f-889069af08fd, resourcebinding.karmada.io/permanent-id: e3e692f3-86ba-485f-9603-fb81a3c249ac}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/binding-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: dd-configmap
  namespace: t
  ownerReferences:
  - {apiVersion: v1, blockOwnerDeletion: true, controller: true, kind: ConfigMap, name: dd, uid: afa904a2-00a4-4e4d-9fe9-4ca6ec635ca7}
  uid: 48a88760-7954-4b75-8f09-79a7ca4ae841
spec:
  conflictResolution: Abort
  preserveResourcesOnDeletion: false
  requiredBy:
  - clusters:
    - {name: member1, replicas: 1}
    name: leak-deployment
    namespace: t
  resource: {apiVersion: v1, kind: ConfigMap, name: dd, namespace: t, resourceVersion: '1459', uid: afa904a2-00a4-4e4d-9fe9-4ca6ec635ca7}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:37:58Z', message: All works have been successfully applied, reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  annotations: {}
  creationTimestamp: '2026-12-25T10:37:57Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:38:05Z'
  finalizers: [karmada.io/propagation-policy-controller]
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 2fbc2937-ae96-47d4-b9a3-59a1a62321b4}
  name: leak
  namespace: t
  uid: 86ffde61-293a-499b-9264-ba05e34b1d9e
spec:
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [member1]
  preemption: Never
  preserveResourcesOnDeletion: false
  priority: 0
  propagateDeps: true
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment, name: leak, namespace: t}
  schedulerName: default-scheduler
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: dd-configmap, resourcebinding.karmada.io/namespace: t, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-12-25T10:37:57Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: e3e692f3-86ba-485f-9603-fb81a3c249ac, work.karmada.io/permanent-id: 482d51e7-c9ab-44b3-ad78-a32df1af6fda}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: dd-fd548879f
  namespace: karmada-es-member1
  uid: 68b28503-8722-49c1-9854-51fe5a5b7b59
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: dd, namespace: t}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:37:57Z', message: Work is being dispatched to member clusters., reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:37:57Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: leak-deployment, resourcebinding.karmada.io/namespace: t, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-12-25T10:37:57Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 127a4597-ee68-4650-8d3f-889069af08fd, work.karmada.io/permanent-id: 0ba3a49d-c178-488c-bd09-320e2772f554}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: leak-6fcf9849c9
  namespace: karmada-es-member1
  uid: 86daa20e-7be8-42ee-b4da-855de6784b39
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: leak, namespace: t}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:37:57Z', message: Work is being dispatched to member clusters., reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:37:57Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {creationTimestamp: '2026-12-25T10:33:12Z', name: karmada-controller-manager, namespace: karmada-system, uid: 1ff795e3-4cf4-4dc2-9c10-da43546ada25}
spec: {acquireTime: '2026-12-25T10:33:12.830984Z', holderIdentity: host_bc07d944-227b-497c-b7c9-dfea4792ab27, leaseDurationSeconds: 60, leaseTransitions: 0, renewTime: '2026-12-25T10:38:00.192744Z'}
