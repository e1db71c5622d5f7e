package controllers

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// podHealth holds what tells a Pod that is starting from one that is failing, and why it fails.
type podHealth struct {
	Status struct {
		Reason         string            `json:"reason,omitempty"`
		Conditions     model.Conditions  `json:"conditions,omitempty"`
		InitContainers []containerStatus `json:"initContainerStatuses,omitempty"`
		Containers     []containerStatus `json:"containerStatuses,omitempty"`
	} `json:"status"`
}

type containerStatus struct {
	Name     string         `json:"name,omitempty"`
	Ready    bool           `json:"ready,omitempty"`
	Restarts int            `json:"restartCount,omitempty"`
	State    containerState `json:"state,omitzero"`
	Last     containerState `json:"lastState,omitzero"`
}

type containerState struct {
	Waiting struct {
		Reason  string `json:"reason,omitempty"`
		Message string `json:"message,omitempty"`
	} `json:"waiting,omitzero"`
	Terminated struct {
		Reason   string    `json:"reason,omitempty"`
		ExitCode int       `json:"exitCode,omitempty"`
		Finished time.Time `json:"finishedAt,omitzero"`
	} `json:"terminated,omitzero"`
}

var podHealthShape = read.Declare[podHealth](read.Kinds(model.KindPod))

func (p podHealth) containers() []containerStatus {
	return slices.Concat(p.Status.InitContainers, p.Status.Containers)
}

func (c containerStatus) waitsInVain() bool {
	return !slices.Contains([]string{"", "ContainerCreating", "PodInitializing"}, c.State.Waiting.Reason)
}

func (p podHealth) failing() bool {
	fails := func(c containerStatus) bool { return c.Restarts > 0 || c.waitsInVain() }
	return slices.ContainsFunc(p.containers(), fails) || p.Status.Conditions.Get("PodScheduled").Status == "False"
}

// trouble says why a Pod is not ready, if its status shows that.
func (p podHealth) trouble(pod *model.Object) (evidence.Trouble, bool) {
	found := evidence.Trouble{Of: pod.Ref()}
	if p.Status.Conditions.Get("Ready").True() {
		return found, false
	}
	if p.Status.Reason != "" {
		// The kubelet has evicted it, or turned it away.
		found.Reason = p.Status.Reason
		return found, true
	}
	if scheduled := p.Status.Conditions.Get("PodScheduled"); scheduled.Status == "False" {
		found.Reason, found.Message = evidence.Unschedulable, scheduled.Message
		return found, true
	}
	for _, c := range p.containers() {
		killed := c.State.Terminated.Reason == evidence.OOMKilled ||
			!c.Ready && c.Last.Terminated.Reason == evidence.OOMKilled
		switch {
		case killed:
			found.Reason = evidence.OOMKilled
		case c.waitsInVain():
			found.Reason, found.Message = c.State.Waiting.Reason, c.State.Waiting.Message
		default:
			continue
		}
		found.Container, found.Restarts = c.Name, c.Restarts
		return found, true
	}
	return found, false
}

// metricsProxy guards a controller's metrics, and plays no part in its work.
const metricsProxy = "kube-rbac-proxy"

// worksUnready returns, of a workload with no ready Pod, one that lacks only its metrics proxy, or nil.
func worksUnready(v model.View, workload *model.Object, body workloadBody) *model.Object {
	hasProxy := slices.ContainsFunc(body.Spec.Template.Spec.Containers, func(c container) bool {
		return c.Name == metricsProxy
	})
	if !hasProxy || body.readyPods() > 0 || body.scaledToZero() {
		return nil
	}
	pods := podsOf(v, workload, body)
	for _, pod := range pods[:min(len(pods), fewPods)] {
		containers := podHealthShape.Assumed(v, pod).Status.Containers
		unready := slices.DeleteFunc(slices.Clone(containers), func(c containerStatus) bool { return c.Ready })
		if len(containers) > 1 && len(unready) == 1 && unready[0].Name == metricsProxy && len(silentNode(v, pod)) == 0 {
			return pod
		}
	}
	return nil
}

