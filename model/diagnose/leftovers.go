package diagnose

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// Orphans returns what deletions left behind. Nothing is an orphan on a reading that is not finished.
func (d *Diagnoser) Orphans(v model.View, namespace string) []model.Orphan {
	orphans := []model.Orphan{}
	seen := map[model.UID]bool{}
	for _, system := range d.Systems {
		before := v.Misses()
		var found []model.Orphan
		doubts := model.Track(v, func() { found = system.Orphans(v, namespace) })
		recent := recentAmong(v, found)
		if v.Misses() > before {
			continue
		}
		for _, orphan := range found {
			if seen[orphan.Subject.UID] {
				continue
			}
			seen[orphan.Subject.UID] = true
			own := doubts
			own.Recent = doubts.Recent || recent[orphan.Subject.UID]
			read.Doubt(&orphan.Cause, own)
			orphan.Sweepable = orphan.Sweepable && len(own.Assumed) == 0 && !own.Recent
			complete(v, &orphan.Cause)
			orphans = append(orphans, orphan)
		}
	}
	slices.SortFunc(orphans, func(a, b model.Orphan) int { return a.Subject.Key().Compare(b.Subject.Key()) })
	return orphans
}

// recentAmong finds the orphans that may only seem so because types are read at different moments. What one lacks
// may have been created after that was read, or the two may both have gone since the orphan was read.
func recentAmong(v model.View, orphans []model.Orphan) map[model.UID]bool {
	recent := map[model.UID]bool{}
	for _, orphan := range orphans {
		if o, _ := v.Get(orphan.Subject.Key()); o != nil && orphan.Confidence == model.Certain {
			recent[o.UID] = v.IsNew(o) || v.Body(o, &struct{}{}) != model.Found
		}
	}
	return recent
}

// Loosened returns the guards that fixes have loosened, as far as the user may read them.
func (d *Diagnoser) Loosened(v model.View) []*model.Cause {
	guards := []*model.Cause{}
	for _, system := range d.Systems {
		find := system.Profile().Loosened
		if find == nil {
			continue
		}
		var found []model.Cause
		v.Optionally(func() { found = read.Causes(v, func() []model.Cause { return find(v) }) })
		for _, guard := range found {
			if o, _ := v.Get(guard.Subject.Key()); o != nil && guard.Confidence != model.Certain {
				// With the annotation in sight, a body that cannot be read is a gap after all.
				v.Body(o, &struct{}{})
			}
			complete(v, &guard)
			guards = append(guards, &guard)
		}
	}
	return guards
}

// complete fills in a cause that holds no deletion, and is about its subject alone.
func complete(v model.View, cause *model.Cause) {
	cause.Place(v.Origin().Label)
	cause.ID = cause.Identity()
	cause.Scope = model.Focus{Objects: []model.Ref{cause.Subject}, Context: cause.Context}
}

// addLeftovers finds the orphans and the loosened guards among some objects.
func (g *graph) addLeftovers(objects []model.Ref) {
	var namespaces []string
	for _, ref := range objects {
		if !slices.Contains(namespaces, ref.Namespace) {
			namespaces = append(namespaces, ref.Namespace)
		}
	}
	for _, namespace := range namespaces {
		for _, orphan := range g.Orphans(g.v, namespace) {
			if orphan.Subject.Namespace == namespace && slices.Contains(objects, orphan.Subject) {
				g.r.Orphans = append(g.r.Orphans, orphan)
			}
		}
	}
	for _, guard := range g.Loosened(g.v) {
		if slices.Contains(objects, guard.Subject) {
			g.r.Loosened = append(g.r.Loosened, guard)
		}
	}
}
