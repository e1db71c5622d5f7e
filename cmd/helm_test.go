package cmd_test

import (
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/limbo/limbo/kube/kubetest"
)

// installChart has helm install an operator, its object, a kept ConfigMap, and a subchart with a Deployment.
func installChart(t *testing.T, namespace string, more map[string]string) installation {
	t.Helper()
	i := prepare(t, namespace)
	files := map[string]string{
		"templates/operator.yaml": i.Manifests(t),
		"templates/secret.yaml":   credentials,
		"templates/store.yaml":    i.Instance("main", usesCloud),
		"templates/kept.yaml":     configMap("kept", "annotations: {helm.sh/resource-policy: keep}"),
		"charts/proxy/Chart.yaml": "{apiVersion: v2, name: proxy, version: 2.0.0}",
		"charts/proxy/templates/proxy.yaml": `
apiVersion: apps/v1
kind: Deployment
metadata: {name: proxy, labels: {helm.sh/chart: proxy-2.0.0}}
spec:
  selector: {matchLabels: {app: proxy}}
  template:
    metadata: {labels: {app: proxy}}
    spec: {containers: [{name: proxy, image: example.invalid/proxy}]}`,
	}
	maps.Copy(files, more)
	i.c.HelmInstall(namespace, "shop", files)
	i.c.Run(i.Operator)
	i.user = i.with("-n", namespace)
	return i
}

// withPath runs the program itself, since a test's own environment is shared.
func (i installation) withPath(path, line string) (output string, code int) {
	i.Helper()
	limbo := exec.Command(binary(), append(strings.Fields(line), i.flags...)...)
	limbo.Env = append(os.Environ(), "PATH="+path, "HELM_KUBECONTEXT=elsewhere", "HELM_DRIVER=memory")
	printed, _ := limbo.CombinedOutput()
	return string(printed), limbo.ProcessState.ExitCode()
}

func TestAHelmReleaseIsTornDown(t *testing.T) {
	i := installChart(t, "charted", nil)
	i.user = i.with("--config", file(t, "config.yaml", "policies: [{chart: proxy, cascade: orphan}]"))
	i.run("why helm/shop").exits(0, "Sticks", "Store charted/main", "teardown helm/shop -n charted")
	i.run("teardown helm/shop --dry-run").
		exits(0, "Helm keeps ConfigMap charted/kept", "Deployment charted/proxy with Orphan")
	i.run("teardown helm/shop --yes --readonly").exits(3)
	i.isLive(i.store("charted", "main"))

	output, code := i.withPath(t.TempDir(), "teardown helm/shop --yes")
	equal(t, "the exit code with no helm", code, 3)
	contains(t, output, "not on the PATH", "uninstall shop -n charted")
	i.c.AwaitGone(i.store("charted", "main"))
	i.isLive(i.deployment())

	output, code = i.withPath(kubetest.Bin(t), "teardown helm/shop --yes")
	equal(t, "the exit code, after "+output, code, 0)
	i.run("wait helm/shop").exits(0)
	equal(t, "Helm's releases", i.c.RunHelm("list", "--short", "-n", "charted"), "")
	i.c.AwaitGone(i.deployment(), "deployment charted/proxy")
	i.isLive("configmap charted/kept")
	equal(t, "the ReplicaSets that the rule keeps", len(i.c.List("replicaset", "charted")), 1)
}

func TestAPlainUninstallSticksAndWhyFollowsIt(t *testing.T) {
	i := prepare(t, "hasty")
	i.Webhook = false
	i.c.HelmInstall("hasty", "shop", map[string]string{
		"templates/operator.yaml": i.Manifests(t), "templates/store.yaml": i.Instance("main", ""),
	})
	i.c.Run(i.Operator)
	i.c.RunHelm("uninstall", "shop", "-n", "hasty")
	i.run("wait helm/shop -n hasty --timeout 3s").exits(2, "Store hasty/main")
	i.run("why helm/shop -n hasty").exits(0, "Store hasty/main", i.Group+"/cleanup")
	i.run("why helm/typo -n hasty").fails("Helm release hasty/typo")
}

func TestAPreDeleteHookMakesATeardownHarmful(t *testing.T) {
	hook := configMap("farewell", "annotations: {helm.sh/hook: pre-delete}")
	i := installChart(t, "hooked", map[string]string{"templates/hook.yaml": hook})
	i.run("teardown helm/shop --yes").exits(3, "pre-delete hook", "farewell", "--allow-harm")
	i.isLive(i.store("hooked", "main"))
}
