# Trimmed from what the API server returned while the real controllers ran.
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {propagationpolicy.karmada.io/name: api, propagationpolicy.karmada.io/namespace: shop}
  creationTimestamp: '2026-12-25T10:33:42Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 2c75b0f4-2557-4525-94c9-b80ae1b7e28b}
  name: api
  namespace: shop
  uid: 82c642d0-58bd-4222-a559-9571cf479b83
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations: {propagationpolicy.karmada.io/name: web, propagationpolicy.karmada.io/namespace: shop}
  creationTimestamp: '2026-12-25T10:33:42Z'
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 07b05cad-6aec-4660-bfeb-e74e2b7417ea}
  name: web
  namespace: shop
  uid: 54e54376-a376-4a0d-a35a-a6995ff41537
---
apiVersion: v1
data: {a: b}
kind: ConfigMap
metadata:
  annotations: {propagationpolicy.karmada.io/name: own, propagationpolicy.karmada.io/namespace: shop}
  creationTimestamp: '2026-12-25T10:33:41Z'
  labels: {propagationpolicy.karmada.io/permanent-id: dd8775f8-7e63-4c48-8c65-954823eb41b5}
  name: own
  namespace: shop
  uid: 1b1b297f-e02a-4152-addb-50f0bf7f869a
---
apiVersion: v1
data: {a: b}
kind: ConfigMap
metadata: {creationTimestamp: '2026-12-25T10:33:41Z', name: shared, namespace: shop, uid: 3f73f10c-1f79-4e8d-af91-f2d40cccdb8d}
---
apiVersion: v1
data: {a: b}
kind: ConfigMap
metadata: {creationTimestamp: '2026-12-25T10:33:41Z', name: web-only, namespace: shop, uid: 4f5fbfc7-e8c6-4175-9c47-f47d7bad4ac6}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  annotations: {}
  creationTimestamp: '2026-12-25T10:33:43Z'
  finalizers: [karmada.io/propagation-policy-controller]
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: 2c75b0f4-2557-4525-94c9-b80ae1b7e28b}
  name: api
  namespace: shop
  uid: 83fcee28-3cfd-4842-9ceb-90f6039263a8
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
  - {apiVersion: apps/v1, kind: Deployment, name: api, namespace: shop}
  schedulerName: default-scheduler
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  annotations: {}
  creationTimestamp: '2026-12-25T10:33:44Z'
  finalizers: [karmada.io/propagation-policy-controller]
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: dd8775f8-7e63-4c48-8c65-954823eb41b5}
  name: own
  namespace: shop
  uid: e4a7ddb8-9c43-4aa3-8e04-941cbabcac88
spec:
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [member1]
  preemption: Never
  preserveResourcesOnDeletion: false
  priority: 0
  resourceSelectors:
  - {apiVersion: v1, kind: ConfigMap, name: own, namespace: shop}
  schedulerName: default-scheduler
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  annotations: {}
  creationTimestamp: '2026-12-25T10:33:43Z'
  finalizers: [karmada.io/propagation-policy-controller]
  generation: 1
  labels: {propagationpolicy.karmada.io/permanent-id: 07b05cad-6aec-4660-bfeb-e74e2b7417ea}
  name: web
  namespace: shop
  uid: 09ec52fb-0435-4c1c-ba1e-56e862b9df99
spec:
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [member1]
  preemption: Never
  preserveResourcesOnDeletion: true
  priority: 0
  propagateDeps: true
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment, name: web, namespace: shop}
  schedulerName: default-scheduler
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {propagationpolicy.karmada.io/name: api, propagationpolicy.karmada.io/namespace: shop, resourcebinding.karmada.io/dependencies: '[{"apiVersion":"v1","kind":"ConfigMap","namespace":"shop","name":"shared"}]'}
  creationTimestamp: '2026-12-25T10:33:43Z'
  finalizers: [karmada.io/binding-controller, karmada.io/binding-dependencies-distributor]
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 2c75b0f4-2557-4525-94c9-b80ae1b7e28b, resourcebinding.karmada.io/permanent-id: b6f7ca1b-412c-4b7e-bcd4-71f2a592b878}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/binding-controller": {}
          v:"karmada.io/binding-dependencies-distributor": {}
      f:status: {}
    manager: karmada-controller-manager
  name: api-deployment
  namespace: shop
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: api, uid: 82c642d0-58bd-4222-a559-9571cf479b83}
  uid: 5f6211f0-29e9-46b7-9a55-1a8aebc864bc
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
  resource: {apiVersion: apps/v1, kind: Deployment, name: api, namespace: shop, resourceVersion: '410', uid: 82c642d0-58bd-4222-a559-9571cf479b83}
  schedulerName: default-scheduler
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:45Z', message: All works have been successfully applied, reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {propagationpolicy.karmada.io/name: own, propagationpolicy.karmada.io/namespace: shop}
  creationTimestamp: '2026-12-25T10:33:44Z'
  finalizers: [karmada.io/binding-controller]
  generation: 3
  labels: {propagationpolicy.karmada.io/permanent-id: dd8775f8-7e63-4c48-8c65-954823eb41b5, resourcebinding.karmada.io/depended-by-8546649456: b7ead893-213f-484a-8a32-3be624190402, resourcebinding.karmada.io/permanent-id: 816756ba-2194-44cc-9467-3c521633fd92}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/binding-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: own-configmap
  namespace: shop
  ownerReferences:
  - {apiVersion: v1, blockOwnerDeletion: true, controller: true, kind: ConfigMap, name: own, uid: 1b1b297f-e02a-4152-addb-50f0bf7f869a}
  uid: cf0fee74-019e-4f3f-b955-271f81bbf8ab
