# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: '2026-12-25T10:39:26Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:39:34Z'
  finalizers: [cluster.open-cluster-management.io/resource-cleanup, cluster.open-cluster-management.io/api-resource-cleanup]
  generation: 3
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/api-resource-cleanup": {}
          v:"cluster.open-cluster-management.io/resource-cleanup": {}
      f:status: {}
    manager: ocm-registration
  name: guarded
  uid: e232cc53-928a-4dfc-8f60-81fe72d415c0
spec:
  hubAcceptsClient: true
  leaseDurationSeconds: 60
  taints:
  - {effect: NoSelect, key: cluster.open-cluster-management.io/unreachable}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:39:26Z', message: Accepted by hub cluster admin, reason: HubClusterAdminAccepted, status: 'True', type: HubAcceptedManagedCluster}
  - {lastTransitionTime: '2026-12-25T10:39:34Z', message: 'failed to clean up manifestworks. err:manifestworks.work.open-cluster-management.io "keep" is forbidden: ValidatingAdmissionPolicy ''keep-works''
      with binding ''keep-works'' denied request: this work is protected', reason: DeletingError, status: 'False', type: Deleting}
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-12-25T10:39:26Z'
  labels: {kubernetes.io/metadata.name: guarded, open-cluster-management.io/cluster-name: guarded}
  name: guarded
  uid: 7c06f4c0-eadc-4668-b2c0-0bc8c5f59410
spec:
  finalizers: [kubernetes]
status: {phase: Active}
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
  name: keep
  namespace: guarded
  uid: b94da0cf-04b6-43a7-a02e-1f643f856ae4
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: keep, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: '2026-12-25T10:39:26Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:39:34Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  labels: {open-cluster-management.io/cluster-name: guarded}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: ocm-registration
  name: open-cluster-management:managedcluster:guarded:work
  namespace: guarded
  uid: 3fe75125-8524-4861-bb11-e4eb551d43a3
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'open-cluster-management:managedcluster:work'}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:open-cluster-management:guarded'}
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'open-cluster-management:guarded'}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  creationTimestamp: '2026-12-25T10:39:26Z'
  labels: {open-cluster-management.io/cluster-name: guarded}
  name: managed-cluster-lease
  namespace: guarded
  uid: e959775e-8e23-44fd-92cf-e4dc4c744aa9
spec: {holderIdentity: managed-cluster-lease, renewTime: '2026-12-25T10:39:26.838993Z'}
