apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.stats.example.com}
spec:
  group: stats.example.com
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {namespace: monitoring, name: stats-adapter}
