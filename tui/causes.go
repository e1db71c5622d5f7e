package tui

import (
	"cmp"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

func causeRow(s scene, cause *model.Cause) row {
	title, stuck := narrate.Title(cause), stuckAmong(cause.Direct)
	// Where the cause holds only queued objects, it is their owners that are stuck.
	isStuck := len(stuck) > 0 || cause.Direct[0].State == model.Queued && len(stuckAmong(cause.Held)) > 0
	state := narrate.Warning.Say("waiting")
	if isStuck {
		state = narrate.Danger.Say("stuck")
	} else if cause.Reason == model.ControllerStarting {
		state = narrate.Good.Say("moving")
	}
	r := row{
		id:        cause.ID,
		section:   causesSection,
		context:   cause.Context,
		among:     cause.Held,
		terms:     groupTerms(title, cause.Held),
		notStuck:  !isStuck,
		since:     oldest(cause.Held),
		size:      len(cause.Held),
		subject:   cause.Subject,
		members:   cause.Direct,
		held:      sync.OnceValue(func() []model.Ref { return refsOf(stuck) }),
		finalizer: finalizerOf(cause.Direct, cause.ID),
		report:    s.report,
		causes:    just(cause),
		open:      func() view { return causeView(cause.ID, title) },
	}
	r.terms = append(r.terms, r.finalizer)
	r.aimAt(cause, title)
	if cause.Subject.UID == "" {
		r.subject = cause.Direct[0].Ref
	}
	r.cells = func(now time.Time) []narrate.Span {
		return []narrate.Span{
			narrate.Strong.Say(title),
			narrate.Plain.Say(narrate.Summary(s.report, cause)),
			state,
			narrate.Plain.Say(strconv.Itoa(r.size)),
			age(now, r.since),
		}
	}
	r.detail = func(c detailContext) []narrate.Line {
		top := topOf(s.report, cause)
		tree := narrate.Chain{Report: s.report, Now: c.now, Cause: cause.ID, Width: 1}.Lines(top)
		return narrate.Paragraphs(tree, c.why(s.report).Cause(cause), alsoHeldBy(s.report, top, cause),
			narrate.Progress(s.report, c.now, top, c.journal))
	}
	return r
}

// aimAt has a delete, a policy or a priority go to the object that a cause's row names, and to no other.
func (r *row) aimAt(cause *model.Cause, title string) {
	if cause.Subject.Name != "" {
		r.terms = append(r.terms, cause.Subject.String())
	}
	switch {
	case title == cause.Finalizer:
		r.unaimed = "this row names a finalizer, and no object; press enter to pick one"
	case cause.Subject.UID != "":
		r.targets = one(cause.Subject)
	case cause.Subject.Name != "":
		r.unaimed = cause.Subject.String() + " is not here; press enter to pick an object that it holds"
	default:
		r.targets = r.held
	}
}

// finalizerOf returns the finalizer that a cause keeps on some objects, if that is the same one on all.
func finalizerOf(deletions []*model.Deletion, cause string) string {
	name := ""
	for _, d := range deletions {
		for _, hold := range d.Holds {
			if !hold.HasCause(cause) {
				continue
			}
			if name != "" && name != hold.Name {
				return ""
			}
			name = hold.Name
		}
	}
	return name
}

// alsoHeldBy names a deletion's other causes, which go on holding it once this one is fixed.
func alsoHeldBy(r *model.Report, d *model.Deletion, cause *model.Cause) []narrate.Line {
	var others []string
	for _, other := range r.Causes {
		if other != cause && slices.Contains(d.Causes, other.ID) {
			others = append(others, narrate.Title(other))
		}
	}
	if len(others) == 0 {
		return nil
	}
	text := narrate.Plain.Say(d.Ref.String() + " also waits on " + phrase.Few(others))
	return []narrate.Line{narrate.Labelled(narrate.Dim.Say("Also"), text)}
}

// topOf returns the deletion to tell a cause's story from: a cluster, or else the oldest that nothing waits for.
func topOf(r *model.Report, cause *model.Cause) *model.Deletion {
	awaited := map[model.Handle]bool{}
	for _, d := range cause.Held {
		if slices.ContainsFunc(r.Clusters, func(c model.Cluster) bool { return c.Ref == d.Ref }) {
			return d
		}
		for _, ref := range d.WaitsFor {
			awaited[ref.Handle()] = true
		}
	}
	var top *model.Deletion
	for _, d := range cause.Held {
		if !awaited[d.Ref.Handle()] && (top == nil || d.Since.Before(top.Since)) {
			top = d
		}
	}
	return cmp.Or(top, cause.Held[0])
}

// causeView lists what a cause holds, and then its subject, which is often the thing to delete.
func causeView(id, title string) view {
	const empty = "This cause holds nothing any more. Press esc to go back."
	v := deletionsView("Held by "+title, empty, path{cause: id}, func(r *model.Report) []*model.Deletion {
		cause := r.Cause(id)
		if cause == nil {
			return nil
		}
		queued := slices.DeleteFunc(slices.Clone(cause.Direct), func(d *model.Deletion) bool {
			return d.State != model.Queued
		})
		return slices.Concat(cause.Held, queued)
	})
	held := v.rows
	v.ordered = true
	v.rows = func(s scene) []row {
		rows := held(s)
		cause := s.report.Cause(id)
		if cause != nil && cause.Subject.UID != "" && s.report.ByHandle[cause.Subject.Handle()] == nil {
			rows = append(rows, subjectRow(s, cause))
		}
		return rows
	}
	return v
}
