package tui

import (
	"maps"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/limbo/limbo/model"
)

// page is a view with the user's place in it. The cursor and the marks hold IDs, never row numbers.
type page struct {
	view
	criteria criteria
	listing  *listing
	// stale says that the scene has changed since the rows were made; busy, that a listing is being made.
	stale, busy bool

	cursor string
	// jumped says that the cursor's row has left, and that the user has not yet seen to that.
	jumped bool
	// arriving says that the user has just come to the page, and so has no row in mind yet.
	arriving bool
	// marks hold each row as it last was, also while the filter hides it.
	marks   map[string]*row
	offsets []int
}

func newPage(v view) *page {
	v = withContextColumn(v)
	return &page{
		view:    v,
		stale:   true,
		listing: list(v, nil, criteria{}, &model.Report{}),
		marks:   map[string]*row{},
		offsets: make([]int, len(v.sections)),
	}
}

// listedMsg brings a listing that was made off the main loop.
type listedMsg struct {
	page    *page
	listing *listing
	// marks are the marked rows that still exist, of those in asked.
	asked, marks map[string]*row
}

// smallScene is how many objects are listed in well under a frame.
const smallScene = 1500

// refresh brings the listing up to date: at once if that is quick, else by a command.
func (p *page) refresh(s scene) tea.Cmd {
	if p.busy || !p.stale && p.listing.criteria == p.criteria {
		return nil
	}
	v, before, criteria, stale, asked := p.view, p.listing.all, p.criteria, p.stale, maps.Clone(p.marks)
	work := func() listedMsg {
		all := before
		if stale {
			all = withFinished(fold(v.rows(s)), before, s.report.Finished)
		}
		marks := map[string]*row{}
		for i := range all {
			if len(asked) > 0 && asked[all[i].id] != nil && !all[i].finished {
				marks[all[i].id] = &all[i]
			}
		}
		return listedMsg{p, list(v, all, criteria, s.report), asked, marks}
	}
	p.stale = false
	size := max(len(before), len(s.report.Deletions)+len(s.report.Orphans))
	if v.needs == feedObjects {
		size = max(size, len(s.objects))
	}
	if size <= smallScene {
		p.take(work())
		return nil
	}
	p.busy = true
	return func() tea.Msg { return work() }
}

func (p *page) take(msg listedMsg) {
	was, refiltered := p.listing.place[p.cursor], msg.listing.filter != p.listing.filter
	_, kept := msg.listing.place[p.cursor]
	if next := p.successor(msg.listing); next != nil {
		p.cursor, kept = next.id, true
	}
	switch {
	case refiltered || p.cursor == "" || !kept && msg.listing.criteria != p.listing.criteria:
		p.cursor, p.jumped = "", false
	case !kept:
		p.cursor, p.jumped = "", false
		if shown := msg.listing.shown; len(shown) > 0 {
			p.cursor = shown[min(was, len(shown)-1)].id
			p.jumped = !p.arriving
		}
	}
	p.arriving = false
	p.listing, p.busy = msg.listing, false
	for id := range msg.asked {
		if msg.marks[id] == nil {
			delete(p.marks, id)
		} else if p.marks[id] != nil {
			p.marks[id] = msg.marks[id]
		}
	}
}

// successor returns the row that now stands for the same objects as the cursor's, as when a fix
// has turned one cause into another. It is nil unless the cursor is on a row that stands for several.
func (p *page) successor(next *listing) *row {
	place, shown := p.listing.place[p.cursor]
	if _, kept := next.place[p.cursor]; kept || !shown {
		return nil
	}
	old := p.listing.shown[place]
	for _, r := range next.shown {
		if len(old.members) > 0 && len(r.members) > 0 && r.subject == old.subject && r.finalizer == old.finalizer {
			return r
		}
	}
	return nil
}

// pin fixes the cursor on its row. Until then it stays at the top while rows arrive.
func (p *page) pin() {
	if r := p.selected(); r != nil {
		p.cursor = r.id
	}
}

func (p *page) selected() *row {
	if len(p.listing.shown) == 0 {
		return nil
	}
	return p.listing.shown[p.listing.place[p.cursor]]
}

func (p *page) move(by int) {
	if shown := p.listing.shown; len(shown) > 0 {
		p.cursor, p.jumped = shown[min(max(p.listing.place[p.cursor]+by, 0), len(shown)-1)].id, false
	}
}

func (p *page) toggleMark() {
	if r := p.selected(); p.marks[r.id] != nil {
		delete(p.marks, r.id)
	} else {
		p.marks[r.id] = r
	}
	p.move(1)
}

// markAll marks what is shown, or clears the marks if all of that is marked already.
func (p *page) markAll() {
	before := len(p.marks)
	for _, r := range p.listing.shown {
		if !r.finished && r.markable() {
			p.marks[r.id] = r
		}
	}
	if len(p.marks) == before {
		clear(p.marks)
	}
}
