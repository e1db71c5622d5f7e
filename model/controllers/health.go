package controllers

import (
	"fmt"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
)

type workloadBody struct {
	Spec struct {
		Replicas *int `json:"replicas,omitempty"`
	} `json:"spec"`
	Status struct {
		ReadyReplicas int `json:"readyReplicas,omitempty"`
		NumberReady   int `json:"numberReady,omitempty"`
	} `json:"status"`
}

type leaseBody struct {
	Spec struct {
		HolderIdentity       string    `json:"holderIdentity,omitempty"`
		LeaseDurationSeconds int       `json:"leaseDurationSeconds,omitempty"`
		RenewTime            time.Time `json:"renewTime,omitzero"`
	} `json:"spec"`
}

// Shapes lists what this package reads of an object's body.
func Shapes(o *model.Object) []any {
	switch {
	case slices.ContainsFunc(workloadKinds, o.Is):
		return []any{&workloadBody{}}
	case o.Is(model.KindLease):
		return []any{&leaseBody{}}
	case o.Deleting():
		return []any{&model.StatusBody{}}
	}
	return nil
}

// leaseSlack covers a change of leader, and the holder's own clock.
const leaseSlack = 30 * time.Second

// expired reports whether nobody has renewed a Lease in time, and when it last was.
func expired(v model.View, lease *model.Object) (renewed time.Time, stale, known bool) {
	body, known := model.Read[leaseBody](v, lease)
	renewed = body.Spec.RenewTime
	if !known || renewed.IsZero() {
		return renewed, false, false
	}
	return renewed, v.Past(renewed.Add(time.Duration(body.Spec.LeaseDurationSeconds)*time.Second + leaseSlack)), true
}

const pendingCleanup = "It will then run the cleanup that is pending."

// LeaseCause says whether a Lease's holder runs, and whether the Lease shows that.
func LeaseCause(v model.View, lease *model.Object) (model.Cause, bool) {
	renewed, stale, known := expired(v, lease)
	cause := model.Cause{
		Class: model.ControllerRunning, Confidence: model.Certain,
		Summary:  lease.Name + " runs, but has not let go",
		Evidence: []string{lease.String() + " is being renewed"},
		Remedy:   model.Remedy{Text: "Read the log of the Lease's holder, which may run outside this cluster.", Command: v.Shell().On(lease, "describe")},
	}
	if stale {
		cause.Class, cause.Subject = model.ControllerDown, lease.Ref()
		cause.Summary = fmt.Sprintf("Lease %s has not been renewed for %s", lease.Ref().Path(), model.Age(v.Now(), renewed))
		cause.Evidence = []string{lease.String() + " was last renewed at " + renewed.UTC().Format(time.RFC3339)}
		cause.Remedy.Text = "Start the controller that held the Lease, which may run outside this cluster. " + pendingCleanup
	}
	return cause, known
}

func workloadCause(v model.View, workload *model.Object) (model.Cause, bool) {
	body, known := model.Read[workloadBody](v, workload)
	sh, name := v.Shell(), workload.Ref().Path()
	ready := body.Status.ReadyReplicas + body.Status.NumberReady
	cause := model.Cause{Class: model.ControllerDown, Subject: workload.Ref()}
	home := model.Lookup(v, model.KindNamespace, "", workload.Namespace)
	switch {
	case home != nil && home.Deleting():
		cause.Summary = name + " lives in a namespace that is being deleted"
		cause.Evidence = []string{"no Pod can start in namespace " + home.Name + ", and those in it are deleted first"}
		cause.Remedy = model.Remedy{
			Text:    "Install the controller in another namespace; save its manifest while it is there. " + pendingCleanup,
			Command: sh.On(workload, "get", "-o", "yaml"),
		}
	case body.Spec.Replicas != nil && *body.Spec.Replicas == 0:
		cause.Summary = name + " is scaled to 0"
		cause.Remedy = model.Remedy{Text: "Start the controller. " + pendingCleanup, Command: sh.On(workload, "scale", "--replicas=1")}
	case ready == 0:
		cause.Summary = name + " has no ready Pod"
		cause.Remedy = model.Remedy{Text: "Find out why its Pods are not ready, and mend that. " + pendingCleanup, Command: sh.On(workload, "describe")}
	default:
		cause.Class = model.ControllerRunning
		cause.Summary = name + " runs, but has not let go"
		cause.Evidence = []string{workload.String() + " has " + model.Plural(ready, "ready Pod")}
		cause.Remedy = model.Remedy{Text: "Its cleanup may still be under way. Its log says what it is waiting for.", Command: sh.On(workload, "logs", "--tail=100")}
	}
	return cause, known
}
