# Kubernetes itself, and its storage sidecars. docs/configuration.md describes the keys.
- names: [kubernetes]
  kinds: [Namespace]
  <<: &builtin {owner: kube-controller-manager, lease: kube-controller-manager, namespace: kube-system, outside: true}
  cleanup: deletes everything in the namespace
  leak: whatever is left in the namespace is stranded, and cannot be patched until the namespace is created again
  risk: cluster
- {names: [foregroundDeletion], <<: *builtin, cleanup: waits for the dependents that block their owner, leak: the owner goes before its dependents, risk: low}
- {names: [orphan], <<: *builtin, cleanup: detaches the dependents so that they outlive their owner, leak: the dependents that were to be kept are deleted, risk: data}
- {names: [customresourcecleanup.apiextensions.k8s.io], owner: kube-apiserver, outside: true, cleanup: deletes every instance, leak: "the instances stay in etcd, out of reach, and come back if the CRD does", risk: cluster}
- {names: [kubernetes.io/pvc-protection], <<: *builtin, guard: true, cleanup: waits until no scheduled Pod names the claim, leak: the volume can be reclaimed while a Pod writes to it, risk: data}
- {names: [kubernetes.io/pv-protection], <<: *builtin, guard: true, cleanup: waits until the volume is no longer bound, leak: its claim is left with no volume, risk: data}
- {names: [kubernetes.io/pv-controller], <<: *builtin, cleanup: deletes the disk behind an in-tree volume, leak: the disk remains, risk: external, destroysData: true}
- {names: [kubernetes.io/vac-protection], <<: *builtin, guard: true, cleanup: waits until no volume uses the class, leak: volumes name a class that is gone, risk: low, unconfirmed: true}
- {names: [batch.kubernetes.io/job-tracking], <<: *builtin, cleanup: counts the Pod in its Job's status, leak: the Job may miscount its Pods, risk: low}
- {names: [networking.k8s.io/service-cidr-finalizer], <<: *builtin, guard: true, cleanup: waits until no address in the range is in use, leak: Services keep addresses outside any range, risk: cluster, unconfirmed: true}
- {names: [resource.kubernetes.io/delete-protection], <<: *builtin, guard: true, cleanup: waits until the claim is no longer allocated, leak: a busy device can be allocated twice, risk: cluster, unconfirmed: true}
- {names: [scheduling.k8s.io/podgroup-protection], <<: *builtin, guard: true, cleanup: waits until no Pod names the group, leak: its Pods are left with no group, risk: low}
- {names: [service.kubernetes.io/load-balancer-cleanup], owner: the cloud controller manager, outside: true, cleanup: deletes the cloud load balancer, destroys: the load balancer and its address, leak: the load balancer and its address remain, risk: external, unconfirmed: true}
- {names: [gateway-exists-finalizer.gateway.networking.k8s.io], owner: the Gateway implementation, outside: true, guard: true, cleanup: waits until no Gateway uses the class, leak: Gateways are left with no class, risk: cluster, unconfirmed: true}

- names: [external-provisioner.volume.kubernetes.io/finalizer]
  <<: &csi {owner: a sidecar of the CSI driver, outside: true}
  cleanup: deletes the disk behind the volume
  leak: the disk remains
  risk: external
  destroysData: true
  unconfirmed: true
- {names: ["external-attacher/*"], <<: *csi, cleanup: waits for the disk to be detached, leak: the disk remains attached to its node, risk: external}
- {names: [provisioner.storage.kubernetes.io/cloning-protection], <<: *csi, guard: true, cleanup: waits for a clone of the claim to finish, leak: the clone is broken, risk: data, unconfirmed: true}
- {names: [provisioner.storage.kubernetes.io/volumesnapshot-as-source-protection], <<: *csi, guard: true, cleanup: waits for a restore from the snapshot to finish, leak: the restore is broken, risk: data}
- {names: [snapshot.storage.kubernetes.io/volumesnapshotcontent-bound-protection], <<: *csi, cleanup: deletes the snapshot in the storage system, leak: that snapshot remains, risk: external, destroysData: true, unconfirmed: true}
- {names: [groupsnapshot.storage.kubernetes.io/volumegroupsnapshotcontent-bound-protection], <<: *csi, cleanup: deletes the group in the storage system, leak: its snapshots remain, risk: external, unconfirmed: true}

- names: [snapshot.storage.kubernetes.io/volumesnapshot-as-source-protection]
  <<: &snapshots {owner: the snapshot controller, workload: snapshot-controller, outside: true}
  guard: true
  cleanup: waits for the claims that are being restored from the snapshot
  leak: the restore is broken
  risk: data
- {names: [snapshot.storage.kubernetes.io/volumesnapshot-bound-protection, groupsnapshot.storage.kubernetes.io/volumegroupsnapshot-bound-protection], <<: *snapshots, cleanup: waits for the snapshot's content object, leak: the content and the stored snapshot remain, risk: external, unconfirmed: true}
- {names: [snapshot.storage.kubernetes.io/pvc-as-source-protection], <<: *snapshots, guard: true, cleanup: waits until a snapshot of the claim is ready, leak: both the snapshot and its source are lost, risk: data}
- {names: [snapshot.storage.kubernetes.io/volumesnapshot-in-group-protection], <<: *snapshots, guard: true, cleanup: waits for the group snapshot that this is part of, leak: the group lacks a member, risk: data}
