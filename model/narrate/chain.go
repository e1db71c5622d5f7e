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
	// Cause, if set, is the ID of the only cause to follow.
	Cause string
	// Width is how many objects are shown under one hold.
	Width int

	seen map[model.Handle]bool
}

// Lines draws the tree from one deletion down.
func (c Chain) Lines(from *model.Deletion) []Line {
	c.seen = map[model.Handle]bool{}
	root := c.object(from, "").after(crossing(c.Report, from.DiagnosedFrom, from.Ref.Context))
	if left := c.Report.Left(from); left > 0 {
		root.spans = append(root.spans, Dim.Say(", "+phrase.Plural(left, "object")+" left"))
	}
	return root.draw("", "")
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

func (c Chain) object(d *model.Deletion, note string) node {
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
	for i, hold := range d.Holds {
		children, onObjects := c.waits(hold, d.Ref.Context)
		// Several finalizers often wait for the very same things.
		repeats := slices.ContainsFunc(d.Holds[:i], func(earlier model.ExplainedHold) bool {
			return sameWaits(earlier, hold)
		})
		switch {
		case c.Cause != "" && (len(children) == 0 || repeats):
		case hold.Finalizer == "" || onObjects && (c.Cause != "" || len(d.Holds) == 1):
			n.children = append(n.children, children...)
		case repeats:
			n.children = append(n.children, node{spans: append(finalizer(d, hold), Dim.Say(" · waits for the same"))})
		default:
			n.children = append(n.children, node{finalizer(d, hold), children})
		}
	}
	if d.Loading {
		n.children = append(n.children, node{spans: []Span{Dim.Say("loading…")}})
	}
	return n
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
func (c Chain) waits(hold model.ExplainedHold, context string) (nodes []node, onObjects bool) {
	byState := map[model.State][]model.Wait{}
	total := 0
	for _, wait := range hold.Waits {
		if wait.On == nil {
			if c.Cause == "" || c.Cause == wait.Cause.ID {
				nodes = append(nodes, c.cause(wait).after(crossing(c.Report, context, wait.Cause.Context)))
			}
		} else if next := c.Report.ByHandle[wait.On.Handle()]; c.Cause == "" || slices.Contains(next.Causes, c.Cause) {
			if total++; len(byState[next.State]) < c.Width {
				byState[next.State] = append(byState[next.State], wait)
			}
		}
	}
	shown := slices.Concat(byState[model.Stuck], byState[model.Deleting], byState[model.Queued])
	shown = shown[:min(len(shown), c.Width)]
	for _, wait := range shown {
		next := c.object(c.Report.ByHandle[wait.On.Handle()], linkText(wait.Link))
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
	model.CollectorUpdates:   "the collector has to update",
	model.KeepsAgentAccess:   "by design, the agent keeps its access until no work is left",
	model.SpokeIsThisCluster: "the spoke is this cluster",
	model.HookRunsOnSpoke:    "its pre-delete hook has to run on the spoke",
	model.CarriesObject:      "carries",
	model.IsDependent:        "its dependent",
	model.RefersToIt:         "refers to it",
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
