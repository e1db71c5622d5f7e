package changes

import (
	"cmp"
	"maps"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
)

// Steady returns the latest Report, with all that it cannot vouch for kept as it was before. So neither an outage
// nor a read that is under way passes for a change. Its Finished also holds what has gone unseen.
// The first before is an empty Report, and each later one is the last result.
func Steady(before, latest *model.Report, focus model.Focus) *model.Report {
	steady := *latest
	steady.Deletions, steady.Finished = nil, nil
	steady.ByHandle = make(map[model.Handle]*model.Deletion, len(latest.Deletions))
	causes := map[string]*model.Cause{}
	keep := func(d *model.Deletion, from *model.Report) {
		steady.Deletions = append(steady.Deletions, d)
		steady.ByHandle[d.Ref.Handle()] = d
		for id := range d.Causes.All() {
			if causes[id] == nil {
				causes[id] = from.Cause(id)
			}
		}
	}

	for _, d := range latest.Deletions {
		switch was := begun(before, d.Ref.Handle()); {
		case !latest.StatusOf(d.DiagnosedFrom).Primed:
		case was != nil && !vouchesFor(latest, d, was):
			keep(was, before)
		default:
			keep(d, latest)
		}
	}

	finished, told := map[model.Handle]bool{}, handles(before.Finished)
	for _, o := range latest.Finished {
		known := begun(before, o.Handle()) != nil || told[o.Handle()]
		if !finished[o.Handle()] && steady.ByHandle[o.Handle()] == nil && (known || inFocus(latest, focus, o)) {
			finished[o.Handle()] = true
			steady.Finished = append(steady.Finished, o)
		}
	}
	for _, was := range before.Deletions {
		switch status := latest.StatusOf(was.DiagnosedFrom); {
		case was.State == model.Queued || steady.ByHandle[was.Ref.Handle()] != nil || finished[was.Ref.Handle()]:
		case !status.Current() || !status.Listed || isHidden(latest, was.Object):
			keep(was, before)
		case inFocus(latest, focus, was.Object):
			steady.Finished = append(steady.Finished, was.Object)
		}
	}

	steady.Causes = slices.SortedFunc(maps.Values(causes), func(a, b *model.Cause) int { return cmp.Compare(a.ID, b.ID) })
	if !latest.Status.Settled && len(latest.Orphans) < len(before.Orphans) {
		steady.Orphans = before.Orphans
	}
	return &steady
}

// vouchesFor reports whether a deletion's new state is to be believed over its old one.
func vouchesFor(r *model.Report, d, was *model.Deletion) bool {
	switch {
	case d.Stale:
		return false
	case isStuck(d) && !isStuck(was):
		return true
	}
	return !d.Provisional && r.StatusOf(d.DiagnosedFrom).Current() && !restsOnAFault(r, d)
}

// restsOnAFault is true where a read has failed that may work again. A right that is lacking is no such fault.
func restsOnAFault(r *model.Report, d *model.Deletion) bool {
	if !slices.ContainsFunc(r.Gaps, func(gap model.Gap) bool { return !gap.Forbidden }) {
		return false
	}
	return slices.ContainsFunc(d.Causes.Sorted(), func(id string) bool {
		_, unread := evidence.First[evidence.Unread](r.Cause(id))
		return unread
	})
}

// inFocus is false of an object that is in a Report only while a chain leads to it.
func inFocus(r *model.Report, focus model.Focus, o *model.Object) bool {
	open := o.Context() == r.Origin.Label || slices.Contains(r.Origin.Contexts, o.Context())
	isTheNamespace := o.Is(model.KindNamespace) && o.Name == focus.Namespace
	return open && r.StatusOf(o.Context()).Primed &&
		(focus.Namespace == "" || o.Namespace == focus.Namespace || isTheNamespace)
}

// isHidden reports whether a gap covers an object.
func isHidden(r *model.Report, o *model.Object) bool {
	resources := []string{model.WholeCluster, o.Type.Name(), o.Type.APIVersion()}
	return slices.ContainsFunc(r.Gaps, func(gap model.Gap) bool {
		return gap.Context == o.Context() && slices.Contains(resources, gap.Resource) &&
			(gap.Namespace == "" || gap.Namespace == o.Namespace)
	})
}
