version: 1
theme: auto
journal:
  retention: 90d   # or 12h; 0 keeps everything
policies:
  - {chart: postgresql, namespace: prod, cascade: orphan}
  - {selector: k8splugin.io/rb-instance-id, cascade: foreground}
finalizers:
  - names: [db.example.com/*]
    workload: db-operator
    namespace: db-system
    cleanup: drops the database
    leak: the database stays on its server
    risk: external
    destroysData: true
