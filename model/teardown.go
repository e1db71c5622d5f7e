package model

import (
	"errors"
	"fmt"
	"slices"
)

// PlanStage is a set of objects that have to be gone before a Plan's next stage starts.
// Those that have no task go by way of one that has, or are being deleted already.
type PlanStage struct {
	Reason  string `json:"reason"`
	Objects []Ref  `json:"objects"`
}

// TasksOf returns the tasks of one of a Plan's stages.
func (p *Plan) TasksOf(stage int) []Task {
	inStage := map[Ref]bool{}
	for _, ref := range p.Stages[stage].Objects {
		inStage[ref] = true
	}
	var tasks []Task
	for _, task := range p.Tasks {
		if inStage[task.Ref] {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// FirstBlockedStage returns the first stage that has a blocker, or the number of stages if none has.
func (p *Plan) FirstBlockedStage() int {
	blocked := map[Ref]bool{}
	for _, blocker := range p.Forecast.Blockers {
		blocked[blocker.Object] = true
	}
	for i, stage := range p.Stages {
		if slices.ContainsFunc(stage.Objects, func(ref Ref) bool { return blocked[ref] }) {
			return i
		}
	}
	return len(p.Stages)
}

// StageProgress is how far a Plan with stages has got.
type StageProgress struct {
	// Stage counts those that have gone.
	Stage int
	// Left is what the current stage still waits for, and Report its diagnosis. Either may be empty at first.
	Left   []Ref
	Report *Report
}

// StageStuckError ends a Plan at a stage that does not go. No later stage was touched.
type StageStuckError struct{ StageProgress }

func (e *StageStuckError) Error() string {
	return fmt.Sprintf("stage %d has not gone, and no later stage was touched", e.Stage+1)
}

// Newcomers returns the victims of a later planning that a confirmed Plan did not have, but for those
// that Kubernetes makes by itself and those that a confirmed victim owns.
func (p *Plan) Newcomers(confirmed *Plan) []Ref {
	planned := map[UID]bool{}
	for _, effect := range confirmed.Forecast.Effects {
		planned[effect.Ref.UID] = true
	}
	dependents := map[UID][]*Object{}
	var unplanned, allowed []*Object
	for _, effect := range p.Forecast.Victims() {
		o := effect.Object
		if planned[o.UID] {
			continue
		}
		unplanned = append(unplanned, o)
		isAllowed := o.MadeByKubernetes()
		for _, owner := range o.Owners {
			dependents[owner.UID] = append(dependents[owner.UID], o)
			isAllowed = isAllowed || planned[owner.UID]
		}
		if isAllowed {
			allowed = append(allowed, o)
		}
	}
	for ; len(allowed) > 0; allowed = allowed[1:] {
		if o := allowed[0]; !planned[o.UID] {
			planned[o.UID] = true
			allowed = append(allowed, dependents[o.UID]...)
		}
	}
	return Refs(Filter(unplanned, func(o *Object) bool { return !planned[o.UID] }))
}

// MadeByKubernetes reports whether the object comes back by itself for as long as its namespace lives.
func (o *Object) MadeByKubernetes() bool {
	switch o.Type.GroupKind() {
	case KindEvent, KindLease, Kind{Kind: "Endpoints"}:
		return len(o.Finalizers) == 0
	case KindAccount:
		return o.Name == "default"
	case KindConfigMap:
		return o.Name == "kube-root-ca.crt" || o.Name == "openshift-service-ca.crt"
	}
	return false
}

// The other ways in which a Plan with stages ends early. No later stage was touched.
var (
	ErrStageFailed = errors.New("a request of this stage did not go through, so no later stage was touched")
	ErrStopped     = errors.New("stopped, and no later stage was touched; running it again goes on from there")
)

// ErrNoHelm says that limbo cannot run helm as it would have to.
var ErrNoHelm = errors.New("limbo cannot run helm")
