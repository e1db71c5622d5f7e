package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/members"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
)

// aimAt has the Plan write to the cluster that some objects are in. It refuses objects that are in several.
func (d *draft) aimAt(refs []model.Ref) bool {
	var contexts []string
	for _, ref := range refs {
		d.v = d.hub.At(ref.Context)
		if name := d.v.Origin().Context; !slices.Contains(contexts, name) {
			contexts = append(contexts, name)
		}
	}
	if len(contexts) > 1 {
		d.v, d.Title = d.hub, cmp.Or(d.Title, "Write to "+d.subject())
		d.Guard = "One plan writes to one cluster, and this would write to " + phrase.Few(contexts) + ". Take one at a time."
	}
	return d.Guard == ""
}

// weighMember names the member that a Plan writes to, and holds the Plan to what is known of its identity.
func (d *draft) weighMember() {
	d.Origin = d.v.Origin()
	d.Context, d.Server = d.Origin.Context, d.Origin.Server
	if d.v != d.hub {
		d.Member = new(members.At(d.hub, d.Systems.Hubs(), d.Origin.Label))
	}
	if d.Member != nil && d.Member.Verdict != model.Proven && d.Member.Verdict != model.Disproved {
		d.note(model.Harmful, narrate.Identity(*d.Member))
	}
	// A fix that was chosen with the wrong member in mind may be the wrong fix, also on the hub.
	for _, member := range d.hub.Members() {
		if member.Verdict == model.Disproved && (d.Member != nil || d.Intent.Action == model.ActionFix) {
			d.Guard = phrase.Sentences(d.Guard, narrate.Identity(member))
		}
	}
}

// gaps lists what could not be read of the cluster that is written to, and of the members that it acts on.
func (d *draft) gaps() []model.Gap {
	if d.v != d.hub {
		return d.v.Gaps()
	}
	return members.Gaps(d.hub)
}

// onMembers completes what a hub knows of its members with their own forecasts, where they are in reach.
func (d *draft) onMembers(hub model.Hub, effects []model.RemoteEffect) []model.RemoteEffect {
	byMember := map[string][]model.RemoteEffect{}
	for _, effect := range effects {
		byMember[effect.Cluster] = append(byMember[effect.Cluster], effect)
	}
	var completed []model.RemoteEffect
	var unseen []string
	for _, name := range slices.Sorted(maps.Keys(byMember)) {
		effects := byMember[name]
		if slices.ContainsFunc(effects, isDeleted) && d.v == d.hub {
			if there, member := members.Reach(d.hub, hub, name); there != nil {
				effects = d.onMember(hub, there, member, effects)
			} else {
				unseen = append(unseen, name)
			}
		}
		completed = append(completed, effects...)
	}
	if len(unseen) > 0 {
		d.note(model.Ordinary, "limbo has not read member "+phrase.Few(unseen)+", so it cannot say what goes with "+
			"those objects there, volumes included. --member NAME=CONTEXT shows it the way.")
	}
	return completed
}

func isDeleted(effect model.RemoteEffect) bool { return effect.Fate == model.FateDeleted }

// onMember plans what the hub will send to one member, as if limbo were to send it.
func (d *draft) onMember(
	hub model.Hub, there model.View, member model.Member, effects []model.RemoteEffect,
) []model.RemoteEffect {
	var sent []model.Step
	via, places := map[model.UID]model.UID{}, map[model.Key]int{}
	for i, effect := range effects {
		places[effect.Ref.Key()] = i
		if o, _ := there.Get(effect.Ref.Key()); o != nil && isDeleted(effect) && hub.Manages(o) {
			effects[i].Ref, via[o.UID] = o.Ref(), effect.Via
			sent = append(sent, model.DeleteStep(o, model.Background))
		}
	}
	theirs, _ := d.draw(read.Alone(there), model.Intent{Action: model.ActionDelete}, func(d *draft) {
		d.indirect = sent
	})
	for _, effect := range theirs.Forecast.Effects {
		via[effect.Ref.UID] = cmp.Or(via[effect.Ref.UID], via[effect.Via])
		follows := model.RemoteEffect{
			Cluster: member.Name, Ref: effect.Ref, Fate: model.FateDeleted, Via: via[effect.Ref.UID], Follows: true,
		}
		switch place, known := places[effect.Ref.Key()]; {
		case !effect.Doomed():
		case !known:
			effects = append(effects, follows)
		case effects[place].Ref.UID == "":
			effects[place] = follows
		}
	}
	d.adopt(theirs, member)
	return effects
}

// adopt takes over the warnings of a member's Plan.
func (d *draft) adopt(theirs *model.Plan, member model.Member) {
	if member.Verdict != model.Proven {
		d.note(model.Wide, narrate.Identity(member))
	}
	for _, note := range theirs.Notes {
		if note.Level > model.Ordinary {
			note.Text = "On member " + member.Name + ": " + note.Text
			d.Notes = append(d.Notes, note)
		}
	}
	for _, blocker := range theirs.Forecast.Blockers {
		blocker.Summary = "on member " + member.Name + ", " + blocker.Summary
		d.Forecast.Blockers = append(d.Forecast.Blockers, blocker)
	}
	if gaps := theirs.Forecast.Gaps; len(gaps) > 0 {
		d.note(model.Wide, "The forecast for member "+member.Name+" is incomplete: "+narrate.Gaps(&model.Report{Gaps: gaps}))
	}
}
