# Lets limbo see, delete and finalize anything. Whoever may patch everything is an admin in all but name.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: limbo-operator
rules:
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [list, watch, patch, delete]
  # A Namespace's spec.finalizers are changed by reading it whole and writing it back.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  - apiGroups: [""]
    resources: [namespaces/finalize]
    verbs: [update]
