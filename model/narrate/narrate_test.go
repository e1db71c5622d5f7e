package narrate_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

func TestEveryReasonHasItsWordsAndItsPlaceInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../../docs/causes.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, reason := range model.Reasons() {
		cause := &model.Cause{Reason: reason, Evidence: []model.Evidence{evidence.Message{Text: "x"}}}
		if narrate.Summary(&model.Report{}, cause) == "" {
			t.Errorf("%s has no summary", reason)
		}
		if !bytes.Contains(manual, []byte("`"+reason+"`")) {
			t.Errorf("%s is not in docs/causes.md", reason)
		}
	}
}

func TestNoAdviceIsToCreateInANamespaceThatIsBeingDeleted(t *testing.T) {
	for _, reason := range model.Reasons() {
		if !reason.NeedsCreation() {
			continue
		}
		cause := &model.Cause{Reason: reason, Evidence: []model.Evidence{evidence.NoCreation{Namespace: "a"}}}
		text := narrate.FixText(cause, model.Advice(model.FixRestore, model.Describe, model.Ref{}))
		if !strings.Contains(text, "cannot be created again") {
			t.Errorf("%s: %s", reason, text)
		}
	}
}

func TestPassphrase(t *testing.T) {
	one, two := model.Task{Ref: model.Ref{Name: "one"}}, model.Task{Ref: model.Ref{Name: "two"}}
	refused := model.Task{Refusal: "no"}
	for _, test := range []struct {
		level model.Level
		tasks []model.Task
		want  string
	}{
		{model.Ordinary, []model.Task{one}, ""},
		{model.Wide, []model.Task{one}, "one"},
		{model.Wide, []model.Task{one, two}, "2"},
		{model.Harmful, []model.Task{one, refused}, "one"},
		{model.Harmful, []model.Task{one, two}, "prod"},
	} {
		if got := narrate.Passphrase(&model.Plan{Context: "prod", Level: test.level, Tasks: test.tasks}); got != test.want {
			t.Errorf("%s over %d: got %q", test.level, len(test.tasks), got)
		}
	}
}

func heldBy(finalizer string, count int) []string {
	var manifests []string
	for i := range count {
		manifests = append(manifests, fmt.Sprintf(`{apiVersion: v1, kind: ConfigMap,
  metadata: {name: a/n%d, deleted: 1h, finalizers: [%s], manager: gone}}`, i, finalizer))
	}
	return manifests
}

func TestTheCommandOfForce(t *testing.T) {
	systems := model.Systems{kubernetes.System{}}
	for name, test := range map[string]struct {
		manifests []string
		focus     []string
		want      string
	}{
		"a few objects": {heldBy("x.io/y", 2), nil, "kubectl patch configmap/n0 -n a --type=json"},
		"many":          {heldBy("x.io/y", 6), nil, "limbo fix -A --cause 'controller-missing||x.io/y' --fix force"},
		"a guard": {
			heldBy("kubernetes.io/pvc-protection", 1), []string{"ConfigMap a/n0"}, "limbo fix configmap/n0 -n a",
		},
	} {
		report := modeltest.New(t, systems, test.manifests...).Report(test.focus...)
		remedies := narrate.Remedies(report, report.Causes[0])
		if got := remedies[len(remedies)-1].Command; !strings.HasPrefix(got, test.want) {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAChainIsDrawnFromTheTopToItsCause(t *testing.T) {
	const namespace = `{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 2h},
  spec: {finalizers: [kubernetes]}}`
	report := modeltest.New(t, model.Systems{kubernetes.System{}}, append(heldBy("x.io/y", 2), namespace)...).Report()
	var got []string
	chain := narrate.Chain{Report: report, Now: report.Now, Width: 1}
	for _, line := range chain.Lines(report.ByHandle[model.Handle{UID: "a"}]) {
		got = append(got, line.String())
	}
	const want = `Namespace a  stuck 120m, 2 objects left
├─ ConfigMap a/n0  stuck 60m
│  ╰─ finalizer x.io/y  added by gone
│     ╰─ no controller found for gone  (controller-missing, likely)
╰─ and 1 more`
	if got := strings.Join(got, "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}
