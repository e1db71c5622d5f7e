package narrate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/phrase"
)

// background holds what limbo knows of a reason in general, to go before the evidence.
var background = map[model.Reason]string{
	model.NamespaceTerminating: "no Pod can start in that namespace, and those in it are deleted first",
	model.WorkloadDeleting:     "a workload that is being deleted is neither scaled up nor rolled out",
	model.NamespaceMissing:     "the server answers 404 to any update in a namespace that is gone",
	model.SpokeObjectsRemain:   "a work's status freezes when its agent dies, so the hub cannot show that the agent runs",
	model.AgentSilent:          "an agent of v1.1 or later sets Deleting=True on a work that it had applied",

	model.ConversionWebhookDown: "any request through a version other than the stored one fails",
	model.InvalidOwnerReference: "the garbage collector never deletes an object whose owner reference it cannot resolve",
	model.HubCleanupNotStarted: "it has the resource-cleanup finalizer but no Deleting condition, " +
		"as when the ResourceCleanup gate is turned off later",
	model.HubCleanupOff: "it has neither the resource-cleanup finalizer nor a Deleting condition, " +
		"as when the ResourceCleanup gate is off",
}

// previewOfForce sends the update that a controller would, and changes nothing.
const previewOfForce = "limbo finalize --all-finalizers --dry-run"

