# Trimmed from what the API server returned while the real controllers ran.
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-25T10:33:44Z'
  finalizers: [karmada.io/binding-controller]
  generation: 6
  labels: {resourcebinding.karmada.io/permanent-id: f0229735-eae2-4a55-af6d-849d770c7562}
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
  resource: {apiVersion: v1, kind: ConfigMap, name: web-only, namespace: shop, resourceVersion: '395', uid: 4f5fbfc7-e8c6-4175-9c47-f47d7bad4ac6}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:27Z', message: 'Failed to apply all works, see status.aggregatedStatus for details', reason: FullyAppliedFailed, status: 'False', type: FullyApplied}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  creationTimestamp: '2026-12-25T10:33:44Z'
  finalizers: [karmada.io/binding-controller]
  generation: 5
  labels: {resourcebinding.karmada.io/depended-by-6f8c7bd6b: b6f7ca1b-412c-4b7e-bcd4-71f2a592b878, resourcebinding.karmada.io/permanent-id: 29ba2cfd-8226-40e2-b076-9b9fc68ff02c}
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
  preserveResourcesOnDeletion: false
  requiredBy:
  - clusters:
    - {name: member1, replicas: 1}
    name: api-deployment
    namespace: shop
  resource: {apiVersion: v1, kind: ConfigMap, name: shared, namespace: shop, resourceVersion: '394', uid: 3f73f10c-1f79-4e8d-af91-f2d40cccdb8d}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: All works have been successfully applied, reason: FullyAppliedSuccess, status: 'True', type: FullyApplied}
