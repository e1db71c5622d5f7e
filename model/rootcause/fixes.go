package rootcause

import (
	"slices"

	"github.com/limbo/limbo/model"
)

// fixSet gathers fixes by ID. Its zero value is empty.
type fixSet struct {
	fixes     []model.Fix
	tasks     map[model.FixID]*Tasks
	unchecked map[model.FixID]bool
	// last is the list that was added last. Many instances share one.
	last []model.Fix
}

func (s *fixSet) add(fixes []model.Fix) {
	if len(fixes) == 0 || len(fixes) == len(s.last) && &fixes[0] == &s.last[0] {
		return
	}
	s.last = fixes
	if s.tasks == nil {
		s.tasks, s.unchecked = map[model.FixID]*Tasks{}, map[model.FixID]bool{}
	}
	for _, fix := range fixes {
		if s.tasks[fix.ID] == nil {
			s.tasks[fix.ID] = &Tasks{}
			s.fixes = append(s.fixes, fix)
		}
		s.tasks[fix.ID].Add(fix.Tasks...)
		s.unchecked[fix.ID] = s.unchecked[fix.ID] || !fix.Checked
	}
}

func (s *fixSet) list() []model.Fix {
	for i, fix := range s.fixes {
		s.fixes[i].Tasks, s.fixes[i].Checked = s.tasks[fix.ID].List, !s.unchecked[fix.ID]
	}
	// Saving data comes first, whichever instance brought that fix.
	saves := func(fix model.Fix) bool { return fix.ID == model.FixRetain && fix.Runnable() }
	if i := slices.IndexFunc(s.fixes, saves); i > 0 {
		return slices.Concat(s.fixes[i:i+1], s.fixes[:i], s.fixes[i+1:])
	}
	return s.fixes
}

// Tasks gathers tasks, one for each object. Its zero value is empty.
type Tasks struct {
	List   []model.Task
	places map[model.Ref]int
}

// Add gives an object's task the steps that it lacks. Steps on other objects prepare for its own, and so come first.
func (t *Tasks) Add(tasks ...model.Task) {
	for _, task := range tasks {
		place, found := t.places[task.Ref]
		if !found {
			if t.places == nil {
				t.places = map[model.Ref]int{}
			}
			t.places[task.Ref] = len(t.List)
			t.List = append(t.List, model.Task{Ref: task.Ref, Steps: slices.Clone(task.Steps)})
			continue
		}
		for _, step := range task.Steps {
			t.List[place].Steps = withStep(t.List[place], step)
		}
	}
}

func withStep(task model.Task, step model.Step) []model.Step {
	steps, parts := task.Steps, step.Parts()
	if slices.ContainsFunc(steps, func(other model.Step) bool { return slices.Equal(other.Parts(), parts) }) {
		return steps
	}
	if step.Ref != task.Ref {
		own := slices.IndexFunc(steps, func(other model.Step) bool { return other.Ref == task.Ref })
		return slices.Insert(steps, own, step)
	}
	return append(steps, step)
}

// forceFix removes the finalizer that a cause keeps in place, from the objects that it holds directly.
// Where some of those are stuck, it leaves the others to their controller.
func forceFix(instances []Instance) model.Fix {
	anyStuck := slices.ContainsFunc(instances, func(in Instance) bool { return in.Of.State == model.Stuck })
	var objects []*model.Object
	holds := map[*model.Object][]model.Hold{}
	for _, in := range instances {
		if !in.forceable() || anyStuck && in.Of.State != model.Stuck {
			continue
		}
		if holds[in.Of.Object] == nil {
			objects = append(objects, in.Of.Object)
		}
		holds[in.Of.Object] = append(holds[in.Of.Object], in.Hold.Hold)
	}
	fix := model.Fix{ID: model.FixForce, Tasks: make([]model.Task, len(objects))}
	for i, o := range objects {
		fix.Tasks[i] = model.Task{Ref: o.Ref(), Steps: model.ForceSteps(o, holds[o]...)}
	}
	return fix
}

// forceable is false above the end of a chain, where forcing would strand what the Hold waits for.
// A hub's object is above any cause on its member, and a Hold above the controller of another finalizer.
func (in Instance) forceable() bool {
	isItsOwn := slices.Contains([]string{"", in.Hold.Finalizer, in.Hold.Name}, in.Cause.Finalizer)
	return in.Cause.Reason.ForcingHelps() && in.Hold.Finalizer != "" && !in.Hold.WaitsForObjects() &&
		in.Of.Ref.Context == in.Cause.Context && isItsOwn
}
