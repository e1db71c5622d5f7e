# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T10:33:48Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:44Z'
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
  namespace: hook
  uid: 46b83f2c-2234-4330-8b5d-304500fe30c1
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: LabControlPlane, name: demo-f9t9q}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabCluster, name: demo-tc2wd}
  topology:
    classRef: {name: small}
    version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:44Z', message: 'Cluster is deleting. Following hooks are blocking delete: BeforeClusterDelete: final backup still running', observedGeneration: 4, reason: Deleting,
    status: 'False', type: TopologyReconciled}
  - {lastTransitionTime: '2026-12-25T10:33:49Z', message: '', observedGeneration: 4, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:44Z', message: Waiting for BeforeClusterDelete hook, observedGeneration: 4, reason: WaitingForBeforeDeleteHook, status: 'True', type: Deleting}
---
apiVersion: runtime.cluster.x-k8s.io/v1beta2
kind: ExtensionConfig
metadata: {creationTimestamp: '2026-12-25T10:33:18Z', generation: 1, name: backup, uid: b2ec7ef7-221d-451e-a848-11898b0f1956}
spec:
  clientConfig: {caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJqakNDQVRTZ0F3SUJBZ0lVWnBRQy9Qcm5rTFNuQ3NsNmh3eWxYeUdRdmgwd0NnWUlLb1pJemowRUF3SXcKRkRFU01CQUdBMVVFQXd3Sk1USTNMakF1TUM0eE1CNFhEVEkyTVRJeU5URXdNVGsxT1ZvWERUSTNNREV5TkRFdwpNVGsxT1Zvd0ZERVNNQkFHQTFVRUF3d0pNVEkzTGpBdU1DNHhNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBECkFRY0RRZ0FFakhaR3hvY2lLaTY5dzJFNW5EMVpBWUFMVnhUeGYzTWpvRDZHd3Nob25iaEZWTVNKMyt2U29mVlcKSUVGakcwWlA4dG1lUGQvVFJXY3hsRFU5Z3dvQ29LTmtNR0l3SFFZRFZSME9CQllFRkZIY0YyWTE0VWlrTG01NQpaZUNMWnFJd044U3dNQjhHQTFVZEl3UVlNQmFBRkZIY0YyWTE0VWlrTG01NVplQ0xacUl3TjhTd01BOEdBMVVkCkV3RUIvd1FGTUFNQkFmOHdEd1lEVlIwUkJBZ3dCb2NFZndBQUFUQUtCZ2dxaGtqT1BRUURBZ05JQURCRkFpRUEKaTFMQ2dXZDByYnRmenRWaHc2ZDdDS29GMVdOVHZnL3EyMUlhcENTN3V0TUNJQll2QklMbXlkSjVDbHliSnRjMQpVck05VDdZNlVyMlJnblJTcWJLenRLOFoKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=,
    url: 'https://127.0.0.1:33985'}
  namespaceSelector:
    matchLabels: {scenario: hook}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:18Z', message: '', observedGeneration: 1, reason: NotPaused, status: 'False', type: Paused}
