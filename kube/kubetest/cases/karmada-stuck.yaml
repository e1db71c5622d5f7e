# A Work whose template and binding have gone.
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  namespace: karmada-es-{{.}}-member
  name: search-5d8f7
  finalizers: [karmada.io/execution-controller]
  labels: {resourcebinding.karmada.io/permanent-id: {{.}}-search}
  annotations: {resourcebinding.karmada.io/namespace: {{.}}, resourcebinding.karmada.io/name: search-statefulset}
spec:
  workload: {manifests: [{apiVersion: apps/v1, kind: StatefulSet, metadata: {namespace: {{.}}, name: search} }]}
