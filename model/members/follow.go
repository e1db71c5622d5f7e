package members

import (
	"cmp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// Rule looks on a member for what a hub's object waits for.
type Rule func(there model.View, member model.Member) []model.Wait

// Follow goes on from a cause at a member's door. It returns what the rule finds in the member,
// or else that cause, which then says how far limbo got.
func Follow(v model.View, hub model.Hub, name string, atTheDoor model.Cause, rule Rule) []model.Wait {
	there, member := Reach(v, hub, name)
	var waits []model.Wait
	var doubts model.Doubts
	if there != nil {
		v.Meanwhile(func() {
			before := v.Misses()
			doubts = model.Track(v, func() { waits = rule(there, member) })
			if v.Misses() > before {
				waits, doubts = nil, model.Doubts{}
			}
		})
	}
	if len(waits) == 0 {
		if len(doubts.Assumed) > 0 {
			member.Error = "its " + cmp.Or(doubts.Assumed[0].String(), "own") + " objects could not be read"
			v.NoteMember(member)
		}
		return model.Because(WithDoor(atTheDoor, member))
	}
	for _, wait := range waits {
		if wait.Cause != nil {
			read.Doubt(wait.Cause, doubts)
			if wait.Cause.Reason != atTheDoor.Reason {
				wait.Cause.Place(there.Origin().Label)
			}
		}
	}
	return waits
}

// WithDoor adds to a cause's evidence what came of looking for a member.
func WithDoor(cause model.Cause, member model.Member) model.Cause {
	cause.Evidence = append(slices.Clip(cause.Evidence), evidence.Door{Member: member})
	return cause
}

// Copies finds what is left on the members of an object that has gone from its hub.
func Copies(v model.View, hubs []model.Hub, find func(there model.View) *model.Object) []*model.Object {
	var copies []*model.Object
	for _, hub := range hubs {
		for _, name := range hub.Holders(v) {
			there, _ := Reach(v, hub, name)
			if there == nil {
				continue
			}
			if o := find(there); o != nil && (hub.Manages(o) || hub.Released(o)) {
				copies = append(copies, o)
			}
		}
	}
	return copies
}
