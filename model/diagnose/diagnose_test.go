package diagnose_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/forecast"
	"github.com/limbo/limbo/model/index"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

const stuckAfter = 5 * time.Minute

var (
	now    = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	things = &model.Type{
		Group:      "example.com",
		Version:    "v1",
		Versions:   []string{"v1"},
		Kind:       "Thing",
		Resource:   "things",
		Namespaced: true,
	}
	scope     = model.Key{Kind: things.GroupKind()}
	diagnoser = diagnose.New(model.Systems{kubernetes.System{}}, nil, stuckAfter)
)

// TestMain fixes the seed. -rapid.seed tries another.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func thing(i int) *model.Object {
	name := fmt.Sprint("n", i)
	return &model.Object{
		Traits: &model.Traits{Type: things, Namespace: "default", NoStatus: true},
		Name:   name,
		UID:    model.UID(name),
	}
}

// graph draws objects that own each other in any way, themselves and the missing included.
func graph(t *rapid.T) []*model.Object {
	objects := make([]*model.Object, rapid.IntRange(1, 10).Draw(t, "size"))
	for i := range objects {
		o := thing(i)
		for _, owner := range rapid.SliceOfNDistinct(rapid.IntRange(0, len(objects)), 0, 3, rapid.ID).Draw(t, "owners") {
			o.Owners = append(o.Owners, model.Owner{Ref: thing(owner).Ref(), Blocks: rapid.IntRange(0, 3).Draw(t, "blocks") < 3})
		}
		finalizers := [][]string{
			{model.FinalizerForeground},
			{"a.io/a"},
			{"a.io/a", model.FinalizerForeground},
			{model.FinalizerOrphan},
			nil,
		}
		o.Finalizers = rapid.SampledFrom(finalizers).Draw(t, "finalizers")
		if len(o.Finalizers) > 0 && rapid.IntRange(0, 4).Draw(t, "deleting") < 4 {
			o.Termination = &model.Termination{
				Deadline: now.Add(-rapid.SampledFrom([]time.Duration{time.Hour, time.Second}).Draw(t, "age")),
			}
		}
		objects[i] = o
	}
	return objects
}

// indexOf has seen the events so long ago that none of them counts as progress.
func indexOf(events ...model.Event) *index.Index {
	ix := index.New(model.Origin{})
	ix.SetDiscovery(model.Discovery{Types: []*model.Type{things}})
	ix.Begin(scope)
	for _, event := range append(events, model.Event{Op: model.Synced}) {
		ix.Apply(scope, event, now.Add(-time.Hour))
	}
	return ix
}

func view(events ...model.Event) *index.View { return viewOf(indexOf(events...)) }

// viewOf has read every body, and each is empty.
func viewOf(ix *index.Index) *index.View {
	for _, o := range ix.Objects("") {
		ix.BeginFetch(o)
		ix.EndFetch([]*model.Object{o}, []model.Body{{Object: o, JSON: []byte("{}")}}, nil, now)
	}
	return ix.View(now)
}

func put(objects ...*model.Object) model.Event { return model.Event{Op: model.Put, Objects: objects} }

func TestEveryDeletionHasACauseOrIsMoving(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects := graph(t)
		report := diagnoser.Report(view(put(objects...)), model.Focus{})
		holds := map[string]int{}
		for _, o := range model.Filter(objects, (*model.Object).Deleting) {
			d := report.ByHandle[o.Handle()]
			young := slices.ContainsFunc(report.Chain(d), func(link *model.Deletion) bool {
				return now.Sub(link.Since) < stuckAfter
			})
			if d.Causes.Empty() && (d.State == model.Stuck || !young) {
				t.Fatalf("%s is %s with no cause", o, d.State)
			}
			for id := range d.Causes.All() {
				holds[id]++
			}
		}
		for _, cause := range report.Causes {
			if cause.Held.Count != holds[cause.ID] || cause.Held.Count == 0 {
				t.Fatalf("%s says that it holds %d, and %d name it", cause.ID, cause.Held.Count, holds[cause.ID])
			}
		}
		if len(holds) != len(report.Causes) {
			t.Fatalf("deletions name %d causes, and the report has %d", len(holds), len(report.Causes))
		}
	})
}

func TestTheReportDoesNotDependOnTheOrderOfEvents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects, earlier := graph(t), graph(t)
		events := []model.Event{put(earlier...)}
		// What has gone since is either seen to go, or missed and then not listed.
		if rapid.Bool().Draw(t, "relist") {
			events = append(events, model.Event{Op: model.Listing})
		} else {
			events = append(events, model.Event{Op: model.Removed, Objects: earlier[min(len(objects), len(earlier)):]})
		}
		for _, o := range rapid.Permutation(objects).Draw(t, "order") {
			events = append(events, put(o))
		}
		want := model.JSON(narrate.NewDocument(diagnoser.Report(view(put(objects...)), model.Focus{})))
		got := model.JSON(narrate.NewDocument(diagnoser.Report(view(events...), model.Focus{})))
		if string(got) != string(want) {
			t.Fatalf("got %s\nwant %s", got, want)
		}
	})
}

func TestAForecastEndsAndCoversItsTarget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects := graph(t)
		step := model.NewStep(model.VerbDelete, rapid.SampledFrom(objects).Draw(t, "target"))
		step.Policy = rapid.SampledFrom(model.Policies).Draw(t, "policy")
		predicted, _ := forecast.Run(view(put(objects...)), diagnoser, []model.Step{step})
		if len(predicted.Effects) == 0 || predicted.Effects[0].Ref != step.Ref {
			t.Fatalf("the effects are %v", predicted.Effects)
		}
	})
}

func TestWhatIsStillBeingReadIsNeverACause(t *testing.T) {
	o := thing(0)
	o.Finalizers, o.Termination, o.NoStatus = []string{"a.io/a"}, &model.Termination{Deadline: now.Add(-time.Hour)}, false
	v := indexOf(put(o)).View(now)
	report := diagnoser.Report(v, model.Focus{})
	if _, bodies := v.Wants(); len(report.Causes) > 0 || !report.Deletions[0].Loading || len(bodies) != 1 {
		t.Errorf("causes %v, with %d bodies wanted", report.Causes, len(bodies))
	}
}
