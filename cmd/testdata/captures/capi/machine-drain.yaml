# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T10:33:43Z'
  finalizers: [cluster.cluster.x-k8s.io]
  generation: 2
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-manager
  name: demo
  namespace: drain
  uid: c4c7501d-8498-47f6-95d9-35acfe95d9bd
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: LabControlPlane, name: demo}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabCluster, name: demo}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:33:46Z', message: '', observedGeneration: 2, reason: NotDeleting, status: 'False', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations: {machinedeployment.clusters.x-k8s.io/revision: '1', machineset.cluster.x-k8s.io/skip-preflight-checks: All}
  creationTimestamp: '2026-12-25T10:33:43Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:45Z'
  finalizers: [cluster.x-k8s.io/machinedeployment]
  generation: 2
  labels: {cluster.x-k8s.io/cluster-name: demo}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.x-k8s.io/machinedeployment": {}
      f:status: {}
    manager: capi-manager
  name: demo-md
  namespace: drain
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: c4c7501d-8498-47f6-95d9-35acfe95d9bd}
  uid: b0468bb9-1043-455e-ab3f-d1094a1a532c
spec:
  clusterName: demo
  replicas: 3
  rollout:
    strategy:
      rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
      type: RollingUpdate
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: demo}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: demo}
    spec:
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfigTemplate, name: worker}
      clusterName: demo
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachineTemplate, name: worker}
      version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:44Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:46Z', message: Deleting 3 Machines, observedGeneration: 2, reason: Deleting, status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  annotations: {cluster.x-k8s.io/disable-machine-create: 'false', machinedeployment.clusters.x-k8s.io/desired-replicas: '3', machinedeployment.clusters.x-k8s.io/max-replicas: '4', machinedeployment.clusters.x-k8s.io/revision: '1',
    machineset.cluster.x-k8s.io/skip-preflight-checks: All}
  creationTimestamp: '2026-12-25T10:33:47Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:46Z'
  finalizers: [cluster.x-k8s.io/machineset]
  generation: 2
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, machine-template-hash: 3314318087-mrmgc}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"cluster.x-k8s.io/machineset": {}
      f:status: {}
    manager: capi-machinedeployment
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.x-k8s.io/machineset": {}
      f:status: {}
    manager: capi-manager
  name: demo-md-mrmgc
  namespace: drain
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineDeployment, name: demo-md, uid: b0468bb9-1043-455e-ab3f-d1094a1a532c}
  uid: 961d1a21-d123-4141-bb17-31b72c8f9ef1
spec:
  clusterName: demo
  replicas: 3
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 3314318087-mrmgc}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 3314318087-mrmgc}
    spec:
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfigTemplate, name: worker}
      clusterName: demo
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachineTemplate, name: worker}
      version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:48Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:48Z', message: Deleting 3 Machines, observedGeneration: 2, reason: Deleting, status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  annotations: {pre-drain.delete.hook.machine.cluster.x-k8s.io/migrate: app-controller}
  creationTimestamp: '2026-12-25T10:33:50Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:47Z'
  finalizers: [machine.cluster.x-k8s.io]
  generation: 4
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, cluster.x-k8s.io/set-name: demo-md-mrmgc, machine-template-hash: 3314318087-mrmgc}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"machine.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-machineset
  name: demo-md-mrmgc-9wtkz
  namespace: drain
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineSet, name: demo-md-mrmgc, uid: 961d1a21-d123-4141-bb17-31b72c8f9ef1}
  uid: fa5a42fc-977a-4091-a869-45cd3c2411b3
spec:
  bootstrap:
    configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfig, name: demo-md-mrmgc-9wtkz}
    dataSecretName: demo-md-mrmgc-9wtkz
  clusterName: demo
  deletion: {nodeDeletionTimeoutSeconds: 10}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachine, name: demo-md-mrmgc-9wtkz}
  providerID: lab://drain/demo-md-mrmgc-9wtkz
  version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:50Z', message: '', observedGeneration: 4, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:49Z', message: 'Waiting for pre-drain hooks to succeed (hooks: pre-drain.delete.hook.machine.cluster.x-k8s.io/migrate)', observedGeneration: 4, reason: WaitingForPreDrainHook,
    status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-12-25T10:33:50Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:47Z'
  finalizers: [machine.cluster.x-k8s.io]
  generation: 4
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, cluster.x-k8s.io/set-name: demo-md-mrmgc, machine-template-hash: 3314318087-mrmgc}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"machine.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-machineset
  name: demo-md-mrmgc-sjr68
  namespace: drain
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineSet, name: demo-md-mrmgc, uid: 961d1a21-d123-4141-bb17-31b72c8f9ef1}
  uid: fc321c71-2ac6-48c5-b529-4443aa0ef397
spec:
  bootstrap:
    configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfig, name: demo-md-mrmgc-sjr68}
    dataSecretName: demo-md-mrmgc-sjr68
  clusterName: demo
  deletion: {nodeDeletionTimeoutSeconds: 10}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachine, name: demo-md-mrmgc-sjr68}
  providerID: lab://drain/demo-md-mrmgc-sjr68
  version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:50Z', message: '', observedGeneration: 4, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:49Z', message: 'Drain not completed yet (started at 2026-12-25T10:34:48Z):

      * Pod default/db-0: cannot evict pod as it would violate the pod''s disruption budget. The disruption budget db needs 1 healthy pods and has 1 currently', observedGeneration: 4, reason: DrainingNode,
    status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-12-25T10:33:52Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:47Z'
  finalizers: [machine.cluster.x-k8s.io]
  generation: 4
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, cluster.x-k8s.io/set-name: demo-md-mrmgc, machine-template-hash: 3314318087-mrmgc}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"machine.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-machineset
  name: demo-md-mrmgc-vjrzm
  namespace: drain
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineSet, name: demo-md-mrmgc, uid: 961d1a21-d123-4141-bb17-31b72c8f9ef1}
  uid: b3a0a6f2-b5d1-4843-8976-426b92b7c91e
spec:
  bootstrap:
    configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfig, name: demo-md-mrmgc-vjrzm}
    dataSecretName: demo-md-mrmgc-vjrzm
  clusterName: demo
  deletion: {nodeDeletionTimeoutSeconds: 10}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachine, name: demo-md-mrmgc-vjrzm}
  providerID: lab://drain/demo-md-mrmgc-vjrzm
  version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:52Z', message: '', observedGeneration: 4, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:49Z', message: 'Waiting for Node volumes to be detached (started at 2026-12-25T10:34:48Z)

      * Node with .status.volumesAttached entries not matching a PersistentVolume: kubernetes.io/csi/lab.example.com^vol-1', observedGeneration: 4, reason: WaitingForVolumeDetach, status: 'True', type: Deleting}
