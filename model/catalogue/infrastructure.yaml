# Storage systems, load balancers, machines and cloud resources. Within a file, exact names precede patterns.
- {names: [longhorn.io], owner: Longhorn, workload: longhorn-manager, cleanup: stops engines and deletes replicas and backups, leak: untracked data remains on disks and backup targets, risk: external, destroysData: true, unconfirmed: true}
- {names: [cephcluster.ceph.rook.io], <<: &rook {owner: Rook, workload: rook-ceph-operator, risk: data}, cleanup: waits until nothing depends on the Ceph cluster, leak: the garbage collector removes a Ceph cluster that is still serving}
- {names: [ceph.rook.io/disaster-protection], <<: *rook, guard: true, cleanup: keeps the Ceph cluster's identity and keys, leak: Ceph needs disaster recovery}
- {names: ["*.ceph.rook.io"], kinds: [CephFilesystem, CephBlockPool, CephObjectStore], <<: *rook, cleanup: "waits until it is unused, then deletes it in Ceph with its pools", leak: its daemons are collected under their clients and its pools remain, destroysData: true}
- {names: ["*.ceph.rook.io"], <<: *rook, cleanup: "waits until it is unused, then deletes it in Ceph", leak: its daemons are collected under their clients and its pools remain}

- {names: [ingress.k8s.aws/resources], <<: &alb {owner: the AWS Load Balancer Controller, workload: aws-load-balancer-controller, risk: external}, cleanup: "deletes the ALB with its target and security groups, unless deletion protection is on", destroys: the load balancer, leak: "they remain, and can keep the VPC from being deleted"}
- {names: ["group.ingress.k8s.aws/*"], <<: *alb, cleanup: removes the Ingress from a shared ALB, leak: "its rules remain, or the ALB if no other Ingress uses it", unconfirmed: true}
- {names: [service.k8s.aws/resources, gateway.k8s.aws/alb, gateway.k8s.aws/nlb], <<: *alb, cleanup: deletes the load balancer, destroys: the load balancer, leak: the load balancer remains, unconfirmed: true}
- {names: [gateway.k8s.aws/gatewayclass, gateway.k8s.aws/targetgroupconfigurations, gateway.k8s.aws/loadbalancerconfigurations, gateway.k8s.aws/listenerruleconfigurations], <<: *alb, guard: true, cleanup: waits until the class or configuration is no longer in use, leak: Gateways and routes are left without it, risk: cluster}
- {names: [aga.k8s.aws/resources], <<: *alb, cleanup: deletes the accelerator, destroys: the accelerator, leak: the accelerator remains, unconfirmed: true}
- {names: [networking.k8s.aws/resources], owner: EKS's network policy controller, outside: true, cleanup: deletes the policy's PolicyEndpoints, leak: the garbage collector deletes those instead, risk: low}
- {names: [elbv2.k8s.aws/resources], <<: *alb, cleanup: removes targets and security group rules, leak: those targets and rules remain, unconfirmed: true}
- {names: [networking.gke.io/ingress-finalizer, networking.gke.io/ingress-finalizer-V2], <<: &gke {owner: ingress-gce, outside: true, risk: external}, cleanup: deletes the HTTP load balancer, destroys: the load balancer, leak: the load balancer remains, unconfirmed: true}
- {names: ["gke.networking.io/l4-ilb-v*", "gke.networking.io/l4-netlb-v*"], <<: *gke, cleanup: deletes the L4 load balancer, destroys: the load balancer, leak: the load balancer remains}
- {names: [gateway.finalizer.networking.gke.io], <<: *gke, owner: GKE's Gateway controller, cleanup: deletes the load balancer, destroys: the load balancer, leak: the load balancer remains, unconfirmed: true}
- {names: [networking.gke.io/neg-finalizer], <<: *gke, cleanup: deletes the network endpoint groups, leak: those groups remain}

- {names: [karpenter.sh/termination], <<: &karpenter {owner: Karpenter, workload: karpenter, outside: true, risk: external}, hosted: {by: EKS Auto Mode, labels: {eks.amazonaws.com/compute-type: auto}}, cleanup: "drains the node, waits for its volumes and ends the instance", destroys: the instance, leak: the node is not drained and the instance may run on}
- {names: [karpenter.k8s.aws/termination], <<: *karpenter, cleanup: waits for its NodeClaims and deletes instance profiles, leak: the instance profiles remain}

- {names: [awscluster.infrastructure.cluster.x-k8s.io], <<: &capa {owner: the AWS provider of Cluster API, workload: capa-controller-manager, risk: external}, cleanup: "deletes the network, load balancer and security groups", destroys: the cluster's network, leak: they remain and its machines can no longer be deleted}
- {names: [awsmachine.infrastructure.cluster.x-k8s.io], <<: *capa, cleanup: ends the instance, destroys: the instance, leak: the instance runs on, unconfirmed: true}
- {names: [awsmanagedcontrolplane.controlplane.cluster.x-k8s.io], <<: *capa, cleanup: deletes the EKS cluster, destroys: the EKS cluster and its network, leak: the EKS cluster remains, unconfirmed: true}
- {names: [awsmachinepool.infrastructure.cluster.x-k8s.io, awsmanagedmachinepools.infrastructure.cluster.x-k8s.io], <<: *capa, cleanup: deletes the scaling or node group, destroys: the instances, leak: the group goes on launching instances, unconfirmed: true}
- {names: [azurecluster.infrastructure.cluster.x-k8s.io], <<: &capz {owner: the Azure provider of Cluster API, workload: capz-controller-manager, risk: external, unconfirmed: true}, cleanup: deletes the network or resource group, destroys: the cluster's network, leak: those remain}
- {names: [azuremachine.infrastructure.cluster.x-k8s.io], <<: *capz, cleanup: deletes the VM with its disks and interfaces, destroys: the VM, leak: the VM runs on}
- {names: [azuremanagedcontrolplane.infrastructure.cluster.x-k8s.io], <<: *capz, cleanup: deletes the AKS cluster, destroys: the AKS cluster, leak: the AKS cluster remains}
- {names: [vspherecluster.infrastructure.cluster.x-k8s.io], <<: &capv {owner: the vSphere provider of Cluster API, workload: capv-controller-manager, risk: external}, cleanup: waits for its machines and gives up its credentials, leak: its machines may never finish, unconfirmed: true}
- {names: [vspheremachine.infrastructure.cluster.x-k8s.io, vspherevm.infrastructure.cluster.x-k8s.io], <<: *capv, cleanup: has the VM destroyed, destroys: the VM, leak: the VM may run on, unconfirmed: true}
- {names: [vspherevm.infrastructure.cluster.x-k8s.io/ip-claim-protection], <<: *capv, guard: true, cleanup: waits for the VM that has the address, leak: the address can be given out twice}
- {names: [vspherecluster/infrastructure.cluster.x-k8s.io], <<: *capv, guard: true, cleanup: waits until the credentials are unused, leak: nothing can delete the VMs any more}
- {names: ["*.infrastructure.cluster.x-k8s.io", "*.controlplane.cluster.x-k8s.io"], owner: a provider of Cluster API, cleanup: "deletes the real server, network or load balancer", destroys: the infrastructure that it stands for, leak: "the real server, network or load balancer remains", risk: external, unconfirmed: true}

- {names: [baremetalhost.metal3.io], owner: the Bare Metal Operator, workload: baremetal-operator-controller-manager, cleanup: deprovisions the host, leak: the host remains provisioned, risk: external, destroysData: true, unconfirmed: true}
- {names: [machine.machine.openshift.io], owner: OpenShift's machine API, cleanup: drains the node and ends the instance, destroys: the instance, leak: the instance runs on, risk: external, unconfirmed: true}
- {names: [hive.openshift.io/deprovision], <<: &hive {owner: Hive, workload: hive-controllers, risk: external}, cleanup: "tears the cluster down, unless spec.preserveOnDelete is set", destroys: the cluster in the cloud, leak: an entire cluster runs on in the cloud}
- {names: [hive.openshift.io/dnszone], <<: *hive, cleanup: deletes the DNS zone, destroys: the DNS zone, leak: the zone remains}
- {names: [openshift.io/destroy-cluster], owner: HyperShift's destroy command, outside: true, cleanup: destroys the cloud infrastructure that the create command made, leak: that infrastructure remains, risk: external}
- {names: [hypershift.openshift.io/finalizer], owner: HyperShift, cleanup: removes the control plane and its machines, destroys: the hosted cluster with its NodePools, leak: the machines and the control plane's namespace remain, risk: external}

- {names: [controller.cattle.io/namespace-auth], <<: &rancher {owner: Rancher, outside: true}, cleanup: removes the project's RBAC, leak: that RBAC remains, risk: low, unconfirmed: true}
- {names: ["controller.cattle.io/*", "clusterscoped.controller.cattle.io/*"], <<: *rancher, cleanup: runs the handler that it names, leak: RBAC may remain and go on granting access, risk: cluster}
- {names: [wrangler.cattle.io/provisioning-cluster-remove, wrangler.cattle.io/mgmt-cluster-remove], <<: *rancher, cleanup: removes the machines and the paired Cluster, destroys: the cluster and its machines, leak: VMs or the paired Cluster remain, risk: external, unconfirmed: true}
- {names: [wrangler.cattle.io/machine-provision-remove], <<: *rancher, cleanup: deletes the VM, destroys: the VM, leak: the VM runs on, risk: external}

- {names: [finalizers.tf.contrib.fluxcd.io], <<: &tofu {owner: tofu-controller, workload: tofu-controller, risk: external}, cleanup: "destroys the infrastructure, if spec.destroyResourcesOnDeletion is set", leak: the infrastructure remains, destroysData: true}
- {names: ["tf.dependency.of.*"], <<: *tofu, guard: true, cleanup: waits for the Terraform object that it names, leak: infrastructure is destroyed in the wrong order}
- {names: [finalizer.managedresource.crossplane.io], owner: its Crossplane provider, framework: true, cleanup: "deletes the external resource, unless deletionPolicy or managementPolicies says to keep it", leak: the external resource remains, risk: external, destroysData: true}
- {names: [in-use.crossplane.io], owner: its Crossplane provider, framework: true, guard: true, cleanup: waits until no managed resource uses the configuration, leak: nothing can delete those resources any more, risk: external}
- {names: [finalizer.apiextensions.crossplane.io], <<: &crossplane {owner: Crossplane, unconfirmed: true}, cleanup: deletes the claim's composite, destroys: the composite and its resources, leak: the composite and all its resources remain, risk: external}
- {names: [composite.apiextensions.crossplane.io], <<: *crossplane, cleanup: only keeps records, leak: the composed resources are collected all the same, risk: low}
- {names: [defined.apiextensions.crossplane.io, offered.apiextensions.crossplane.io], <<: *crossplane, cleanup: deletes the instances and then their CRD, leak: the instances lose their controller, risk: cluster}
- {names: [revision.pkg.crossplane.io], <<: *crossplane, cleanup: takes the revision out of the package lock, leak: its entry remains in the lock, risk: cluster}
- {names: [usage.apiextensions.crossplane.io], <<: *crossplane, guard: true, cleanup: waits for the resource that is the user, leak: resources are deleted in the wrong order, risk: cluster}
- {names: [serviceoperator.azure.com/finalizer], owner: Azure Service Operator, workload: azureserviceoperator-controller-manager, cleanup: "deletes the Azure resource, as its reconcile-policy annotation allows", leak: the Azure resource remains, risk: external, destroysData: true, unconfirmed: true}
- {names: ["finalizers.*.services.k8s.aws/*"], owner: the service's ACK controller, outside: true, cleanup: "deletes the AWS resource, as its deletion-policy annotation allows", leak: the AWS resource remains, risk: external, destroysData: true, unconfirmed: true}
- {names: [cnrm.cloud.google.com/finalizer], owner: Config Connector, outside: true, cleanup: deletes the Google Cloud resource, leak: the Google Cloud resource remains, risk: external, destroysData: true}
- {names: [cnrm.cloud.google.com/deletion-defender], owner: Config Connector's deletion defender, outside: true, cleanup: abandons the cloud resource when its CRD is being uninstalled, leak: the real deletion in Google Cloud goes ahead, risk: data}
