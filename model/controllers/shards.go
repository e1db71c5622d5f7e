package controllers

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
)

// shardFlag limits a controller to the objects that have some labels.
const shardFlag = "--watch-label-selector"

// shard returns the selector that a workload is limited to, if it has one.
func (b workloadBody) shard() (labels.Selector, bool) {
	for _, c := range b.Spec.Template.Spec.Containers {
		settings := slices.Concat(c.Command, c.Args)
		for i, setting := range settings {
			text, found := strings.CutPrefix(setting, shardFlag+"=")
			if setting == shardFlag && i+1 < len(settings) {
				text, found = settings[i+1], true
			}
			if found {
				selector, err := labels.Parse(text)
				return selector, err == nil
			}
		}
	}
	return nil, false
}

// judgeFor is the verdict for one object. Of a controller that runs in shards, it is about the one that has the object.
func (s *search) judgeFor(v model.View, o *model.Object) verdict {
	found := s.judge(v, o.Namespace)
	if found.workload == nil {
		return found
	}
	body, _ := workloadShape.Of(v, found.workload)
	own, isSharded := body.shard()
	if !isSharded || own.Matches(o.Labels) {
		return found
	}
	for _, workload := range takeInventory(v).workloads {
		if workload.Namespace != found.workload.Namespace || !strings.HasPrefix(workload.Name, found.workload.Name) {
			continue
		}
		if selector, isShard := workloadShape.Assumed(v, workload).shard(); isShard && selector.Matches(o.Labels) {
			shard := candidate{workload: workload}
			shard.add(strong, evidence.WatchesItsLabels, selector.String())
			if cause, known := shard.cause(v); known {
				return verdict{cause: cause, workload: workload}
			}
		}
	}
	return verdict{cause: model.Cause{
		Reason:     model.ControllerUnknown,
		Confidence: model.Unknown,
		Evidence:   []model.Evidence{evidence.OtherShard{Workload: found.workload.Ref(), Selector: own.String()}},
	}}
}
