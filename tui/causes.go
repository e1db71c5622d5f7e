package tui

import (
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

func causeRow(s scene, cause *model.Cause) row {
	title, isStuck, among := narrate.Title(cause), cause.IsStuck(), foundBy(s.report, cause)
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
		among:     among,
		terms:     groupTerms(title, among),
		notStuck:  !isStuck,
		since:     cause.Held.Since,
		size:      cause.Held.Count,
		subject:   cause.Subject,
		members:   cause.Direct,
		held:      sync.OnceValue(func() []model.Ref { return refsOf(stuckAmong(cause.Direct)) }),
		finalizer: cause.Hold,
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
	top := sync.OnceValue(func() *model.Deletion { return topOf(s.report, cause) })
	chainToCause := sync.OnceValue(func() narrate.Chain { return narrate.ChainTo(s.report, cause) })
	r.detail = func(c detailContext) []narrate.Line {
		why, chain := c.why(s.report), chainToCause()
		chain.Now = c.now
		return narrate.Paragraphs(
			why.Remedy(cause),
			chain.Lines(top()),
			append(narrate.Progress(s.report, c.now, top(), c.journal), alsoHeldBy(s.report, top(), cause)...),
			why.Grounds(cause))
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

// foundBy returns the deletions by which the filter finds a cause's row. Where very many causes hold
// very many objects each, as along a deep chain, those are only the ones that it holds directly.
func foundBy(r *model.Report, cause *model.Cause) []*model.Deletion {
	const manyCauses, manyHeld = 200, 20
	if len(r.Causes) > manyCauses && cause.Held.Count > manyHeld {
		return cause.Direct
	}
	return slices.Collect(cause.Held.All())
}

// alsoHeldBy names a deletion's other causes, which go on holding it once this one is fixed.
func alsoHeldBy(r *model.Report, d *model.Deletion, cause *model.Cause) []narrate.Line {
	var others []string
	for _, id := range d.Causes.Sorted() {
		if other := r.Cause(id); other != nil && id != cause.ID {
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
	held := cause.Held.Handles()
	for _, cluster := range r.Clusters {
		if held[cluster.Ref.Handle()] {
			return r.ByHandle[cluster.Ref.Handle()]
		}
	}
	return slices.MinFunc(cause.Held.Tops(), func(a, b *model.Deletion) int { return a.Since.Compare(b.Since) })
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
		// What it holds directly comes first, since that is what the keys can free.
		isDirect := func(d *model.Deletion) bool {
			return slices.ContainsFunc(d.Holds, func(hold model.ExplainedHold) bool { return hold.HasCause(id) })
		}
		held := cause.Held.Deleting()
		direct := slices.DeleteFunc(slices.Clone(held), func(d *model.Deletion) bool { return !isDirect(d) })
		return slices.Concat(direct, slices.DeleteFunc(held, isDirect), queued)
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
