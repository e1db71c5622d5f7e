{apiVersion: v1, kind: Namespace, metadata: {name: {{.}} } }
---
apiVersion: instancemgr.keikoproj.io/v1alpha1
kind: InstanceGroup
metadata:
  name: workers
  finalizers: [finalizers.eks.instancegroups.keikoproj.io, audit.example.com/record, finalizer.instancegroups.keikoproj.io]
spec: {provisioner: eks}
status:
  currentState: Error
  activeScalingGroupName: prod-workers
  activeLaunchTemplateName: prod-workers-lt
  nodesInstanceRoleArn: "arn:aws:iam::111122223333:role/prod-workers"
