package tui

import (
	"slices"

	"github.com/limbo/limbo/model"
)

// Each of these says why a key does nothing just now, or nothing if it works.

func noRow(a *App) string {
	switch p := a.page(); {
	case p.listing.sieve != p.sieve:
		return "the list is still being filtered"
	case p.selected() == nil:
		return "there is no row here"
	case p.selected().finished:
		return "this has finished"
	}
	return ""
}

// onRow adds a test of the selected row to noRow.
func onRow(a *App, works func(*row) bool, otherwise string) string {
	if reason := noRow(a); reason != "" || works(a.page().selected()) {
		return reason
	}
	return otherwise
}

func cannotOpen(a *App) string {
	return onRow(a, func(r *row) bool { return r.open != nil || r.entry != "" }, "this waits for no other object")
}

func cannotMark(a *App) string {
	return onRow(a, func(r *row) bool { return r.targets != nil }, "this row is not an object")
}

func cannotMarkAll(a *App) string {
	if a.page().needs == feedObjects {
		return "a fuzzy filter matches more than you mean, so live objects are marked one by one"
	}
	return cannotMark(a)
}

func cannotInspect(a *App) string {
	return onRow(a, func(r *row) bool { return r.subject.UID != "" }, "this row is not an object")
}

func cannotShowYAML(a *App) string {
	return onRow(a, func(r *row) bool { return r.subject.UID != "" || r.entry != "" }, "this row is not an object")
}

func cannotCopy(a *App) string {
	return onRow(a, func(r *row) bool { return r.fix != nil && r.fix() != "" }, "this row has no command to copy")
}

func cannotWrite(a *App) string {
	switch p := a.page(); {
	case a.origin.ReadOnly:
		return model.ErrReadOnly.Error()
	case len(p.marks) > 0:
		return ""
	case p.jumped:
		return "the row that you were on has gone; press again to act on this one"
	}
	if reason := cannotMark(a); reason != "" {
		return reason
	}
	return onRow(a, func(r *row) bool { return len(r.targets()) > 0 }, "none of its objects is stuck yet; press enter to pick one")
}

// onTarget adds a test of what a single row would act on to cannotWrite. With marks, the Plan says what it skips.
func onTarget(a *App, works func(model.Ref) bool, otherwise string) string {
	if reason := cannotWrite(a); reason != "" || len(a.page().marks) > 0 || slices.ContainsFunc(a.page().selected().targets(), works) {
		return reason
	}
	return otherwise
}

func cannotFinalize(a *App) string {
	return onTarget(a, func(ref model.Ref) bool {
		d := a.scene.report.ByUID[ref.UID]
		return d != nil && d.State != model.Queued && len(d.Finalizers) > 0
	}, "only a finalizer of an object that is being deleted can be removed")
}

func cannotPrioritize(a *App) string {
	return onTarget(a, func(ref model.Ref) bool {
		kind := ref.Key().Kind
		return slices.ContainsFunc(model.Having[model.Prioritizer](a.scene.systems), func(p model.Prioritizer) bool { return p.HasPriority(kind) })
	}, "objects of this kind have no cleanup priority")
}
