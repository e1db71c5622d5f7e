package narrate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/rootcause"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

const kiln = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, status: {readyReplicas: 1}}`

func withKiln(t *testing.T, manifests ...string) *modeltest.Cluster {
	t.Helper()
	return modeltest.New(t, model.Systems{kubernetes.System{}}, append(manifests, kiln)...)
}

// reportOfPot diagnoses a Pot that the kiln holds. Each of its other fields ends in a comma.
func reportOfPot(t *testing.T, fields string) *model.Report {
	t.Helper()
	return withKiln(t, `{apiVersion: kiln.io/v1, kind: Pot, `+fields+`
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln}}`).Report()
}

// remedyWith tells of a report's first cause, whose controller has logged one line.
func remedyWith(report *model.Report, line model.LogLine) string {
	return remedyWithLogs(report, model.Log{Lines: []model.LogLine{line}})
}

func TestALoggedErrorComesBeforeAGuessThatItDoesNotBearOut(t *testing.T) {
	report := reportOfPot(t, "spec: {secretName: key},")
	for logged, want := range map[string]bool{
		"status 500": true, `"key" not found`: false, "no secret": false, `ConfigMap "key" not found`: true,
		"secret store: Throttled": true, "BadRequest: SecretName must match [A-Z]+": true, "failed to get secret": false,
		"secret a/key has been deleted": false, "provided secret is empty": false,
	} {
		if text := remedyWith(report, model.LogLine{Error: logged}); strings.Contains(text, "logs an error") != want {
			t.Errorf("%s: got %s", logged, text)
		}
	}
}

func TestWhyQuotesTheLogOfAnObjectOnTheWay(t *testing.T) {
	const held = "deleted: 1h, finalizers: [kiln.io/cool, kiln.io/dry], manager: kiln"
	cluster := withKiln(t,
		`{apiVersion: kiln.io/v1, kind: Pot, metadata: {name: a/pot, `+held+`}}`,
		`{apiVersion: kiln.io/v1, kind: Lid, status: {message: cannot remove the knob},
  metadata: {name: a/lid, `+held+`, ownerReferences: [{apiVersion: kiln.io/v1, kind: Pot, name: pot}]}}`)
	report, pot := cluster.Report(), cluster.Refs("Pot a/pot")[0]
	log := model.Log{About: pot, Lines: []model.LogLine{{Error: "no fuel"}}}
	why := narrate.Why{Report: report, Width: 10, Logged: narrate.Logged{pot.UID: {log}}}
	deletion := report.ByHandle[pot.Handle()]
	text := fmt.Sprint(why.Lines(deletion, rootcause.Of(report, deletion)))
	if !strings.Contains(text, "no fuel") || strings.Count(text, "Cause  ") != 1 {
		t.Errorf("want the Pot's error, and one cause for both finalizers of the Lid, in %s", text)
	}
}

func TestALoggedErrorGivesTheAdviceForAControllerThatOnlyRuns(t *testing.T) {
	report := reportOfPot(t, "")
	for line, want := range map[model.LogLine]string{
		{Error: `failed calling webhook "a"`}:   "Fix      Get the webhook to answer",
		{Error: `secrets "key" not found`}:      "Fix      It stops at an object that is not there.",
		{Error: "status 500"}:                   "Fix      Fix the error that the controller reports.",
		{Error: "the object has been modified"}: "Fix      Read the controller's log.",
		{Error: "terminal error: no clay"}:      "It does not retry a terminal error.",
		{Remark: "still cooling"}:               "Fix      Read the controller's log.",
	} {
		if text := remedyWith(report, line); !strings.Contains(text, want) {
			t.Errorf("want %q in %s", want, text)
		}
	}
}

func TestALoggedErrorComesBeforeAnOlderOneThatDiffers(t *testing.T) {
	report := reportOfPot(t, `status: {message: "cannot load: no clay"},`)
	for logged, want := range map[string]bool{
		"status 500": true, "empty name: ": true, "sync a/pot: no clay": false, "no clay": false,
	} {
		if text := remedyWith(report, model.LogLine{Error: logged}); strings.Contains(text, "Guess") != want {
			t.Errorf("%s: got %s", logged, text)
		}
	}
}

func TestALoggedErrorComesBeforeOlderCredentialsThatItDoesNotSpeakOf(t *testing.T) {
	report := withKiln(t,
		`{apiVersion: kiln.io/v1, kind: Pot, metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln},
  status: {conditions: [{type: Ready, status: "False", lastTransitionTime: 2h,
  message: "fire: Unauthorized"}]}}`).Report()
	for logged, want := range map[string]bool{"status 500": true, "cool: Unauthorized": false, "ExpiredToken": false} {
		if text := remedyWith(report, model.LogLine{Error: logged}); strings.Contains(text, "Guess") != want {
			t.Errorf("%s: got %s", logged, text)
		}
	}
}

func TestANormalEventThatSpeaksOfWaitingIsQuoted(t *testing.T) {
	report := reportOfPot(t, "")
	cause := report.Causes[0]
	for event, want := range map[model.Notice]bool{
		{Message: "Awaiting the lid", Last: report.Now}:                     true,
		{Message: "Awaiting the lid", Last: report.Now.Add(-2 * time.Hour)}: false,
		{Message: "Removed the lid", Last: report.Now}:                      false,
	} {
		described := narrate.Described{cause.Direct[0].Ref.UID: {Events: []model.Notice{event}}}
		text := fmt.Sprint(narrate.Why{Report: report, Described: described}.Remedy(cause))
		if strings.Contains(text, event.Message) != want {
			t.Errorf("%v: got %s", event, text)
		}
	}
}

func TestAnOverduePodWhoseContainersHaveEndedPointsToItsDriver(t *testing.T) {
	const ended = "terminated: {reason: Completed}"
	const sidecarRuns = ended + "}}], initContainerStatuses: [{state: {running: {}"
	for state, want := range map[string]bool{ended: true, "running: {}": false, sidecarRuns: false} {
		report := modeltest.New(t, model.Systems{kubernetes.System{}},
			`{apiVersion: v1, kind: Node, metadata: {name: one}}`,
			`{apiVersion: v1, kind: Pod, metadata: {name: a/p, deleted: 1h, deletionGracePeriodSeconds: 30},
  spec: {nodeName: one, volumes: [{name: keys, csi: {driver: vault.csi.io}}]},
  status: {containerStatuses: [{state: {`+state+`}}]}}`).Report()
		text := fmt.Sprint(narrate.Why{Report: report}.Remedy(report.Causes[0]))
		if strings.Contains(text, "the log of CSI driver vault.csi.io") != want {
			t.Errorf("%s: got %s", state, text)
		}
	}
}

func TestALogWithNothingToQuoteIsSummedUp(t *testing.T) {
	const pot = `{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool, kiln.io/dry], manager: kiln}}`
	const written = `managedFields: [{manager: kiln, time: 30m,
  fieldsV1: {"f:status": {}, "f:metadata": {"f:finalizers": {'v:"kiln.io/cool"': {}}}}}]`
	at := func(age time.Duration) []model.LogLine {
		return []model.LogLine{{Time: modeltest.Now.Add(-age), Text: "reconciled"}}
	}
	for name, test := range map[string]struct {
		pot  string
		log  model.Log
		want string
	}{
		"no line":        {pot, model.Log{}, "no line about Pot a/pot since its deletion"},
		"an older line":  {pot, model.Log{Lines: at(2 * time.Hour)}, "missed the deletion"},
		"a later line":   {pot, model.Log{Lines: at(time.Minute)}, "1 line about Pot a/pot since its deletion, and no error"},
		"a status since": {strings.Replace(pot, "manager: kiln", written, 1), model.Log{}, "no line about"},
		"other errors":   {pot, model.Log{Unnamed: 2}, "2 errors since then"},
		"not read":       {pot, model.Log{Err: model.ErrForbidden}, ""},
		"not stuck":      {strings.Replace(pot, "1h", "1s", 1), model.Log{}, ""},
	} {
		report := withKiln(t, test.pot).Report()
		cause, log := report.Causes[0], test.log
		held := cause.Direct[0]
		log.About, log.Since, log.Finalizers = held.Ref, held.Since, []string{cause.Finalizer}
		why := narrate.Why{Report: report, Now: report.Now, Logged: narrate.Logged{held.Ref.UID: {log}}}
		text := fmt.Sprint(why.Remedy(cause))
		if !strings.Contains(text, test.want) || strings.Contains(text, "since its deletion") != (test.want != "") {
			t.Errorf("%s: got %s", name, text)
		}
		if strings.Contains(text, "missed the deletion") && !held.Object.Termination.StatusWritten.IsZero() {
			t.Errorf("%s: a controller that has written a status is said to have missed it in %s", name, text)
		}
	}
}

func TestTheFinalizersOfOneControllerShareTheirFix(t *testing.T) {
	report := withKiln(t,
		`{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool, kiln.io/dry], manager: kiln}}`).Report()
	text := fmt.Sprint(narrate.Why{Report: report, Width: 10}.Lines(report.Causes[0].Direct[0], report.Causes))
	if strings.Count(text, "Cause  ") != 2 || strings.Count(text, "Fix  ") != 1 {
		t.Errorf("want two causes and one fix in %s", text)
	}
}

func TestAnErrorThatNamesTheObjectDoesNotBearOutANamesake(t *testing.T) {
	report := reportOfPot(t, "spec: {secretName: pot},")
	if text := remedyWith(report, model.LogLine{Error: "a/pot is cracked"}); !strings.Contains(text, "Guess") {
		t.Errorf("got %s", text)
	}
}

func TestTheAdviceWhereOnlyKubernetesIsLeftToAct(t *testing.T) {
	const pod = `{apiVersion: v1, kind: Pod, metadata: {name: a/p, deleted: 1h, deletionGracePeriodSeconds: 30},
  status: {containerStatuses: [{state: {terminated: {reason: Completed}}}]}}`
	const claim = `{apiVersion: v1, kind: PersistentVolumeClaim,
  metadata: {name: a/c, deleted: 1h, finalizers: [kubernetes.io/pvc-protection]}}`
	const attached = `{apiVersion: v1, kind: PersistentVolume,
  metadata: {name: data, deleted: 1h, finalizers: [external-attacher/kiln]}}
