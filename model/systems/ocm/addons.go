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
		feedback, failed := hookFeedback(v, work)
		cause.Evidence = append(feedback, cause.Evidence...)
		if failed && !work.Deleting() {
			cause.Reason = model.AddonHookFailed
			cause.Fixes = []model.Fix{model.DeleteFix(work)}
			return model.Because(cause)
		}
	}
	cause.Fixes = []model.Fix{model.Advice(model.FixInspect, model.Describe, telling.Ref())}
	return model.Because(cause)
}

// hookBody is what the agent reports of each manifest. Of a hook it reports a phase or a condition.
type hookBody struct {
	Status struct {
		ResourceStatus struct {
			Manifests []struct {
				ResourceMeta resourceRef `json:"resourceMeta"`
				Feedback     struct {
					Values []feedbackValue `json:"values,omitempty"`
				} `json:"statusFeedback,omitzero"`
			} `json:"manifests,omitempty"`
		} `json:"resourceStatus,omitzero"`
	} `json:"status,omitzero"`
}

type feedbackValue struct {
	Name  string `json:"name"`
	Value struct {
		Text string `json:"string,omitempty"`
	} `json:"fieldValue"`
}

// hookShape leaves out other works, whose feedback can hold anything.
var hookShape = read.Declare[hookBody](func(o *model.Object) bool {
	return o.Is(kindWork) && strings.HasPrefix(o.Name, "addon-") && strings.Contains(o.Name, "-pre-delete")
})

// hookFeedback returns what the spoke says of a hook, and whether that has ended in failure.
func hookFeedback(v model.View, work *model.Object) (feedback []model.Evidence, failed bool) {
	for _, manifest := range hookShape.Assumed(v, work).Status.ResourceStatus.Manifests {
		for _, value := range manifest.Feedback.Values {
			name, text := value.Name, value.Value.Text
			if name == "PodPhase" || name == "JobComplete" || name == "JobFailed" {
				hook := manifest.ResourceMeta.String()
				feedback = append(feedback, evidence.Field{Name: name + " of " + hook, Value: text})
				failed = failed || text == "Failed" || name == "JobFailed" && text == "True"
			}
		}
	}
	return feedback, failed
}

func hostingWorks(v model.View, addon *model.Object) []*model.Object {
	works := read.Labelled(v, kindWork, addon.Annotations.Get(hostingAnnotation), domain+"/addon-namespace",
		addon.Namespace)
	return model.Filter(works, func(work *model.Object) bool {
		return work.Labels.Get(addonLabel) == addon.Name
	})
}
