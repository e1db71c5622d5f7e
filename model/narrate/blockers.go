package narrate

import (
	"fmt"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// Lost says what a deletion sticks on, once a Plan has taken away something that it needs.
func Lost(need model.Need) string {
	deletes := "this deletes " + need.On.String()
	switch need.Purpose {
	case model.AsAccount:
		return deletes + ", the account of its controller"
	case model.AsRights:
		return deletes + ", which lets its controller remove the finalizer"
	case model.AsWebhookBackend:
		return deletes + ", the backend of " + need.Gate.String() + ", which then refuses its deletion"
	case model.AsAPIBackend:
		if need.Gate == nil {
			return deletes + ", its backend, and no namespace can finish while an APIService is down"
		}
		return deletes + ", the backend of " + need.Gate.String()
	case model.AsReference:
		return deletes + ", which its spec leads to and its cleanup probably reads"
	case model.AsDefinition:
		return deletes + ", and with it every object of that type"
	case model.AsOwnBackend:
		return deletes + ", its backend, and it then refuses to let the rest be deleted"
	case model.AsDriver:
		return deletes + ", of the CSI driver that has to unmount, detach or delete the volume"
	}
	if need.Guessed {
		return deletes + ", which may be its controller"
	}
	return deletes + ", its controller"
}

// BlockerFix words the way past a cause that holds no deletion yet.
func BlockerFix(r *model.Report, cause *model.Cause) *model.Offer {
	if len(cause.Fixes) == 0 {
		return &model.Offer{Text: "Install the controller again first, or the finalizer has to be forced."}
	}
	first := FirstRemedy(r, cause)
	if cause.Fixes[0].ID == model.FixStart {
		first.Text = "Start it first."
	}
	return &model.Offer{Text: first.Text, Command: first.Command}
}

// blockerGroup is the blockers that share a summary.
type blockerGroup struct {
	model.Blocker
	objects []model.Ref
}

func groupBlockers(blockers []model.Blocker) []blockerGroup {
	var groups []blockerGroup
	places := map[string]int{}
	for _, blocker := range blockers {
		if _, found := places[blocker.Summary]; !found {
			places[blocker.Summary] = len(groups)
			groups = append(groups, blockerGroup{Blocker: blocker})
		}
		group := &groups[places[blocker.Summary]]
		group.objects = append(group.objects, blocker.Object)
	}
	return groups
}

func blockerLines(label Span, blockers []model.Blocker) []Line {
	const fewGroups = 5
	var lines []Line
	groups := groupBlockers(blockers)
	for _, group := range groups[:min(len(groups), fewGroups)] {
		judgement := string(group.Class)
		if group.Confidence != model.Certain {
			judgement += ", likely"
		}
		lines = append(lines, Labelled(label,
			Strong.Say(phrase.Names(group.objects)+": "), Warning.Say(group.Summary), Dim.Say("  ("+judgement+")")))
		if label = (Span{}); group.Fix != nil {
			lines = append(lines, textWithCommand(label, group.Fix.Text, group.Fix.Command)...)
		}
	}
	if more := len(groups) - fewGroups; more > 0 {
		lines = append(lines, Labelled(label, Dim.Say(fmt.Sprintf("and %d more, which --dry-run -o json lists", more))))
	}
	return lines
}

// Preflight says whether a deletion will stick, and on what.
func Preflight(forecast model.Forecast) []Line {
	lines := blockerLines(Danger.Say("Sticks"), forecast.Blockers)
	unknown := func(text string) { lines = append(lines, Labelled(Warning.Say("Unknown"), Plain.Say(text))) }
	if len(forecast.Unchecked) > 0 {
		unknown("limbo cannot tell whether anything will remove " + phrase.Few(forecast.Unchecked) + ".")
	}
	if len(forecast.Unread) > 0 {
		unknown("limbo cannot be sure what sticks, since it could not read " + phrase.Few(forecast.Unread) + ".")
	} else if len(lines) == 0 && len(forecast.Gaps) > 0 {
		unknown("limbo found nothing that would make this deletion stick, but could not read everything.")
	}
	if len(lines) == 0 {
		lines = append(lines, Labelled(Good.Say("Clear"), Plain.Say("Nothing is known that would make this deletion stick.")))
	}
	return append(lines, blockerLines(Warning.Say("Strands"), forecast.Dependents)...)
}

// StageTitle says on one line what a stage is.
func StageTitle(p *model.Plan, stage int) string {
	return fmt.Sprintf("Stage %d of %d: %s", stage+1, len(p.Stages), Kinds(p.Stages[stage].Objects))
}

func stageLines(p *model.Plan) []Line {
	var lines []Line
	for i, stage := range p.Stages {
		what := Kinds(stage.Objects)
		if len(stage.Objects) <= 2 {
			what = phrase.Names(stage.Objects)
		}
		lines = append(lines, Labelled(Accent.Say(fmt.Sprint("Stage ", i+1)), Plain.Say(what), Dim.Say("  "+stage.Reason)))
	}
	return lines
}

// Outlook says whether a plain deletion would stick, and what to do instead.
func Outlook(p *model.Plan) []Line {
	lines := Preflight(p.Forecast)
	if better := p.Better; better != nil && len(p.Forecast.Blockers)+len(p.Forecast.Dependents) > 0 {
		lines = append(lines, textWithCommand(Good.Say("Better"), better.Text, better.Command)...)
	}
	return lines
}