---
{apiVersion: storage.k8s.io/v1, kind: VolumeAttachment, metadata: {name: csi-1},
  spec: {nodeName: one, source: {persistentVolumeName: data}}}`
	warned := func(message string) string {
		return pod + `
---
{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, reason: FailedKillPod, involvedObject: {uid: p},
  message: ` + message + "}"
	}
	for manifest, want := range map[string]string{
		warned("cni plugin not initialized"): "no CNI configuration", warned("timed out"): "the container runtime",
		pod: "for UnmountVolume", claim: "such as a new annotation", attached: "No Pod on that node uses the volume",
	} {
		report := modeltest.New(t, model.Systems{kubernetes.System{}}, manifest).Report()
		if text := fmt.Sprint(narrate.Why{Report: report}.Remedy(report.Causes[0])); !strings.Contains(text, want) {
			t.Errorf("want %q in %s", want, text)
		}
	}
}

func TestALogWithNoErrorDoubtsAGuess(t *testing.T) {
	for _, fields := range []string{"spec: {secretName: key},", `status: {message: "cannot load: no clay"},`} {
		text := remedyWith(reportOfPot(t, fields), model.LogLine{Text: "reconciled"})
		if !strings.Contains(text, "only a guess") {
			t.Errorf("%s: got %s", fields, text)
		}
	}
}

func TestALoggedErrorGivesTheAdviceForAFailureWithNoReason(t *testing.T) {
	for message, want := range map[string]string{
		"failed to delete pot":         "Fix      Renew the controller's credentials",
		"failed to delete pot: no air": "Fix      Fix the error",
	} {
		report := reportOfPot(t, `status: {conditions: [{type: Ready, status: "False", reason: FailedDelete,
  lastTransitionTime: 1m, message: '`+message+`'}]},`)
		if text := remedyWith(report, model.LogLine{Error: "401 Unauthorized"}); !strings.Contains(text, want) {
			t.Errorf("want %q in %s", want, text)
		}
	}
}

func TestTheFieldThatCouldSkipACleanupIsNamedWhereThatMayNeverRun(t *testing.T) {
	const refused = "dial tcp: connection refused"
	for _, test := range []struct{ spec, logged, want string }{
		{"deletionPolicy: Delete", refused, "spec.deletionPolicy"},
		{"dropOnDelete: true", refused, "spec.dropOnDelete"},
		{"deletionPolicy: Orphan", refused, ""},
		{"backups: {deletionPolicy: Delete}", refused, ""},
		{"deletionProtection: false", refused, ""},
		{"deletionPolicy: Delete", "Too Many Requests", ""},
	} {
		text := remedyWith(reportOfPot(t, "spec: {"+test.spec+"},"), model.LogLine{Error: test.logged})
		_, after, _ := strings.Cut(text, "try a value of ")
		if field, _, _ := strings.Cut(after, " "); field != test.want {
			t.Errorf("%s, %s: got %s", test.spec, test.logged, text)
		}
	}
}

func TestNoFieldIsNamedThatDoesNotSkipEveryCleanupOfACause(t *testing.T) {
	object := func(name, finalizer, spec string) string {
		return `{apiVersion: kiln.io/v1, kind: Pot, spec: {` + spec + `},
  metadata: {name: a/` + name + `, deleted: 1h, finalizers: [` + finalizer + `], manager: kiln}}`
	}
	const deletes = "deletionPolicy: Delete"
	for name, objects := range map[string][]string{
		"another project's finalizer": {object("pot", "vault.io/deregister", deletes)},
		"one object of two":           {object("pot", "kiln.io/cool", deletes), object("jug", "kiln.io/cool", "")},
	} {
		text := remedyWith(withKiln(t, objects...).Report(), model.LogLine{Error: "connection refused"})
		if !strings.Contains(text, "cannot reach") || strings.Contains(text, "try a value") {
			t.Errorf("%s: got %s", name, text)
		}
	}
}

func TestAnotherErrorInTheLogTakesBackTheAdviceThatForceIsSafe(t *testing.T) {
	report := reportOfPot(t, "status: {message: 'cannot delete pot: pot not found'},")
	for logged, want := range map[string]bool{"the pot is not empty": false, "cannot delete pot: pot not found": true} {
		if text := remedyWith(report, model.LogLine{Error: logged}); strings.Contains(text, "leaks nothing") != want {
			t.Errorf("%s: got %s", logged, text)
		}
	}
}

func TestASuccessSinceTheLastWarningIsToldOf(t *testing.T) {
	cluster := withKiln(t,
		`{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln}}`,
		`{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, message: AccessDenied,
  involvedObject: {uid: pot}, lastTimestamp: 5m}`)
	report := cluster.Report()
	for age, want := range map[time.Duration]bool{time.Minute: true, 5 * time.Minute: false, 9 * time.Minute: false} {
		events := []model.Notice{
			{Message: "Successfully requested deletion", Last: ago(age)}, {Warning: true, Last: ago(5 * time.Minute)},
		}
		why := narrate.Why{Report: report, Now: modeltest.Now, Described: narrate.Described{"pot": {Events: events}}}
		if text := fmt.Sprint(why.Remedy(report.Causes[0])); strings.Contains(text, "probably over") != want {
			t.Errorf("%v ago: got %s", age, text)
		}
	}
}

func TestEventsAreShownWhereForceComesFirst(t *testing.T) {
	report := modeltest.New(t, model.Systems{kubernetes.System{}}, `{apiVersion: v1, kind: Service,
  metadata: {name: a/web, deleted: 1h, finalizers: [kiln.io/cool], manager: potter}}`).Report()
	cause := report.Causes[0]
	if cause.Fixes[0].ID != model.FixForce {
		t.Fatalf("got %s", modeltest.Brief(cause))
	}
	grounds := func(events ...model.Notice) string {
		why := narrate.Why{Report: report, Now: modeltest.Now, Described: narrate.Described{"web": {Events: events}}}
		return fmt.Sprint(why.Grounds(cause))
	}
	if text := grounds(model.Notice{Warning: true, Message: "it cracked"}); !strings.Contains(text, "it cracked") {
		t.Errorf("got %s", text)
	}
	if text := grounds(); strings.Contains(text, "Status") {
		t.Errorf("with no Event, got %s", text)
	}
}