spec:
  clusters:
  - {name: member1, replicas: 1}
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [member1]
  preserveResourcesOnDeletion: false
  requiredBy:
  - clusters:
    - {name: member1, replicas: 1}
    name: web-deployment
    namespace: shop
  resource: {apiVersion: v1, kind: ConfigMap, name: own, namespace: shop, resourceVersion: '418', uid: 1b1b297f-e02a-4152-addb-50f0bf7f869a}
  schedulerName: default-scheduler
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:45Z', message: All works have been successfully applied, reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-25T10:33:44Z'
  finalizers: [karmada.io/binding-controller]
  generation: 2
  labels: {resourcebinding.karmada.io/depended-by-6f8c7bd6b: b6f7ca1b-412c-4b7e-bcd4-71f2a592b878, resourcebinding.karmada.io/depended-by-8546649456: b7ead893-213f-484a-8a32-3be624190402, resourcebinding.karmada.io/permanent-id: 29ba2cfd-8226-40e2-b076-9b9fc68ff02c}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/binding-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: shared-configmap
  namespace: shop
  ownerReferences:
  - {apiVersion: v1, blockOwnerDeletion: true, controller: true, kind: ConfigMap, name: shared, uid: 3f73f10c-1f79-4e8d-af91-f2d40cccdb8d}
  uid: 7cbecbfe-afd2-4305-ba9f-6fcdf4e9307a
spec:
  conflictResolution: Abort
  preserveResourcesOnDeletion: true
  requiredBy:
  - clusters:
    - {name: member1, replicas: 1}
    name: web-deployment
    namespace: shop
  - clusters:
    - {name: member1, replicas: 1}
    name: api-deployment
    namespace: shop
  resource: {apiVersion: v1, kind: ConfigMap, name: shared, namespace: shop, resourceVersion: '394', uid: 3f73f10c-1f79-4e8d-af91-f2d40cccdb8d}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: All works have been successfully applied, reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  annotations: {propagationpolicy.karmada.io/name: web, propagationpolicy.karmada.io/namespace: shop, resourcebinding.karmada.io/dependencies: '[{"apiVersion":"v1","kind":"ConfigMap","namespace":"shop","name":"shared"},{"apiVersion":"v1","kind":"ConfigMap","namespace":"shop","name":"web-only"},{"apiVersion":"v1","kind":"ConfigMap","namespace":"shop","name":"own"}]'}
  creationTimestamp: '2026-12-25T10:33:43Z'
  finalizers: [karmada.io/binding-controller, karmada.io/binding-dependencies-distributor]
  generation: 2
  labels: {propagationpolicy.karmada.io/permanent-id: 07b05cad-6aec-4660-bfeb-e74e2b7417ea, resourcebinding.karmada.io/permanent-id: b7ead893-213f-484a-8a32-3be624190402}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/binding-controller": {}
          v:"karmada.io/binding-dependencies-distributor": {}
      f:status: {}
    manager: karmada-controller-manager
  name: web-deployment
  namespace: shop
  ownerReferences:
  - {apiVersion: apps/v1, blockOwnerDeletion: true, controller: true, kind: Deployment, name: web, uid: 54e54376-a376-4a0d-a35a-a6995ff41537}
  uid: 4b673cef-dc2d-447d-9c85-ef50591af378
spec:
  clusters:
  - {name: member1, replicas: 1}
  conflictResolution: Abort
  placement:
    clusterAffinity:
      clusterNames: [member1]
  preserveResourcesOnDeletion: true
  propagateDeps: true
  replicas: 1
  resource: {apiVersion: apps/v1, kind: Deployment, name: web, namespace: shop, resourceVersion: '402', uid: 54e54376-a376-4a0d-a35a-a6995ff41537}
  schedulerName: default-scheduler
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: All works have been successfully applied, reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-25T10:33:44Z'
  finalizers: [karmada.io/binding-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/depended-by-8546649456: b7ead893-213f-484a-8a32-3be624190402, resourcebinding.karmada.io/permanent-id: f0229735-eae2-4a55-af6d-849d770c7562}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/binding-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: web-only-configmap
  namespace: shop
  ownerReferences:
  - {apiVersion: v1, blockOwnerDeletion: true, controller: true, kind: ConfigMap, name: web-only, uid: 4f5fbfc7-e8c6-4175-9c47-f47d7bad4ac6}
  uid: 38cd7f04-de55-4983-ad2e-c3fe994a8788
