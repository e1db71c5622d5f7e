package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
)

// conclude decides what is stuck, and gathers the causes into rows.
func (g *graph) conclude() {
	stuck := g.overdueEnds()
	g.r.Causes = []*model.Cause{}
	instances := map[string][]instance{}
	for _, d := range g.r.Deletions {
		for _, hold := range d.Holds {
			for _, wait := range hold.Waits {
				if cause := wait.Cause; cause != nil {
					instances[cause.ID] = append(instances[cause.ID], instance{cause, d})
					if cause.Blocks() {
						stuck = append(stuck, d)
					}
				}
			}
		}
	}
	for _, d := range g.upstream(stuck) {
		if d.State != model.Queued {
			d.State = model.Stuck
		}
	}
	for _, all := range instances {
		g.r.Causes = append(g.r.Causes, g.row(all))
	}
	slices.SortFunc(g.r.Causes, func(a, b *model.Cause) int { return cmp.Compare(a.ID, b.ID) })
	for _, cause := range g.r.Causes {
		for _, d := range g.upstream(cause.Direct) {
			d.Causes = append(d.Causes, cause.ID)
			if d.State != model.Queued {
				cause.Held = append(cause.Held, d)
			}
		}
		cause.Holds = len(cause.Held)
	}
	// An obstacle to a later stage holds nothing yet.
	g.r.Causes = slices.DeleteFunc(g.r.Causes, func(cause *model.Cause) bool {
		if cause.Holds == 0 {
			for _, d := range cause.Direct {
				d.Causes = slices.DeleteFunc(d.Causes, func(id string) bool { return id == cause.ID })
			}
		}
		return cause.Holds == 0
	})
}

// overdueEnds returns each deletion that is the last deleting object on a chain, and is overdue.
// Until then one with no cause is simply moving; from then on its cause is unknown.
func (g *graph) overdueEnds() []*model.Deletion {
	var ends, overdue []*model.Deletion
	for _, d := range g.r.Deletions {
		if d.State != model.Queued && (d.Loading || len(d.Holds) == 0 || slices.ContainsFunc(d.Holds, g.endsChain)) {
			ends = append(ends, d)
		}
	}
	reachesEnd := map[*model.Deletion]bool{}
	for _, d := range g.upstream(ends) {
		reachesEnd[d] = true
	}
	for _, d := range g.r.Deletions {
		if d.State != model.Queued && !reachesEnd[d] {
			// It waits in a circle that no system explains.
			ends = append(ends, d)
		}
	}
	for _, d := range ends {
		if d.Loading || !model.Overdue(g.v, d.Object, g.StuckAfter) {
			continue
		}
		overdue = append(overdue, d)
		if len(d.Holds) == 0 {
			d.Holds = []model.ExplainedHold{{}}
		}
		for i, hold := range d.Holds {
			if (g.endsChain(hold) || !reachesEnd[d]) && !g.hasCause(hold) {
				d.Holds[i].Waits = append(hold.Waits, model.Wait{Cause: g.unexplained(d, hold)})
			}
		}
	}
	return overdue
}

// endsChain reports whether a Hold leads anywhere but to other deleting objects.
// Live objects are taken to be next in line while any that are deleting come before them.
func (g *graph) endsChain(hold model.ExplainedHold) bool {
	onDeleting := func(wait model.Wait) bool { return wait.On != nil && wait.On.Deleting() }
	return g.hasCause(hold) || !slices.ContainsFunc(hold.Waits, onDeleting)
}

func (g *graph) hasCause(hold model.ExplainedHold) bool {
	return slices.ContainsFunc(hold.Waits, func(wait model.Wait) bool {
		if wait.On == nil {
			return true
		}
		next := g.r.ByUID[wait.On.UID]
		return next.State == model.Queued && len(next.Holds[0].Waits) > 0
	})
}

func (g *graph) unexplained(d *model.Deletion, hold model.ExplainedHold) *model.Cause {
	cause := &model.Cause{
		Class: model.Unexplained, Confidence: model.Unknown, Finalizer: hold.Name,
		Summary: "nothing that limbo can see is left for it to wait for",
		Remedy: model.Remedy{
			Text:    "Read the log of " + cmp.Or(hold.Entry.Owner, "its controller") + ". Retries back off, so it can lag a fix by minutes.",
			Command: g.v.Shell().On(d.Object, "describe"),
		},
	}
	switch {
	case len(hold.Waits) > 0:
		cause.Summary = "what it waits for is not going"
	case g.v.Partial():
		cause.Summary = "what it waits for is not in this dump"
	case len(g.v.Gaps()) > 0:
		cause.Evidence = []string{"it may wait for something that could not be read"}
	}
	cause.ID = cause.Identity()
	return cause
}

// instance is a cause as it was worded for one deletion.
type instance struct {
	*model.Cause
	of *model.Deletion
}

// How much of its instances a row repeats.
const (
	maxEvidence = 12
	maxRemedies = 5
)

// row merges the instances of a cause. The most certain speaks first, then the oldest.
func (g *graph) row(instances []instance) *model.Cause {
	rank := []model.Confidence{model.Certain, model.Likely, model.Unknown}
	slices.SortStableFunc(instances, func(a, b instance) int {
		return cmp.Or(slices.Index(rank, a.Confidence)-slices.Index(rank, b.Confidence), a.of.Since.Compare(b.of.Since))
	})
	row := *instances[0].Cause
	row.Evidence = []string{}
	var texts, commands []string
	for _, in := range instances {
		if len(row.Direct) == 0 || row.Direct[len(row.Direct)-1] != in.of {
			row.Direct = append(row.Direct, in.of)
		}
		row.Evidence = addNew(row.Evidence, maxEvidence, in.Evidence...)
		texts = addNew(texts, maxRemedies, in.Remedy.Text)
		if len(commands) <= maxRemedies {
			commands = addNew(commands, maxRemedies+1, in.Remedy.Command.String())
		}
	}
	row.Remedy.Text = strings.Join(texts, " ")
	switch {
	case len(commands) == 0:
	case len(commands) <= maxRemedies:
		row.Remedy.Command = func() string { return strings.Join(commands, " && ") }
	case row.Class == model.ControllerMissing:
		row.Remedy.Command = g.v.Shell().Limbo("finalize", "--all", scopeFlag(row.Direct), "--finalizer="+row.Finalizer)
	default:
		row.Remedy.Text += " The command is for the oldest of " + model.Plural(len(row.Direct), "object") + "."
	}
	return &row
}

func addNew(list []string, limit int, items ...string) []string {
	for _, item := range items {
		if item != "" && len(list) < limit && !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func scopeFlag(deletions []*model.Deletion) string {
	namespace := deletions[0].Ref.Namespace
	if namespace == "" || slices.ContainsFunc(deletions, func(d *model.Deletion) bool { return d.Ref.Namespace != namespace }) {
		return "-A"
	}
	return "--namespace=" + namespace
}
