package controllers_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

const noFailure = "likely pods-ready Deployment sys/kiln: read-log restart force"

var running = deployment("sys/kiln", "", 1, 1)

// withStatus is an object that was deleted an hour ago, which raised its generation to 2.
func withStatus(fields string) string {
	return strings.Replace(held("x.io/cool", "kiln", "status: {"+fields+"},"), "deleted:", "generation: 2, deleted:", 1)
}

func TestWhatTheControllerReports(t *testing.T) {
	reports := func(judgement string) string { return judgement + " Thing a/thing: inspect force" }
	condition := func(fields string) string { return "conditions: [{" + fields + "}]" }
	const (
		since      = `type: Ready, status: "False", lastTransitionTime: 1m, `
		before     = `type: Ready, status: "False", lastTransitionTime: 2h, `
		cleared    = `type: ReconcileFailed, status: "False", lastTransitionTime: 1m, `
		unverified = `type: Available, status: Unknown, lastTransitionTime: 2h, message: could not verify it`
	)
	var cases []modeltest.Case
	for status, want := range map[string]string{
		condition(since + "reason: ReconcileError"):                          reports("certain cleanup-failed"),
		condition(since + "reason: Deleting, message: cannot reach it"):      reports("certain cleanup-failed"),
		condition(since + "reason: Pending, message: cannot reach it"):       reports("likely cleanup-failed"),
		condition(since + "reason: Deleting, message: going"):                noFailure,
		condition(before + "reason: CreateFailed"):                           noFailure,
		condition(before + "reason: Failed, observedGeneration: 1"):          noFailure,
		condition(before + "reason: Failed, observedGeneration: 2"):          reports("certain cleanup-failed"),
		condition(before + "reason: Failed, message: ExpiredToken"):          reports("likely credentials-refused"),
		condition(`type: Failed, status: "False", message: no delete error`): noFailure,
		condition(`type: Ready, status: "True", message: no delete error`):   noFailure,
		condition(`type: X.Recoverable, status: "True", message: cannot delete what is not empty`): reports(
			"certain still-in-use"),

		condition(cleared + "reason: LastCycleFailed, message: Throttled"):           reports("certain throttled"),
		condition(cleared + "reason: ReconcileFailed, message: no reconcile errors"): noFailure,
		condition(cleared + "reason: Recovered, message: no longer throttled"):       noFailure,
		condition(unverified):                          noFailure,
		condition(cleared + "reason: LastCycleFailed"): noFailure,

		condition("type: SyncError, lastTransitionTime: 1m"): reports("likely cleanup-failed"),
		"message: failed to drop and remove the database":    reports("likely cleanup-failed"),
		"errors: [the finalizer was throttled]":              reports("likely throttled"),
		"message: deleting":                                  noFailure,
		"error: failed to create it":                         "likely already-failing Thing a/thing: read-log force",
		"error: {code: 7}":                                   noFailure,
	} {
		cases = append(cases, modeltest.Case{
			Name: status, Manifests: []string{withStatus(status), running}, Want: []string{want},
		})
	}
	modeltest.Check(t, systems, append(cases,
		modeltest.Case{
			Name:      "a failure of a controller that is down",
			Manifests: []string{withStatus(condition(since + "reason: Failed")), deployment("sys/kiln", "", 0, 0)},
			Want:      []string{"likely scaled-to-zero Deployment sys/kiln: start force"},
		},
		modeltest.Case{
			Name: "a failure that the kubelet reports",
			Manifests: []string{
				strings.Replace(withStatus(condition(since+"reason: PodFailed")), "x.io/v1, kind: Thing", "v1, kind: Pod", 1),
				running,
			},
			Want: []string{noFailure},
		},
	))
}

func TestAWarningCountsOnlyIfTheControllerMayHaveWrittenIt(t *testing.T) {
	const policyEngine = "{apiVersion: warden.io/v1, kind: Rule, metadata: {name: a/rule}}"
	thing := strings.Replace(withStatus(""), "deleted:", "uid: thing, deleted:", 1)
	var cases []modeltest.Case
	for reporter, want := range map[string]string{
		"thing-controller":              "certain cleanup-failed Thing a/thing: inspect force",
		"node-controller":               noFailure,
		"ipallocator-repair-controller": noFailure,
		"warden-scan":                   noFailure,
	} {
		warning := `{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, reason: Amiss, lastTimestamp: 1m,
  involvedObject: {uid: thing}, source: {component: ` + reporter + `}}`
		cases = append(cases, modeltest.Case{
			Name: reporter, Manifests: []string{thing, running, policyEngine, warning}, Want: []string{want},
		})
	}
	modeltest.Check(t, systems, cases)
}

