apiVersion: v1
kind: PersistentVolume
metadata: {name: {{.}}-disk}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Delete
  storageClassName: manual
  csi: {driver: disk.example.com, volumeHandle: {{.}}-disk}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: uploads}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: manual
  volumeName: {{.}}-disk
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: uploader}
spec:
  nodeName: node-1
  containers: [{name: app, image: example.invalid/uploader}]
  volumes: [{name: uploads, persistentVolumeClaim: {claimName: uploads}}]
status: {phase: Running}
