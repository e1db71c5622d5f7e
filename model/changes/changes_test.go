package changes_test

import (
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/changes"
)

var (
	now    = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	things = &model.Type{Group: "example.com", Version: "v1", Kind: "Thing", Resource: "things"}
	thing  = &model.Object{
		Traits:      &model.Traits{Type: things},
		Name:        "a",
		UID:         "a",
		Termination: &model.Termination{Deadline: now},
	}
)

func empty() *model.Report {
	return &model.Report{Now: now, Status: model.Status{Settled: true, Listed: true, Primed: true}}
}

// report has the one thing, in a state and with some causes.
func report(state model.State, reasons ...model.Reason) *model.Report {
	r := empty()
	d := &model.Deletion{Ref: thing.Ref(), Object: thing, State: state}
	for _, reason := range reasons {
		r.Causes = append(r.Causes, &model.Cause{ID: string(reason), Reason: reason})
		d.Causes = d.Causes.With(string(reason))
	}
	r.Deletions = []*model.Deletion{d}
	return r
}

func stuck() *model.Report { return report(model.Stuck, model.ScaledToZero) }

func with(r *model.Report, edit func(*model.Report)) *model.Report {
	edit(r)
	return r
}

func stale(r *model.Report)       { r.Status.StaleSince = now }
func down(r *model.Report)        { r.Status = model.Status{Err: model.ErrNoAnswer} }
func listing(r *model.Report)     { r.Status.Listed = false }
func firstRead(r *model.Report)   { r.Status.Primed = false }
func provisional(r *model.Report) { r.Deletions[0].Provisional = true }
func finished(r *model.Report)    { r.Finished = []*model.Object{thing} }
func hidden(r *model.Report)      { r.Gaps = []model.Gap{{Resource: things.Name(), Forbidden: true}} }

func TestEvents(t *testing.T) {
	type reports = []*model.Report
	for _, test := range []struct {
		name    string
		reports reports
		want    string
	}{
		{
			"a whole life",
			reports{report(model.Deleting), stuck(), report(model.Deleting), empty()},
			"started stuck unstuck gone",
		},
		{"stuck from the start", reports{stuck(), stuck()}, "started stuck"},
		{"another cause", reports{stuck(), report(model.Stuck, model.NoReadyPod)}, "started stuck cause-changed"},
		{
			"routine causes come and go",
			reports{report(model.Deleting), report(model.Deleting, model.PodsReady)},
			"started",
		},
		{
			"trouble before it is stuck",
			reports{report(model.Deleting), report(model.Deleting, model.Throttled)},
			"started cause-changed",
		},
		{"what is queued has not started", reports{report(model.Queued), empty()}, ""},
		{
			"come and gone between two reports",
			reports{empty(), with(empty(), finished), with(empty(), finished)},
			"started gone",
		},
		{"nothing is said before the first whole view", reports{with(stuck(), firstRead)}, ""},
		{"an outage", reports{stuck(), with(empty(), down), with(empty(), stale), stuck()}, "started stuck"},
		{"stale and seemingly free", reports{stuck(), with(report(model.Deleting), stale), stuck()}, "started stuck"},
		{"a type is listed again", reports{stuck(), with(empty(), listing), stuck()}, "started stuck"},
		{"a cause is being read", reports{stuck(), with(report(model.Deleting), provisional), stuck()}, "started stuck"},
		{"a right is lost", reports{stuck(), with(empty(), hidden), stuck()}, "started stuck"},
		{"gone during an outage", reports{stuck(), with(empty(), down), empty(), empty()}, "started stuck gone"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var events []string
			before := &model.Report{}
			for _, latest := range test.reports {
				steady := changes.Steady(before, latest, model.Focus{})
				for _, change := range changes.Between(before, steady) {
					events = append(events, string(change.Event))
				}
				before = steady
			}
			if got := strings.Join(events, " "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAnErrorOfAnotherKindIsAChangeOfCause(t *testing.T) {
	because := func(reason model.Reason) *model.Report {
		return changes.Steady(empty(), with(stuck(), func(r *model.Report) { r.Causes[0].Reason = reason }), model.Focus{})
	}
	got := changes.Between(because(model.Throttled), because(model.CredentialsRefused))
	if len(got) != 1 || got[0].Event != changes.CauseChanged {
		t.Errorf("got %v, want one change of cause", got)
	}
	if got := changes.Between(because(model.ScaledToZero), because(model.NoReadyPod)); len(got) > 0 {
		t.Errorf("a controller that is still down gives %v", got)
	}
}
