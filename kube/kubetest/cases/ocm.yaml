{{define "work"}}apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
spec:
  workload:
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {namespace: default, name: {{.}} }
metadata:
  name: {{.}}
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
{{- end -}}

{apiVersion: v1, kind: Namespace, metadata: {name: {{.}}, labels: {open-cluster-management.io/cluster-name: {{.}} } } }
---
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  name: {{.}}
  finalizers: [cluster.open-cluster-management.io/resource-cleanup, cluster.open-cluster-management.io/api-resource-cleanup]
spec: {hubAcceptsClient: true}
status:
  conditions: [{type: ManagedClusterConditionAvailable, status: Unknown, reason: ManagedClusterLeaseUpdateStopped, lastTransitionTime: 46m}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "open-cluster-management:managedcluster:{{.}}:work"
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: work-agent}
---
apiVersion: addon.open-cluster-management.io/v1alpha1
kind: ManagedClusterAddOn
metadata: {name: metrics}
spec: {}
---
apiVersion: addon.open-cluster-management.io/v1alpha1
kind: ManagedClusterAddOn
metadata: {name: policy, finalizers: [addon.open-cluster-management.io/addon-pre-delete]}
spec: {}
---
apiVersion: addon.open-cluster-management.io/v1alpha1
kind: ManagedClusterAddOn
metadata: {name: proxy, annotations: {open-cluster-management.io/cleanup-priority: "50"}}
spec: {}
---
{{template "work" "addon-metrics-deploy-0"}}
  annotations: {open-cluster-management.io/cleanup-priority: "90"}
  ownerReferences: [{apiVersion: addon.open-cluster-management.io/v1alpha1, kind: ManagedClusterAddOn, name: metrics, blockOwnerDeletion: true}]
---
{{template "work" "addon-policy-deploy-0"}}
  ownerReferences: [{apiVersion: addon.open-cluster-management.io/v1alpha1, kind: ManagedClusterAddOn, name: policy, blockOwnerDeletion: true}]
---
{{template "work" "web"}}
---
{{template "work" "typo"}}
  annotations: {open-cluster-management.io/cleanup-priority: "high"}
---
{{template "work" "database"}}
  annotations: {open-cluster-management.io/cleanup-priority: "10"}
---
{{template "work" "storage"}}
  annotations: {open-cluster-management.io/cleanup-priority: "10"}
---
{{template "work" "crds"}}
  annotations: {open-cluster-management.io/cleanup-priority: "100"}
