package ocm

import (
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// hookWaits explains an addon's pre-delete hook, which has no timeout.
func hookWaits(v model.View, addon *model.Object, finalizer string) []model.Wait {
	spoke, hookWork := addon.Namespace, "addon-"+addon.Name+"-pre-delete"
	if strings.HasSuffix(finalizer, "/hosting-addon-pre-delete") {
		spoke = addon.Annotations.Get(hostingAnnotation)
		hookWork += "-hosting-" + addon.Namespace
	}
	if away, _, offline := outage(v, spoke); offline {
		return []model.Wait{{Cause: &away, Link: model.Link{Relation: model.HookRunsOnSpoke}}}
	}
	if clusterGone(v, addon.Namespace) {
		cause := missingCluster(v, addon.Namespace, model.AddonAbandoned)
		cause.Fixes = []model.Fix{model.Advice(model.FixInspect, model.Describe, addon.Ref())}
		return model.Because(cause)
	}

	cause := model.Cause{
		Reason:     model.AddonPreDeleteHook,
		Subject:    addon.Ref(),
		Finalizer:  finalizer,
		Confidence: model.Certain,
	}
	if completed := condition(v, addon, "HookManifestCompleted"); completed.Status != "" {
		cause.Evidence = append(cause.Evidence, evidence.Condition{Condition: completed})
	}
	telling := addon
	if work, _ := v.Get(model.Key{Kind: kindWork, Namespace: spoke, Name: hookWork}); work != nil {
		cause.Evidence = append(cause.Evidence, evidence.HookWork{Work: work.Ref()})
		telling = work
	}
	cause.Fixes = []model.Fix{model.Advice(model.FixInspect, model.Describe, telling.Ref())}
	return model.Because(cause)
}

func hostingWorks(v model.View, addon *model.Object) []*model.Object {
	works := read.Labelled(v, kindWork, addon.Annotations.Get(hostingAnnotation), domain+"/addon-namespace",
		addon.Namespace)
	return model.Filter(works, func(work *model.Object) bool {
		return work.Labels.Get(domain+"/addon-name") == addon.Name
	})
}
