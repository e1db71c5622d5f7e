{apiVersion: v1, kind: Namespace, metadata: {name: {{.}} } }
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata: {name: {{.}} }
spec: {hubAcceptsClient: true}
status:
  conditions: [{type: ManagedClusterConditionAvailable, status: "True", lastTransitionTime: 72h}]
  clusterClaims: [{name: id.k8s.io, value: id-of-{{.}} }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: "open-cluster-management:managedcluster:{{.}}:work"}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: work-agent}
