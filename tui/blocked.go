package tui

import (
	"cmp"
	"slices"

	"github.com/limbo/limbo/model"
)

// Each of these says why a key does nothing just now, or nothing if it works.

func noRow(a *App) string {
	switch p := a.page(); {
	case p.listing.criteria != p.criteria:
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
	opens := func(r *row) bool { return r.open != nil || r.entry != "" || r.logsIn }
	return onRow(a, opens, "this waits for no other object")
}

func cannotMark(a *App) string {
	return onRow(a, (*row).markable, "this row is not an object")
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

func cannotShowLog(a *App) string {
	if a.origin.Offline {
		return model.ErrNoLogs.Error()
	}
	return onRow(a, func(r *row) bool { return r.logged().UID != "" }, "this row is not an object")
}

func cannotShowYAML(a *App) string {
	return onRow(a, func(r *row) bool { return r.subject.UID != "" || r.entry != "" }, "this row is not an object")
}

func cannotCopy(a *App) string {
	return onRow(a, func(r *row) bool { return len(r.fixable()) > 0 }, "this row has no command to copy")
}

const rowHasGone = "the row that you were on has gone; press again to act on this one"

func cannotFix(a *App) string {
	switch p := a.page(); {
	case len(p.marks) > 0:
		return "a fix is for one row; press esc to clear the marks"
	case p.jumped:
		return rowHasGone
	}
	return onRow(a, func(r *row) bool {
		return len(r.fixable()) > 0
	}, "nothing is known to hold this, so there is nothing to fix")
}

func cannotUndo(a *App) string {
	switch {
	case a.page().needs != feedJournal:
		return "press 7 for the Journal, and pick the write to undo"
	case a.origin.ReadOnly:
		return model.ErrReadOnly.Error()
	case a.origin.Offline:
		return "a dump is not the cluster that was written to"
	}
	return noRow(a)
}

func cannotWrite(action model.Action) func(*App) string {
	return func(a *App) string {
		p := a.page()
		if a.origin.ReadOnly {
			return model.ErrReadOnly.Error()
		}
		for _, marked := range p.marks {
			if marked.aim(action) == nil {
				return "a marked row names no object; press esc to clear the marks"
			}
		}
		if len(p.marks) > 0 {
			return ""
		}
		if p.jumped {
			return rowHasGone
		}
		if reason := noRow(a); reason != "" {
			return reason
		}
		switch r := p.selected(); {
		case r.aim(action) == nil:
			return cmp.Or(r.unaimed, "this row is not an object")
		case len(r.aim(action)()) == 0:
			return "none of its objects is stuck yet; press enter to pick one"
		}
		return ""
	}
}

// onTarget adds a test of what a single row would act on to cannotWrite. With marks, the Plan says what it skips.
func onTarget(a *App, action model.Action, works func(model.Ref) bool, otherwise string) string {
	reason := cannotWrite(action)(a)
	if reason != "" || len(a.page().marks) > 0 || slices.ContainsFunc(a.page().selected().aim(action)(), works) {
		return reason
	}
	return otherwise
}

func cannotFinalize(a *App) string {
	hasFinalizer := func(ref model.Ref) bool {
		d := a.scene.report.ByHandle[ref.Handle()]
		return d != nil && d.State != model.Queued && len(d.Finalizers) > 0
	}
	return onTarget(a, model.ActionFinalize, hasFinalizer, "only a finalizer of an object that is being deleted "+
		"can be removed")
}

func cannotPrioritize(a *App) string {
	hasPriority := func(ref model.Ref) bool { return a.scene.systems.PrioritizerOf(ref.Key().Kind) != nil }
	return onTarget(a, model.ActionPriority, hasPriority, "objects of this kind have no cleanup priority")
}
