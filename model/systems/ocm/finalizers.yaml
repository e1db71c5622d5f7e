- names: [cluster.open-cluster-management.io/resource-cleanup]
  <<: &registration {owner: OCM's registration controller, workload: cluster-manager-registration-controller, lease: registration-controller-lock, namespace: open-cluster-management-hub, outside: true, risk: cluster}
  cleanup: deletes the cluster's addons and then its works, by priority
  leak: addons and works remain with no cluster, and addon hooks never finish
- {names: [cluster.open-cluster-management.io/api-resource-cleanup], <<: *registration, cleanup: waits until no work is left, leak: the IRSA driver may skip its cleanup in AWS IAM}
- {names: [cluster.open-cluster-management.io/manifest-work-cleanup], kinds: [RoleBinding], <<: *registration, guard: true, cleanup: keeps the agent's access until no work is left, leak: the agent can never finish its works}
- {names: [cluster.open-cluster-management.io/manifest-work-cleanup], owner: the work agent, outside: true, cleanup: deletes the workload from the managed cluster, leak: "the workload stays on the managed cluster, and an agent that comes back deletes it after about an hour", risk: external}
- {names: [cluster.open-cluster-management.io/applied-manifest-work-cleanup], owner: the work agent, workload: klusterlet-work-agent, lease: work-agent-lock, namespace: open-cluster-management-agent, outside: true, cleanup: deletes what the work applied, leak: the work finishes on the hub and what is held here stays untracked, risk: cluster}
- names: ["*.open-cluster-management.io/addon-pre-delete", "*.open-cluster-management.io/hosting-addon-pre-delete"]
  <<: &addon {owner: the addon's manager on the hub, outside: true, risk: external}
  cleanup: runs the addon's pre-delete hook
  leak: the hook is skipped and what it would uninstall remains
- {names: ["*.open-cluster-management.io/hosting-manifests-cleanup"], <<: *addon, cleanup: deletes the addon's works for the hosting cluster, leak: those works and their workloads remain for good}
- {names: [work.open-cluster-management.io/manifest-work-cleanup], <<: *registration, owner: OCM's work controller, workload: cluster-manager-work-controller, lease: work-manager-lock, cleanup: deletes its works, leak: works remain on every cluster}
- names: [operator.open-cluster-management.io/klusterlet-cleanup]
  <<: &klusterlet {owner: the klusterlet operator, workload: klusterlet, lease: klusterlet-lock, namespace: open-cluster-management, risk: cluster}
  cleanup: removes the agents
  leak: the agents remain with their RBAC and namespaces
- {names: [operator.open-cluster-management.io/klusterlet-hosted-cleanup], <<: *klusterlet, cleanup: "cleans the managed cluster, and waits without end for Secret external-managed-kubeconfig", leak: the managed cluster's side remains}
- {names: [operator.open-cluster-management.io/cluster-manager-cleanup], owner: OCM's hub operator, workload: cluster-manager, lease: clustermanager-lock, namespace: open-cluster-management, cleanup: "deletes OCM's CRDs one by one, with every addon, work and cluster", leak: "the hub's Deployments, CRDs, RBAC and webhooks remain", risk: cluster, destroysData: true}

# Red Hat's ACM and MCE. The names of their installed Deployments are not confirmed.
- {names: [managedcluster-import-controller.open-cluster-management.io/cleanup, managedcluster-import-controller.open-cluster-management.io/manifestwork-cleanup], owner: ACM's import controller, outside: true, cleanup: "waits for addons, works and the works of a hosted klusterlet", leak: the hosting cluster's works are stranded, risk: cluster}
- {names: [managedclusterinfo.finalizers.open-cluster-management.io], <<: &foundation {owner: ACM's foundation controller, workload: ocm-controller, lease: foundation-controller, outside: true, risk: low}, cleanup: deletes the ManagedClusterInfo, leak: that object remains}
- {names: [open-cluster-management.io/managedclusterrole], <<: *foundation, cleanup: deletes the cluster's admin and view ClusterRoles, leak: those roles remain}
- {names: [agent.open-cluster-management.io/klusterletaddonconfig-cleanup], owner: ACM, outside: true, unconfirmed: true}
