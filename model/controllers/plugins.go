package controllers

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

// pluginName finds a CNI plugin or a CSI driver in what the kubelet says.
var pluginName = regexp.MustCompile(
	`plugin type=\\*"([\w.-]+)|DelegateDel - \\*"([\w.-]+)|driver name ([\w.-]+)|/plugins/([\w.-]+)/csi\.sock`)

// daemonWords stand in for a plugin's name, where its DaemonSet has none of its words.
var daemonWords = map[string]string{
	"aws-cni": "aws-node", "egress-cni": "aws-node", "ovn-k8s-cni-overlay": "ovnkube-node",
}

// hostPlugins are programs on the node, which need no DaemonSet.
var hostPlugins = naming.NewSet("bridge loopback portmap bandwidth firewall tuning host-local ptp macvlan ipvlan")

// TeardownFailure returns the cause for a Pod that its kubelet warns it cannot tear down. That is the plugin which
// the warning names, if that does not run on the node. Of several, each has called the next.
func TeardownFailure(v model.View, pod *model.Object, node string, warning model.Notice) model.Cause {
	failure := Failure(pod, evidence.Event{Reason: warning.Reason, Message: warning.Message})
	if !v.Origin().Has(model.FacetReferences) {
		return failure
	}
	if v.Partial() && pluginName.MatchString(warning.Message) {
		// The plugin may be down, and missing from the dump.
		failure.Confidence = model.Likely
	}
	for i, match := range pluginName.FindAllStringSubmatch(warning.Message, -1) {
		plugin := cmp.Or(match[1:]...)
		daemons := daemonsOf(v, plugin)
		// A delegate may go by the name of its network.
		if i == 0 && len(daemons) == 0 && takeInventory(v).complete && !hostPlugins[plugin] {
			failure.Confidence = model.Likely
			failure.Evidence = append(failure.Evidence, evidence.Plugin{Name: plugin, Node: node, Uninstalled: true})
			return failure
		}
		if len(daemons) != 1 {
			continue
		}
		if _, known := workloadShape.Of(v, daemons[0]); !known {
			v.Assume(kindDaemonSet)
			continue
		}
		down, ready := pluginDown(v, daemons[0], plugin, node, warning)
		if _, isSeen := evidence.First[evidence.Trouble](&down); ready == nil && (isSeen || !v.Partial()) {
			return down
		}
		if ready != nil {
			failure.Evidence = append(failure.Evidence[:1], evidence.PluginRuns{Name: plugin, Pod: ready.Ref()})
		}
	}
	return failure
}

// pluginDown returns the cause for a DaemonSet that has no ready Pod on a node, or else that Pod.
func pluginDown(
	v model.View, daemon *model.Object, plugin, node string, warning model.Notice,
) (model.Cause, *model.Object) {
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
	for _, instance := range podsOf(v, daemon, workloadShape.Assumed(v, daemon)) {
		if read.Pod.Assumed(v, instance).Spec.NodeName != node {
			continue
		}
		health := podHealthShape.Assumed(v, instance)
		if health.Status.Conditions.Get("Ready").True() {
			return model.Cause{}, instance
		}
		if trouble, found := health.trouble(instance); found {
			cause.Evidence = append(cause.Evidence, trouble)
		}
	}
	return cause, nil
}

// daemonsOf returns the DaemonSets whose names have the most of a plugin's words.
func daemonsOf(v model.View, plugin string) []*model.Object {
	named := wordsOfPlugin(plugin)
	var candidates []candidate
	for _, daemon := range read.All(v, kindDaemonSet, "") {
		shared := named.in(daemon.Name)
		switch {
		case daemon.Name == daemonWords[plugin] || daemon.Name == strings.Join(named.words, "-"):
			return []*model.Object{daemon}
		case areTelling(shared):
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
