{apiVersion: v1, kind: Namespace, metadata: {name: {{.}} } }
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: build-3, finalizers: [cluster.cluster.x-k8s.io]}
spec:
  controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: LabControlPlane, name: build-3}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabCluster, name: build-3}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: LabControlPlane
metadata:
  name: build-3
  finalizers: [labcontrolplane.controlplane.cluster.x-k8s.io]
  labels: {cluster.x-k8s.io/cluster-name: build-3}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: build-3}]
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabCluster
metadata:
  name: build-3
  finalizers: [labcluster.infrastructure.cluster.x-k8s.io]
  labels: {cluster.x-k8s.io/cluster-name: build-3}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: build-3}]
---
{{- define "workers"}}
  selector: {matchLabels: {pool: workers}}
  template:
    spec:
      clusterName: {{.}}
      bootstrap: {dataSecretName: none}
      infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachineTemplate, name: {{.}}-md-nzmfx}
  clusterName: {{.}}
{{- end}}
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: build-3-md
  finalizers: [cluster.x-k8s.io/machinedeployment]
  labels: {cluster.x-k8s.io/cluster-name: build-3}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: build-3}]
spec: {{template "workers" "build-3"}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  name: build-3-md-x7k2p
  finalizers: [cluster.x-k8s.io/machineset]
  labels: {cluster.x-k8s.io/cluster-name: build-3, cluster.x-k8s.io/deployment-name: build-3-md}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment, name: build-3-md, blockOwnerDeletion: true}]
spec: {{template "workers" "build-3"}}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: Machine
metadata:
  name: build-3-md-x7k2p-9wtkz
  finalizers: [machine.cluster.x-k8s.io]
  labels: {cluster.x-k8s.io/cluster-name: build-3}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: build-3-md-x7k2p, blockOwnerDeletion: true}]
spec:
  clusterName: build-3
  providerID: lab://rack-4/server-17
  bootstrap: {dataSecretName: none}
  infrastructureRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: LabMachine, name: build-3-md-x7k2p-9wtkz}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachine
metadata:
  name: build-3-md-x7k2p-9wtkz
  finalizers: [labmachine.infrastructure.cluster.x-k8s.io]
  labels: {cluster.x-k8s.io/cluster-name: build-3}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, name: build-3-md-x7k2p-9wtkz, blockOwnerDeletion: true}]
---
# A topology, whose MachineDeployment uses the last of these clones.
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata: {name: ci}
spec:
  topology: {classRef: {name: small}, version: v1.34.3}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: ci-md
  labels: {cluster.x-k8s.io/cluster-name: ci, topology.cluster.x-k8s.io/owned: ""}
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: ci}]
spec: {{template "workers" "ci"}}
{{- range fields "8sjkv q2w7d nzmfx"}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: LabMachineTemplate
metadata:
  name: ci-md-{{.}}
  labels: {cluster.x-k8s.io/cluster-name: ci, topology.cluster.x-k8s.io/owned: ""}
  annotations:
    cluster.x-k8s.io/cloned-from-name: worker
    cluster.x-k8s.io/cloned-from-groupkind: LabMachineTemplate.infrastructure.cluster.x-k8s.io
  ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, name: ci}]
{{- end}}
