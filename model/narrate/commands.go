package narrate

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/shell"
)

// fewTasks is how many objects a command to paste may write to with kubectl.
const fewTasks = 5

// fixCommand is limbo's own, which previews and asks, for many objects, for a fix that is known to cost
// and for a member that is unproven.
func fixCommand(r *model.Report, cause *model.Cause, fix model.Fix) string {
	costly := fix.ID == model.FixForce && (cause.Entry.CostsToForce() || cause.Class() == model.LeftBehind) ||
		fix.ID == model.FixNoPreserve || len(fix.Stages) > 0 || len(unsaved(cause, fix)) > 0
	member, crossed := r.MemberAt(cause.Context)
	switch {
	case !fix.Runnable():
		return shell.For(r.OriginOf(fix.Look.Object.Context)).Look(fix.Look)
	case len(fix.Tasks) > fewTasks || costly || crossed && member.Verdict != model.Proven:
		return FixCommand(r, cause, fix.ID)
	default:
		return shell.For(r.OriginOf(fix.Tasks[0].Ref.Context)).Tasks(fix.Tasks)
	}
}

// ShortCommand is the limbo command that runs a fix, or the command that goes with advice.
func ShortCommand(r *model.Report, cause *model.Cause, fix model.Fix) string {
	if !fix.Runnable() {
		return fixCommand(r, cause, fix)
	}
	object, named := standsFor(cause, fix)
	if !named {
		return FixCommand(r, cause, fix.ID)
	}
	// What is forced must not depend on which causes are left when the command is pasted.
	if fix.ID == model.FixForce || hasRival(r, object, cause, fix.ID) {
		narrowed := *cause
		narrowed.Scope.Objects = []model.Ref{object}
		return FixCommand(r, &narrowed, fix.ID)
	}
	_, way := wayTo(r, cause, object.Context)
	args := slices.Concat([]string{"fix"}, shell.Arguments(object), stuckAfterFlag(r), way)
	return shell.For(r.OriginOf(object.Context)).Limbo(append(args, "--fix", string(fix.ID))...)
}

// standsFor returns an object whose own diagnosis gives the whole fix, if there is one.
func standsFor(cause *model.Cause, fix model.Fix) (model.Ref, bool) {
	if objects := cause.Scope.Objects; len(objects) > 0 {
		return objects[0], len(objects) == 1
	}
	sameForAll := fix.ID.Restores() || fix.ID == model.FixDeleteAPIService || fix.ID == model.FixBackground
	if len(cause.Direct) != 1 && (!sameForAll || len(fix.Tasks) != 1) {
		return model.Ref{}, false
	}
	// The command opens the cluster that the chain began in, and names something that is being deleted there.
	for d := range cause.Held.All() {
		if d.Ref.Context == cause.Scope.Context && d.State != model.Queued {
			return d.Ref, true
		}
	}
	return model.Ref{}, false
}

// hasRival reports whether another of an object's causes has a fix with the same ID.
func hasRival(r *model.Report, object model.Ref, cause *model.Cause, id model.FixID) bool {
	d := r.ByHandle[object.Handle()]
	if d == nil {
		return false
	}
	for other := range d.Causes.All() {
		rival := r.Cause(other)
		if rival == nil || other == cause.ID {
			continue
		}
		if _, offered := rival.Fix(id); offered {
			return true
		}
	}
	return false
}

func stuckAfterFlag(r *model.Report) []string {
	if r.StuckAfter == model.DefaultStuckAfter {
		return nil
	}
	return []string{"--stuck-after=" + r.StuckAfter.String()}
}

// FixCommand is the limbo command that runs a fix, with its cause named.
func FixCommand(r *model.Report, cause *model.Cause, id model.FixID) string {
	args, from := []string{"fix"}, cause.Scope.Context
	switch scope := cause.Scope; {
	case len(scope.Objects) > 0:
		from = scope.Objects[0].Context
		args = append(args, shell.Arguments(scope.Objects[0])...)
	case scope.Namespace != "":
		args = append(args, "-n", scope.Namespace)
	default:
		args = append(args, "-A")
	}
	args = append(args, stuckAfterFlag(r)...)
	label, way := wayTo(r, cause, from)
	args = append(args, way...)
	return shell.For(r.OriginOf(from)).Limbo(append(args, "--cause", cause.IdentityAt(label), "--fix", string(id))...)
}

// wayTo returns the flags with which a command on one context reaches a cause, and the label that the cause's
// context has there. A context that is open by itself has none.
func wayTo(r *model.Report, cause *model.Cause, from string) (label string, flags []string) {
	member, crossed := r.MemberAt(cause.Context)
	switch {
	case !crossed || cause.Context == from:
		return "", nil
	case member.Way == model.WayProxy:
		return member.Name, nil
	}
	return member.Context, []string{"--member=" + member.Name + "=" + member.Context}
}
