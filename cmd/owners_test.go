package cmd_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/limbo/limbo/kube/kubetest"
)

func TestASiblingIsNotTheOwnerOnceTheControllerHasGone(t *testing.T) {
	u, c := inNamespace(t, "vacant")
	owner := strings.ReplaceAll(operatorWithRights, "nodeName: logs, ", "")
	sibling := strings.NewReplacer("forge", "anvil-manager", "election", "lock", ", widgets/status", "").Replace(owner)
	c.Create("vacant", owner)
	c.Create("vacant", sibling)
	c.Create("vacant", widget("w", "test.example.com/quench", "manager"))
	c.Delete("widget vacant/w", "statefulset vacant/forge", "pod vacant/forge-0", "pod vacant/forge-1")
	c.AwaitGone("statefulset vacant/forge", "pod vacant/forge-0", "pod vacant/forge-1")

	const hasGone = "its controller has probably gone: nothing runs as ServiceAccount vacant/forge"
	u.run("why widget/w").exits(0, hasGone, "StatefulSet vacant/anvil-manager may be it")
	from(t, file(t, "s.json", u.run("snapshot").stdout)).run("why widget/w -n vacant").exits(0, hasGone)

	c.Delete("rolebinding vacant/forge")
	u.findsCauses("why widget/w", "controller-running StatefulSet vacant/anvil-manager")
}

func TestASnapshotKeepsTheEventThatSaysWhyAControllerIsDown(t *testing.T) {
	u, c := inNamespace(t, "probed")
	name := c.Deployment("probed", "probed-operator", 1)[0]
	c.SetStatus(name, `{phase: Running, conditions: [{type: Ready, status: "False"}],
  containerStatuses: [{name: app, image: app, imageID: app, ready: false, restartCount: 1}]}`)
	pod := c.Get(name)
	c.Create("probed", fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: e}, type: Warning, reason: Unhealthy,
  message: the probe failed, involvedObject: {kind: Pod, namespace: probed, name: %s, uid: %s}}`,
		pod.GetName(), pod.GetUID()))
	c.Create("probed", widget("w", "probed.example.com/unwind", "probed-operator"))
	c.Delete("widget probed/w")

	const why = "has no ready Pod: Unhealthy"
	u.run("why widget/w").exits(0, why)
	from(t, file(t, "s.json", u.run("snapshot").stdout)).run("why widget/w -n probed").exits(0, why)
}

func TestTheServersRefusalIsOverOnceTheRightIsGranted(t *testing.T) {
	u, c := inNamespace(t, "granted")
	c.Create("granted", strings.ReplaceAll(operatorWithRights, "nodeName: logs, ", ""))
	c.Create("granted", widget("w", "test.example.com/quench", "manager"))
	c.Delete("widget granted/w")
	secrets := c.AsAccount("granted", "forge").Resource(schema.GroupVersionResource{Version: "v1", Resource: "secrets"})
	_, refusal := secrets.Namespace("granted").Get(t.Context(), "key", metav1.GetOptions{})
	reported := time.Now().UTC()
	c.Create("granted", fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: w.1}, type: Warning,
  reason: DeleteFailed, message: %q, lastTimestamp: %q,
  involvedObject: {apiVersion: test.example.com/v1, kind: Widget, namespace: granted, name: w, uid: %s}}`,
		refusal, reported.Format(time.RFC3339), c.Get("widget granted/w").GetUID()))
	u.findsCauses("why widget/w", "controller-error Widget granted/w")

	kubetest.Eventually(t, "a later second has begun", func() bool { return time.Since(reported) > time.Second })
	c.Patch("role granted/forge", `rules: [
  {apiGroups: [test.example.com], resources: [widgets, widgets/status], verbs: [update]},
  {apiGroups: [""], resources: [secrets], verbs: [get]}]`)
	snapshot := from(t, file(t, "s.json", u.run("snapshot").stdout))
	for _, source := range []user{u, snapshot} {
		report := source.findsCauses("why widget/w -n granted", "controller-running StatefulSet granted/forge")
		contains(t, report.Causes[0].Summary, "Role granted/forge now gives it the right that it was refused")
	}
}
