# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.x-k8s.io/v1beta2
kind: ClusterClass
metadata: {creationTimestamp: '2026-12-25T10:33:52Z', generation: 2, name: small, namespace: templates, uid: bfd18203-431a-405d-8b29-f72fe011a843}
spec:
  controlPlane:
    machineInfrastructure:
      templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: LabMachineTemplate, name: cp-v2}
    templateRef: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: LabControlPlaneTemplate, name: cp}
  infrastructure:
    templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: LabClusterTemplate, name: infra}
  workers:
    machineDeployments:
    - bootstrap:
        templateRef: {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: LabConfigTemplate, name: worker}
      class: w
      infrastructure:
        templateRef: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: LabMachineTemplate, name: worker-v2}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:33:52Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  creationTimestamp: '2026-12-25T10:33:55Z'
  finalizers: [cluster.cluster.x-k8s.io]
  generation: 3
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
  namespace: templates
  uid: fe36d2fc-42a2-45ed-b277-b2176ee88f9d
spec:
  controlPlaneEndpoint: {host: 127.0.0.1, port: 41855}
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: LabControlPlane, name: demo-k8brn}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabCluster, name: demo-gf2z5}
  topology:
    classRef: {name: small}
    version: v1.34.0
    workers:
      machineDeployments:
      - {class: w, name: md, replicas: 1}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:49Z', message: '', observedGeneration: 3, reason: ReconcileSucceeded, status: 'True', type: TopologyReconciled}
  - {lastTransitionTime: '2026-12-25T10:33:57Z', message: '', observedGeneration: 3, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:33:59Z', message: '', observedGeneration: 3, reason: NotDeleting, status: 'False', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations: {machinedeployment.clusters.x-k8s.io/revision: '2'}
  creationTimestamp: '2026-12-25T10:33:58Z'
  finalizers: [machinedeployment.topology.cluster.x-k8s.io, cluster.x-k8s.io/machinedeployment]
  generation: 2
  labels: {cluster.x-k8s.io/cluster-name: demo, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.x-k8s.io/machinedeployment": {}
          v:"machinedeployment.topology.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-manager
  name: demo-md-sx8z4
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: fe36d2fc-42a2-45ed-b277-b2176ee88f9d}
  uid: cdbd12e5-aaae-4c23-8820-72c988028e62
spec:
  clusterName: demo
  replicas: 1
  rollout:
    strategy:
      rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
      type: RollingUpdate
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: demo, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: demo, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
    spec:
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfigTemplate, name: demo-md-kv9lw}
      clusterName: demo
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachineTemplate, name: demo-md-nzmfx}
      version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:00Z', message: '', observedGeneration: 2, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:01Z', message: '', observedGeneration: 2, reason: NotDeleting, status: 'False', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  annotations: {cluster.x-k8s.io/disable-machine-create: 'false', machinedeployment.clusters.x-k8s.io/desired-replicas: '1', machinedeployment.clusters.x-k8s.io/max-replicas: '2', machinedeployment.clusters.x-k8s.io/revision: '2'}
  creationTimestamp: '2026-12-25T10:34:49Z'
  finalizers: [cluster.x-k8s.io/machineset, machineset.topology.cluster.x-k8s.io]
  generation: 1
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md-sx8z4, machine-template-hash: 1350854137-5rbnh, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"cluster.x-k8s.io/machineset": {}
          v:"machineset.topology.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-machinedeployment
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.x-k8s.io/machineset": {}
          v:"machineset.topology.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-manager
  name: demo-md-sx8z4-5rbnh
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineDeployment, name: demo-md-sx8z4, uid: cdbd12e5-aaae-4c23-8820-72c988028e62}
  uid: b5e9b771-e7d0-45ac-acb5-4725897ea5c4
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 1350854137-5rbnh, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 1350854137-5rbnh, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
    spec:
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfigTemplate, name: demo-md-kv9lw}
      clusterName: demo
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachineTemplate, name: demo-md-nzmfx}
      version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:50Z', message: '', observedGeneration: 1, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:51Z', message: '', observedGeneration: 1, reason: NotDeleting, status: 'False', type: Deleting}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  annotations: {cluster.x-k8s.io/disable-machine-create: 'false', machinedeployment.clusters.x-k8s.io/desired-replicas: '1', machinedeployment.clusters.x-k8s.io/max-replicas: '2', machinedeployment.clusters.x-k8s.io/revision: '1'}
  creationTimestamp: '2026-12-25T10:34:01Z'
  finalizers: [cluster.x-k8s.io/machineset, machineset.topology.cluster.x-k8s.io]
  generation: 1
  labels: {cluster.x-k8s.io/cluster-name: demo, cluster.x-k8s.io/deployment-name: demo-md-sx8z4, machine-template-hash: 1689202226-72qm8, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"cluster.x-k8s.io/machineset": {}
          v:"machineset.topology.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-machinedeployment
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.x-k8s.io/machineset": {}
          v:"machineset.topology.cluster.x-k8s.io": {}
      f:status: {}
    manager: capi-manager
  name: demo-md-sx8z4-72qm8
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: MachineDeployment, name: demo-md-sx8z4, uid: cdbd12e5-aaae-4c23-8820-72c988028e62}
  uid: 408bcb3b-6314-433b-9d93-7589285c97ea
