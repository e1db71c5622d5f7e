package kubernetes

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

type nodeBody struct {
	Spec struct {
		Taints []taint `json:"taints,omitempty"`
	} `json:"spec,omitzero"`
	read.Status
}

type taint struct {
	Key string `json:"key"`
}

func (b nodeBody) outOfService() bool {
	return slices.Contains(b.Spec.Taints, taint{outOfServiceTaint})
}

var nodeShape = read.Declare[nodeBody](read.Kinds(model.KindNode))

// graceCause explains a grace period, which only the kubelet ends.
func graceCause(v model.View, pod *model.Object) model.Cause {
	if !pod.Is(model.KindPod) || !read.Overdue(v, pod, 0) {
		return model.Cause{
			Reason:     model.ShuttingDown,
			Confidence: model.Certain,
			Fixes:      []model.Fix{model.Advice(model.FixWait, model.WaitUntilGone, pod.Ref())},
		}
	}
	node := read.Pod.Assumed(v, pod).Spec.NodeName
	if cause, down := nodeCause(v, node, pod); down {
		return cause
	}
	for _, warning := range read.Warnings(v, pod) {
		if warning.Reason != "FailedKillPod" && !strings.Contains(warning.Message, "UnmountVolume") {
			continue
		}
		if cause, down := controllers.NodePlugin(v, node, warning); down {
			return cause
		}
		return controllers.Failure(pod, evidence.Event{Reason: warning.Reason, Message: warning.Message})
	}
	return model.Cause{
		Reason:     model.PastGracePeriod,
		Confidence: model.Certain,
		Evidence:   []model.Evidence{evidence.OverdueOn{Pod: pod.Ref(), Node: node}},
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.Describe, pod.Ref()), forceDelete(v, pod)},
	}
}

func forceDelete(v model.View, pod *model.Object) model.Fix {
	step := model.DeleteStep(pod, pod.Policy())
	step.GraceSeconds = new(int64(0))
	return keepingMountedData(v, pod, model.FixForceDelete, step)
}

// nodeCause reports a Pod's node that is gone, or is not Ready.
func nodeCause(v model.View, name string, pod *model.Object) (model.Cause, bool) {
	if name == "" {
		return model.Cause{}, false
	}
	key := model.Key{Kind: model.KindNode, Name: name}
	if _, presence := v.Get(key); presence == model.Absent {
		// Only likely, since the Pod collector clears such Pods within about a minute.
		return model.Cause{
			Reason:     model.NodeMissing,
			Subject:    model.RefTo(key, "v1"),
			Confidence: model.Likely,
			Fixes:      []model.Fix{forceDelete(v, pod)},
		}, true
	}
	node := read.Lookup(v, model.KindNode, "", name)
	if node == nil {
		return model.Cause{}, false
	}
	body := nodeShape.Assumed(v, node)
	ready := body.Status.Status.Conditions.Get("Ready")
	if ready.Status == "" || ready.True() {
		return model.Cause{}, false
	}
	fixes := []model.Fix{model.Advice(model.FixRestore, model.Describe, node.Ref())}
	if !body.outOfService() {
		fixes = append(fixes, keepingMountedData(v, pod, model.FixOutOfService, taintOutOfService(node)))
	}
	return model.Cause{
		Reason:     model.NodeNotReady,
		Subject:    node.Ref(),
		Confidence: model.Certain,
		Evidence:   []model.Evidence{evidence.Condition{Condition: ready}},
		Fixes:      append(fixes, forceDelete(v, pod)),
	}, true
}
