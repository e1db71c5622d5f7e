{apiVersion: hive.openshift.io/v1, kind: ClusterDeployment, spec: {installed: true, clusterMetadata: {infraID: east-x1}},
  metadata: {name: east, namespace: fleet, uid: cd-1, finalizers: [hive.openshift.io/deprovision]}}
---
{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster,
  metadata: {name: west, namespace: fleet, uid: hc-1, finalizers: [hypershift.openshift.io/finalizer]}}
---
{apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane,
  metadata: {name: north, namespace: fleet, uid: cp-1, finalizers: [awsmanagedcontrolplane.controlplane.cluster.x-k8s.io]}}
---
{apiVersion: karpenter.sh/v1, kind: NodeClaim, status: {nodeName: spot-1, providerID: "aws:///zone-a/i-1"},
  metadata: {name: spot-abc, uid: claim-1, finalizers: [karpenter.sh/termination]}}
---
{apiVersion: v1, kind: Node, spec: {providerID: "aws:///zone-a/i-1"},
  metadata: {name: spot-1, uid: node-1, finalizers: [karpenter.sh/termination],
    ownerReferences: [{apiVersion: karpenter.sh/v1, kind: NodeClaim, name: spot-abc, uid: claim-1, blockOwnerDeletion: true}]}}
---
{apiVersion: v1, kind: Service, spec: {type: LoadBalancer}, status: {loadBalancer: {ingress: [{hostname: lb.example.com}]}},
  metadata: {name: front, namespace: shop, uid: svc-1, finalizers: [service.kubernetes.io/load-balancer-cleanup]}}
