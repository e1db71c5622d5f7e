# Runs limbo serve in the namespace limbo. It needs the ClusterRole of ../rbac/viewer.yaml.
apiVersion: v1
kind: ServiceAccount
metadata: {name: limbo, namespace: limbo}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: limbo-serve}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: limbo-viewer}
subjects:
  - {kind: ServiceAccount, name: limbo, namespace: limbo}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: limbo, namespace: limbo}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: limbo}
  template:
    metadata:
      labels: {app.kubernetes.io/name: limbo}
    spec:
      serviceAccountName: limbo
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: limbo
          image: example.invalid/limbo:latest # Replace this with the image that you build from the Containerfile.
          args: [serve, "--listen=:9464"]
          ports:
            - {name: metrics, containerPort: 9464}
          # Both probes use /healthz: while the API server is down, Prometheus still has to scrape limbo_up.
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
          readinessProbe:
            httpGet: {path: /healthz, port: metrics}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: limbo
  namespace: limbo
  labels: {app.kubernetes.io/name: limbo}
spec:
  selector: {app.kubernetes.io/name: limbo}
  ports:
    - {name: metrics, port: 9464, targetPort: metrics}
