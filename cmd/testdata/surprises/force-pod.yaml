{apiVersion: v1, kind: Node, metadata: {name: worker-1, uid: node-1},
  status: {conditions: [{type: Ready, status: Unknown, lastTransitionTime: "2026-03-01T12:00:00Z"}]}}
---
{apiVersion: v1, kind: Pod, status: {phase: Running},
  metadata: {name: render, namespace: shop, uid: pod-1, deletionTimestamp: "2026-03-01T11:00:00Z", deletionGracePeriodSeconds: 30},
  spec: {nodeName: worker-1, volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {}}}]}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeName: pv-scratch},
  metadata: {name: render-scratch, namespace: shop, uid: pvc-1, finalizers: [kubernetes.io/pvc-protection],
    ownerReferences: [{apiVersion: v1, kind: Pod, name: render, uid: pod-1, controller: true, blockOwnerDeletion: true}]}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-scratch, uid: pv-1, finalizers: [kubernetes.io/pv-protection]},
  spec: {persistentVolumeReclaimPolicy: Delete, claimRef: {kind: PersistentVolumeClaim, namespace: shop, name: render-scratch, uid: pvc-1}}}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: shop, uid: sts-1},
  spec: {replicas: 2, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete, whenDeleted: Retain}}}
---
{apiVersion: v1, kind: Pod, status: {phase: Running},
  metadata: {name: db-2, namespace: shop, uid: pod-2, deletionTimestamp: "2026-03-01T11:00:00Z", deletionGracePeriodSeconds: 30,
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: sts-1, controller: true, blockOwnerDeletion: true}]},
  spec: {nodeName: worker-1, volumes: [{name: data, persistentVolumeClaim: {claimName: data-db-2}}]}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeName: pv-db-2},
  metadata: {name: data-db-2, namespace: shop, uid: pvc-2, finalizers: [kubernetes.io/pvc-protection],
    ownerReferences: [{apiVersion: v1, kind: Pod, name: db-2, uid: pod-2, controller: true, blockOwnerDeletion: true}]}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-db-2, uid: pv-2, finalizers: [kubernetes.io/pv-protection]},
  spec: {persistentVolumeReclaimPolicy: Delete, claimRef: {kind: PersistentVolumeClaim, namespace: shop, name: data-db-2, uid: pvc-2}}}
