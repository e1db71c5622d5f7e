# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T10:33:30Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:43Z'
  finalizers: [cluster.cluster.x-k8s.io]
  generation: 4
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-manager
  name: demo
  namespace: paused
  uid: 6e41e179-b0c9-43b1-aa42-62769b96ccbd
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: LabControlPlane, name: demo}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabCluster, name: demo}
  paused: true
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:32Z', message: Cluster spec.paused is set to true, observedGeneration: 4, reason: Paused, status: 'True', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:33:33Z', message: '', observedGeneration: 2, reason: NotDeleting, status: 'False', type: Deleting}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: LabControlPlane
metadata:
  creationTimestamp: '2026-12-25T10:33:29Z'
  finalizers: [labcontrolplane.controlplane.cluster.x-k8s.io]
  generation: 1
  labels: {cluster.x-k8s.io/cluster-name: demo}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"labcontrolplane.controlplane.cluster.x-k8s.io": {}
      f:status: {}
    manager: lab-provider
  name: demo
  namespace: paused
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: 6e41e179-b0c9-43b1-aa42-62769b96ccbd}
  uid: f47d5a92-5710-4385-99ac-4bf47e4a6c8e
spec: {version: v1.34.0}
status: {}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabCluster
metadata:
  creationTimestamp: '2026-12-25T10:33:28Z'
  finalizers: [labcluster.infrastructure.cluster.x-k8s.io]
  generation: 2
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
  namespace: paused
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: 6e41e179-b0c9-43b1-aa42-62769b96ccbd}
  uid: a8fe3c07-97b9-48c1-8189-fea7896492a5
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
status: {}
