package ocm

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// hookWaits explains an addon's pre-delete hook, which has no timeout. Once that has succeeded, nothing is left to wait
// for but the addon's manager.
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
	completed := condition(v, addon, "HookManifestCompleted")
	if completed.Status != "" {
		cause.Evidence = append(cause.Evidence, evidence.Condition{Condition: completed})
	}
	telling := addon
	key := model.Key{Kind: kindWork, Namespace: spoke, Name: hookWork}
	work, presence := v.Get(key)
	if presence == model.Absent && !v.Partial() {
		if completed.True() && v.Origin().Has(model.FacetRights) {
			return nil
		}
		cause.Evidence = append(cause.Evidence, evidence.NoHookWork{Work: model.RefTo(key, "v1")})
		if applied := condition(v, addon, "ManifestApplied"); applied.Status == "False" {
			cause.Evidence = append(cause.Evidence, evidence.Condition{Condition: applied})
		}
	}
	if presence == model.Unreadable && !v.Partial() {
		v.Assume(kindWork)
	}
	if work != nil {
		cause.Evidence = append(cause.Evidence, evidence.HookWork{Work: work.Ref()})
		telling = work
		if hasSucceeded(v, work) {
			return nil
		}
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
		Conditions     model.Conditions `json:"conditions,omitempty"`
		ResourceStatus struct {
			Manifests []struct {
				ResourceMeta resourceRef      `json:"resourceMeta"`
				Conditions   model.Conditions `json:"conditions,omitempty"`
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
		if applied := manifest.Conditions.Get("Applied"); applied.Status == "False" {
			refused := evidence.HookNotApplied{Manifest: manifest.ResourceMeta.String(), Message: applied.Message}
			feedback = append(feedback, refused)
		}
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

// hasSucceeded reports whether a hook's work is Available, and has Jobs or Pods which have all completed.
func hasSucceeded(v model.View, work *model.Object) bool {
	status, succeeded := hookShape.Assumed(v, work).Status, 0
	for _, manifest := range status.ResourceStatus.Manifests {
		if slices.ContainsFunc(manifest.Feedback.Values, feedbackValue.isSuccess) {
			succeeded++
		} else if resource := manifest.ResourceMeta.Resource; resource == "jobs" || resource == "pods" {
			return false
		}
	}
	return succeeded > 0 && status.Conditions.Get("Available").True()
}

func (f feedbackValue) isSuccess() bool {
	return f.Name == "PodPhase" && f.Value.Text == "Succeeded" || f.Name == "JobComplete" && f.Value.Text == "True"
}

func hostingWorks(v model.View, addon *model.Object) []*model.Object {
	works := read.Labelled(v, kindWork, addon.Annotations.Get(hostingAnnotation), domain+"/addon-namespace",
		addon.Namespace)
	return model.Filter(works, func(work *model.Object) bool {
		return work.Labels.Get(addonLabel) == addon.Name
	})
}
