package tui

import (
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// scene is all that views are drawn from. What it points to is immutable.
type scene struct {
	report  *model.Report
	systems model.Systems
	// objects and journal are nil until their views have asked for them.
	objects []*model.Object
	journal []model.JournalEntry
	// teardowns are those that are running.
	teardowns []teardown
	// stuckOnly also narrows what a row stands for.
	stuckOnly bool
}

// view turns a scene into rows. It is a pure function, so a large one runs off the main loop.
type view struct {
	sections []section
	rows     func(scene) []row
	// empty says why there are no rows, and what to do.
	empty func(scene) string
	// ordered keeps the rows' own order until the user picks another.
	ordered bool
	needs   feed
}

// feed is what a view is drawn from, besides the Report.
type feed int

const (
	feedReport feed = iota
	feedObjects
	feedJournal
)

// section is a table of its own within a view.
type section struct {
	title   string
	columns []column
}

// row is one line of a table, and what the keys do there. Its functions run only when needed.
type row struct {
	// id is what the cursor and the marks follow.
	id      string
	section int
	// context is empty for the objects of a context that is open by itself.
	context string
	cells   func(now time.Time) []narrate.Span
	detail  func(detailContext) []narrate.Line
	// terms are what the filter matches. The first is the row's name.
	terms, folded []string
	// object, or else among, is what the filter's qualifiers are tested on.
	object *model.Object
	among  []*model.Deletion
	// notStuck rows are left out by "stuck only".
	notStuck bool
	since    time.Time
	size     int

	// subject is what y and d show.
	subject model.Ref
	// targets are what a write is aimed at. Where a row has none, unaimed may say why.
	targets func() []model.Ref
	unaimed string
	// held are what f is aimed at, where that is not the targets.
	held func() []model.Ref
	// members are the objects whose end is the row's end, where those are not its targets.
	members []*model.Deletion
	// finalizer is the one that f offers first, and sweep makes ctrl-d sweep.
	finalizer string
	sweep     bool
	// causes are what x and c fix, and report is the one that they are from.
	causes func() []*model.Cause
	report *model.Report
	open   func() view
	// entry is the ID of a journal entry.
	entry string
	// logsIn makes enter log in to the row's context.
	logsIn bool
	// stop ends the teardown that the row is a part of.
	stop func()

	finished bool
}

// aim returns what an action on the row goes to, or nil if the row names nothing for it.
func (r *row) aim(action model.Action) func() []model.Ref {
	if action == model.ActionFinalize && r.held != nil {
		return r.held
	}
	if r.isRelease() && action != model.ActionTeardown {
		return nil
	}
	return r.targets
}

func (r *row) isRelease() bool { return r.subject.IsRelease() }

func (r *row) markable() bool { return r.targets != nil || r.held != nil }

func (r *row) fixable() []*model.Cause {
	if r.causes == nil {
		return nil
	}
	return r.causes()
}

// command is that of the row's first fix, if it has one.
func (r *row) command() string {
	if causes := r.fixable(); len(causes) > 0 {
		return narrate.ShortCommand(r.report, causes[0], causes[0].Fixes[0])
	}
	return ""
}

// logged is the object whose log lines l shows. A cause's subject is often the controller itself,
// so its row stands for the first object that it holds.
func (r *row) logged() model.Ref {
	if causes := r.fixable(); r.id != idOf(r.subject) && len(causes) > 0 && len(causes[0].Direct) > 0 {
		return causes[0].Direct[0].Ref
	}
	return r.subject
}

func idOf(ref model.Ref) string { return string(ref.UID) + ref.Context }

func just(cause *model.Cause) func() []*model.Cause {
	return func() []*model.Cause { return []*model.Cause{cause} }
}

func one(ref model.Ref) func() []model.Ref { return func() []model.Ref { return []model.Ref{ref} } }

func termsOf(o *model.Object, finalizers []string, installed model.Package) []string {
	terms := append([]string{o.Type.Kind + " " + model.Ref{Namespace: o.Namespace, Name: o.Name}.Path()}, finalizers...)
	for _, name := range []string{installed.Release, installed.Chart} {
		if name != "" {
			terms = append(terms, name)
		}
	}
	return terms
}

// groupTerms lets a row that stands for many deletions be found by any of them.
func groupTerms(name string, deletions []*model.Deletion) []string {
	terms := []string{name}
	for _, d := range deletions {
		terms = append(terms, termsOf(d.Object, nil, d.Package)...)
	}
	return terms
}

func age(now, since time.Time) narrate.Span {
	if since.IsZero() {
		return narrate.Span{}
	}
	return narrate.Dim.Say(phrase.Age(now, since))
}

func oldest(deletions []*model.Deletion) time.Time {
	var since time.Time
	for _, d := range deletions {
		if since.IsZero() || !d.Since.IsZero() && d.Since.Before(since) {
			since = d.Since
		}
	}
	return since
}

func refsOf(deletions []*model.Deletion) []model.Ref {
	refs := make([]model.Ref, len(deletions))
	for i, d := range deletions {
		refs[i] = d.Ref
	}
	return refs
}

func stuckAmong(deletions []*model.Deletion) []*model.Deletion {
	var stuck []*model.Deletion
	for _, d := range deletions {
		if d.State == model.Stuck {
			stuck = append(stuck, d)
		}
	}
	return stuck
}

func always(text string) func(scene) string { return func(scene) string { return text } }