func TestAWarningThatOnlyAnnouncesTheDeletionIsNoFailure(t *testing.T) {
	const fails = "certain cleanup-failed Thing a/thing: inspect force"
	thing := strings.Replace(withStatus(""), "deleted:", "uid: thing, deleted:", 1)
	var cases []modeltest.Case
	for message, want := range map[string]string{
		"Deleting thing a/thing":                            noFailure,
		"starting to remove it":                             noFailure,
		"Instance is terminating":                           noFailure,
		"All Pods will be deleted by noon":                  noFailure,
		"it is in 'deleting' state, and cannot be modified": noFailure,
		"its lid is not in deleting state":                  fails,
		"deletion in progress: failed to save it":           fails,
		"set spec.allow for it to be deleted":               fails,
		"its lids must be deleted":                          fails,
		"its shelf has been deleted":                        fails,
		"deleting the record: EOF":                          fails,
		"deleting the disk failed":                          fails,
		"Deleting, but it is taken":                         fails,
		"has no Pod for its hook":                           fails,
	} {
		warning := `{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, reason: Delete, lastTimestamp: 1m,
  involvedObject: {uid: thing}, message: "` + message + `"}`
		cases = append(cases, modeltest.Case{
			Name: message, Manifests: []string{thing, running, warning}, Want: []string{want},
		})
	}
	modeltest.Check(t, systems, cases)
}

func TestAStateFromBeforeTheDeletionIsShownAsSuch(t *testing.T) {
	failing := withStatus(`conditions: [{type: Ready, status: "False", lastTransitionTime: 2h, message: too cold}]`)
	report := modeltest.New(t, systems, failing, running).Report()
	const want = "before its deletion, Thing a/thing already had Ready=False: too cold"
	if got := narrate.Observations(report, report.Causes[0]); !slices.Contains(got, want) {
		t.Errorf("got %q", got)
	}
	if got := narrate.Summary(report, report.Causes[0]); !strings.HasSuffix(got, "has Ready=False: too cold") {
		t.Errorf("the summary is %q", got)
	}
}

func TestAStatusMessageIsTheClueWhereNoConditionIs(t *testing.T) {
	report := modeltest.New(t, systems, withStatus("message: there is no key"), running).Report()
	if got := narrate.Summary(report, report.Causes[0]); !strings.HasSuffix(got, "status says: there is no key") {
		t.Errorf("the summary is %q", got)
	}
	report = modeltest.New(t, systems, withStatus("message: Successfully connected"), running).Report()
	if got := narrate.Summary(report, report.Causes[0]); strings.Contains(got, "status says") {
		t.Errorf("good news gives %q", got)
	}
}

func TestAWarningAboutACreationIsOnlyALikelyCause(t *testing.T) {
	thing := strings.Replace(withStatus(""), "deleted:", "uid: thing, deleted:", 1)
	var cases []modeltest.Case
	for message, confidence := range map[string]string{"out of time": "likely", "no Job for its cleanup": "certain"} {
		warning := `{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, reason: CreationFailed,
  lastTimestamp: 1m, involvedObject: {uid: thing}, message: ` + message + "}"
		cases = append(cases, modeltest.Case{
			Name: message, Manifests: []string{thing, running, warning},
			Want: []string{confidence + " cleanup-failed Thing a/thing: inspect force"},
		})
	}
	modeltest.Check(t, systems, cases)
}

func TestAConditionThatRefersToAFieldOfTheStatusLeadsThere(t *testing.T) {
	thing := withStatus(`usefulErrorMessage: the key is bent, conditions: [{type: DeleteFailed, status: "True",
  message: see .status.usefulErrorMessage}]`)
	report := modeltest.New(t, systems, thing, running).Report()
	if got := narrate.Summary(report, report.Causes[0]); !strings.HasSuffix(got, "the key is bent") {
		t.Errorf("the summary is %q", got)
	}
}

func TestWhyAPodWasDeletedIsNoFailure(t *testing.T) {
	const evicted = `{apiVersion: v1, kind: Pod,
  metadata: {name: a/p, deleted: 1h, finalizers: [x.io/cool], manager: kiln},
  status: {conditions: [{type: TerminationTarget, status: "True", reason: ReadyTimeout, lastTransitionTime: 1m}]}}`
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "a timeout", Manifests: []string{evicted, running}, Want: []string{noFailure}},
	})
}
