{apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, spec: {deletionPolicy: Delete},
  metadata: {name: uploads, uid: bucket-1, annotations: {crossplane.io/paused: "true"},
    deletionTimestamp: "2026-03-01T11:00:00Z", finalizers: [finalizer.managedresource.crossplane.io]},
  status: {conditions: [{type: Synced, status: "False", reason: ReconcilePaused, lastTransitionTime: "2026-03-01T10:00:00Z"}]}}
---
{apiVersion: v1, kind: PersistentVolume, spec: {persistentVolumeReclaimPolicy: Delete},
  metadata: {name: pv-in-tree, uid: pv-1, deletionTimestamp: "2026-03-01T11:00:00Z", finalizers: [kubernetes.io/pv-controller]}}
---
{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository,
  metadata: {name: apps, namespace: flux-system, uid: git-1, deletionTimestamp: "2026-03-01T11:00:00Z", finalizers: [finalizers.fluxcd.io]}}
---
{apiVersion: apps/v1, kind: Deployment, spec: {replicas: 0},
  metadata: {name: source-controller, namespace: flux-system, uid: deploy-1, creationTimestamp: "2026-03-01T12:00:00Z"}}
---
{apiVersion: operator.tigera.io/v1, kind: Installation,
  metadata: {name: default, uid: calico-1, deletionTimestamp: "2026-03-01T11:00:00Z", finalizers: [operator.tigera.io/installation-controller]}}
---
{apiVersion: gateway.networking.k8s.io/v1, kind: GatewayClass,
  metadata: {name: alb, uid: class-1, deletionTimestamp: "2026-03-01T11:00:00Z", finalizers: [gateway.k8s.aws/gatewayclass]}}
---
{apiVersion: velero.io/v1, kind: Restore,
  metadata: {name: monday, namespace: velero, uid: restore-1, deletionTimestamp: "2026-03-01T11:00:00Z", finalizers: [restores.velero.io/external-resources-finalizer]}}
