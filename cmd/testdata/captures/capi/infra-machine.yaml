# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T10:33:18Z'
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
  namespace: infra-machine
  uid: 32d1e93f-3a81-4dab-8be2-0d3785ed4d88
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: LabControlPlane, name: demo}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabCluster, name: demo}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:19Z', message: '', observedGeneration: 3, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:43Z', message: '* MachineDeployments: demo-md

      * MachineSets: demo-md-5whss

      * Worker Machines: demo-md-5whss-2w9p8', observedGeneration: 3, reason: WaitingForWorkersDeletion, status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations: {machinedeployment.clusters.x-k8s.io/revision: '1', machineset.cluster.x-k8s.io/skip-preflight-checks: All}
  creationTimestamp: '2026-12-25T10:33:18Z'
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
  namespace: infra-machine
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: 32d1e93f-3a81-4dab-8be2-0d3785ed4d88}
  uid: d1070801-bb0f-4107-a631-5538580e081b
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
  - {lastTransitionTime: '2026-12-25T10:33:19Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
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
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, machine-template-hash: 3314318087-5whss}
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
  name: demo-md-5whss
  namespace: infra-machine
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineDeployment, name: demo-md, uid: d1070801-bb0f-4107-a631-5538580e081b}
  uid: b722e92b-70eb-470b-a305-91f612dc1437
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 3314318087-5whss}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 3314318087-5whss}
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
  creationTimestamp: '2026-12-25T10:33:26Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:44Z'
  finalizers: [machine.cluster.x-k8s.io]
  generation: 4
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, cluster.x-k8s.io/set-name: demo-md-5whss, machine-template-hash: 3314318087-5whss}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"machine.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-machineset
  name: demo-md-5whss-2w9p8
  namespace: infra-machine
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineSet, name: demo-md-5whss, uid: b722e92b-70eb-470b-a305-91f612dc1437}
  uid: 77ca0819-7358-4581-b6cb-9ce0090ac9aa
spec:
  bootstrap:
    configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfig, name: demo-md-5whss-2w9p8}
    dataSecretName: demo-md-5whss-2w9p8
  clusterName: demo
  deletion: {nodeDeletionTimeoutSeconds: 10}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachine, name: demo-md-5whss-2w9p8}
  providerID: lab://infra-machine/demo-md-5whss-2w9p8
  version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:26Z', message: '', observedGeneration: 4, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:45Z', message: Waiting for LabMachine to be deleted, observedGeneration: 4, reason: WaitingForInfrastructureDeletion, status: 'True', type: Deleting}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachine
metadata:
  annotations: {cluster.x-k8s.io/cloned-from-groupkind: LabMachineTemplate.infrastructure.cluster.x-k8s.io, cluster.x-k8s.io/cloned-from-name: worker}
  creationTimestamp: '2026-12-25T10:33:25Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:34:45Z'
  finalizers: [labmachine.infrastructure.cluster.x-k8s.io]
  generation: 3
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md, cluster.x-k8s.io/set-name: demo-md-5whss, machine-template-hash: 3314318087-5whss}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"labmachine.infrastructure.cluster.x-k8s.io": {}
      f:status: {}
    manager: lab-provider
  name: demo-md-5whss-2w9p8
  namespace: infra-machine
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: Machine, name: demo-md-5whss-2w9p8, uid: 77ca0819-7358-4581-b6cb-9ce0090ac9aa}
  uid: 78911a24-082d-4d1b-8dd3-c25b368cd6f3
spec: {providerID: 'lab://infra-machine/demo-md-5whss-2w9p8', size: s}
status: {}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: LabControlPlane
metadata:
  creationTimestamp: '2026-12-25T10:33:18Z'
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
  namespace: infra-machine
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: 32d1e93f-3a81-4dab-8be2-0d3785ed4d88}
  uid: 96175942-c59c-4474-ac21-d10497baa6e0
spec: {version: v1.34.0}
status: {}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabCluster
metadata:
  creationTimestamp: '2026-12-25T10:33:18Z'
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
  namespace: infra-machine
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: 32d1e93f-3a81-4dab-8be2-0d3785ed4d88}
  uid: b486778b-22fa-4f59-8f4f-30a0b431637f
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
status: {}