// podsOf returns the live Pods that a workload selects.
func podsOf(v model.View, workload *model.Object, body workloadBody) []*model.Object {
	selector, err := metav1.LabelSelectorAsSelector(body.Spec.Selector)
	if err != nil || body.Spec.Selector == nil {
		return nil
	}
	pods := model.Live(read.All(v, model.KindPod, workload.Namespace))
	return model.Filter(pods, func(pod *model.Object) bool { return selector.Matches(pod.Labels) })
}

// currentPods leaves out those that have ended. One that was evicted stays, long after another has taken its place.
func currentPods(v model.View, pods []*model.Object) []*model.Object {
	return model.Filter(pods, func(pod *model.Object) bool { return !read.Pod.Assumed(v, pod).Ended() })
}

// newestPods returns all of a few as they come, and of a great many those that are likeliest to be current.
func newestPods(pods []*model.Object) []*model.Object {
	if len(pods) <= manyPods {
		return pods
	}
	return slices.SortedStableFunc(slices.Values(pods), byCreation)[len(pods)-manyPods:]
}

// fewPods is how many of a workload's Pods are looked at, and manyPods among how many those are chosen.
const fewPods, manyPods = 3, 12

// troubles says why a workload has no ready Pod. It is down either way, so what cannot be read is no gap.
func troubles(v model.View, workload *model.Object, body workloadBody) []model.Evidence {
	if failure := body.Status.Conditions.Get("ReplicaFailure"); failure.True() {
		return []model.Evidence{creationTrouble(workload, failure.Message)}
	}
	var found []model.Evidence
	v.Optionally(func() {
		pods := podsOf(v, workload, body)
		if current := currentPods(v, newestPods(pods)); len(current) > 0 {
			pods = current
		}
		for _, pod := range pods[:min(len(pods), fewPods)] {
			if trouble, known := podHealthShape.Assumed(v, pod).trouble(pod); known {
				found = append(found, trouble)
			} else {
				found = append(found, unstatedTrouble(v, pod)...)
			}
		}
		if len(pods) > 0 {
			return
		}
		warnings := read.Warnings(v, workload)
		if i := slices.IndexFunc(warnings, func(w model.Notice) bool { return w.Reason == evidence.FailedCreate }); i >= 0 {
			found = append(found, creationTrouble(workload, warnings[i].Message))
		}
	})
	return found
}

// warnedOf holds the reasons of the Events in which a kubelet says why a Pod in some phase is not ready.
var warnedOf = map[string][]string{
	"Pending": {"FailedMount", "FailedAttachVolume", "FailedCreatePodSandBox"},
	"Running": {evidence.Unhealthy},
}

// unstatedTrouble finds why a Pod is not ready where its status does not say: in its Node, or in its Events.
func unstatedTrouble(v model.View, pod *model.Object) []model.Evidence {
	if silent := silentNode(v, pod); len(silent) > 0 {
		return silent
	}
	reasons := warnedOf[read.Pod.Assumed(v, pod).Status.Phase]
	if len(reasons) == 0 {
		return nil
	}
	for _, warning := range read.Warnings(v, pod) {
		if slices.Contains(reasons, warning.Reason) {
			return []model.Evidence{evidence.Trouble{Of: pod.Ref(), Reason: warning.Reason, Message: warning.Message}}
		}
	}
	return nil
}

// silentNode finds that a Pod's kubelet has stopped reporting, so that the Pod's status is out of date.
func silentNode(v model.View, pod *model.Object) []model.Evidence {
	node := read.Lookup(v, model.KindNode, "", read.Pod.Assumed(v, pod).Spec.NodeName)
	if node == nil {
		return nil
	}
	ready := nodeHealthShape.Assumed(v, node).Status.Conditions.Get("Ready")
	if ready.Status != "Unknown" {
		return nil
	}
	return []model.Evidence{evidence.Trouble{Of: node.Ref(), Reason: evidence.NodeNotReady, Message: ready.Message}}
}

