package cmd_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/kube/kubetest"
)

// operatorWithRights is a StatefulSet, which no controller here touches, with two Pods of which the second leads.
const operatorWithRights = `
{apiVersion: v1, kind: ServiceAccount, metadata: {name: forge}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: forge},
  rules: [{apiGroups: [test.example.com], resources: [widgets, widgets/status], verbs: [update]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: forge},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: forge},
  subjects: [{kind: ServiceAccount, name: forge}]}
---
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: forge}, status: {replicas: 2, readyReplicas: 2},
  spec: {replicas: 2, selector: {matchLabels: {app: forge}}, template: {metadata: {labels: {app: forge}},
    spec: {serviceAccountName: forge, containers: [{name: main, image: forge, args: [--password=hunter2]}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: forge-0, labels: {app: forge}},
  spec: {nodeName: logs, containers: [{name: main, image: forge}]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: forge-1, labels: {app: forge}},
  spec: {nodeName: logs, containers: [{name: main, image: forge}]},
  status: {containerStatuses: [{name: main, image: forge, imageID: forge, ready: true, restartCount: 1}]}}
---
{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: election}, spec: {holderIdentity: forge-1_7f}}`

func TestTheOwnerIsFoundByItsRightsAndItsLogIsQuoted(t *testing.T) {
	u, c := inNamespace(t, "logs")
	failure := func(name, text string) string {
		return `{"level":"error","msg":"Reconciler error","namespace":"logs","name":"` + name + `","error":"` + text + `"}`
	}
	c.StandInLogs("logs", map[string][]string{
		"logs/forge-0/main":          {failure("w", "from the follower")},
		"logs/forge-1/main previous": {failure("w", "before the crash")},
		"logs/forge-1/main": {
			failure("w", `Throttling \u001b[2J`), failure("w", `Throttling \u001b[2J`), failure("w-2", "of a neighbour"),
			"E0101 12:00:00.000001 1 reflector.go:5] Failed to watch *v1.Anvil: anvils is forbidden",
		},
	})
	c.Create("logs", operatorWithRights+widget("w", "test.example.com/quench", "manager"))
	c.Delete("widget logs/w")
	u.findsCauses("why widget/w", "controller-running StatefulSet logs/forge")

	u.run("logs widget/w").exits(0, "Throttling", "previous run", "before the crash").lacks("follower", "neighbour")
	u.run("logs widget/w --all-lines").exits(0, "neighbour")
	u.run("why widget/w").exits(0, "Throttling", "time").lacks("neighbour", "\x1b", "anvil")
	c.Create("logs", widget("unnamed", "test.example.com/quench", "manager"))
	c.Delete("widget logs/unnamed")
	for _, command := range []string{"why", "logs"} {
		u.run(command+" widget/unnamed").exits(0, "anvils is forbidden", "about the controller").lacks("Throttling")
	}
	const force = "finalize widget/w --all-finalizers --dry-run"
	u.run(force).exits(0, "Throttling").lacks("neighbour", "\x1b")
	for _, silent := range []string{
		"why widget/w --no-logs", "why widget/w -o json", "list", "snapshot",
		force + " --no-logs", force + " -o json",
	} {
		u.run(silent).exits(0).lacks("Throttling", "hunter2")
	}
	from(t, file(t, "s.json", u.run("snapshot").stdout)).
		findsCauses("why widget/w -n logs", "controller-running StatefulSet logs/forge")

	c.Create("", `
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: no-logs},
  rules: [{apiGroups: ["*"], resources: ["*"], verbs: [list]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: no-logs},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: no-logs},
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: no-logs}]}`)
	kubetest.Eventually(t, "the role is in force", func() bool { return u.run("why widget/w --as no-logs").code == 0 })
	u.run("why widget/w --as no-logs").exits(0, "you may not get pods/log in logs")

	c.Create("", document(t, "rbac/logs.yaml"))
	c.Create("logs", `
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: limbo-logs},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: limbo-logs},
  subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: no-logs}]}`)
	kubetest.Eventually(t, "the opt-in role opens the log", func() bool {
		return strings.Contains(u.run("why widget/w --as no-logs").stdout, "Throttling")
	})
}

func TestAControllerThatOnlyRunsIsQuotedFromItsNormalEvent(t *testing.T) {
	u, c := inNamespace(t, "waiting")
	c.Create("waiting", strings.ReplaceAll(operatorWithRights, "nodeName: logs, ", ""))
	c.Create("waiting", widget("w", "test.example.com/quench", "manager"))
	c.Delete("widget waiting/w")
	c.Create("waiting", fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: w.1}, type: Normal, reason: Cooling,
  message: waiting for the blade to cool, lastTimestamp: %q,
  involvedObject: {apiVersion: test.example.com/v1, kind: Widget, namespace: waiting, name: w, uid: %s}}`,
		time.Now().UTC().Format(time.RFC3339), c.Get("widget waiting/w").GetUID()))

	u.findsCauses("why widget/w", "controller-running StatefulSet waiting/forge")
	u.run("why widget/w").exits(0, "Event    Cooling: waiting for the blade to cool")
}
