{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshot, status: {boundVolumeSnapshotContentName: content-1, readyToUse: true},
  metadata: {name: nightly, namespace: shop, uid: snap-1, finalizers: [snapshot.storage.kubernetes.io/volumesnapshot-bound-protection]}}
---
{apiVersion: snapshot.storage.k8s.io/v1, kind: VolumeSnapshotContent,
  metadata: {name: content-1, uid: content-1, finalizers: [snapshot.storage.kubernetes.io/volumesnapshotcontent-bound-protection]},
  spec: {deletionPolicy: Delete, driver: csi.example.com, volumeSnapshotRef: {kind: VolumeSnapshot, namespace: shop, name: nightly, uid: snap-1}}}
---
{apiVersion: ceph.rook.io/v1, kind: CephFilesystem, spec: {dataPools: [{name: data, replicated: {size: 3}}]},
  metadata: {name: shared, namespace: rook-ceph, uid: fs-1, finalizers: [cephfilesystem.ceph.rook.io]}}
---
{apiVersion: ceph.rook.io/v1, kind: CephFilesystem, spec: {preserveFilesystemOnDelete: true, dataPools: [{name: data, replicated: {size: 3}}]},
  metadata: {name: kept, namespace: rook-ceph, uid: fs-2, finalizers: [cephfilesystem.ceph.rook.io]}}
---
{apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, spec: {deletionPolicy: Delete, managementPolicies: ["*"]},
  metadata: {name: uploads, uid: bucket-1, finalizers: [finalizer.managedresource.crossplane.io]}}
---
{apiVersion: s3.aws.upbound.io/v1beta1, kind: Bucket, spec: {deletionPolicy: Orphan, managementPolicies: ["*"]},
  metadata: {name: kept, uid: bucket-2, finalizers: [finalizer.managedresource.crossplane.io]}}
---
{apiVersion: argoproj.io/v1alpha1, kind: Application,
  metadata: {name: shop, namespace: argocd, uid: app-1, finalizers: [resources-finalizer.argocd.argoproj.io]}}
