package incident

import (
	"encoding/json"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
)

// NeedsCheck reports whether the cluster at a server could add to what the journal says of the entry.
func (e Entry) NeedsCheck(server string) bool {
	unchecked := slices.ContainsFunc(e.Objects, func(o Object) bool { return o.State == Unchecked })
	return e.Server == server && (unchecked || len(e.Loosened) > 0)
}

// Check returns the entries with what a cluster shows now of those that were written to it.
func Check(v model.View, entries []Entry) []Entry {
	checked := slices.Clone(entries)
	for i, entry := range checked {
		if !entry.NeedsCheck(v.Origin().Server) {
			continue
		}
		checked[i].Objects = slices.Clone(entry.Objects)
		for j, object := range entry.Objects {
			// A fix on a member is for objects on its hub too.
			if object.State == Unchecked && object.Ref.Context == entry.writtenContext() {
				checked[i].Objects[j].State = stateOf(v, object.Ref)
			}
		}
		checked[i].Loosened = []Guard{}
		for _, guard := range entry.Loosened {
			loose, known := isLoose(v, guard)
			if guard.Checked = known; loose || !known {
				checked[i].Loosened = append(checked[i].Loosened, guard)
			}
		}
	}
	return checked
}

// writtenContext is what the Refs of the cluster that was written to have as their context.
func (e Entry) writtenContext() string {
	if len(e.Tasks) == 0 {
		return ""
	}
	return e.Tasks[0].Ref.Context
}

func stateOf(v model.View, ref model.Ref) State {
	switch o, presence := v.Get(ref.Key()); {
	case presence == model.Absent || o != nil && ref.UID != "" && o.UID != ref.UID:
		return Gone
	case o == nil:
		return Unchecked
	case o.Deleting():
		return Deleting
	}
	return Live
}

func isLoose(v model.View, guard Guard) (loose, known bool) {
	o, presence := v.Get(guard.Ref.Key())
	if o == nil || guard.step.Verb == model.VerbDelete {
		return o == nil && guard.step.Verb == model.VerbDelete, presence <= model.Absent
	}
	var body json.RawMessage
	if v.Body(o, &body) != model.Found {
		return false, false
	}
	return patch.Holds(body, guard.step.Field), true
}
