# Lets limbo see, fix, delete and finalize anything. Whoever may patch everything is an admin in all but name.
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
  # The fixes create-namespace and create-cluster.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [create]
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters]
    verbs: [create]
  # Undoing delete-apiservice and delete-webhook.
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [create]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations, mutatingwebhookconfigurations]
    verbs: [create]