spec:
  clusterName: demo
  replicas: 1
  selector:
    matchLabels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 1689202226-72qm8, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
  template:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: demo, machine-template-hash: 1689202226-72qm8, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
    spec:
      bootstrap:
        configRef: {apiGroup: bootstrap.cluster.x-k8s.io, kind: LabConfigTemplate, name: demo-md-kv9lw}
      clusterName: demo
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachineTemplate, name: demo-md-8sjkv}
      version: v1.34.0
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:34:02Z', message: '', observedGeneration: 1, reason: NotPaused, status: 'False', type: Paused}
  - {lastTransitionTime: '2026-12-25T10:34:04Z', message: '', observedGeneration: 1, reason: NotDeleting, status: 'False', type: Deleting}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: LabControlPlane
metadata:
  annotations: {cluster.x-k8s.io/cloned-from-groupkind: LabControlPlaneTemplate.controlplane.cluster.x-k8s.io, cluster.x-k8s.io/cloned-from-name: cp}
  creationTimestamp: '2026-12-25T10:33:58Z'
  finalizers: [labcontrolplane.controlplane.cluster.x-k8s.io]
  generation: 2
  labels: {cluster.x-k8s.io/cluster-name: demo, topology.cluster.x-k8s.io/owned: ''}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"labcontrolplane.controlplane.cluster.x-k8s.io": {}
      f:status: {}
    manager: lab-provider
  name: demo-k8brn
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, blockOwnerDeletion: true, controller: true, kind: Cluster, name: demo, uid: fe36d2fc-42a2-45ed-b277-b2176ee88f9d}
  uid: 61fca569-96d4-4b0f-88ff-6128df71ccd8
spec:
  machineTemplate:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: demo, topology.cluster.x-k8s.io/owned: ''}
    spec:
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachineTemplate, name: demo-cw622}
  version: v1.34.0
  x: y
status: {}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachineTemplate
metadata:
  creationTimestamp: '2026-12-25T10:33:52Z'
  generation: 1
  name: cp
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass, name: small, uid: bfd18203-431a-405d-8b29-f72fe011a843}
  uid: 69d67c73-5080-461e-89a2-0393c864ff3d
spec:
  template:
    spec: {size: m}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachineTemplate
metadata:
  creationTimestamp: '2026-12-25T10:34:47Z'
  generation: 1
  name: cp-v2
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass, name: small, uid: bfd18203-431a-405d-8b29-f72fe011a843}
  uid: a76ee14d-4ae1-44c5-ba3b-af1470319f75
