package modeltest

import (
	"maps"
	"slices"
	"sync"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

// eachFault tries each read both as an error and as forbidden. Of many bodies of one kind, a few will do.
// The tries run side by side.
func eachFault(reads []Fault, try func(Fault)) {
	const bodiesOfAKind = 8
	slices.SortFunc(reads, func(a, b Fault) int { return a.Body.Key().Compare(b.Body.Key()) })
	var tries sync.WaitGroup
	defer tries.Wait()
	start := func(fault Fault) { tries.Go(func() { try(fault) }) }
	tried := map[model.Kind]int{}
	for _, fault := range reads {
		if tried[fault.Kind]++; tried[fault.Kind] > bodiesOfAKind {
			continue
		}
		start(fault)
		if fault.Body.Name == "" {
			fault.Forbidden = true
			start(fault)
		}
	}
}

func (c *Cluster) names(gaps []model.Gap, fault Fault) bool {
	i := slices.IndexFunc(c.types, func(t *model.Type) bool { return t.GroupKind() == fault.Kind })
	return slices.ContainsFunc(gaps, func(gap model.Gap) bool { return gap.Resource == c.types[i].Name() })
}

func confidences(r *model.Report) map[string]model.Confidence {
	byID := map[string]model.Confidence{}
	for _, cause := range r.Fixable() {
		byID[cause.ID] = cause.Confidence
	}
	return byID
}

// Report diagnoses some objects, or with none the whole cluster. It fails the test if a read that
// fails makes a cause certain, or changes the answer with no gap to say so.
func (c *Cluster) Report(names ...string) *model.Report {
	c.t.Helper()
	planner, focus := c.Planner(), model.Focus{Objects: c.Refs(names...)}
	var whole *model.Report
	reads := c.Run(Fault{}, func(v model.View) { whole = planner.Report(v, focus) })
	before := confidences(whole)
	c.checkWording(whole)

	eachFault(reads, func(fault Fault) {
		var partial *model.Report
		c.Run(fault, func(v model.View) { partial = planner.Report(v, focus) })
		c.checkWording(partial)
		after := confidences(partial)
		for id, confidence := range after {
			if confidence == model.Certain && before[id] != model.Certain {
				c.t.Errorf("when %+v fails, %s becomes certain", fault, id)
			}
		}
		if !maps.Equal(before, after) && !c.names(partial.Gaps, fault) {
			c.t.Errorf("when %+v fails, the causes become %v, and no gap names it", fault, after)
		}
	})
	return whole
}

// checkWording holds every cause to the contract: a summary, a command for each fix, and force last.
func (c *Cluster) checkWording(r *model.Report) {
	c.t.Helper()
	for _, cause := range r.Fixable() {
		if narrate.Summary(r, cause) == "" {
			c.t.Errorf("%s has no summary", cause.ID)
		}
		for i, remedy := range narrate.Remedies(r, cause) {
			if remedy.Text == "" || remedy.Command == "" || remedy.ID == model.FixForce && i != len(cause.Fixes)-1 {
				c.t.Errorf("fix %d of %s is %+v", i+1, cause.ID, remedy)
			}
		}
	}
}

// Plan plans an Intent. It fails the test if a read that fails lowers the level of a Plan that would
// still send something, or changes its forecast with no gap to say so.
func (c *Cluster) Plan(intent model.Intent) *model.Plan {
	c.t.Helper()
	planner := c.Planner()
	var whole *model.Plan
	reads := c.Run(Fault{}, func(v model.View) { whole, _ = planner.Plan(v, intent) })

	eachFault(reads, func(fault Fault) {
		var partial *model.Plan
		c.Run(fault, func(v model.View) { partial, _ = planner.Plan(v, intent) })
		if !partial.Runnable() {
			return
		}
		if partial.Level < whole.Level {
			c.t.Errorf("when %+v fails, %q falls from %s to %s", fault, whole.Title, whole.Level, partial.Level)
		}
		named := c.names(partial.Forecast.Gaps, fault) || slices.Contains(partial.Forecast.Unread, fault.Kind.Kind)
		if !slices.Equal(Fates(partial), Fates(whole)) && !named && fault.Kind != model.KindEvent {
			c.t.Errorf("when %+v fails, the forecast of %q changes, and no gap names it", fault, whole.Title)
		}
	})
	return whole
}

// Delete plans the deletion of an object.
func (c *Cluster) Delete(name string, policy model.Policy) *model.Plan {
	c.t.Helper()
	return c.Plan(model.Intent{Action: model.ActionDelete, Targets: c.Refs(name), Policy: policy})
}

// Fix plans one fix of a cause.
func (c *Cluster) Fix(cause *model.Cause, id model.FixID) *model.Plan {
	c.t.Helper()
	return c.Plan(cause.Intent(id))
}
