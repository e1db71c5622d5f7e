kind: LimboSnapshot
version: 1
now: "2026-03-01T12:00:00Z"
types:
- {group: apps, version: v1, kind: Deployment, resource: deployments, namespaced: true}
- {group: apps, version: v1, kind: StatefulSet, resource: statefulsets, namespaced: true}
- {group: argoproj.io, version: v1alpha1, kind: Application, resource: applications, namespaced: true}
- {group: pxc.percona.com, version: v1, kind: PerconaXtraDBCluster, resource: perconaxtradbclusters, namespaced: true}
- {version: v1, kind: Namespace, resource: namespaces}
scopes: [{resource: namespaces}, {resource: deployments.apps}, {resource: statefulsets.apps},
  {resource: applications.argoproj.io}, {resource: perconaxtradbclusters.pxc.percona.com}]
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: openshift-gitops, uid: ns-1}}
- {apiVersion: v1, kind: Namespace, metadata: {name: db, uid: ns-2}}
- {apiVersion: apps/v1, kind: StatefulSet, spec: {replicas: 1}, status: {readyReplicas: 1},
   metadata: {name: openshift-gitops-application-controller, namespace: openshift-gitops, uid: sts-1, labels: {
     app.kubernetes.io/name: openshift-gitops-application-controller, app.kubernetes.io/component: application-controller, app.kubernetes.io/part-of: argocd}}}
- {apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop, namespace: openshift-gitops, uid: app-1,
   deletionTimestamp: "2026-03-01T11:59:50Z", finalizers: [resources-finalizer.argocd.argoproj.io]}}
- {apiVersion: apps/v1, kind: Deployment, spec: {replicas: 1}, status: {readyReplicas: 1},
   metadata: {name: my-op-pxc-operator, namespace: db, uid: deploy-1, labels: {app.kubernetes.io/name: pxc-operator}}}
- {apiVersion: pxc.percona.com/v1, kind: PerconaXtraDBCluster, metadata: {name: orders, namespace: db, uid: pxc-1,
   deletionTimestamp: "2026-03-01T11:59:50Z", finalizers: [percona.com/delete-pxc-pvc]}}
