{apiVersion: v1, kind: Namespace, metadata: {name: shop, uid: ns-1}, spec: {finalizers: [kubernetes]}}
---
{apiVersion: project.openshift.io/v1, kind: Project, metadata: {name: shop, uid: ns-1}, spec: {finalizers: [kubernetes]}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, uid: deploy-1}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, spec: {volumeName: pv-orders},
  metadata: {name: orders, namespace: shop, uid: pvc-1, finalizers: [kubernetes.io/pvc-protection]}}
---
{apiVersion: v1, kind: PersistentVolume, metadata: {name: pv-orders, uid: pv-1, finalizers: [kubernetes.io/pv-protection]},
  spec: {persistentVolumeReclaimPolicy: Delete, claimRef: {kind: PersistentVolumeClaim, namespace: shop, name: orders, uid: pvc-1}}}
