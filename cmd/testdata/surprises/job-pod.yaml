{apiVersion: v1, kind: Node, metadata: {name: worker-1, uid: node-1},
  status: {conditions: [{type: Ready, status: Unknown, lastTransitionTime: "2026-03-01T12:00:00Z"}]}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: import, namespace: shop, uid: job-1}, spec: {podReplacementPolicy: Failed}, status: {terminating: 2}}
---
{apiVersion: v1, kind: Pod, spec: {nodeName: worker-1}, status: {phase: Running},
  metadata: {name: import-a, namespace: shop, uid: pod-1, finalizers: [batch.kubernetes.io/job-tracking],
    deletionTimestamp: "2026-03-01T11:00:00Z", deletionGracePeriodSeconds: 30,
    ownerReferences: [{apiVersion: batch/v1, kind: Job, name: import, uid: job-1, controller: true, blockOwnerDeletion: true}]}}
---
{apiVersion: v1, kind: Pod, spec: {nodeName: worker-1}, status: {phase: Running},
  metadata: {name: import-b, namespace: shop, uid: pod-2, finalizers: [batch.kubernetes.io/job-tracking],
    deletionTimestamp: "2026-03-01T11:00:00Z", deletionGracePeriodSeconds: 0,
    ownerReferences: [{apiVersion: batch/v1, kind: Job, name: import, uid: job-1, controller: true, blockOwnerDeletion: true}]}}
