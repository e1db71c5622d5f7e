# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: '2026-12-25T10:39:41Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:39:43Z'
  finalizers: [managedcluster-import-controller.open-cluster-management.io/cleanup]
  generation: 3
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"managedcluster-import-controller.open-cluster-management.io/cleanup": {}
      f:status: {}
    manager: kubectl
  name: held
  uid: 65bd0df7-0465-49f9-bcc6-2bbab04ec31f
spec:
  hubAcceptsClient: true
  leaseDurationSeconds: 60
  taints:
  - {effect: NoSelect, key: cluster.open-cluster-management.io/unreachable}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:39:41Z', message: Accepted by hub cluster admin, reason: HubClusterAdminAccepted, status: 'True', type: HubAcceptedManagedCluster}
  - {lastTransitionTime: '2026-12-25T10:39:43Z', message: No cleaned resource in cluster ns., reason: NoResource, status: 'True', type: Deleting}
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-12-25T10:39:41Z'
  labels: {kubernetes.io/metadata.name: held, open-cluster-management.io/cluster-name: held}
  name: held
  uid: e044d3b5-a17c-4e74-b73e-04adafed2ed8
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  creationTimestamp: '2026-12-25T10:39:41Z'
  labels: {open-cluster-management.io/cluster-name: held}
  name: managed-cluster-lease
  namespace: held
  uid: e30508d2-bd69-4f3b-8abc-b3504b120fcc
spec: {holderIdentity: managed-cluster-lease, renewTime: '2026-12-25T10:39:41.879773Z'}
