{{define "topic"}}apiVersion: queue.example.com/v1
kind: Topic
metadata:
  finalizers: [queue.example.com/purge]
  annotations: {manager: queue-operator}
{{- end -}}

{{template "topic"}}
  namespace: team-a
  name: clicks
---
{{template "topic"}}
  namespace: team-a
  name: orders
---
{{template "topic"}}
  namespace: team-b
  name: audit