// outlastsItsPod reports whether a new Pod would meet the same trouble.
func outlastsItsPod(piece model.Evidence) bool {
	trouble, _ := piece.(evidence.Trouble)
	return trouble.Reason != evidence.Unhealthy && trouble.Reason != evidence.NodeNotReady
}

func creationTrouble(workload *model.Object, message string) evidence.Trouble {
	trouble := evidence.Trouble{Of: workload.Ref(), Reason: evidence.FailedCreate, Message: message}
	if strings.Contains(message, "quota") {
		trouble.Reason = evidence.OverQuota
	}
	return trouble
}

// crashes finds the Pods that are ready now, and have just died again.
func crashes(v model.View, workload *model.Object, body workloadBody) []model.Evidence {
	const often, lately = 3, 15 * time.Minute
	var found []model.Evidence
	v.Optionally(func() {
		pods := podsAtWork(v, workload, body)
		for _, pod := range pods[:min(len(pods), fewPods)] {
			for _, c := range podHealthShape.Assumed(v, pod).containers() {
				if death := c.Last.Terminated; c.Restarts >= often && !v.Past(death.Finished.Add(lately)) {
					found = append(found, evidence.Trouble{Of: pod.Ref(), Reason: death.Reason, Restarts: c.Restarts})
				}
			}
		}
	})
	return found
}

// downBeside finds the workloads that should run beside a controller, and do not. Its cleanup may go
// through one of them. A namespace that many projects share says nothing.
func downBeside(v model.View, controller *model.Object) []model.Evidence {
	const fewWorkloads = 12
	beside := model.Filter(takeInventory(v).workloads, func(o *model.Object) bool {
		return o.Namespace == controller.Namespace && !o.Is(kindDaemonSet) && !o.Deleting()
	})
	shared := controller.Namespace == metav1.NamespaceSystem || controller.Namespace == metav1.NamespaceDefault
	if shared || len(beside) > fewWorkloads {
		return nil
	}
	var found []model.Evidence
	v.Optionally(func() {
		for _, workload := range beside {
			if body, known := workloadShape.Of(v, workload); known && !body.scaledToZero() && body.readyPods() == 0 {
				found = append(found, evidence.DownBeside{Workload: workload.Ref()})
			}
		}
	})
	return found
}

// DownOperands finds, among what an object owns, the workloads that should run and do not. Its cleanup may need them.
func DownOperands(v model.View, o *model.Object, dependents []*model.Object) []model.Evidence {
	workloads := model.Filter(dependents, IsWorkload)
	var found []model.Evidence
	v.Optionally(func() {
		for _, workload := range workloads[:min(len(workloads), fewPods)] {
			body, known := workloadShape.Of(v, workload)
			if !known || body.scaledToZero() || body.readyPods() > 0 {
				continue
			}
			down := evidence.DownOperand{Of: o.Ref(), Workload: workload.Ref()}
			if why := troubles(v, workload, body); len(why) > 0 {
				trouble, _ := why[0].(evidence.Trouble)
				down.Reason = trouble.Reason
			}
			found = append(found, down)
		}
		pods := model.Filter(dependents, func(dependent *model.Object) bool { return dependent.Is(model.KindPod) })
		for _, pod := range pods[:min(len(pods), fewPods)] {
			if trouble, known := podHealthShape.Assumed(v, pod).trouble(pod); known {
				found = append(found, evidence.DownOperand{Of: o.Ref(), Workload: pod.Ref(), Reason: trouble.Reason})
			}
		}
	})
	return found
}

// ContainersHaveEnded reports whether a Pod's status has containers, and each as terminated, its sidecars too.
func ContainersHaveEnded(v model.View, pod *model.Object) bool {
	containers := podHealthShape.Assumed(v, pod).containers()
	return len(containers) > 0 && !slices.ContainsFunc(containers, func(c containerStatus) bool {
		return c.State.Terminated.Reason == ""
	})
}
