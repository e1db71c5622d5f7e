# Opt-in, beside the viewer: lets limbo quote what a controller has logged about an object.
# A log may hold anything, so bind it with a RoleBinding in each operator's namespace where you can.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: limbo-logs
rules:
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
