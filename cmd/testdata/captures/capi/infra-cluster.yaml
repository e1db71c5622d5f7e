# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T10:33:34Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:43Z'
  finalizers: [cluster.cluster.x-k8s.io]
  generation: 3
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-manager
  name: demo
  namespace: infra-cluster
  uid: 7e828de3-e512-4acd-8b39-80c687a28910
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: LabControlPlane, name: demo}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabCluster, name: demo}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:35Z', message: '', observedGeneration: 3, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:44Z', message: Waiting for LabCluster to be deleted, observedGeneration: 3, reason: WaitingForInfrastructureDeletion, status: 'True', type: Deleting}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabCluster
metadata:
  creationTimestamp: '2026-12-25T10:33:33Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:45Z'
  finalizers: [labcluster.infrastructure.cluster.x-k8s.io]
  generation: 3
  labels: {cluster.x-k8s.io/cluster-name: demo}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"labcluster.infrastructure.cluster.x-k8s.io": {}
      f:status: {}
    manager: lab-provider
  name: demo
  namespace: infra-cluster
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: 7e828de3-e512-4acd-8b39-80c687a28910}
  uid: 9a46eb02-141a-44c4-bcb8-b298d41b89f4
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
status: {}
