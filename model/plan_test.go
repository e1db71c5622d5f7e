package model_test

import (
	"testing"

	"github.com/limbo/limbo/model"
)

func object(name string) *model.Object {
	return &model.Object{
		Traits: &model.Traits{Type: &model.Type{Kind: "Thing"}},
		Name:   name,
		UID:    model.UID(name),
	}
}

func TestWhatMakesAPlanExceedTheConfirmedOne(t *testing.T) {
	a, b := object("a"), object("b")
	force := func(finalizers ...string) model.Step {
		return model.Step{Verb: model.VerbRemoveFinalizer, Ref: a.Ref(), Finalizers: finalizers}
	}
	restart := func(at string) model.Step {
		return model.Step{Verb: model.VerbRestart, Ref: a.Ref(), Field: model.SetAnnotation("at", at)}
	}
	remote := func(fate model.Fate) []model.RemoteEffect {
		return []model.RemoteEffect{{Cluster: "edge", Ref: b.Ref(), Fate: fate}}
	}
	confirmed := func() *model.Plan {
		return &model.Plan{
			Tasks:    []model.Task{{Steps: []model.Step{force("x", "y"), restart("noon")}}},
			Forecast: model.Forecast{Remote: remote(model.FateKept)},
		}
	}
	victim := []model.Effect{{Ref: b.Ref(), Object: b, Fate: model.FateDeleted}}
	for name, test := range map[string]struct {
		change func(*model.Plan)
		want   bool
	}{
		"nothing":               {func(*model.Plan) {}, false},
		"fewer finalizers":      {func(p *model.Plan) { p.Tasks[0].Steps[0] = force("y") }, false},
		"the time of a restart": {func(p *model.Plan) { p.Tasks[0].Steps[1] = restart("later") }, false},
		"another finalizer":     {func(p *model.Plan) { p.Tasks[0].Steps[0] = force("z") }, true},
		"another field": {func(p *model.Plan) {
			p.Tasks[0].Steps[1].Also = []model.Field{model.Removal("x")}
		}, true},
		"a higher level":          {func(p *model.Plan) { p.Level = model.Wide }, true},
		"a victim here":           {func(p *model.Plan) { p.Forecast.Effects = victim }, true},
		"a victim on the members": {func(p *model.Plan) { p.Forecast.Remote = remote(model.FateDeleted) }, true},
	} {
		planned := confirmed()
		test.change(planned)
		if got := planned.Exceeds(confirmed()); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestWhichStepsOfAnEntryLanded(t *testing.T) {
	o := object("a")
	steps := []model.Step{
		model.PatchStep(o, model.Removal("x")),
		model.AwaitStep(o, model.Removal("x"), ""),
		model.DeleteStep(o, model.Background),
	}
	for name, test := range map[string]struct {
		outcomes []model.Outcome
		want     int
	}{
		"all went well":    {[]model.Outcome{{Ref: o.Ref(), Result: model.ResultGone}}, 2},
		"limbo was killed": {nil, 2},
		"it was refused":   {[]model.Outcome{{Ref: o.Ref(), Result: model.ResultRefused}}, 0},
		"the wait ran out": {[]model.Outcome{{Ref: o.Ref(), Result: model.ResultTimedOut, Landed: []string{"x"}}}, 1},
	} {
		entry := model.JournalEntry{Tasks: []model.Task{{Ref: o.Ref(), Steps: steps}}, Outcomes: test.outcomes}
		if got := len(entry.Landed()); got != test.want {
			t.Errorf("%s: got %d", name, got)
		}
	}
}
