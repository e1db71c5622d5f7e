package diagnose

import (
	"maps"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
)

// Announce returns a copy of a Report that also has the deletions which have begun since, as still loading.
// It diagnoses nothing, and so is quick however many there are. With none to add, it returns nil.
func (d *Diagnoser) Announce(v model.View, last *model.Report, namespace string) *model.Report {
	deleting, _ := v.List(model.Query{Deleting: true, Namespace: namespace})
	begun := model.Filter(deleting, func(o *model.Object) bool { return last.ByHandle[o.Handle()] == nil })
	if len(begun) == 0 {
		return nil
	}
	r := *last
	r.Now = v.Now().UTC().Truncate(time.Second)
	r.Deletions, r.ByHandle = slices.Clone(last.Deletions), maps.Clone(last.ByHandle)
	g := graph{Diagnoser: d, v: v, r: &r}
	for _, o := range begun {
		deletion := g.add(o)
		deletion.Finalizers = append(deletion.Finalizers, o.Finalizers...)
		deletion.WaitsFor = []model.Ref{}
		deletion.Loading, deletion.Provisional = true, true
	}
	g.sortDeletions()
	return &r
}