// Observations words a cause's evidence. The result is never nil.
func Observations(r *model.Report, cause *model.Cause) []string {
	texts := []string{background[cause.Reason]}
	for _, piece := range cause.Evidence {
		texts = append(texts, observation(at(r, cause.Context), piece))
	}
	if r.Origin.Partial && cause.Reason == model.PodsReady {
		texts = append(texts, "a plain dump does not show whether it has lost its rights, or something that the object names")
	}
	if member, crossed := r.MemberAt(cause.Context); crossed {
		texts = append(texts, Identity(member))
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// Evidence lists why limbo believes in a cause.
func Evidence(r *model.Report, cause *model.Cause) []Line {
	return list(Dim.Say("Evidence"), Dim, Observations(r, cause))
}

// rule matches a line of dashes, which Azure's SDK draws between the parts of an error.
var rule = regexp.MustCompile(`\s+-{20,}(\s+|$)`)

func withoutRules(message string) string {
	if !rule.MatchString(message) {
		return message
	}
	return strings.Join(strings.Fields(rule.ReplaceAllString(message, " ")), " ")
}

// observation is empty for a piece that only the summary has a use for.
func observation(r *model.Report, piece model.Evidence) string {
	switch e := piece.(type) {
	case evidence.Stale:
		return "this may be out of date: changes are being missed"
	case evidence.Recent:
		return "this has only just changed, and may be about to settle by itself"
	case evidence.Unread:
		if e.Kind.Empty() {
			return "it may wait for something that could not be read"
		}
		return "limbo could not read a " + e.Kind.String() + " that may change this answer"
	}
	return cmp.Or(withoutRules(evidence.Said(piece)), controllerObservation(piece), kubernetesObservation(r, piece),
		systemObservation(piece))
}

func kubernetesObservation(r *model.Report, piece model.Evidence) string {
	switch e := piece.(type) {
	case evidence.FailsClosed:
		text := fmt.Sprintf("webhook %s fails closed on %s of %s", e.Webhook, e.Operation, e.Resource)
		if e.IfMatched {
			text += ", if its matchConditions hold, which limbo does not evaluate; " + previewOfForce + " shows that"
		}
		return text
	case evidence.UntestedWebhook:
		if e.MutatesPod {
			return "webhook " + e.Webhook + " also mutates its updates, and one that changes a Pod's spec " +
				"makes each invalid; " + previewOfForce + " shows whether it does"
		}
		if !e.AtURL {
			return "webhook " + e.Webhook + " judges its updates; " + previewOfForce + " shows whether it denies this one"
		}
		return "webhook " + e.Webhook + " is at a URL and fails closed on this update; " +
			previewOfForce + " shows whether it answers"
	case evidence.JudgesDeletion:
		return "webhook " + e.Webhook + " is asked before " + e.Object.String() + " is deleted"
	case evidence.CollectorStalls:
		return "before Kubernetes 1.32, one type that cannot be listed can stop the garbage collector altogether"
	case evidence.AwaitsFinalPhase:
		return e.Job.String() + " holds its Pods until their phase is final, which grace period 0 does not bring about"
	case evidence.JobGone:
		return e.Pod.String() + " is tracked for Job " + e.Job + ", which has gone"
	case evidence.FailsOpen:
		return "limbo set the failurePolicy of webhook " + e.Webhook + " to Ignore"
	case evidence.Judges:
		return fmt.Sprintf("it can deny %s of %s, which has not happened", e.Operation, e.Object)
	case evidence.Mounts:
		return "it is scheduled on node " + e.Node + " and names " + e.Claim.String()
	case evidence.Budget:
		return fmt.Sprintf("it has %d healthy and wants %d, and covers %s", e.Healthy, e.Desired, phrase.Names(e.Pods))
	case evidence.Overlap:
		return e.Pod.String() + " on node " + e.Node + " is selected by " + phrase.Names(e.Budgets)
	case evidence.LongGrace:
		return "the grace period of " + e.Pod.String() + " lasts until " + e.Until.UTC().Format(time.RFC3339)
	case evidence.OverdueOn:
		return e.Pod.String() + " is overdue on node " + e.Node
	case evidence.LeftToUnmount:
		if len(e.Drivers) == 0 {
			return "the containers of " + e.Pod.String() + " have ended"
		}
		return "the containers of " + e.Pod.String() + " have ended, and it has volumes of " + phrase.Few(e.Drivers)
	case evidence.Reserved:
		return e.Claim.String() + " names it in status.reservedFor"
	case evidence.Cycle:
		return "in a Foreground deletion, and blocking: " + phrase.Names(e.Members)
	case evidence.CreatedLate:
		return fmt.Sprintf("created %s into the deletion of %s", duration.HumanDuration(e.After), e.Owner)
	case evidence.Backend:
		switch e.Fault {
		case evidence.NoService:
			return e.Service.String() + " " + Absence(r.Origin)
		case evidence.NoEndpoints:
			return e.Service.String() + " has no ready endpoints"
		default:
			return "calls to it fail"
		}
	}
	return ""
}

func systemObservation(piece model.Evidence) string {
	switch e := piece.(type) {
	case evidence.OnSpoke:
		return fmt.Sprintf("the agent acknowledged %s at %s, and last saw on the managed cluster: %s", e.Work,
			e.Acknowledged.UTC().Format(time.RFC3339), cmp.Or(phrase.Few(e.Objects), "nothing that it names"))
	case evidence.Door:
		return doorText(e.Member)
	case evidence.AgentRuns:
		return "the work agent, " + e.Workload.String() + ", is ready on the member: its log says why it does not act"
	case evidence.TurnedUnknown:
		return "the cluster turned Unknown after its deletion, as a healthy one does too"
	case evidence.HookWork:
		return "the hook is in " + e.Work.String()
	case evidence.NoHookWork:
		return "there is no " + e.Work.String() + ", in which the addon's manager puts the hook"
	case evidence.HookNotApplied:
		return e.Manifest + " is not applied: " + e.Message
	case evidence.Carries:
		return fmt.Sprintf("%s carries %s, with preserve %t", e.Carrier, e.Object, e.Preserve)
	case evidence.NotReleased:
		return e.Member.String() + " is being deleted, and the hub has not released its Works, as a current one would"
	case evidence.Scheduled:
		return "still scheduled to " + e.Member + ": " + phrase.Names(e.Bindings)
	case evidence.NamedBy:
		if e.Field != "" {
			return e.Object.String() + " names it in " + e.Field
		}
		return e.Object.String() + " refers to it"
	case evidence.Release:
		if e.Since.IsZero() {
			return "release " + e.Name + " is left in uninstalling"
		}
		return "release " + e.Name + " is left in uninstalling, since " + e.Since.UTC().Format(time.RFC3339)
	case evidence.Hooks:
		var names []string
		for _, hook := range e.Hooks {
			_, name, _ := strings.Cut(hook.Key, "/")
			names = append(names, name+" (of "+cmp.Or(hook.Value, "nobody named")+")")
		}
		return e.Phase + " hook " + phrase.Few(names)
	}
	return ""
}
