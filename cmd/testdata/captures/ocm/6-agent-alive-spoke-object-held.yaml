# Trimmed from what the API server returned while the real controllers ran.
apiVersion: cluster.open-cluster-management.io/v1
kind: ManagedCluster
metadata:
  creationTimestamp: '2026-12-25T10:41:11Z'
  finalizers: [cluster.open-cluster-management.io/resource-cleanup, cluster.open-cluster-management.io/api-resource-cleanup]
  generation: 2
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/api-resource-cleanup": {}
          v:"cluster.open-cluster-management.io/resource-cleanup": {}
      f:status: {}
    manager: ocm-registration
  name: local-cluster
  uid: bb2a7497-e7b9-4b16-85c6-0c24a728f356
spec:
  hubAcceptsClient: true
  leaseDurationSeconds: 60
  taints:
  - {effect: NoSelect, key: cluster.open-cluster-management.io/unreachable}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:41:12Z', message: Accepted by hub cluster admin, reason: HubClusterAdminAccepted, status: 'True', type: HubAcceptedManagedCluster}
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: '2026-12-25T10:41:12Z'
  labels: {kubernetes.io/metadata.name: local-cluster, open-cluster-management.io/cluster-name: local-cluster}
  name: local-cluster
  uid: 947ad0c6-961a-4fe7-8700-9b481b07dd40
spec:
  finalizers: [kubernetes]
status: {phase: Active}
---
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata:
  creationTimestamp: '2026-12-25T10:41:49Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:41:55Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  generation: 2
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
      f:status: {}
    manager: ocm-work
  name: app
  namespace: local-cluster
  uid: 2ef33b9a-fb74-4344-a086-ff81a2d4254f
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: app-config, namespace: default}
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: app-state, namespace: default}
status:
  conditions:
  - {lastTransitionTime: '2026-12-25T10:41:49Z', message: Apply manifest work complete, observedGeneration: 1, reason: AppliedManifestWorkComplete, status: 'True', type: Applied}
  - {lastTransitionTime: '2026-12-25T10:41:55Z', message: 1 of 2 resources are not available, observedGeneration: 2, reason: ResourcesNotAvailable, status: 'False', type: Available}
  - {lastTransitionTime: '2026-12-25T10:41:55Z', message: ManifestWork is being deleted, observedGeneration: 2, reason: WorkDeleting, status: 'True', type: Deleting}
  resourceStatus:
    manifests:
    - conditions:
      - {lastTransitionTime: '2026-12-25T10:41:49Z', message: Apply manifest complete, observedGeneration: 1, reason: AppliedManifestComplete, status: 'True', type: Applied}
      - {lastTransitionTime: '2026-12-25T10:41:55Z', message: Resource is not available, reason: ResourceNotAvailable, status: 'False', type: Available}
      - {lastTransitionTime: '2026-12-25T10:41:49Z', message: '', reason: NoStatusFeedbackSynced, status: 'True', type: StatusFeedbackSynced}
      resourceMeta: {group: '', kind: ConfigMap, name: app-config, namespace: default, ordinal: 0, resource: configmaps, version: v1}
      statusFeedback: {}
    - conditions:
      - {lastTransitionTime: '2026-12-25T10:41:49Z', message: Apply manifest complete, observedGeneration: 1, reason: AppliedManifestComplete, status: 'True', type: Applied}
      - {lastTransitionTime: '2026-12-25T10:41:49Z', message: Resource is available, reason: ResourceAvailable, status: 'True', type: Available}
      - {lastTransitionTime: '2026-12-25T10:41:49Z', message: '', reason: NoStatusFeedbackSynced, status: 'True', type: StatusFeedbackSynced}
      resourceMeta: {group: '', kind: ConfigMap, name: app-state, namespace: default, ordinal: 1, resource: configmaps, version: v1}
      statusFeedback: {}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: '2026-12-25T10:41:12Z'
  labels: {open-cluster-management.io/cluster-name: local-cluster}
  name: open-cluster-management:managedcluster:local-cluster:registration
  namespace: local-cluster
  uid: 56151b95-040e-4606-9a32-1f1ac8fa53f1
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'open-cluster-management:managedcluster:registration'}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:open-cluster-management:local-cluster'}
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'open-cluster-management:local-cluster'}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  creationTimestamp: '2026-12-25T10:41:12Z'
  finalizers: [cluster.open-cluster-management.io/manifest-work-cleanup]
  labels: {open-cluster-management.io/cluster-name: local-cluster}
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/manifest-work-cleanup": {}
    manager: ocm-registration
  name: open-cluster-management:managedcluster:local-cluster:work
  namespace: local-cluster
  uid: 0477a185-3e7e-4c5f-857c-e702df7afc6e
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: 'open-cluster-management:managedcluster:work'}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:open-cluster-management:local-cluster'}
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'open-cluster-management:local-cluster'}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  creationTimestamp: '2026-12-25T10:41:12Z'
  labels: {open-cluster-management.io/cluster-name: local-cluster}
  name: managed-cluster-lease
  namespace: local-cluster
  uid: 5970b878-bcc6-4fba-b737-317c9804df66
spec: {holderIdentity: managed-cluster-lease, renewTime: '2026-12-25T10:41:12.091757Z'}
---
apiVersion: work.open-cluster-management.io/v1
kind: AppliedManifestWork
metadata:
  creationTimestamp: '2026-12-25T10:41:49Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:41:55Z'
  finalizers: [cluster.open-cluster-management.io/applied-manifest-work-cleanup]
  generation: 2
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"cluster.open-cluster-management.io/applied-manifest-work-cleanup": {}
      f:status: {}
    manager: work-agent
  name: 991c8f9a988cfdfa919fcbb1f54cfbccd00d334d2538276d5c50375e514445c0-app
  uid: c06993a3-7913-476a-9cba-70692674e03a
spec: {agentID: 991c8f9a988cfdfa919fcbb1f54cfbccd00d334d2538276d5c50375e514445c0, hubHash: 991c8f9a988cfdfa919fcbb1f54cfbccd00d334d2538276d5c50375e514445c0, manifestWorkName: app}
status:
  appliedResources:
  - {group: '', name: app-state, namespace: default, resource: configmaps, uid: 390eba35-ce71-4d8f-8041-3a7d3efa1f6f, version: v1}
---
apiVersion: v1
kind: ConfigMap
metadata:
  creationTimestamp: '2026-12-25T10:41:49Z'
  deletionGracePeriodSeconds: 0
  deletionTimestamp: '2026-12-25T10:41:55Z'
  finalizers: [example.com/hold]
  managedFields:
  - fieldsV1:
      f:metadata:
        f:finalizers:
          .: {}
          v:"example.com/hold": {}
    manager: kubectl
  name: app-state
  namespace: default
  ownerReferences:
  - {apiVersion: work.open-cluster-management.io/v1, kind: AppliedManifestWork, name: 991c8f9a988cfdfa919fcbb1f54cfbccd00d334d2538276d5c50375e514445c0-app, uid: c06993a3-7913-476a-9cba-70692674e03a}
  uid: 390eba35-ce71-4d8f-8041-3a7d3efa1f6f
