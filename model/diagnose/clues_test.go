package diagnose_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

const (
	heldPot = `{apiVersion: kiln.io/v1, kind: Pot, spec: {ovenRef: {name: oven}},
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln}}`
	hotOven = `{apiVersion: kiln.io/v1, kind: Oven, metadata: {name: a/oven},
  status: {conditions: [{type: Ready, status: "True"}]}}`
	ownedByPot = "ownerReferences: [{apiVersion: kiln.io/v1, kind: Pot, name: pot}]"
)

func TestTheSummaryOfARunningControllerGivesTheBestClue(t *testing.T) {
	const (
		newer = `{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/new, created: 2h, finalizers: [kiln.io/dry], manager: kiln}}`
		missesLid = `status: {conditions: [{type: Cooling, status: "False", reason: lid does not exist,
  lastTransitionTime: 1m}]}`
		operand = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: a/clay, ` + ownedByPot + `},
  spec: {selector: {matchLabels: {app: clay}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: a/clay-0, labels: {app: clay}},
  status: {containerStatuses: [{state: {waiting: {reason: ImagePullBackOff}}}]}}`
		underWay = `status: {conditions: [{type: Synced, status: "True"},
  {type: Ready, status: "False", reason: Deleting, lastTransitionTime: 1m}]}`
		managed = `status: {conditions: [{type: Managed, status: "True", message: has finalizers, lastTransitionTime: 2h}]}`
		job     = `{apiVersion: batch/v1, kind: Job, metadata: {name: a/fire, ` + ownedByPot + `},
  status: {conditions: [{type: Suspended, status: "True"}]}}
---
{apiVersion: v1, kind: Pod, status: {containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]},
  metadata: {name: a/fire-1, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: fire}]}}`
	)
	withSecret := strings.Replace(heldPot, "spec:", "status: {secretName: key}, spec:", 1)
	seenAgain := strings.NewReplacer(
		"spec:", strings.Replace(managed, "type:", "observedGeneration: 2, type:", 1)+", spec:",
		"deleted:", "generation: 2, deleted:")
	for name, test := range map[string]struct {
		manifests []string
		want      string
	}{
		"nothing": {[]string{heldPot, hotOven}, ""},
		"what it names is not ready": {
			[]string{heldPot, strings.Replace(hotOven, "True", "False", 1)},
			"; the object names Oven a/oven, which is not ready",
		},
		"what it owns does not run": {
			[]string{heldPot, hotOven, operand},
			"; the object owns StatefulSet a/clay, which has no ready Pod: ImagePullBackOff",
		},
		"a Pod of what it owns does not run": {
			[]string{heldPot, hotOven, `{apiVersion: kiln.io/v1, kind: Lid, metadata: {name: a/lid, ` + ownedByPot + `}}`,
				`{apiVersion: v1, kind: Pod, status: {containerStatuses: [{state: {waiting: {reason: ErrImagePull}}}]},
  metadata: {name: a/knob, ownerReferences: [{apiVersion: kiln.io/v1, kind: Lid, name: lid}]}}`},
			"; the object owns Pod a/knob, which does not run: ErrImagePull",
		},
		"its namespace took a Secret": {
			[]string{withSecret, hotOven, "{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1s}}"},
			"; its namespace has already deleted Secrets that the object names",
		},
		"a Secret has gone from a namespace that stays": {[]string{withSecret, hotOven}, ""},
		"newer ones lack the finalizer": {
			[]string{heldPot, hotOven, newer},
			"; no newer Pot has this finalizer, so a new release may have forgotten it",
		},
		"it is still being made": {
			[]string{strings.Replace(heldPot, "spec:", "status: {phase: Creating}, spec:", 1), hotOven},
			"; the object is still in phase Creating, which its controller may want to finish first",
		},
		"a reason that misses something": {
			[]string{strings.Replace(heldPot, "spec:", missesLid+", spec:", 1), hotOven},
			"; the object has Cooling=False: lid does not exist",
		},
		"one in another namespace has it": {
			[]string{heldPot, hotOven, newer, strings.NewReplacer("dry", "cool", "a/new", "b/far").Replace(newer)}, "",
		},
		"the remote system is at it": {
			[]string{strings.Replace(heldPot, "spec:", underWay+", spec:", 1), hotOven},
			"; it has asked the remote system to delete, and reports no error",
		},
		"an old condition that is well": {[]string{strings.Replace(heldPot, "spec:", managed+", spec:", 1), hotOven}, ""},
		"of the new generation too":     {[]string{seenAgain.Replace(heldPot), hotOven}, ""},
		"a guard with no user": {
			[]string{strings.Replace(heldPot, "cool", "in-use", 1), hotOven, newer},
			"; it is a guard, and limbo finds nothing that uses the object",
		},
		"a Job that it owns cannot run": {
			[]string{heldPot, hotOven, job}, "; the object owns Pod a/fire-1, which does not run: ErrImagePull",
		},
		"that Job has ended": {
			[]string{heldPot, hotOven, strings.Replace(job, "Suspended", "Failed", 1)}, "",
		},
		"a newer one has it":     {[]string{heldPot, hotOven, strings.Replace(newer, "dry", "cool", 1)}, ""},
		"the other one is older": {[]string{heldPot, hotOven, strings.Replace(newer, "2h", "2000h", 1)}, ""},
		"a young deletion":       {[]string{strings.Replace(heldPot, "1h", "1s", 1), hotOven, newer}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			report := modeltest.New(t, model.Systems{kubernetes.System{}}, append(test.manifests, kiln)...).Report()
			want := "sys/kiln is running, but has not removed it" + test.want
			if got := narrate.Summary(report, report.Causes[0]); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestDependentsThatNobodyDeletesAreEvidence(t *testing.T) {
	report := modeltest.New(t, model.Systems{kubernetes.System{}}, kiln, heldPot, hotOven,
		`{apiVersion: kiln.io/v1, kind: Lid, metadata: {name: a/lid, `+ownedByPot+`}}`).Report()
	got := narrate.Observations(report, report.Causes[0])
	if !slices.ContainsFunc(got, func(text string) bool { return strings.HasPrefix(text, "Pot a/pot still owns Lid") }) {
		t.Errorf("got %q", got)
	}
}

func TestAnErrorFromBeforeTheDeletionIsTheLastLead(t *testing.T) {
	const (
		runs    = "likely pods-ready Deployment sys/kiln: read-log restart force"
		failing = "likely already-failing Pot a/pot: read-log force"
		failed  = `{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln},
  status: {conditions: [{type: Ready, status: "False", reason: LoadFailed, message: no clay, lastTransitionTime: 9h}]}}`
	)
	with := func(old, replacement string) string { return strings.Replace(failed, old, replacement, 1) }
	stopped := strings.Replace(kiln, "status: {readyReplicas: 1}", "spec: {replicas: 0}", 1)
	var cases []modeltest.Case
	for _, test := range []struct{ name, held, controller, want string }{
		{"a failure", failed, kiln, failing},
		{"a spec that was turned down", with("LoadFailed", "RefNotPermitted"), kiln, failing},
		{"a message", with("conditions:", `message: 'Secret "key" not found', other:`), kiln, failing},
		{"a field for errors", with("conditions:", "lastError: no clay, other:"), kiln, failing},
		{"how a run ended", with("Ready", "Succeeded"), kiln, runs},
		{"a step that no cleanup takes", with("LoadFailed", "HealthCheckFailed"), kiln, runs},
		{"a state", with("LoadFailed", "Cooling"), kiln, runs},
		{"a young deletion", with("1h", "1s"), kiln, runs},
		{"another project's finalizer", with("kiln.io/cool", "glaze.io/cool"), kiln, runs},
		{"a controller that is down", failed, stopped, "likely scaled-to-zero Deployment sys/kiln: start force"},
	} {
		cases = append(cases, modeltest.Case{
			Name: test.name, Manifests: []string{test.held, test.controller}, Want: []string{test.want},
		})
	}
	modeltest.Check(t, model.Systems{kubernetes.System{}}, cases)
}

func TestAnErrorThatBlamesAUserWhichIsNotThereIsDoubted(t *testing.T) {
	const lid = "{apiVersion: kiln.io/v1, kind: Lid, metadata: {name: b/lid, absent: true}}"
	anyLid := strings.Replace(lid, ", absent: true", "", 1)
	for name, test := range map[string]struct {
		message, lid string
		want         bool
	}{
		"of the project":        {"it is in use by a Lid", lid, true},
		"in the plural":         {"there are Lids referencing it", lid, true},
		"of which there is one": {"it is in use by a Lid", anyLid, false},
		"of no kind":            {"it is in use by a Spoon", lid, false},
		"of its own kind":       {"the Pot is in use", lid, false},
		"in some other error":   {"cannot lift the Lid", lid, false},
	} {
		failed := potWith("reason: DeleteFailed, lastTransitionTime: 1m, message: " + test.message)
		report := modeltest.New(t, model.Systems{kubernetes.System{}}, failed, hotOven, test.lid, kiln).Report()
		cause := report.Causes[0]
		summary, fix := narrate.Summary(report, cause), narrate.FirstRemedy(report, cause).Text
		if strings.Contains(summary, "has no Lid") != test.want || strings.Contains(fix, "stale record") != test.want {
			t.Errorf("%s: got %s, and %s", name, summary, fix)
		}
	}
}
