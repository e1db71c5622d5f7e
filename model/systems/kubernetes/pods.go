package kubernetes

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
)

const forceCost = "That only removes the record: its containers may run on, and a StatefulSet may start a second copy on the same data."

// graceCause explains a grace period, which only the kubelet ends.
func graceCause(v model.View, pod *model.Object) model.Cause {
	cause := model.Cause{
		Class: model.GracePeriod, Confidence: model.Certain, Summary: "a Pod is shutting down",
		Remedy: model.Remedy{Text: "Wait: the kubelet is stopping its containers.", Command: v.Shell().On(pod, "wait", "--for=delete", "--timeout=5m")},
	}
	if !pod.Is(model.KindPod) || !model.Overdue(v, pod, 0) {
		return cause
	}
	force := v.Shell().On(pod, "delete", "--grace-period=0", "--force")
	body, _ := model.Read[model.PodBody](v, pod)
	if down, found := nodeCause(v, body.Spec.NodeName); found {
		down.Remedy = keepingMountedData(v, pod, model.Remedy{
			Text:    "Bring the node back. If you are sure that it is off, delete the Pod with grace period 0. " + forceCost,
			Command: force,
		})
		return down
	}
	warnings := v.Warnings(pod)
	if i := slices.IndexFunc(warnings, func(w model.Notice) bool { return w.Reason == "FailedKillPod" }); i >= 0 {
		return controllers.Failure(v, pod, warnings[i].String())
	}
	cause.Summary = "a Pod is past its grace period, and its kubelet has not ended it"
	cause.Evidence = []string{pod.String() + " is overdue on node " + body.Spec.NodeName}
	cause.Remedy = keepingMountedData(v, pod, model.Remedy{
		Text: "Read the kubelet's log. As a last resort, delete the Pod with grace period 0. " + forceCost, Command: force,
	})
	return cause
}

// nodeCause reports a node that is gone, or is not Ready.
func nodeCause(v model.View, name string) (model.Cause, bool) {
	if name == "" {
		return model.Cause{}, false
	}
	key := model.Key{Kind: kindNode, Name: name}
	node, presence := v.Get(key)
	if presence == model.Absent {
		// Only likely, since the Pod collector clears such Pods within about a minute.
		_, absence := model.Absence(v)
		return model.Cause{
			Class: model.RemoteUnreachable, Subject: model.RefTo(key, "v1"), Confidence: model.Likely,
			Summary: absence + ", so no kubelet will answer",
		}, true
	}
	if node == nil {
		return model.Cause{}, false
	}
	ready := model.ConditionsOf(v, node).Get("Ready")
	return model.Cause{
		Class: model.RemoteUnreachable, Subject: node.Ref(), Confidence: model.Certain,
		Summary: "is not Ready, so its kubelet ends nothing", Evidence: []string{ready.String()},
	}, ready.Status != "" && !ready.True()
}
