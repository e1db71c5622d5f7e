{apiVersion: v1, kind: Node, metadata: {name: worker-1, uid: node-1}, status: {conditions: [{type: Ready, status: Unknown}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: render, namespace: shop, uid: pod-1},
  spec: {nodeName: worker-1, volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {}}}]}, status: {phase: Running}}
---
{apiVersion: v1, kind: Pod, metadata: {name: elsewhere, namespace: shop, uid: pod-2}, spec: {nodeName: worker-2}, status: {phase: Running}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeName: pv-scratch},
  metadata: {name: render-scratch, namespace: shop, uid: pvc-1, finalizers: [kubernetes.io/pvc-protection],
    ownerReferences: [{apiVersion: v1, kind: Pod, name: render, uid: pod-1, controller: true, blockOwnerDeletion: true}]}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-scratch, uid: pv-1, finalizers: [kubernetes.io/pv-protection]},
  spec: {persistentVolumeReclaimPolicy: Delete, claimRef: {kind: PersistentVolumeClaim, namespace: shop, name: render-scratch, uid: pvc-1}}}
