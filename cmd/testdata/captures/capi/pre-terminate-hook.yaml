# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T10:33:19Z'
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
  namespace: pre-terminate
  uid: 7a932825-0086-499e-b705-dc7cbad2bb74
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: LabControlPlane, name: demo}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabCluster, name: demo}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:20Z', message: '', observedGeneration: 3, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:43Z', message: '* MachineDeployments: demo-md

      * MachineSets: demo-md-2mb2q

      * Worker Machines: demo-md-2mb2q-jdnn4', observedGeneration: 3, reason: WaitingForWorkersDeletion, status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations: {machinedeployment.clusters.x-k8s.io/revision: '1', machineset.cluster.x-k8s.io/skip-preflight-checks: All}
  creationTimestamp: '2026-12-25T10:33:19Z'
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
  namespace: pre-terminate
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: 7a932825-0086-499e-b705-dc7cbad2bb74}
  uid: 19e70aa6-ab7d-4c64-b6e7-f99eb4dbaeb8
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
  - {lastTransitionTime: '2026-12-25T10:33:20Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:43Z', message: Deleting 1 Machine, observedGeneration: 2, reason: Deleting, status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  annotations: {cluster.x-k8s.io/disable-machine-create: 'false', machinedeployment.clusters.x-k8s.io/desired-replicas: '1', machinedeployment.clusters.x-k8s.io/max-replicas: '2', machinedeployment.clusters.x-k8s.io/revision: '1',
    machineset.cluster.x-k8s.io/skip-preflight-checks: All}
  creationTimestamp: '2026-12-25T10:33:21Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:43Z'
  finalizers: [cluster.x-k8s.io/machineset]
  generation: 2
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, machine-template-hash: 3314318087-2mb2q}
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
  name: demo-md-2mb2q
  namespace: pre-terminate
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineDeployment, name: demo-md, uid: 19e70aa6-ab7d-4c64-b6e7-f99eb4dbaeb8}
  uid: e212aea0-72ea-4ef8-90a8-1e031a454c84
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 3314318087-2mb2q}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 3314318087-2mb2q}
    spec:
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfigTemplate, name: worker}
      clusterName: demo
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachineTemplate, name: worker}
      version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:22Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:44Z', message: Deleting 1 Machine, observedGeneration: 2, reason: Deleting, status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  annotations: {pre-drain.delete.hook.machine.cluster.x-k8s.io/migrate: app-controller, pre-terminate.delete.hook.machine.cluster.x-k8s.io/deregister: lb-controller}
  creationTimestamp: '2026-12-25T10:33:26Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:44Z'
  finalizers: [machine.cluster.x-k8s.io]
  generation: 4
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, cluster.x-k8s.io/set-name: demo-md-2mb2q, machine-template-hash: 3314318087-2mb2q}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"machine.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-machineset
  name: demo-md-2mb2q-jdnn4
  namespace: pre-terminate
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineSet, name: demo-md-2mb2q, uid: e212aea0-72ea-4ef8-90a8-1e031a454c84}
  uid: 65380708-9b80-479a-828d-eca794897bba
spec:
  bootstrap:
    configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfig, name: demo-md-2mb2q-jdnn4}
    dataSecretName: demo-md-2mb2q-jdnn4
  clusterName: demo
  deletion: {nodeDeletionTimeoutSeconds: 10}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachine, name: demo-md-2mb2q-jdnn4}
  providerID: lab://pre-terminate/demo-md-2mb2q-jdnn4
  version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:26Z', message: '', observedGeneration: 4, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:45Z', message: 'Waiting for pre-terminate hooks to succeed (hooks: pre-terminate.delete.hook.machine.cluster.x-k8s.io/deregister)', observedGeneration: 4, reason: WaitingForPreTerminateHook,
    status: 'True', type: Deleting}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachine
metadata:
  annotations: {cluster.x-k8s.io/cloned-from-groupkind: LabMachineTemplate.infrastructure.cluster.x-k8s.io, cluster.x-k8s.io/cloned-from-name: worker}
  creationTimestamp: '2026-12-25T10:33:25Z'
  finalizers: [labmachine.infrastructure.cluster.x-k8s.io]
  generation: 2
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, cluster.x-k8s.io/set-name: demo-md-2mb2q, machine-template-hash: 3314318087-2mb2q}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"labmachine.infrastructure.cluster.x-k8s.io": {}
      f:status: {}
    manager: lab-provider
  name: demo-md-2mb2q-jdnn4
  namespace: pre-terminate
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: Machine, name: demo-md-2mb2q-jdnn4, uid: 65380708-9b80-479a-828d-eca794897bba}
  uid: a456c274-875e-4848-a7cf-c4e2b27dd956
spec: {providerID: 'lab://pre-terminate/demo-md-2mb2q-jdnn4', size: s}
status: {}
