package controllers_test

import (
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/rootcause"
)

func TestWhyAControllerIsDown(t *testing.T) {
	for status, want := range map[string]string{
		`containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}},
  lastState: {terminated: {reason: OOMKilled}}}]`: "OOMKilled",
		`containerStatuses: [{state: {waiting: {reason: ImagePullBackOff}}}]`:                       "ImagePullBackOff",
		`containerStatuses: [{state: {running: {}}, lastState: {terminated: {reason: OOMKilled}}}]`: "OOMKilled",
		`containerStatuses: [{ready: true, lastState: {terminated: {reason: OOMKilled}}},
  {state: {waiting: {reason: CrashLoopBackOff}}}]`: "CrashLoopBackOff",
		`reason: Evicted`: "Evicted",
		`phase: Pending`:  "FailedMount",
		`conditions: [{type: PodScheduled, status: "False"}]`: "Unschedulable",
	} {
		pod := "{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-1, labels: {app: kiln}}, status: {" + status + "}}"
		const unmounted = `{apiVersion: v1, kind: Event, metadata: {name: sys/e}, type: Warning, reason: FailedMount,
  involvedObject: {uid: kiln-1}}`
		const replaced = `{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-0, labels: {app: kiln}},
  status: {phase: Failed, reason: Terminated}}`
		report := modeltest.New(t, systems, byKiln, deployment("sys/kiln", "", 1, 0), replaced, pod, unmounted).Report()
		modeltest.Same(t, []string{narrate.Summary(report, report.Causes[0]), modeltest.Brief(report.Causes[0])},
			"sys/kiln has no ready Pod: "+want, "likely no-ready-pod Deployment sys/kiln: inspect force")
	}
}

func TestAControllerThatANewPodMayBringBack(t *testing.T) {
	const pod = `{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-1, labels: {app: kiln}}, spec: {nodeName: one},
  status: {phase: Running}}`
	const probed = `{apiVersion: v1, kind: Event, metadata: {name: sys/e}, type: Warning, reason: Unhealthy,
  involvedObject: {uid: kiln-1}}`
	for ready, want := range map[string]string{"Unknown": "NodeNotReady", "True": "Unhealthy"} {
		node := `{apiVersion: v1, kind: Node, metadata: {name: one},
  status: {conditions: [{type: Ready, status: "` + ready + `"}]}}`
		report := modeltest.New(t, systems, byKiln, deployment("sys/kiln", "", 1, 0), pod, node, probed).Report()
		modeltest.Same(t, []string{narrate.Summary(report, report.Causes[0]), modeltest.Brief(report.Causes[0])},
			"sys/kiln has no ready Pod: "+want, "likely no-ready-pod Deployment sys/kiln: inspect restart force")
	}
}

func TestAReadyControllerThatKeepsCrashingGetsTheAdviceForThat(t *testing.T) {
	for reason, want := range map[string]string{"OOMKilled": "Raise its memory limit", "Error": "what it crashes on"} {
		pod := `{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-1, labels: {app: kiln}},
  status: {containerStatuses: [{restartCount: 9,
    lastState: {terminated: {reason: ` + reason + ", finishedAt: " + modeltest.Now.Format(time.RFC3339) + "}}}]}}"
		report := modeltest.New(t, systems, byKiln, running, pod).Report()
		if text := narrate.FirstRemedy(report, report.Causes[0]).Text; !strings.Contains(text, want) {
			t.Errorf("%s: got %s", reason, text)
		}
	}
}

func TestOnlyAWorkloadThatWouldMakeAPodIsStartedOrRestarted(t *testing.T) {
	const deleted = "deleted: 1h, finalizers: [orphan]"
	const crashing = `
---
{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-1, labels: {app: kiln}},
  status: {containerStatuses: [{state: {waiting: {reason: CrashLoopBackOff}}}]}}`
	withSpec := func(field string) string { return strings.Replace(running, "spec: {", "spec: {"+field+", ", 1) }
	for name, test := range map[string]struct{ workload, want string }{
		"deleted at 0":         {deployment("sys/kiln", deleted, 0, 0), "workload-deleting: reinstall force"},
		"deleted, with no Pod": {deployment("sys/kiln", deleted, 1, 0), "workload-deleting: reinstall force"},
		"deleted, with a Pod":  {deployment("sys/kiln", deleted, 1, 1), "pods-ready: read-log force"},
		"deleted, and failing": {deployment("sys/kiln", deleted, 1, 0) + crashing, "no-ready-pod: inspect force"},
		"paused":               {withSpec("paused: true"), "pods-ready: read-log force"},
		"updated on delete":    {withSpec("updateStrategy: {type: OnDelete}"), "pods-ready: read-log force"},
		"updated in turn":      {withSpec("updateStrategy: {type: RollingUpdate}"), "pods-ready: read-log restart force"},
	} {
		cluster := modeltest.New(t, systems, byKiln, test.workload)
		report := cluster.Report()
		cause := rootcause.Of(report, report.ByHandle[cluster.Refs("Thing a/thing")[0].Handle()])[0]
		want := "likely " + strings.Replace(test.want, ":", " Deployment sys/kiln:", 1)
		if got := modeltest.Brief(cause); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestAControllerWhosePodsAreReadyAndDoNotLead(t *testing.T) {
	expired := elected("lock.kiln.io", "kiln", "1h")
	for name, test := range map[string]struct {
		leases string
		want   bool
	}{
		"its Lease has expired":  {expired, true},
		"it renews it":           {elected("lock.kiln.io", "kiln", "1s"), false},
		"it has a newer one":     {expired + "\n---\n" + elected("new.kiln.io", "kiln", "1s"), false},
		"of any name":            {expired + "\n---\n" + elected("a1b2.example.com", "kiln", "1s"), false},
		"the Lease is another's": {elected("lock.kiln.io", "oven", "1h"), false},
	} {
		report := modeltest.New(t, systems, pot("kiln", ""), installed("kiln", ownRights, 1), test.leases).Report()
		if summary := narrate.Summary(report, report.Causes[0]); strings.Contains(summary, "renews") != test.want {
			t.Errorf("%s: the summary is %q", name, summary)
		}
	}
}

func TestAControllerWorksWithoutItsMetricsProxy(t *testing.T) {
	const (
		template = "template: {spec: {containers: [{name: kube-rbac-proxy}, {name: manager}]}}, selector:"
		down     = "likely no-ready-pod Deployment sys/kiln: inspect force"
		silent   = `{apiVersion: v1, kind: Node, metadata: {name: one},
  status: {conditions: [{type: Ready, status: Unknown}]}}`
		unpulled = "state: {waiting: {reason: ImagePullBackOff}}"
	)
	with := func(proxy, manager string) []string {
		return []string{
			byKiln, strings.Replace(deployment("sys/kiln", "", 1, 0), "selector:", template, 1),
			`{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-1, labels: {app: kiln}}, spec: {nodeName: one},
  status: {containerStatuses: [{name: kube-rbac-proxy, ` + proxy + "}, {name: manager, " + manager + "}]}}",
		}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "only that fails",
			Manifests: with(unpulled, "ready: true"),
			Want:      []string{"likely pods-ready Deployment sys/kiln: read-log force"},
		},
		{Name: "the manager fails", Manifests: with("ready: true", unpulled), Want: []string{down}},
		{Name: "its node is silent", Manifests: append(with(unpulled, "ready: true"), silent), Want: []string{down}},
		{Name: "both fail", Manifests: with(unpulled, unpulled), Want: []string{down}},
	})
}
