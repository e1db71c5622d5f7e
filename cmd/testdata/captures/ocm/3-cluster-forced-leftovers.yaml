# Trimmed from what the API server returned while the real controllers ran.
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-12-25T10:39:26Z'
  labels: {kubernetes.io/metadata.name: reprio, open-cluster-management.io/cluster-name: reprio}
  name: reprio
  uid: b3ce3212-10cc-49ea-b831-80d1536588e9
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations: {open-cluster-management.io/cleanup-priority: '15'}
  creationTimestamp: '2026-12-25T10:39:28Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:39:28Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generation: 2
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: kubectl
  name: a
  namespace: reprio
  uid: 6386c7f6-859f-4483-92eb-d64b330422e4
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: a, namespace: default}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  annotations: {open-cluster-management.io/cleanup-priority: '20'}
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
  name: c
  namespace: reprio
  uid: 4371d8f1-7dfe-4a77-a6bc-0c967ed422d2
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: c, namespace: default}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: '2026-12-25T10:39:26Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:39:28Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  labels: {open-cluster-management.io/cluster-name: reprio}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: ocm-registration
  name: open-cluster-management:managedcluster:reprio:work
  namespace: reprio
  uid: a28578c6-5a72-4bde-8320-41aa523b749f
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'open-cluster-management:managedcluster:work'}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:open-cluster-management:reprio'}
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'open-cluster-management:reprio'}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  creationTimestamp: '2026-12-25T10:39:26Z'
  labels: {open-cluster-management.io/cluster-name: reprio}
  name: managed-cluster-lease
  namespace: reprio
  uid: d6ea6111-bb0b-4703-96fe-5a78d0644ed1
spec: {holderIdentity: managed-cluster-lease, renewTime: '2026-12-25T10:39:26.848840Z'}
