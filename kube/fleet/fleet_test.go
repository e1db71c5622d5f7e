package fleet_test

import (
	"errors"
	"strings"
	"testing"

	"k8s.io/utils/clock"

	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/kube/engine"
	"github.com/limbo/limbo/kube/fleet"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/plan"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

const held = `{apiVersion: v1, kind: ConfigMap, metadata: {name: held, namespace: a, uid: same-everywhere,
  deletionTimestamp: "2026-01-01T00:00:00Z", finalizers: [example.com/hold]}}`

// open gives each context one deletion, unless its name says that it is down.
func open(context string) (model.Monitor, error) {
	if strings.HasPrefix(context, "down") {
		return nil, errors.New("connection refused")
	}
	source, err := dump.Read(context, strings.NewReader(held), dump.Options{Label: context})
	if err != nil {
		return nil, err
	}
	planner := plan.Planner{Diagnoser: diagnose.New(model.Systems{kubernetes.System{}}, nil, 0)}
	return engine.New(engine.Options{Source: source, Clock: clock.RealClock{}, Planner: planner}), nil
}

func newFleet(t *testing.T, contexts ...string) *fleet.Fleet {
	f := fleet.New(model.Origin{Contexts: contexts}, open)
	t.Cleanup(func() { _ = f.Close() })
	return f
}

func TestAContextThatIsDownIsOneGap(t *testing.T) {
	report, err := newFleet(t, "east", "down", "west").Report(t.Context(), model.Focus{})
	if err != nil {
		t.Fatal(err)
	}
	var withDeletions, withGaps []string
	for _, deletion := range report.Deletions {
		withDeletions = append(withDeletions, deletion.Ref.Context)
	}
	for _, gap := range report.Gaps {
		withGaps = append(withGaps, gap.Context)
	}
	modeltest.Same(t, withDeletions, "east", "west")
	modeltest.Same(t, withGaps, "down")
}

func TestAFleetThatIsAllDownIsAnError(t *testing.T) {
	_, err := newFleet(t, "down-1", "down-2").Report(t.Context(), model.Focus{})
	if err == nil || !strings.Contains(err.Error(), "down-1: connection refused") {
		t.Errorf("got %v", err)
	}
}

func TestAnObjectIsLookedUpOnlyInItsOwnContext(t *testing.T) {
	_, err := newFleet(t, "east").Inspect(t.Context(), model.Ref{Context: "west", Name: "held"})
	if err == nil || !strings.Contains(err.Error(), `"west" is not open`) {
		t.Errorf("got %v", err)
	}
}
