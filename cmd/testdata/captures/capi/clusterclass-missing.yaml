# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T10:33:51Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:36:30Z'
  finalizers: [cluster.cluster.x-k8s.io]
  generation: 4
  labels: {cluster.x-k8s.io/cluster-name: demo, topology.cluster.x-k8s.io/owned: ''}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-manager
  name: demo
  namespace: no-class
  uid: 984d4e7b-224e-45ac-b665-7168c3660c20
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: LabControlPlane, name: demo-j2s8t}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabCluster, name: demo-kjg5w}
  topology:
    classRef: {name: small}
    version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:36:28Z', message: 'failed to mark Cluster no-class/demo as ok to delete: admission webhook "validation.cluster.cluster.x-k8s.io" denied the request: Cluster.cluster.x-k8s.io
      "demo" is invalid: spec.topology.class: Internal error: ClusterClass no-class/small not found', observedGeneration: 4, reason: ReconcileFailed, status: 'False', type: TopologyReconciled}
  - {lastTransitionTime: '2026-12-25T10:33:52Z', message: '', observedGeneration: 3, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:33:53Z', message: '', observedGeneration: 3, reason: NotDeleting, status: 'False', type: Deleting}
