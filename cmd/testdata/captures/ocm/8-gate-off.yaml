# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: '2026-12-25T10:42:17Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:42:19Z'
  finalizers: [cluster.open-cluster-management.io/api-resource-cleanup]
  generation: 3
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/api-resource-cleanup": {}
      f:status: {}
    manager: ocm-registration
  name: nogate
  uid: c6379e4f-2108-4aa6-afbf-b8e0fa1cc558
spec:
  hubAcceptsClient: true
  leaseDurationSeconds: 60
  taints:
  - {effect: NoSelect, key: cluster.open-cluster-management.io/unreachable}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:42:17Z', message: Accepted by hub cluster admin, reason: HubClusterAdminAccepted, status: 'True', type: HubAcceptedManagedCluster}
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-12-25T10:42:17Z'
  labels: {kubernetes.io/metadata.name: nogate, open-cluster-management.io/cluster-name: nogate}
  name: nogate
  uid: 91267716-5989-4292-88d8-5cdd33bd5aa9
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: addon.open-cluster-management.io/v1beta1
kind: ManagedClusterAddOn
metadata: {creationTimestamp: '2026-12-25T10:42:19Z', generation: 1, name: a, namespace: nogate, uid: 94e14ac2-0b40-4b84-861b-cb9877c64464}
spec: {}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  creationTimestamp: '2026-12-25T10:42:19Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: kubectl
  name: w
  namespace: nogate
  uid: 69fce1a8-19da-47af-812b-dc71e1f9d0ec
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: w, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: '2026-12-25T10:42:17Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:42:19Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  labels: {open-cluster-management.io/cluster-name: nogate}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: ocm-registration
  name: open-cluster-management:managedcluster:nogate:work
  namespace: nogate
  uid: 907e07e2-22e2-4335-9309-6eba1d24d6fb
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'open-cluster-management:managedcluster:work'}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:open-cluster-management:nogate'}
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'open-cluster-management:nogate'}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  creationTimestamp: '2026-12-25T10:42:17Z'
  labels: {open-cluster-management.io/cluster-name: nogate}
  name: managed-cluster-lease
  namespace: nogate
  uid: 9877351a-5621-403d-ae40-b663c919a90a
spec: {holderIdentity: managed-cluster-lease, renewTime: '2026-12-25T10:42:17.742959Z'}
