package tui

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/rootcause"
)

// path is what the user came through to reach a list of objects. The keys there act on that alone.
type path struct {
	// cause is an ID, and finalizer a name or a family. At most one is set.
	cause, finalizer string
	// held is all that leads to the cause, in the Report at hand.
	held map[model.Handle]bool
}

// causesOf returns the root causes of a deletion that lie on the path.
func (p path) causesOf(r *model.Report, d *model.Deletion) []*model.Cause {
	if p.finalizer != "" {
		d = d.Through(func(hold model.ExplainedHold) bool { return hold.Name == p.finalizer })
	}
	causes := rootcause.Of(r, d)
	if p.cause != "" {
		causes = slices.DeleteFunc(causes, func(cause *model.Cause) bool { return cause.ID != p.cause })
	}
	for i, cause := range causes {
		// A queued object is diagnosed only as a part of what waits for it.
		if whole := r.Cause(cause.ID); d.State == model.Queued && whole != nil {
			causes[i] = whole
		}
	}
	return causes
}

// finalizerOn returns the finalizer of a deletion that lies on the path, if the path says.
func (p path) finalizerOn(d *model.Deletion) string {
	if p.cause == "" {
		return p.finalizer
	}
	leadsToCause := func(wait model.Wait) bool {
		return wait.On != nil && p.held[wait.On.Handle()]
	}
	for _, hold := range d.Holds {
		if hold.HasCause(p.cause) || slices.ContainsFunc(hold.Waits, leadsToCause) {
			return hold.Name
		}
	}
	return ""
}

func objectsView() view {
	return deletionsView("Objects", nothingDeleting, path{}, func(r *model.Report) []*model.Deletion {
		return slices.DeleteFunc(slices.Clone(r.Deletions), func(d *model.Deletion) bool { return d.State == model.Queued })
	})
}

// deletionsView is a table of the deletions that pick finds in each Report.
func deletionsView(title, empty string, through path, pick func(*model.Report) []*model.Deletion) view {
	return view{
		sections: []section{{title, []column{
			kindColumn,
			{title: "NAME", holds: anyName, least: 24},
			{title: "STATE"},
			{title: "AGE", right: true},
			{title: "POLICY", yields: 2},
			{title: "FINALIZERS", holds: nameList, least: 18, yields: 1},
			{title: "RELEASE", holds: anyName, least: 8, yields: 3},
		}}},
		rows: func(s scene) []row {
			deletions, through := pick(s.report), through
			if cause := s.report.Cause(through.cause); cause != nil {
				through.held = cause.Held.Handles()
			}
			rows := make([]row, len(deletions))
			for i, d := range deletions {
				rows[i] = deletionRow(s, d, through)
			}
			return rows
		},
		empty: always(empty),
	}
}

func deletionRow(s scene, d *model.Deletion, through path) row {
	if through.cause != "" && !through.held[d.Ref.Handle()] {
		// The chain has branched away from the cause.
		through = path{}
	}
	causes := sync.OnceValue(func() []*model.Cause { return through.causesOf(s.report, d) })
	r := row{
		id:        idOf(d.Ref),
		context:   d.Ref.Context,
		among:     []*model.Deletion{d},
		terms:     termsOf(d.Object, d.Finalizers, d.Package),
		notStuck:  d.State != model.Stuck,
		since:     d.Since,
		size:      len(d.WaitsFor),
		subject:   d.Ref,
		targets:   one(d.Ref),
		finalizer: through.finalizerOn(d),
		report:    s.report,
		causes:    causes,
		cells: func(now time.Time) []narrate.Span {
			return []narrate.Span{
				narrate.Plain.Say(d.Ref.Kind),
				narrate.Strong.Say(d.Ref.Path()),
				narrate.State(d),
				age(now, d.Since),
				narrate.Dim.Say(string(d.Propagation)),
				narrate.Plain.Say(strings.Join(d.Finalizers, ", ")),
				narrate.Dim.Say(cmp.Or(d.Release, d.Chart)),
			}
		},
		detail: func(c detailContext) []narrate.Line {
			return c.why(s.report).Lines(d, causes())
		},
	}
	if len(d.WaitsFor) > 0 {
		r.open = func() view { return chainView(d.Ref, path{cause: through.cause}) }
	}
	return r
}

// chainView is one step along a chain.
func chainView(from model.Ref, through path) view {
	const empty = "It waits for no other object now. Press esc to go back."
	return deletionsView(from.String()+" waits for", empty, through, func(r *model.Report) []*model.Deletion {
		var next []*model.Deletion
		if d := r.ByHandle[from.Handle()]; d != nil {
			for _, ref := range d.WaitsFor {
				next = append(next, r.ByHandle[ref.Handle()])
			}
		}
		return next
	})
}
