package index

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
)

// link is how far the connection to a member has got.
type link struct {
	presence model.Presence
	err      error
	// now is the member's own time. It is nil until there is a Source to ask.
	now func() time.Time
}

// Member returns the Index of the member at a context. A new one is Pending until it has a Discovery, or fails.
func (ix *Index) Member(context string) *Index {
	if ix.members[context] == nil {
		member := New(model.Origin{Context: context, Label: context})
		member.link = &link{presence: model.Pending}
		ix.members[context] = member
	}
	return ix.members[context]
}

// ForgetMember drops all that is known of a member.
func (ix *Index) ForgetMember(context string) { delete(ix.members, context) }

// Connect tells a member's Index what it is of.
func (ix *Index) Connect(origin model.Origin, now func() time.Time) {
	ix.origin, ix.link.now = origin, now
}

// FailToConnect makes all of a member Unreadable, until it has a Discovery.
func (ix *Index) FailToConnect(err error) {
	if ix.link.presence != model.Found {
		ix.link.presence, ix.link.err = model.Unreadable, err
	}
}

// At implements model.View.
func (v *View) At(context string) model.View { return v.Of(context) }

// Of is At, for the engine.
func (v *View) Of(context string) *View {
	hub := v.hub
	if context == "" || context == hub.ix.origin.Label {
		return hub
	}
	v.markFleeting()
	if v.entered[context] == nil {
		member, now := hub.ix.Member(context), hub.now
		if member.link.now != nil {
			now = member.link.now()
		}
		v.entered[context] = member.view(v.run, now)
	}
	return v.entered[context]
}

// Entered returns the View of each member that the rule has looked at, by its context.
func (v *View) Entered() map[string]*View { return v.entered }

// Connection implements model.View.
func (v *View) Connection() (model.Presence, error) {
	v.markFleeting()
	presence := v.connected()
	if presence != model.Found {
		return presence, v.ix.link.err
	}
	if status := v.ix.Status(); status.StaleReason != "" {
		return presence, errors.New(status.StaleReason)
	}
	return presence, nil
}

func (v *View) connected() model.Presence {
	if v.ix.link == nil {
		return model.Found
	}
	if v.ix.link.presence == model.Pending {
		v.misses++
	}
	return v.ix.link.presence
}

// NoteMember implements model.View. An error is not forgotten because another rule could do without that read.
func (v *View) NoteMember(member model.Member) {
	v.markFleeting()
	if v.members[member.Name].Error == "" {
		v.members[member.Name] = member
	}
}

// Members implements model.View.
func (v *View) Members() []model.Member {
	v.markFleeting()
	return slices.SortedFunc(maps.Values(v.members), func(a, b model.Member) int { return cmp.Compare(a.Name, b.Name) })
}
