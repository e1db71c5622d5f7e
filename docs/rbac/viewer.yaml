# Lets limbo see every deletion and its causes. The right to list Secrets is also the right to
# read them: docs/access.md says what is lost without it.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: limbo-viewer
rules:
  # There is no get, which on * would also reach pods/exec and nodes/proxy.
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [list, watch]
