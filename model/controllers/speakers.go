package controllers

import (
	"path"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// sidecars are the containers that run beside a controller, and know nothing of its objects.
var sidecars = naming.NewSet("kube-rbac-proxy istio-proxy linkerd-proxy liveness-probe vault-agent")

// Speakers returns the logs in which a workload tells of its work: its leader's, or else those of a few Pods.
// A container that has restarted brings its previous run, which comes first.
func Speakers(v model.View, workload *model.Object) []model.LogWant {
	body := workloadShape.Assumed(v, workload)
	pods := podsAtWork(v, workload, body)
	return speakersIn(v, pods[:min(len(pods), fewPods)], body)
}

// podsAtWork returns those of a workload's Pods that hold a Lease, or else some that have not ended, or else all.
func podsAtWork(v model.View, workload *model.Object, body workloadBody) []*model.Object {
	pods := podsOf(v, workload, body)
	if leading := model.Filter(pods, func(pod *model.Object) bool { return leads(v, pod) }); len(leading) > 0 {
		return leading
	}
	current := currentPods(v, newestPods(pods))
	if len(current) == 0 && body.readyPods() > 0 {
		// A node may keep turning the new ones away.
		current = currentPods(v, pods)
	}
	if len(current) == 0 {
		return pods
	}
	return current
}

// NodeSpeakers returns the logs of the project's agent on the node that an object lives on.
// What is on a node is cleaned up from there, whoever then removes the finalizer.
func (f Finder) NodeSpeakers(
	v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry,
) []model.LogWant {
	nodes := nodesOf(v, o, false)
	for _, label := range o.Labels {
		if nodeField.MatchString(path.Base(label.Key)) {
			nodes = append(nodes, label.Value)
		}
	}
	if len(nodes) == 0 {
		return nil
	}
	s := f.newSearch(v, o, finalizer, entry)
	agent := s.judge(v, o.Namespace).nodeAgent
	if agent == nil {
		// A controller that is known by its name has had no rivals weighed.
		agent = s.byStructure(v, rights.Over(v, s.held, o.Namespace).Scope, read.Terminating(v, o.Namespace)).nodeAgent()
	}
	if agent == nil {
		return nil
	}
	return speakersOn(v, agent, nodes...)
}

// OperandSpeakers returns the logs of an owner's Pods, if a role lets them update the type of an object beside them.
// Some operators run the controller of a database's users inside that database.
func OperandSpeakers(v model.View, o, owner *model.Object) []model.LogWant {
	var wants []model.LogWant
	pods := model.Live(podsOwnedBy(v, owner))
	for _, pod := range pods[:min(len(pods), fewPods)] {
		account := rights.Account{Namespace: pod.Namespace, Name: podAccountShape.Assumed(v, pod).Spec.Account}
		if rights.Over(v, o.Type, o.Namespace).Of(account) >= rights.Type {
			wants = append(wants, podSpeakers(v, pod)...)
		}
	}
	return wants
}

// PluginSpeakers returns the logs of a CSI driver or a CNI plugin on one node, if its DaemonSet is clear.
func PluginSpeakers(v model.View, plugin, node string) []model.LogWant {
	if daemons := daemonsOf(v, plugin); len(daemons) == 1 {
		return speakersOn(v, daemons[0], node)
	}
	return nil
}

func speakersOn(v model.View, daemonSet *model.Object, nodes ...string) []model.LogWant {
	body := workloadShape.Assumed(v, daemonSet)
	return speakersIn(v, model.Filter(podsOf(v, daemonSet, body), func(pod *model.Object) bool {
		return slices.Contains(nodes, read.Pod.Assumed(v, pod).Spec.NodeName)
	}), body)
}

// podSpeakers goes by a Pod's status alone, where no workload's template names its containers.
func podSpeakers(v model.View, pod *model.Object) []model.LogWant {
	return speakersIn(v, []*model.Object{pod}, workloadBody{})
}

func speakersIn(v model.View, pods []*model.Object, body workloadBody) []model.LogWant {
	var wants []model.LogWant
	for _, pod := range pods {
		for _, status := range containersOf(v, pod, body) {
			if sidecars[status.Name] {
				continue
			}
			if status.Restarts > 0 {
				wants = append(wants, model.LogWant{Pod: pod.Ref(), Container: status.Name, Previous: true})
			}
			// Between two runs, the kubelet gives the previous one for both.
			if status.Restarts == 0 || !status.waitsInVain() {
				wants = append(wants, model.LogWant{Pod: pod.Ref(), Container: status.Name})
			}
		}
	}
	return wants
}

// containersOf goes by a Pod's status, if it has one: after a rollout has begun, the template is that of other Pods.
// While an init container fails, no other has started.
func containersOf(v model.View, pod *model.Object, body workloadBody) []containerStatus {
	status := podHealthShape.Assumed(v, pod).Status
	for _, c := range status.InitContainers {
		if c.Restarts > 0 && !c.Ready && read.Pod.Assumed(v, pod).Status.Phase == "Pending" {
			return []containerStatus{c}
		}
	}
	if len(status.Containers) > 0 {
		return status.Containers
	}
	var expected []containerStatus
	for _, c := range body.Spec.Template.Spec.Containers {
		expected = append(expected, containerStatus{Name: c.Name})
	}
	return expected
}

func leads(v model.View, pod *model.Object) bool {
	leases := slices.Concat(
		read.Visible(v, model.KindLease, pod.Namespace), read.Visible(v, model.KindLease, metav1.NamespaceSystem))
	return slices.ContainsFunc(leases, func(lease *model.Object) bool {
		holder := leaseShape.Assumed(v, lease).Spec.HolderIdentity
		return holder == pod.Name || strings.HasPrefix(holder, pod.Name+"_") || strings.HasPrefix(holder, pod.Name+"-")
	})
}