spec:
  conflictResolution: Abort
  preserveResourcesOnDeletion: true
  requiredBy:
  - clusters:
    - {name: member1, replicas: 1}
    name: web-deployment
    namespace: shop
  resource: {apiVersion: v1, kind: ConfigMap, name: web-only, namespace: shop, resourceVersion: '395', uid: 4f5fbfc7-e8c6-4175-9c47-f47d7bad4ac6}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: All works have been successfully applied, reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: api-deployment, resourcebinding.karmada.io/namespace: shop, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-12-25T10:33:45Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: b6f7ca1b-412c-4b7e-bcd4-71f2a592b878, work.karmada.io/permanent-id: ea3544d0-3893-42d0-9272-cb95c1d9d59d}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: api-84bb5b647b
  namespace: karmada-es-member1
  uid: bb1807fb-ac1c-4a18-95e8-f0918f101b4b
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: api, namespace: shop}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:45Z', message: Work is being dispatched to member clusters., reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:33:45Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: own-configmap, resourcebinding.karmada.io/namespace: shop, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-12-25T10:33:44Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 816756ba-2194-44cc-9467-3c521633fd92, work.karmada.io/permanent-id: 443c9d22-ae80-486b-b2f6-a1b466b3277f}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: own-d9447cf45
  namespace: karmada-es-member1
  uid: f4defe81-a201-4089-8059-87474e29821b
spec:
  preserveResourcesOnDeletion: false
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: own, namespace: shop}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: Work is being dispatched to member clusters., reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: shared-configmap, resourcebinding.karmada.io/namespace: shop, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-12-25T10:33:44Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: 29ba2cfd-8226-40e2-b076-9b9fc68ff02c, work.karmada.io/permanent-id: 235f0931-dbb3-4274-bb39-95ef6f9039bf}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: shared-78c77f5fdd
  namespace: karmada-es-member1
  uid: 763a4b35-6d14-439e-9cf3-f892067197fa
spec:
  preserveResourcesOnDeletion: true
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: shared, namespace: shop}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: Work is being dispatched to member clusters., reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: web-deployment, resourcebinding.karmada.io/namespace: shop, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-12-25T10:33:44Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: b7ead893-213f-484a-8a32-3be624190402, work.karmada.io/permanent-id: 50c64e1a-0747-4361-b931-c31bd557246a}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: web-56d6c779bb
  namespace: karmada-es-member1
  uid: 9e834d3f-8fbc-4aa7-8d04-8b4743f7b358
spec:
  preserveResourcesOnDeletion: true
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, namespace: shop}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: Work is being dispatched to member clusters., reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  annotations: {resourcebinding.karmada.io/name: web-only-configmap, resourcebinding.karmada.io/namespace: shop, work.karmada.io/conflict-resolution: abort}
  creationTimestamp: '2026-12-25T10:33:44Z'
  finalizers: [karmada.io/execution-controller]
  generation: 1
  labels: {resourcebinding.karmada.io/permanent-id: f0229735-eae2-4a55-af6d-849d770c7562, work.karmada.io/permanent-id: d4143c0b-7687-4b76-b53c-ef5d87c0a6a1}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"karmada.io/execution-controller": {}
      f:status: {}
    manager: karmada-controller-manager
  name: web-only-79bf78986
  namespace: karmada-es-member1
  uid: 4e125ace-4efa-480f-ac2a-12277040f7fb
spec:
  preserveResourcesOnDeletion: true
  suspendDispatching: false
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: web-only, namespace: shop}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: Work is being dispatched to member clusters., reason: Dispatching, status: 'True', type: Dispatching}
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: Manifest has been successfully applied, reason: AppliedSuccessful, status: 'True', type: Applied}
---
apiVersion: v1
count: 2
eventTime: null
firstTimestamp: '2026-12-25T10:33:45Z'
involvedObject: {apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding, name: shared-configmap, namespace: shop, resourceVersion: '455', uid: 7cbecbfe-afd2-4305-ba9f-6fcdf4e9307a}
kind: Event
lastTimestamp: '2026-12-25T10:33:45Z'
message: 'Dependency policy conflict detected: PreserveResourcesOnDeletion conflicted (true vs false).'
metadata: {creationTimestamp: '2026-12-25T10:33:45Z', name: shared-configmap.18f478aa96002b42, namespace: shop, uid: c17b24a1-8611-4458-b85f-c705bd296ca4}
reason: DependencyPolicyConflict
reportingComponent: dependencies-distributor
source: {component: dependencies-distributor}
type: Warning
