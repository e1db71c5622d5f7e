package narrate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/systems/keiko"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

// remedyWithLogs tells of a report's first cause. Each log is about the object that it holds.
func remedyWithLogs(report *model.Report, logs ...model.Log) string {
	cause := report.Causes[0]
	held := cause.Direct[0].Ref
	for i := range logs {
		logs[i].About, logs[i].Finalizers = held, []string{cause.Finalizer}
	}
	why := narrate.Why{Report: report, Now: report.Now, Logged: narrate.Logged{held.UID: logs}}
	return fmt.Sprint(why.Remedy(cause))
}

func ago(age time.Duration) time.Time { return modeltest.Now.Add(-age) }

func TestACleanupJobIsQuotedBeforeTheControllerThatWaitsForIt(t *testing.T) {
	report := withKiln(t, `{apiVersion: batch/v1, kind: Job, metadata: {name: a/clean-pot, created: 50m}}`,
		`{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln}}`).Report()
	for _, test := range []struct {
		job, controller model.LogLine
		want            string
	}{
		{model.LogLine{Remark: "zone not found"}, model.LogLine{Remark: "not yet done"}, "zone not found"},
		{model.LogLine{Error: "no fuel"}, model.LogLine{Error: "job failed"}, "no fuel"},
		{model.LogLine{Remark: "still sweeping"}, model.LogLine{Error: "job failed"}, "job failed"},
		{model.LogLine{Text: "sweeping"}, model.LogLine{Remark: "not yet done"}, "not yet done"},
	} {
		test.job.Time, test.controller.Time = ago(time.Minute), ago(time.Second)
		text := remedyWithLogs(report,
			model.Log{Lines: []model.LogLine{test.controller}}, model.Log{Lines: []model.LogLine{test.job}, Dedicated: true})
		if !strings.Contains(text, test.want) {
			t.Errorf("want %q in %s", test.want, text)
		}
	}
}

func TestAConflictThatIsNotTriedAgainCallsForARestart(t *testing.T) {
	conflict := func(age time.Duration) model.LogLine {
		return model.LogLine{Time: ago(age), Error: "the object has been modified"}
	}
	for name, test := range map[string]struct {
		lines []model.LogLine
		want  bool
	}{
		"long ago":      {[]model.LogLine{conflict(5 * time.Minute)}, true},
		"just now":      {[]model.LogLine{conflict(time.Second)}, false},
		"tried again":   {[]model.LogLine{conflict(5 * time.Minute), {Time: ago(time.Minute), Text: "cooling"}}, false},
		"another error": {[]model.LogLine{{Time: ago(5 * time.Minute), Error: "no fuel"}}, false},
	} {
		text := remedyWithLogs(reportOfPot(t, ""), model.Log{Lines: test.lines})
		if strings.Contains(text, "lost a race") != test.want {
			t.Errorf("%s: got %s", name, text)
		}
	}
}

func TestAnOlderErrorThatTheLogRepeatsTakesTheAdviceOfItsKind(t *testing.T) {
	report := reportOfPot(t, `status: {message: "cannot load: Too Many Requests"},`)
	text := remedyWith(report, model.LogLine{Error: "sync a/pot: Too Many Requests"})
	if !strings.Contains(text, "Fix      Wait: the remote API is throttling") {
		t.Errorf("got %s", text)
	}
}

func TestACrashIsSaidNotToNameTheObjectOnlyIfItDoesNot(t *testing.T) {
	for crash, want := range map[string]bool{"no fuel": true, `database "pot" does not exist`: false} {
		log := model.Log{LogWant: model.LogWant{Previous: true}, Troubles: []model.LogLine{{Error: crash, Fatal: true}}}
		text := remedyWithLogs(reportOfPot(t, ""), log)
		if !strings.Contains(text, crash) || strings.Contains(text, "does not name the object") != want {
			t.Errorf("got %s", text)
		}
	}
}

