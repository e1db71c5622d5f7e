# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: '2026-12-25T10:39:26Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:39:41Z'
  finalizers: [cluster.open-cluster-management.io/resource-cleanup, cluster.open-cluster-management.io/api-resource-cleanup]
  generation: 5
  labels: {feature.open-cluster-management.io/addon-metrics: unreachable, feature.open-cluster-management.io/addon-policy: unreachable, feature.open-cluster-management.io/addon-proxy: unreachable}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/api-resource-cleanup": {}
          v:"cluster.open-cluster-management.io/resource-cleanup": {}
      f:status: {}
    manager: ocm-registration
  name: edge-1
  uid: f52ead4e-2c81-4c5d-90e7-1939f07f2a00
spec:
  hubAcceptsClient: true
  leaseDurationSeconds: 2
  taints:
  - {effect: NoSelect, key: cluster.open-cluster-management.io/unreachable}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:39:26Z', message: Accepted by hub cluster admin, reason: HubClusterAdminAccepted, status: 'True', type: HubAcceptedManagedCluster}
  - {lastTransitionTime: '2026-12-25T10:39:28Z', message: Managed cluster joined, reason: ManagedClusterJoined, status: 'True', type: ManagedClusterJoined}
  - {lastTransitionTime: '2026-12-25T10:39:36Z', message: Registration agent stopped updating its lease., reason: ManagedClusterLeaseUpdateStopped, status: Unknown, type: ManagedClusterConditionAvailable}
  - {lastTransitionTime: '2026-12-25T10:39:41Z', message: 'The resource managedclusteraddons is remaning, the remaining count is 2, the finalizer pending count is 1', reason: ResourceRemaining, status: 'False',
    type: Deleting}
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-12-25T10:39:26Z'
  labels: {kubernetes.io/metadata.name: edge-1, open-cluster-management.io/cluster-name: edge-1}
  name: edge-1
  uid: ec2e407d-300d-4dcd-a591-b65e4bcc0bff
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: addon.open-cluster-management.io/v1beta1
kind: ManagedClusterAddOn
metadata:
  creationTimestamp: '2026-12-25T10:39:28Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:39:41Z'
  finalizers: [addon.open-cluster-management.io/addon-pre-delete]
  generation: 2
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"addon.open-cluster-management.io/addon-pre-delete": {}
      f:status: {}
    manager: kubectl
  name: policy
  namespace: edge-1
  uid: 69fbe5ac-b985-425b-be06-a142ddf3ae9d
spec: {}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:39:36Z', message: Registration agent stopped updating its lease., reason: ManagedClusterLeaseUpdateStopped, status: Unknown, type: Available}
---
apiVersion: addon.open-cluster-management.io/v1beta1
kind: ManagedClusterAddOn
metadata:
  annotations: {open-cluster-management.io/cleanup-priority: '50'}
  creationTimestamp: '2026-12-25T10:39:28Z'
  generation: 1
  name: proxy
  namespace: edge-1
  uid: 5dca8b0a-36cd-44be-a913-e3b1fe981d7e
spec: {}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:39:36Z', message: Registration agent stopped updating its lease., reason: ManagedClusterLeaseUpdateStopped, status: Unknown, type: Available}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations: {open-cluster-management.io/cleanup-priority: '90'}
  creationTimestamp: '2026-12-25T10:39:28Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:39:41Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generation: 2
  labels: {open-cluster-management.io/addon-name: metrics}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: kubectl
  name: addon-metrics-deploy-0
  namespace: edge-1
  ownerReferences:
  - {apiVersion: addon.open-cluster-management.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: ManagedClusterAddOn, name: metrics, uid: 0c4a8932-e9f3-430e-ad10-3f89a40c7b64}
  uid: 23adfdf2-0536-4b65-841f-9acef669c013
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: addon-metrics-deploy-0, namespace: default}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  creationTimestamp: '2026-12-25T10:39:28Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  labels: {open-cluster-management.io/addon-name: policy}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: kubectl
  name: addon-policy-deploy-0
  namespace: edge-1
  ownerReferences:
  - {apiVersion: addon.open-cluster-management.io/v1beta1, blockOwnerDeletion: true, controller: true, kind: ManagedClusterAddOn, name: policy, uid: 69fbe5ac-b985-425b-be06-a142ddf3ae9d}
  uid: f2b66473-a445-45fb-a5a3-5c91c3631e4f
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: addon-policy-deploy-0, namespace: default}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations: {open-cluster-management.io/cleanup-priority: '100'}
  creationTimestamp: '2026-12-25T10:39:28Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: kubectl
  name: crds
  namespace: edge-1
  uid: b4343535-eab4-48a9-a243-97671182cb3a
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: crds, namespace: default}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations: {open-cluster-management.io/cleanup-priority: '10'}
  creationTimestamp: '2026-12-25T10:39:28Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: kubectl
  name: database
  namespace: edge-1
  uid: e0f5ba59-a611-4389-9909-d7bf79658a79
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: database, namespace: default}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations: {open-cluster-management.io/cleanup-priority: '10'}
  creationTimestamp: '2026-12-25T10:39:28Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: kubectl
  name: storage
  namespace: edge-1
  uid: ee9805a7-3146-42db-9c8b-8408343fb842
spec:
  deleteOption: {propagationPolicy: Orphan}
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: storage, namespace: default}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations: {open-cluster-management.io/cleanup-priority: high}
  creationTimestamp: '2026-12-25T10:39:28Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: kubectl
  name: typo
  namespace: edge-1
  uid: 45a39da4-2444-4e00-ab52-6e701f1e7845
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: typo, namespace: default}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  creationTimestamp: '2026-12-25T10:39:28Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generation: 1
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: kubectl
  name: web
  namespace: edge-1
  uid: d053559d-f3ad-4002-8c15-db815c1737a6
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: web, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: '2026-12-25T10:39:26Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:39:41Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  labels: {open-cluster-management.io/cluster-name: edge-1}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: ocm-registration
  name: open-cluster-management:managedcluster:edge-1:work
  namespace: edge-1
  uid: ba4d4148-0879-48d9-9dbe-02d270f99288
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'open-cluster-management:managedcluster:work'}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:open-cluster-management:edge-1'}
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'open-cluster-management:edge-1'}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  creationTimestamp: '2026-12-25T10:39:26Z'
  labels: {open-cluster-management.io/cluster-name: edge-1}
  name: managed-cluster-lease
  namespace: edge-1
  uid: 6fb0dade-2781-43aa-bcf9-87046fdf861b
spec: {holderIdentity: managed-cluster-lease, renewTime: '2026-12-25T10:39:26.817974Z'}
