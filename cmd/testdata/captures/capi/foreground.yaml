# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T10:33:22Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:44Z'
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
  namespace: foreground
  uid: 5308cea8-dc7c-4a31-80c0-7faeeaa5cb16
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: LabControlPlane, name: demo}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabCluster, name: demo}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:24Z', message: '', observedGeneration: 3, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:45Z', message: '* MachineDeployments: demo-md

      * MachineSets: demo-md-4fr47

      * Worker Machines: demo-md-4fr47-5rg25', observedGeneration: 3, reason: WaitingForWorkersDeletion, status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations: {machinedeployment.clusters.x-k8s.io/revision: '1', machineset.cluster.x-k8s.io/skip-preflight-checks: All}
  creationTimestamp: '2026-12-25T10:33:23Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:44Z'
  finalizers: [cluster.x-k8s.io/machinedeployment, foregroundDeletion]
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
  namespace: foreground
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: 5308cea8-dc7c-4a31-80c0-7faeeaa5cb16}
  uid: 07280f09-01de-4076-b32f-81ed03bef9ff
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
  - {lastTransitionTime: '2026-12-25T10:33:24Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:45Z', message: Deleting 1 Machine, observedGeneration: 2, reason: Deleting, status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  annotations: {cluster.x-k8s.io/disable-machine-create: 'false', machinedeployment.clusters.x-k8s.io/desired-replicas: '1', machinedeployment.clusters.x-k8s.io/max-replicas: '2', machinedeployment.clusters.x-k8s.io/revision: '1',
    machineset.cluster.x-k8s.io/skip-preflight-checks: All}
  creationTimestamp: '2026-12-25T10:33:26Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:45Z'
  finalizers: [cluster.x-k8s.io/machineset]
  generation: 2
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, machine-template-hash: 3314318087-4fr47}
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
  name: demo-md-4fr47
  namespace: foreground
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineDeployment, name: demo-md, uid: 07280f09-01de-4076-b32f-81ed03bef9ff}
  uid: 2b9cc604-1e1f-4750-92f8-05bb2c598bbe
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 3314318087-4fr47}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 3314318087-4fr47}
    spec:
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfigTemplate, name: worker}
      clusterName: demo
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachineTemplate, name: worker}
      version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:28Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:46Z', message: Deleting 1 Machine, observedGeneration: 2, reason: Deleting, status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  creationTimestamp: '2026-12-25T10:33:32Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:46Z'
  finalizers: [machine.cluster.x-k8s.io]
  generation: 4
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, cluster.x-k8s.io/set-name: demo-md-4fr47, machine-template-hash: 3314318087-4fr47}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"machine.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-machineset
  name: demo-md-4fr47-5rg25
  namespace: foreground
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineSet, name: demo-md-4fr47, uid: 2b9cc604-1e1f-4750-92f8-05bb2c598bbe}
  uid: 0d9a4151-1ad7-4a57-ad67-fffd971846bd
spec:
  bootstrap:
    configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfig, name: demo-md-4fr47-5rg25}
    dataSecretName: demo-md-4fr47-5rg25
  clusterName: demo
  deletion: {nodeDeletionTimeoutSeconds: 10}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachine, name: demo-md-4fr47-5rg25}
  providerID: lab://foreground/demo-md-4fr47-5rg25
  version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:33Z', message: '', observedGeneration: 4, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:47Z', message: Waiting for LabMachine to be deleted, observedGeneration: 4, reason: WaitingForInfrastructureDeletion, status: 'True', type: Deleting}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachine
metadata:
  annotations: {cluster.x-k8s.io/cloned-from-groupkind: LabMachineTemplate.infrastructure.cluster.x-k8s.io, cluster.x-k8s.io/cloned-from-name: worker}
  creationTimestamp: '2026-12-25T10:33:30Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:47Z'
  finalizers: [labmachine.infrastructure.cluster.x-k8s.io]
  generation: 3
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, cluster.x-k8s.io/set-name: demo-md-4fr47, machine-template-hash: 3314318087-4fr47}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"labmachine.infrastructure.cluster.x-k8s.io": {}
      f:status: {}
    manager: lab-provider
  name: demo-md-4fr47-5rg25
  namespace: foreground
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: Machine, name: demo-md-4fr47-5rg25, uid: 0d9a4151-1ad7-4a57-ad67-fffd971846bd}
  uid: 6cd018e1-55e7-474e-a17d-52f09d91e342
spec: {providerID: 'lab://foreground/demo-md-4fr47-5rg25', size: s}
status: {}
