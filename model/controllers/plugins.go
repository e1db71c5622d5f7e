package controllers

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

// pluginName finds a CNI plugin or a CSI driver in what the kubelet says.
var pluginName = regexp.MustCompile(`plugin type=\\*"([\w.-]+)|driver name ([\w.-]+)|/plugins/([\w.-]+)/csi\.sock`)

// daemonWords stand in for a plugin's name, where its DaemonSet has none of its words.
var daemonWords = map[string]string{
	"aws-cni": "aws-node", "egress-cni": "aws-node", "ovn-k8s-cni-overlay": "ovnkube-node",
}

// hostPlugins are programs on the node, which need no DaemonSet.
var hostPlugins = naming.NewSet("bridge loopback portmap bandwidth firewall tuning host-local ptp macvlan ipvlan")

// NodePlugin returns the cause for a Pod that cannot be torn down because the plugin that a warning
// names does not run on its node.
func NodePlugin(v model.View, pod *model.Object, node string, warning model.Notice) (model.Cause, bool) {
	match := pluginName.FindStringSubmatch(warning.Message)
	if match == nil || !v.Origin().Has(model.FacetReferences) || v.Partial() {
		return model.Cause{}, false
	}
	plugin := cmp.Or(match[1:]...)
	daemons := daemonsOf(v, plugin)
	if len(daemons) == 0 && takeInventory(v).complete && !hostPlugins[plugin] {
		cause := Failure(pod, evidence.Event{Reason: warning.Reason, Message: warning.Message})
		cause.Confidence = model.Likely
		cause.Evidence = append(cause.Evidence, evidence.Plugin{Name: plugin, Node: node, Uninstalled: true})
		return cause, true
	}
	if len(daemons) != 1 {
		return model.Cause{}, false
	}
	daemon := daemons[0]
	body, known := workloadShape.Of(v, daemon)
	if !known {
		v.Assume(kindDaemonSet)
		return model.Cause{}, false
	}
	cause := model.Cause{
		Reason:     model.NodePluginDown,
		Subject:    daemon.Ref(),
		Confidence: model.Likely,
		Evidence: []model.Evidence{
			evidence.Plugin{Name: plugin, Node: node},
			evidence.Event{Reason: warning.Reason, Message: warning.Message},
		},
		Fixes: []model.Fix{model.Advice(model.FixRestore, model.Describe, daemon.Ref())},
	}
	for _, instance := range podsOf(v, daemon, body) {
		if read.Pod.Assumed(v, instance).Spec.NodeName != node {
			continue
		}
		health := podHealthShape.Assumed(v, instance)
		if health.Status.Conditions.Get("Ready").True() {
			return model.Cause{}, false
		}
		if trouble, found := health.trouble(instance); found {
			cause.Evidence = append(cause.Evidence, trouble)
		}
	}
	return cause, true
}

// daemonsOf returns the DaemonSets whose names have the most of a plugin's words.
func daemonsOf(v model.View, plugin string) []*model.Object {
	words := slices.DeleteFunc(naming.Telling(plugin), func(word string) bool { return word == "cni" })
	var candidates []candidate
	for _, daemon := range read.All(v, kindDaemonSet, "") {
		shared := naming.Among(daemon.Name, words)
		switch {
		case daemon.Name == daemonWords[plugin] || daemon.Name == strings.Join(words, "-"):
			return []*model.Object{daemon}
		case slices.ContainsFunc(shared, func(word string) bool { return word != "csi" }):
			candidates = append(candidates, candidate{workload: daemon, score: len(shared)})
		}
	}
	best := workloadsOf(leaders(candidates, 0))
	onNodes := model.Filter(best, func(daemon *model.Object) bool { return strings.HasSuffix(daemon.Name, "node") })
	if len(onNodes) == 1 {
		return onNodes
	}
	return best
}