func TestErrorsThatNameNoObjectAreCountedWhereOnlyTheLogHasTheReason(t *testing.T) {
	report := modeltest.New(t, model.Systems{keiko.System{}, kubernetes.System{}},
		`{apiVersion: instancemgr.keikoproj.io/v1alpha1, kind: InstanceGroup, spec: {provisioner: eks},
  metadata: {name: a/g, deleted: 1h, finalizers: [finalizer.instancegroups.keikoproj.io]},
  status: {currentState: Error}}`).Report()
	if text := remedyWithLogs(report, model.Log{Unnamed: 3}); !strings.Contains(text, "3 errors since then") {
		t.Errorf("got %s", text)
	}
}

func TestOnlyAnErrorShowsThatForcingLeaksNothing(t *testing.T) {
	const gone = "failed to delete snapshot: snapshot not found"
	for line, want := range map[model.LogLine]bool{{Error: gone}: true, {Remark: gone}: false} {
		if text := remedyWith(reportOfPot(t, ""), line); strings.Contains(text, "leaks nothing") != want {
			t.Errorf("%+v: got %s", line, text)
		}
	}
}

func TestAnErrorThatCameOnceDoesNotHideTheUsualOne(t *testing.T) {
	usual, passing := model.LogLine{Time: ago(time.Minute), Error: "not empty"}, model.LogLine{Time: ago(0), Error: "EOF"}
	for want, lines := range map[bool][]model.LogLine{
		true:  {usual, usual, usual, passing},
		false: {usual, usual, usual, passing, passing},
	} {
		text := remedyWithLogs(reportOfPot(t, ""), model.Log{Lines: lines})
		if !strings.Contains(text, "EOF") || strings.Contains(text, "not empty") != want {
			t.Errorf("of %d lines, got %s", len(lines), text)
		}
	}
}

func TestABusyLogIsNotCalledSilent(t *testing.T) {
	for cut, want := range map[time.Duration]string{time.Minute: "reach back only", 30 * time.Minute: "log little"} {
		text := remedyWithLogs(reportOfPot(t, ""), model.Log{Since: ago(time.Hour), Cut: ago(cut)})
		if !strings.Contains(text, want) {
			t.Errorf("want %q in %s", want, text)
		}
	}
}

func TestRuledLinesAreLeftOutOfAnError(t *testing.T) {
	rule := strings.Repeat("-", 80)
	lines := []string{"DELETE /pots/1", rule, "RESPONSE 400", rule, "{", `  "code": "Bad"`, "}", rule}
	message := strings.Join(lines, "\n")
	report := withKiln(t,
		`{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln}}`,
		fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, reason: DeleteFailed,
  message: %q, involvedObject: {uid: pot}, lastTimestamp: 5m}`, message)).Report()
	text := remedyWithLogs(report, model.Log{Lines: []model.LogLine{{Time: ago(time.Second), Error: message}}})
	if strings.Count(text, `DELETE /pots/1 RESPONSE 400 { "code": "Bad" }`) != 2 || strings.Contains(text, "--") {
		t.Errorf("got %s", text)
	}
}

func TestAnOperandBesideItsControllerIsSaidToBeDownWithItsReason(t *testing.T) {
	report := withKiln(t,
		`{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: sys/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln}}`,
		`{apiVersion: apps/v1, kind: StatefulSet, spec: {selector: {matchLabels: {app: clay}}},
  metadata: {name: sys/clay, ownerReferences: [{apiVersion: kiln.io/v1, kind: Pot, name: pot}]}}`,
		`{apiVersion: v1, kind: Pod, metadata: {name: sys/clay-0, labels: {app: clay}},
  status: {conditions: [{type: PodScheduled, status: "False"}]}}`).Report()
	if summary := narrate.Summary(report, report.Causes[0]); !strings.HasSuffix(summary, "no ready Pod: Unschedulable") {
		t.Errorf("got %q", summary)
	}
}
