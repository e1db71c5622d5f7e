{apiVersion: v1, kind: PersistentVolume, status: {phase: Released},
  metadata: {name: pv-old, uid: pv-1, deletionTimestamp: "2026-03-01T11:00:00Z", finalizers: [external-provisioner.volume.kubernetes.io/finalizer]},
  spec: {persistentVolumeReclaimPolicy: Delete, csi: {driver: csi.example.com, volumeHandle: disk-17},
    claimRef: {kind: PersistentVolumeClaim, namespace: shop, name: gone, uid: pvc-1}}}
