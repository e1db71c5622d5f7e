{apiVersion: image.openshift.io/v1, kind: ImageStream, metadata: {name: web, namespace: shop, uid: stream-1, creationTimestamp: "2026-03-01T12:00:00Z"}}
---
{apiVersion: image.openshift.io/v1, kind: ImageStreamTag, metadata: {name: "web:v1", namespace: shop, uid: stream-1}}
---
{apiVersion: image.openshift.io/v1, kind: ImageStreamTag, metadata: {name: "web:v2", namespace: shop, uid: stream-1}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: old, uid: ns-2, deletionTimestamp: "2026-03-01T11:00:00Z"}, spec: {finalizers: [kubernetes]}}
---
{apiVersion: project.openshift.io/v1, kind: Project, metadata: {name: old, uid: ns-2, deletionTimestamp: "2026-03-01T11:00:00Z"}, spec: {finalizers: [kubernetes]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: held, namespace: old, uid: cm-1, deletionTimestamp: "2026-03-01T11:00:05Z", finalizers: [example.com/cleanup]}}
