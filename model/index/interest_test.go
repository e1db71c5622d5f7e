package index_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
	"github.com/limbo/limbo/model/pairs"
)

var types = []*model.Type{
	{Version: "v1", Kind: "Pod", Resource: "pods", Namespaced: true},
	{Version: "v1", Kind: "Secret", Resource: "secrets", Namespaced: true},
	{Group: "coordination.k8s.io", Version: "v1", Kind: "Lease", Resource: "leases", Namespaced: true},
}

func synced() *index.Index {
	ix := index.New(model.Origin{})
	ix.SetDiscovery(model.Discovery{Types: types})
	for _, t := range types {
		ix.Begin(model.Key{Kind: t.GroupKind()})
		ix.Apply(model.Key{Kind: t.GroupKind()}, model.Event{Op: model.Synced}, time.Time{})
	}
	return ix
}

func apply(ix *index.Index, op model.Op, o *model.Object) (matters bool) {
	return ix.Apply(model.Key{Kind: o.Type.GroupKind()}, model.Event{Op: op, Objects: []*model.Object{o}}, time.Time{})
}

// dice draws from so few values that changes and reads often meet.
type dice struct{ *rand.Rand }

func pick[T any](d dice, values ...T) T { return values[d.IntN(len(values))] }

func (d dice) object() *model.Object {
	o := &model.Object{
		Traits: &model.Traits{
			Type:      pick(d, types...),
			Namespace: pick(d, "a", "b", "c"),
			Labels:    pick(d, nil, pairs.List{{Key: "app", Value: "1"}}, pairs.List{{Key: "app", Value: "2"}}),
			Owners:    pick(d, nil, nil, []model.Owner{{Ref: model.Ref{UID: "owner"}}}),
		},
		Name:        pick(d, "x", "y"),
		Termination: pick(d, nil, nil, nil, &model.Termination{}),
	}
	o.UID = model.UID(fmt.Sprint(o.Key(), d.IntN(2)))
	return o
}

// rule returns one that reads something, and spells out its answer.
func (d dice) rule(ix *index.Index) func() string {
	key := d.object().Key()
	q := model.Query{
		Kind:      pick(d, model.Kind{}, key.Kind),
		Namespace: pick(d, "", key.Namespace),
		Owner:     pick[model.UID](d, "", "", "owner"),
		Label:     pick(d, pairs.Pair{}, pairs.Pair{Key: "app", Value: "1"}),
		Deleting:  d.IntN(4) == 0,
	}
	spell := func(objects ...*model.Object) string {
		slices.SortFunc(objects, func(a, b *model.Object) int { return a.Key().Compare(b.Key()) })
		return string(model.JSON(append([]*model.Object{}, objects...)))
	}
	return pick(d,
		func() string { o, _ := ix.View(time.Time{}).Get(key); return spell(o) },
		func() string { found, _ := ix.View(time.Time{}).List(q); return spell(found...) },
		func() string { return spell(ix.Objects(q.Namespace)...) },
		func() string { return fmt.Sprint(ix.View(time.Time{}).Namespaces()) },
	)
}

func TestEveryChangeToAnAnswerMatters(t *testing.T) {
	d, ix := dice{rand.New(rand.NewPCG(1, 2))}, synced()
	for round := range 20_000 {
		ix.ForgetReads()
		rule := d.rule(ix)
		before, op, o := rule(), pick(d, model.Put, model.Removed, model.Removed), d.object()
		if matters := apply(ix, op, o); !matters && rule() != before {
			t.Fatalf("round %d: %+v passed unnoticed, and turned\n%s into\n%s", round, *o, before, rule())
		}
	}
}

func TestWhatNoRuleReadsDoesNotMatter(t *testing.T) {
	pod := func(name, version string, labels ...pairs.Pair) *model.Object {
		return &model.Object{
			Traits:          &model.Traits{Type: types[0], Namespace: "a", Labels: labels},
			Name:            name,
			UID:             model.UID(name),
			ResourceVersion: version,
		}
	}
	ix := synced()
	apply(ix, model.Put, pod("read", "1"))
	v := ix.View(time.Time{})
	v.Get(pod("read", "1").Key())
	v.List(model.Query{Deleting: true})
	v.List(model.Query{Kind: model.KindSecret})
	for what, matters := range map[string]bool{
		"a new version with the same record": apply(ix, model.Put, pod("read", "2")),
		"another's creation":                 apply(ix, model.Put, pod("other", "3")),
		"another's new label":                apply(ix, model.Put, pod("other", "4", pairs.Pair{Key: "app"})),
		"another's removal":                  apply(ix, model.Removed, pod("other", "5")),
	} {
		if matters {
			t.Errorf("%s mattered", what)
		}
	}
}
