{apiVersion: v1, kind: Namespace, metadata: {name: {{.}} } }
---
{apiVersion: v1, kind: Namespace, metadata: {name: karmada-es-{{.}}-member} }
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: {{.}}-member, finalizers: [karmada.io/cluster-controller]}
spec: {syncMode: Push}
status: {conditions: [{type: Ready, status: "True"}]}
{{- range fields "web api"}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  name: {{.}}
  labels: {propagationpolicy.karmada.io/permanent-id: {{$}}-{{.}} }
spec:
  preserveResourcesOnDeletion: {{eq . "web"}}
  propagateDeps: true
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: {{.}} }]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: {{.}} }
spec:
  replicas: 0
  selector: {matchLabels: {app: {{.}} } }
  template:
    metadata: {labels: {app: {{.}} } }
    spec: {containers: [{name: app, image: example.invalid/app}]}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: {{.}}-deployment
  finalizers: [karmada.io/binding-controller, karmada.io/binding-dependencies-distributor]
  labels: {propagationpolicy.karmada.io/permanent-id: {{$}}-{{.}}, resourcebinding.karmada.io/permanent-id: {{$}}-{{.}} }
  annotations: {propagationpolicy.karmada.io/namespace: {{$}}, propagationpolicy.karmada.io/name: {{.}} }
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: {{.}}, blockOwnerDeletion: true}]
spec:
  resource: {apiVersion: apps/v1, kind: Deployment, namespace: {{$}}, name: {{.}} }
  placement: {}
  clusters: [{name: {{$}}-member}]
  preserveResourcesOnDeletion: {{eq . "web"}}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  namespace: karmada-es-{{$}}-member
  name: {{.}}-6fcf9
  finalizers: [karmada.io/execution-controller]
  labels: {resourcebinding.karmada.io/permanent-id: {{$}}-{{.}} }
  annotations: {resourcebinding.karmada.io/namespace: {{$}}, resourcebinding.karmada.io/name: {{.}}-deployment}
spec:
  preserveResourcesOnDeletion: {{eq . "web"}}
  workload: {manifests: [{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: {{$}}, name: {{.}} } }]}
{{- end}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: shared-configmap
  finalizers: [karmada.io/binding-controller]
  labels:
    resourcebinding.karmada.io/permanent-id: {{.}}-shared
    resourcebinding.karmada.io/depended-by-web-deployment: {{.}}-web
    resourcebinding.karmada.io/depended-by-api-deployment: {{.}}-api
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: shared, blockOwnerDeletion: true}]
spec:
  resource: {apiVersion: v1, kind: ConfigMap, namespace: {{.}}, name: shared}
  requiredBy: [{namespace: {{.}}, name: web-deployment}, {namespace: {{.}}, name: api-deployment}]
  preserveResourcesOnDeletion: true
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  namespace: karmada-es-{{.}}-member
  name: shared-7454b
  finalizers: [karmada.io/execution-controller]
  labels: {resourcebinding.karmada.io/permanent-id: {{.}}-shared}
  annotations: {resourcebinding.karmada.io/namespace: {{.}}, resourcebinding.karmada.io/name: shared-configmap}
spec:
  preserveResourcesOnDeletion: true
  workload: {manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {namespace: {{.}}, name: shared} }]}
