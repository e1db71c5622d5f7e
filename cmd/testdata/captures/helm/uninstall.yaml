# Trimmed from what the API server returned while the real controllers ran.
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: '2026-12-25T10:19:34Z'
  labels: {modifiedAt: '1798193975', name: c, owner: helm, status: uninstalling, version: '1'}
  name: sh.helm.release.v1.c.v1
  namespace: h4
  uid: 3b9b20b1-9933-4f80-9f3a-86568b84b8e2
type: helm.sh/release.v1
---
apiVersion: batch/v1
kind: Job
metadata:
  annotations: {helm.sh/hook: pre-delete}
  creationTimestamp: '2026-12-25T10:19:36Z'
  generation: 1
  labels: {batch.kubernetes.io/controller-uid: 51ce4657-28a0-4251-b316-a50436fad3b9, batch.kubernetes.io/job-name: c-predelete, controller-uid: 51ce4657-28a0-4251-b316-a50436fad3b9, job-name: c-predelete}
  name: c-predelete
  namespace: h4
  uid: 51ce4657-28a0-4251-b316-a50436fad3b9
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations: {meta.helm.sh/release-name: a, meta.helm.sh/release-namespace: h4}
  creationTimestamp: '2026-12-25T10:18:55Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:19:01Z'
  finalizers: [example.com/hold]
  labels: {app.kubernetes.io/managed-by: Helm}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          v:"example.com/hold": {}
    manager: helm
  name: a-held
  namespace: h4
  uid: 9f04dfd9-6f1a-4558-a84d-43764b6aefd3
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations: {helm.sh/resource-policy: keep, meta.helm.sh/release-name: a, meta.helm.sh/release-namespace: h4}
  creationTimestamp: '2026-12-25T10:18:55Z'
  labels: {app.kubernetes.io/managed-by: Helm}
  name: a-kept
  namespace: h4
  uid: 8c4ac3c3-51df-40fd-9d70-e29965e354ef
