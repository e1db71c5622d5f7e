package plan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/record"
	"github.com/limbo/limbo/model/rootcause"
)

// Undo plans the reverse of a journal entry, from the copies of its objects that were saved before the write.
// The entry is of the View's cluster, or of a member.
func (p Planner) Undo(
	v model.View,
	intent model.Intent,
	entry model.JournalEntry,
	saved []json.RawMessage,
) *model.Plan {
	intent.Targets = []model.Ref{}
	plan, _ := p.draw(v, intent, func(d *draft) {
		d.Title = "Undo: " + entry.Title
		if entry.Server != v.Origin().Server {
			d.v = v.At(entry.Member.Context)
		}
		if presence, _ := d.v.Connection(); presence != model.Found || entry.Server != d.v.Origin().Server {
			d.v, d.Guard = v, model.ErrOtherCluster.Error()+": "+entry.Server+", in context "+entry.Context+"."
			return
		}
		u := &undo{draft: d, saved: map[model.UID]json.RawMessage{}}
		for _, object := range saved {
			uid := model.Field{Value: patch.Value(object, model.Field{Path: []string{"metadata", "uid"}})}.Text()
			u.saved[model.UID(uid)] = object
		}
		u.reverse(entry)
	})
	return plan
}

// undo is a draft that reverses steps.
type undo struct {
	*draft
	saved map[model.UID]json.RawMessage
	tasks rootcause.Tasks
}

func (u *undo) reverse(entry model.JournalEntry) {
	var final []model.Step
	for _, step := range slices.Backward(entry.Landed()) {
		switch {
		case !step.Reversible():
			final = append(final, step)
		case step.Verb == model.VerbDelete:
			u.tasks.Add(u.recreate(step)...)
		default:
			u.tasks.Add(u.revert(step)...)
		}
	}
	for _, task := range u.tasks.List {
		u.Intent.Targets = append(u.Intent.Targets, task.Ref)
		u.task(task.Ref, task.Steps...)
	}
	if len(u.Tasks) > 0 {
		u.note(model.Ordinary, "This puts the settings back. What a controller has done in the meantime stays done.")
		if len(final) > 0 {
			u.note(model.Ordinary, "These steps cannot be undone: "+phrase.Names(final)+".")
		}
		return
	}
	for _, step := range final {
		u.skip(step.Ref, model.ResultGuarded, "this cannot be undone: "+step.String())
	}
}

// revert puts a patch's fields back, if they still hold what it wrote.
func (u *undo) revert(step model.Step) []model.Task {
	o, presence := u.v.Get(step.Ref.Key())
	var current json.RawMessage
	switch {
	case presence == model.Absent:
		return u.refuse(step, model.ResultGuarded, "it has gone, so there is nothing to put back")
	case o != nil && o.UID != step.Ref.UID:
		return u.refuse(step, model.ResultReplaced, model.ErrReplaced.Error())
	case o == nil || u.v.Body(o, &current) != model.Found:
		return u.refuse(step, model.ResultFailed, "it could not be read")
	}

	saved := u.saved[o.UID]
	var fields []model.Field
	for _, written := range step.Fields() {
		old := written
		old.Value, old.Was = patch.Value(saved, written), written.Value
		switch {
		case !recorded(saved, written.Path[0]) || isMasked(old.Value):
			return u.refuse(step, model.ResultGuarded, "the journal does not have the old value of "+old.Place())
		case patch.Holds(current, old):
		case patch.Holds(current, written):
			fields = append(fields, old)
		default:
			return u.refuse(step, model.ResultGuarded, old.Place()+" no longer holds what limbo wrote, and is left as it is")
		}
	}
	if len(fields) == 0 {
		return u.refuse(step, model.ResultUnchanged, step.Field.Place()+" has its old value already")
	}
	return []model.Task{{Ref: o.Ref(), Steps: []model.Step{model.PatchStep(o, fields[0], fields[1:]...)}}}
}

// serverFields are those that the server sets, and that a new object must not bring along.
var serverFields = []model.Field{
	model.Removal("status"),
	model.Removal("metadata", "uid"),
	model.Removal("metadata", "resourceVersion"),
	model.Removal("metadata", "generation"),
	model.Removal("metadata", "creationTimestamp"),
	model.Removal("metadata", "deletionTimestamp"),
	model.Removal("metadata", "deletionGracePeriodSeconds"),
}

// recreate creates a deleted object from its saved copy.
func (u *undo) recreate(step model.Step) []model.Task {
	key, saved := step.Ref.Key(), u.saved[step.Ref.UID]
	t, _ := u.v.Type(key.Kind)
	switch o, presence := u.v.Get(key); {
	case o != nil && o.Deleting():
		return u.refuse(step, model.ResultGuarded, "it is still being deleted; undo this once it has gone")
	case o != nil:
		return u.refuse(step, model.ResultUnchanged, "it exists, and is left as it is")
	case t == nil || presence != model.Absent:
		return u.refuse(step, model.ResultFailed, "it could not be read")
	case !recorded(saved, "spec") && !recorded(saved, "webhooks") || isMasked(saved):
		return u.refuse(step, model.ResultGuarded, "the journal does not have a whole copy of it")
	}
	u.note(model.Wide, fmt.Sprintf("If the backend of %s is still down, it will block deletions again.", step.Ref))
	create := model.CreateStep(t, key, patch.Apply(saved, serverFields...))
	return []model.Task{{Ref: create.Ref, Steps: []model.Step{create}}}
}

func (u *undo) refuse(step model.Step, result model.Result, detail string) []model.Task {
	u.skip(step.Ref, result, detail)
	return nil
}

// recorded reports whether a saved copy has a top-level field. Of an object that could not be read, it has
// only metadata.
func recorded(saved json.RawMessage, name string) bool {
	return !patch.Holds(saved, model.Removal(name))
}

func isMasked(value json.RawMessage) bool { return bytes.Contains(value, []byte(record.Mask)) }
