package narrate

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// Chain draws what a deletion waits for, as a tree.
type Chain struct {
	Report *model.Report
	Now    time.Time
	// Width is how many objects are shown under one hold.
	Width int

	// only, if set, is the one cause to follow. held is what leads to it, and seen what has been drawn.
	only       *model.Cause
	held, seen map[model.Handle]bool
}

// ChainTo returns a Chain that follows one cause alone. That costs as much as the cause holds, so it is worth keeping.
func ChainTo(r *model.Report, cause *model.Cause) Chain {
	return Chain{Report: r, Width: 1, only: cause, held: cause.Held.Handles()}
}

// A tree is folded past these numbers of levels, of objects, and of holds on one object.
const (
	deepest     = 15
	largestTree = 40
	mostHolds   = 10
)

// Lines draws the tree from one deletion down.
func (c Chain) Lines(from *model.Deletion) []Line {
	c.seen = map[model.Handle]bool{}
	root := c.object(from, "", 0).after(crossing(c.Report, from.DiagnosedFrom, from.Ref.Context))
	left := c.Report.Left(from)
	if left > 0 {
		root.spans = append(root.spans, Dim.Say(", "+phrase.Plural(left, "object")+" left"))
	}
	lines := root.draw(nil, "", "")
	if folded := left + 1 - len(c.seen); folded > 0 && len(c.seen) > deepest/2 {
		lines = append(lines, Text(Dim.Say("The tree leaves out "+phrase.Plural(folded, "object")+".")))
	}
	return lines
}

// State says how a deletion is doing, in a word.
func State(d *model.Deletion) Span {
	switch d.State {
	case model.Stuck:
		return Danger.Say("stuck")
	case model.Queued:
		return Dim.Say("queued")
	default:
		return Warning.Say("deleting")
	}
}

func (c Chain) object(d *model.Deletion, note string, depth int) node {
	n := node{spans: []Span{Strong.Say(d.Ref.String()), Plain.Say("  "), State(d)}}
	if d.State != model.Queued {
		n.spans = append(n.spans, Dim.Say(" "+phrase.Age(c.Now, d.Since)))
	}
	if note != "" {
		n.spans = append(n.spans, Dim.Say(" · "+note))
	}
	if c.seen[d.Ref.Handle()] {
		n.spans = append(n.spans, Dim.Say(" · see above"))
		return n
	}
	c.seen[d.Ref.Handle()] = true
	if len(d.WaitsFor) > 0 && (depth >= deepest || len(c.seen) >= largestTree) {
		n.spans = append(n.spans, Dim.Say(" · what it waits for is folded"))
		return n
	}
	n.children = c.holds(d, depth)
	if d.Loading {
		n.children = append(n.children, node{spans: []Span{Dim.Say("loading…")}})
	}
	return n
}

func (c Chain) holds(d *model.Deletion, depth int) []node {
	var nodes []node
	var drawn []model.ExplainedHold
	if len(d.Holds) > 1 && c.only == nil {
		// Each hold takes a level of its own.
		depth++
	}
	for i, hold := range d.Holds {
		if len(drawn) == mostHolds {
			return append(nodes, more(len(d.Holds)-i, "finalizer"))
		}
		// Several finalizers often wait for the very same things.
		if slices.ContainsFunc(drawn, func(earlier model.ExplainedHold) bool { return sameWaits(earlier, hold) }) {
			if c.only == nil && hold.Finalizer != "" {
				drawn = append(drawn, hold)
				nodes = append(nodes, node{spans: append(finalizer(d, hold), Dim.Say(" · waits for the same"))})
			}
			continue
		}
		children, onObjects := c.waits(hold, d.Ref.Context, depth)
		switch {
		case c.only != nil && len(children) == 0:
			continue
		case hold.Finalizer == "" || onObjects && (c.only != nil || len(d.Holds) == 1):
			nodes = append(nodes, children...)
		default:
			nodes = append(nodes, node{finalizer(d, hold), children})
		}
		drawn = append(drawn, hold)
	}
	return nodes
}

