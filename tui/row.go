package tui

import (
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

// scene is all that views are drawn from. What it points to is immutable.
type scene struct {
	report  *model.Report
	systems model.Systems
	// objects and journal are nil until their views have asked for them.
	objects []*model.Object
	journal []model.JournalEntry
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
	cells   func(now time.Time) []narrate.Span
	detail  func(detailContext) []narrate.Line
	// terms are what the filter matches. The first is the row's name.
	terms, folded []string
	// calm rows are left out by "stuck only".
	calm  bool
	since time.Time
	size  int

	// subject is what y and d show, and targets are what a write is aimed at.
	subject model.Ref
	targets func() []model.Ref
	// members are the objects whose end is the row's end, where those are not its targets.
	members []*model.Deletion
	// finalizer is the one that f offers first, and sweep makes ctrl-d sweep.
	finalizer string
	sweep     bool
	fix       model.Script
	open      func() view
	// entry is the ID of a journal entry.
	entry string

	finished bool
}

// detailContext is what a detail pane knows beyond its row's scene.
type detailContext struct {
	now   time.Time
	drain drainHistory
	// facts are those of a live object, once they have been read.
	facts []model.Fact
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
	return narrate.Dim.Say(model.Age(now, since))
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
