# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta1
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
    configRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: LabConfig, name: demo-md-mrmgc-9wtkz, namespace: drain}
    dataSecretName: demo-md-mrmgc-9wtkz
  clusterName: demo
  infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: LabMachine, name: demo-md-mrmgc-9wtkz, namespace: drain}
  nodeDeletionTimeout: 10s
  providerID: lab://drain/demo-md-mrmgc-9wtkz
  version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:49Z', reason: WaitingExternalHook, severity: Info, status: 'False', type: PreDrainDeleteHookSucceeded}
  v1beta2:
    conditions:
    - {lastTransitionTime: '2026-12-25T10:33:50Z', message: '', observedGeneration: 4, reason: NotPaused, status: 'False', type: Paused}
    - {lastTransitionTime: '2026-12-25T10:34:49Z', message: 'Waiting for pre-drain hooks to succeed (hooks: pre-drain.delete.hook.machine.cluster.x-k8s.io/migrate)', observedGeneration: 4, reason: WaitingForPreDrainHook,
      status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  annotations: {}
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
    configRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: LabConfig, name: demo-md-mrmgc-sjr68, namespace: drain}
    dataSecretName: demo-md-mrmgc-sjr68
  clusterName: demo
  infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: LabMachine, name: demo-md-mrmgc-sjr68, namespace: drain}
  nodeDeletionTimeout: 10s
  providerID: lab://drain/demo-md-mrmgc-sjr68
  version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:49Z', message: 'Drain not completed yet (started at 2026-12-25T10:34:48Z):

      * Pod default/db-0: cannot evict pod as it would violate the pod''s disruption budget. The disruption budget db needs 1 healthy pods and has 1 currently', reason: Draining, severity: Info, status: 'False',
    type: DrainingSucceeded}
  - {lastTransitionTime: '2026-12-25T10:34:48Z', status: 'True', type: PreDrainDeleteHookSucceeded}
  v1beta2:
    conditions:
    - {lastTransitionTime: '2026-12-25T10:33:50Z', message: '', observedGeneration: 4, reason: NotPaused, status: 'False', type: Paused}
    - {lastTransitionTime: '2026-12-25T10:34:49Z', message: 'Drain not completed yet (started at 2026-12-25T10:34:48Z):

        * Pod default/db-0: cannot evict pod as it would violate the pod''s disruption budget. The disruption budget db needs 1 healthy pods and has 1 currently', observedGeneration: 4, reason: DrainingNode,
      status: 'True', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Machine
metadata:
  annotations: {}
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
    configRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: LabConfig, name: demo-md-mrmgc-vjrzm, namespace: drain}
    dataSecretName: demo-md-mrmgc-vjrzm
  clusterName: demo
  infrastructureRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: LabMachine, name: demo-md-mrmgc-vjrzm, namespace: drain}
  nodeDeletionTimeout: 10s
  providerID: lab://drain/demo-md-mrmgc-vjrzm
  version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:49Z', status: 'True', type: DrainingSucceeded}
  - {lastTransitionTime: '2026-12-25T10:34:48Z', status: 'True', type: PreDrainDeleteHookSucceeded}
  - {lastTransitionTime: '2026-12-25T10:34:48Z', message: Waiting for node volumes to be detached, reason: WaitingForVolumeDetach, severity: Info, status: 'False', type: VolumeDetachSucceeded}
  v1beta2:
    conditions:
    - {lastTransitionTime: '2026-12-25T10:33:52Z', message: '', observedGeneration: 4, reason: NotPaused, status: 'False', type: Paused}
    - {lastTransitionTime: '2026-12-25T10:34:49Z', message: 'Waiting for Node volumes to be detached (started at 2026-12-25T10:34:48Z)

        * Node with .status.volumesAttached entries not matching a PersistentVolume: kubernetes.io/csi/lab.example.com^vol-1', observedGeneration: 4, reason: WaitingForVolumeDetach, status: 'True', type: Deleting}
