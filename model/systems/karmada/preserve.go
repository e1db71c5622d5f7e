package karmada

import (
	"errors"
	"fmt"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// CanPreserve implements model.Preserver.
func (System) CanPreserve(v model.View, o *model.Object) bool {
	return o.Is(kindWork) || isPolicy(o) || bindingOf(v, o) != nil
}

// Preserve implements model.Preserver. An edit lasts only at the level that nothing copies
// over, and counts only once it has reached the Works.
func (System) Preserve(v model.View, o *model.Object, keep bool) ([]model.Step, []model.Note, error) {
	e := &edit{v: v, keep: keep}
	var err error
	switch binding := bindingOf(v, o); {
	case isPolicy(o):
		err = e.policy(o, nil)
		for _, claimed := range claimedBy(v, o) {
			err = errors.Join(err, e.awaitWorks(claimed))
		}
	case o.Is(kindWork) && !o.Deleting() && len(o.Owners) > 0:
		err = fmt.Errorf("it is kept in step with %s, and has no preserve of its own", o.Owners[0].Ref)
	case o.Is(kindWork) && (o.Deleting() || binding == nil || binding.Deleting()):
		e.work(o)
	case binding.Deleting():
		for _, leaving := range append(leavingWith(v, binding), binding) {
			works, presence := worksOf(v, leaving)
			if presence == model.Unreadable && !v.Partial() {
				v.Assume(kindWork)
			}
			for _, work := range works {
				e.work(work)
			}
		}
	default:
		err = errors.Join(e.source(binding, map[model.UID]bool{}), e.awaitWorks(binding))
	}
	if err != nil {
		return nil, nil, err
	}
	return append(e.patches, e.awaits...), e.notes, nil
}

// edit gathers the steps that put one value in force.
type edit struct {
	v               model.View
	keep            bool
	patches, awaits []model.Step
	notes           []model.Note
}

// set patches an object that does not have the value, and reports whether it had to.
func (e *edit) set(o *model.Object) bool {
	planned := slices.ContainsFunc(e.patches, func(step model.Step) bool { return step.Object == o })
	if planned || specOf(e.v, o).Preserve == e.keep {
		return false
	}
	e.patches = append(e.patches, model.PatchStep(o, preserveField(e.keep)))
	return true
}

func (e *edit) work(work *model.Object) {
	if e.set(work) && work.Deleting() && e.keep {
		e.notes = append(e.notes, model.Note{
			Text: "This is too late if the delete has already reached member " + memberOf(work) + ".",
		})
	}
}

// source edits whatever a binding takes its value from.
func (e *edit) source(binding *model.Object, visited map[model.UID]bool) error {
	if visited[binding.UID] {
		return nil
	}
	visited[binding.UID] = true
	spec := specOf(e.v, binding)
	if key, claimed := marked(binding, kindPolicy, kindClusterPolicy); claimed {
		switch policy, presence := e.v.Get(key); {
		case policy != nil && !policy.Deleting():
			return e.policy(policy, binding)
		case presence > model.Absent:
			return fmt.Errorf("its policy, %s, could not be read", model.RefTo(key, ""))
		}
	} else if spec.Placement == nil && len(spec.RequiredBy) > 0 {
		if spec.Preserve == e.keep {
			return nil
		}
		var err error
		for _, parent := range model.Live(parentsOf(e.v, binding)) {
			e.notes = append(e.notes, model.Note{
				Level: model.Wide, Text: templateName(e.v, binding) + " inherits its value, " +
					"so the edit goes to its parent " + templateName(e.v, parent) + ".",
			})
			err = errors.Join(err, e.source(parent, visited))
		}
		return err
	}
	e.set(binding)
	return nil
}

func (e *edit) policy(policy, binding *model.Object) error {
	lazy := specOf(e.v, policy).Activation == "Lazy"
	if lazy && (binding == nil || specOf(e.v, binding).Preserve != e.keep) {
		return fmt.Errorf("%s is Lazy: an edit would not reach the Works until the template next changes", policy)
	}
	if !e.set(policy) {
		return nil
	}
	var others []string
	for _, claimed := range claimedBy(e.v, policy) {
		if claimed != binding {
			others = append(others, templateName(e.v, claimed))
		}
	}
	note := model.Note{Text: "The edit goes to " + policy.String() + ", where it lasts. That policy covers nothing else."}
	if len(others) > 0 {
		note = model.Note{
			Level: model.Wide,
			Text: fmt.Sprintf("The edit goes to %s, where it lasts. That policy also covers %s, "+
				"and their dependencies.", policy, phrase.Few(others)),
		}
	}
	e.notes = append(e.notes, note)
	return nil
}

// awaitWorks waits for a binding's Works, and for those of the dependencies that will follow it.
func (e *edit) awaitWorks(binding *model.Object) error {
	following := model.Filter(dependenciesOf(e.v, binding), func(dependency *model.Object) bool {
		spec := specOf(e.v, dependency)
		return spec.Placement == nil && (e.keep || len(spec.RequiredBy) == 1)
	})
	for _, b := range append([]*model.Object{binding}, following...) {
		works, presence := worksOf(e.v, b)
		if presence != model.Found && !e.v.Partial() {
			return errors.New("its Works could not be read, so limbo cannot see the value reach them")
		}
		for _, o := range append([]*model.Object{b}, works...) {
			switch {
			case o.Is(kindWork) && o.Deleting():
				e.work(o)
			case len(e.patches) > 0 || specOf(e.v, o).Preserve != e.keep:
				e.awaits = append(e.awaits, model.AwaitStep(o, preserveField(e.keep), ""))
			}
		}
	}
	return nil
}
