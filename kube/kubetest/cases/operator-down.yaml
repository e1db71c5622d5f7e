{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
---
apiVersion: db.example.com/v1
kind: Database
metadata: {name: orders, finalizers: [db.example.com/deprovision], annotations: {manager: db-operator}}
spec: {size: 20Gi}
