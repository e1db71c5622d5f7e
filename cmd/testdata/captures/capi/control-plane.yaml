# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T10:33:39Z'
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
  namespace: control-plane
  uid: 29d79ef5-c029-40c9-8861-326ef346e7cc
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: LabControlPlane, name: demo}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabCluster, name: demo}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:40Z', message: '', observedGeneration: 3, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:44Z', message: Waiting for LabControlPlane to be deleted, observedGeneration: 3, reason: WaitingForControlPlaneDeletion, status: 'True', type: Deleting}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: LabControlPlane
metadata:
  creationTimestamp: '2026-12-25T10:33:38Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:44Z'
  finalizers: [labcontrolplane.controlplane.cluster.x-k8s.io]
  generation: 2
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
  namespace: control-plane
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: 29d79ef5-c029-40c9-8861-326ef346e7cc}
  uid: feb15c01-f38b-43c6-a627-c6371dddfebb
spec: {version: v1.34.0}
status: {}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabCluster
metadata:
  creationTimestamp: '2026-12-25T10:33:38Z'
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
  namespace: control-plane
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: 29d79ef5-c029-40c9-8861-326ef346e7cc}
  uid: 52eb6bf7-f77f-46cc-a105-8aa695aa5118
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
status: {}