func more(count int, noun string) node {
	return node{spans: []Span{Dim.Say("and " + phrase.Plural(count, "more "+noun))}}
}

func sameWaits(a, b model.ExplainedHold) bool {
	return len(a.Waits) > 0 && slices.EqualFunc(a.Waits, b.Waits, func(x, y model.Wait) bool {
		return x.On == y.On && (x.On != nil || x.Cause.ID == y.Cause.ID)
	})
}

func finalizer(d *model.Deletion, hold model.ExplainedHold) []Span {
	spans := []Span{Dim.Say("finalizer "), Plain.Say(hold.Finalizer)}
	if managers := d.Object.Managers.All(hold.Finalizer); len(managers) > 0 {
		spans = append(spans, Dim.Say("  added by "+strings.Join(managers, ", ")))
	}
	return spans
}

// waits returns the causes of a hold, then the objects that it waits for with the stuck ones first.
func (c Chain) waits(hold model.ExplainedHold, context string, depth int) (nodes []node, onObjects bool) {
	byState := map[model.State][]model.Wait{}
	total := 0
	for _, wait := range hold.Waits {
		if wait.On == nil {
			if (c.only == nil || c.only.ID == wait.Cause.ID) && len(nodes) < mostHolds {
				nodes = append(nodes, c.cause(wait).after(crossing(c.Report, context, wait.Cause.Context)))
			}
		} else if next := c.Report.ByHandle[wait.On.Handle()]; c.only == nil || c.held[wait.On.Handle()] {
			if total++; len(byState[next.State]) < c.Width {
				byState[next.State] = append(byState[next.State], wait)
			}
		}
	}
	shown := slices.Concat(byState[model.Stuck], byState[model.Deleting], byState[model.Queued])
	shown = shown[:min(len(shown), c.Width)]
	for _, wait := range shown {
		next := c.object(c.Report.ByHandle[wait.On.Handle()], linkText(wait.Link), depth+1)
		nodes = append(nodes, next.after(crossing(c.Report, context, wait.On.Context())))
	}
	if total > len(shown) {
		nodes = append(nodes, node{spans: []Span{Dim.Say(fmt.Sprintf("and %d more", total-len(shown)))}})
	}
	return nodes, total > 0
}

func (c Chain) cause(wait model.Wait) node {
	cause := wait.Cause
	var spans []Span
	if link := linkText(wait.Link); link != "" {
		spans = append(spans, Dim.Say(link+" · "))
	}
	if cause.Subject.Name != "" && Title(cause) != cause.Finalizer {
		spans = append(spans, Strong.Say(cause.Subject.String()+"  "))
	}
	return node{spans: append(spans, Warning.Say(Summary(c.Report, cause)), Dim.Say("  "+Judgement(cause)))}
}

var relations = map[model.Relation]string{
	model.MountsClaim:        "mounts the claim",
	model.BoundToVolume:      "is bound to the volume",
	model.AttachedToNode:     "on",
	model.CollectorUpdates:   "the garbage collector has to update",
	model.KeepsAgentAccess:   "by design, the agent keeps its access until no work is left",
	model.SpokeIsThisCluster: "the managed cluster is this cluster",
	model.HookRunsOnSpoke:    "its pre-delete hook has to run on the managed cluster",
	model.CarriesObject:      "carries",
	model.IsDependent:        "its dependent",
	model.RefersToIt:         "refers to it",
	model.ItsComposite:       "its composite",
	model.KeptForIt:          "its user, for which it is kept",
	model.NamedAsIt:          "named as it is",
	model.LabelledAsIts:      "labelled as its own",
	model.OfItsType:          "of a type that it defines",
	model.SaidToBeAwaited:    "its controller says that it waits for this",
	model.InItsInventory:     "in its status.resources",
	model.RunsOnNode:         "runs on it",
	model.AppliedForIt:       "the agent's record of the work",
	model.DrainedFromNode:    "on",
	model.HoldsWorks:         "holds the cluster's Works",
}

func linkText(link model.Link) string {
	if link.Through.Name == "" {
		return relations[link.Relation]
	}
	return relations[link.Relation] + " " + link.Through.String()
}