spec:
  template:
    spec: {size: xl}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachineTemplate
metadata:
  annotations: {cluster.x-k8s.io/cloned-from-groupkind: LabMachineTemplate.infrastructure.cluster.x-k8s.io, cluster.x-k8s.io/cloned-from-name: cp-v2}
  creationTimestamp: '2026-12-25T10:34:49Z'
  generation: 1
  labels: {cluster.x-k8s.io/cluster-name: demo, topology.cluster.x-k8s.io/owned: ''}
  name: demo-cw622
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: fe36d2fc-42a2-45ed-b277-b2176ee88f9d}
  uid: e2861d80-6dea-484a-ba85-5905fc399702
spec:
  template:
    spec: {size: xl}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachineTemplate
metadata:
  annotations: {cluster.x-k8s.io/cloned-from-groupkind: LabMachineTemplate.infrastructure.cluster.x-k8s.io, cluster.x-k8s.io/cloned-from-name: worker}
  creationTimestamp: '2026-12-25T10:33:58Z'
  generation: 1
  labels: {cluster.x-k8s.io/cluster-name: demo, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
  name: demo-md-8sjkv
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: fe36d2fc-42a2-45ed-b277-b2176ee88f9d}
  uid: f93c4bdb-b7bd-4a48-ad93-1544e12e4754
spec:
  template:
    spec: {size: s}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachineTemplate
metadata:
  annotations: {cluster.x-k8s.io/cloned-from-groupkind: LabMachineTemplate.infrastructure.cluster.x-k8s.io, cluster.x-k8s.io/cloned-from-name: worker-v2}
  creationTimestamp: '2026-12-25T10:34:49Z'
  generation: 1
  labels: {cluster.x-k8s.io/cluster-name: demo, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
  name: demo-md-nzmfx
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: fe36d2fc-42a2-45ed-b277-b2176ee88f9d}
  uid: f2240396-356c-4025-9544-48991d2bfc19
spec:
  template:
    spec: {size: l}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachineTemplate
metadata:
  creationTimestamp: '2026-12-25T10:33:51Z'
  generation: 1
  name: worker
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass, name: small, uid: bfd18203-431a-405d-8b29-f72fe011a843}
  uid: 6a33b631-0749-412d-8cf2-0fef84b95534
spec:
  template:
    spec: {size: s}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachineTemplate
metadata:
  creationTimestamp: '2026-12-25T10:34:47Z'
  generation: 1
  name: worker-v2
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass, name: small, uid: bfd18203-431a-405d-8b29-f72fe011a843}
  uid: 175de9ee-304e-4bad-9710-2677a5ae8635
spec:
  template:
    spec: {size: l}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: LabConfigTemplate
metadata:
  annotations: {cluster.x-k8s.io/cloned-from-groupkind: LabConfigTemplate.bootstrap.cluster.x-k8s.io, cluster.x-k8s.io/cloned-from-name: worker}
  creationTimestamp: '2026-12-25T10:33:58Z'
  generation: 1
  labels: {cluster.x-k8s.io/cluster-name: demo, topology.cluster.x-k8s.io/deployment-name: md, topology.cluster.x-k8s.io/owned: ''}
  name: demo-md-kv9lw
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: demo, uid: fe36d2fc-42a2-45ed-b277-b2176ee88f9d}
  uid: 5d56af7a-a48c-4962-9d4e-3d1101b0f7c6
spec:
  template:
    spec: {x: y}
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
kind: LabConfigTemplate
metadata:
  creationTimestamp: '2026-12-25T10:33:52Z'
  generation: 1
  name: worker
  namespace: templates
  ownerReferences:
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: ClusterClass, name: small, uid: bfd18203-431a-405d-8b29-f72fe011a843}
  uid: 26cdf87e-6f08-49d5-9349-1b444fece7d2
spec:
  template:
    spec: {x: y}
