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

// NodePlugin returns the cause for a Pod that cannot be torn down because the plugin that a warning
// names does not run on its node.
func NodePlugin(v model.View, node string, warning model.Notice) (model.Cause, bool) {
	match := pluginName.FindStringSubmatch(warning.Message)
	if match == nil || !v.Origin().Has(model.FacetReferences) || v.Partial() {
		return model.Cause{}, false
	}
	plugin := cmp.Or(match[1:]...)
	daemon := daemonOf(v, plugin)
	if daemon == nil {
		return model.Cause{}, false
	}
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
	for _, pod := range podsOf(v, daemon, body) {
		if read.Pod.Assumed(v, pod).Spec.NodeName != node {
			continue
		}
		health := podHealthShape.Assumed(v, pod)
		if health.Status.Conditions.Get("Ready").True() {
			return model.Cause{}, false
		}
		if trouble, found := health.trouble(pod); found {
			cause.Evidence = append(cause.Evidence, trouble)
		}
	}
	return cause, true
}

// daemonOf returns the one DaemonSet whose name has the most of a plugin's words.
func daemonOf(v model.View, plugin string) *model.Object {
	words := slices.DeleteFunc(naming.Telling(plugin), func(word string) bool { return word == "cni" })
	var candidates []candidate
	for _, daemon := range read.All(v, kindDaemonSet, "") {
		shared := naming.Among(daemon.Name, words)
		switch {
		case daemon.Name == daemonWords[plugin] || daemon.Name == strings.Join(words, "-"):
			return daemon
		case slices.ContainsFunc(shared, func(word string) bool { return word != "csi" }):
			candidates = append(candidates, candidate{workload: daemon, score: len(shared)})
		}
	}
	best := leaders(candidates, 0)
	if len(best) > 1 {
		best = slices.DeleteFunc(best, func(c candidate) bool { return !strings.HasSuffix(c.workload.Name, "node") })
	}
	if len(best) != 1 {
		return nil
	}
	return best[0].workload
}
