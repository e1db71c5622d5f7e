{apiVersion: v1, kind: ConfigMap, metadata: {name: parent, namespace: shop, uid: cm-1}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: lower, namespace: shop, uid: cm-2,
  ownerReferences: [{apiVersion: v1, kind: configmap, name: parent, uid: cm-1}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: mixed, namespace: shop, uid: cm-3,
  ownerReferences: [{apiVersion: v1, kind: configMap, name: parent, uid: cm-1}]}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: deployer, namespace: shop, uid: sa-1}}
---
{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token, metadata: {name: deployer-token, namespace: shop, uid: secret-1,
  annotations: {kubernetes.io/service-account.name: deployer, kubernetes.io/service-account.uid: sa-1}}}
