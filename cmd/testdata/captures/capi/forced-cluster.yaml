# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations: {machinedeployment.clusters.x-k8s.io/revision: '1', machineset.cluster.x-k8s.io/skip-preflight-checks: All}
  creationTimestamp: '2026-12-25T10:33:20Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:43Z'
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
  namespace: forced
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: 54564927-b74f-4e39-8c78-a3512edd2cee}
  uid: 8243335c-4589-41d4-8647-0dcbe3d0b8ea
spec:
  clusterName: demo
  replicas: 1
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
  - {lastTransitionTime: '2026-12-25T10:33:21Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:43Z', message: Deleting 1 Machine, observedGeneration: 2, reason: Deleting, status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  annotations: {cluster.x-k8s.io/disable-machine-create: 'false', machinedeployment.clusters.x-k8s.io/desired-replicas: '1', machinedeployment.clusters.x-k8s.io/max-replicas: '2', machinedeployment.clusters.x-k8s.io/revision: '1',
    machineset.cluster.x-k8s.io/skip-preflight-checks: All}
  creationTimestamp: '2026-12-25T10:33:24Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:43Z'
  finalizers: [cluster.x-k8s.io/machineset]
  generation: 2
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, machine-template-hash: 3314318087-ct97r}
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
  name: demo-md-ct97r
  namespace: forced
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineDeployment, name: demo-md, uid: 8243335c-4589-41d4-8647-0dcbe3d0b8ea}
  uid: 9e5aed20-a925-41be-a748-7b3a56d01b0c
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 3314318087-ct97r}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 3314318087-ct97r}
    spec:
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfigTemplate, name: worker}
      clusterName: demo
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachineTemplate, name: worker}
      version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:25Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:45Z', message: Deleting 1 Machine, observedGeneration: 2, reason: Deleting, status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-12-25T10:33:29Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:44Z'
  finalizers: [machine.cluster.x-k8s.io]
  generation: 4
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, cluster.x-k8s.io/set-name: demo-md-ct97r, machine-template-hash: 3314318087-ct97r}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"machine.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-machineset
  name: demo-md-ct97r-2vdm9
  namespace: forced
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineSet, name: demo-md-ct97r, uid: 9e5aed20-a925-41be-a748-7b3a56d01b0c}
  uid: daa74823-41e0-4140-9ead-81130f2e2758
spec:
  bootstrap:
    configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfig, name: demo-md-ct97r-2vdm9}
    dataSecretName: demo-md-ct97r-2vdm9
  clusterName: demo
  deletion: {nodeDeletionTimeoutSeconds: 10}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachine, name: demo-md-ct97r-2vdm9}
  providerID: lab://forced/demo-md-ct97r-2vdm9
  version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:29Z', message: '', observedGeneration: 4, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:46Z', message: Waiting for LabMachine to be deleted, observedGeneration: 4, reason: WaitingForInfrastructureDeletion, status: 'True', type: Deleting}
