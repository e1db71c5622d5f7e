{apiVersion: v1, kind: Namespace, metadata: {name: {{.}} } }
---
apiVersion: v1
kind: Secret
type: helm.sh/release.v1
metadata:
  name: sh.helm.release.v1.billing.v3
  labels: {owner: helm, name: billing, version: "3", status: uninstalling}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: billing-rates
  labels: {app.kubernetes.io/managed-by: Helm, helm.sh/chart: billing-api-2.4.0-rc.1_b7}
  annotations: {meta.helm.sh/release-name: billing, meta.helm.sh/release-namespace: {{.}}, helm.sh/resource-policy: keep}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: billing-ui
  labels: {app.kubernetes.io/managed-by: Helm, helm.sh/chart: billing-1.0.0}
  annotations: {meta.helm.sh/release-name: ui, meta.helm.sh/release-namespace: {{.}} }
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: firewall
  labels: {k8splugin.io/rb-instance-id: brave-curie}
