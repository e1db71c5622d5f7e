package ocm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
)

// resourceRef names an object on the spoke.
type resourceRef struct {
	Group     string `json:"group,omitempty"`
	Resource  string `json:"resource,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

func (r resourceRef) String() string {
	return r.Resource + " " + model.Ref{Namespace: r.Namespace, Name: r.Name}.Path()
}

type workBody struct {
	Spec struct {
		Workload     model.Workload `json:"workload"`
		DeleteOption struct {
			PropagationPolicy string `json:"propagationPolicy,omitempty"`
		} `json:"deleteOption,omitzero"`
	} `json:"spec"`
	Status struct {
		Conditions     model.Conditions `json:"conditions,omitempty"`
		ResourceStatus struct {
			Manifests []struct {
				ResourceMeta resourceRef      `json:"resourceMeta"`
				Conditions   model.Conditions `json:"conditions"`
			} `json:"manifests,omitempty"`
		} `json:"resourceStatus,omitzero"`
	} `json:"status,omitzero"`
}

// remaining returns what the agent still sees on the spoke.
func (b workBody) remaining() []resourceRef {
	var left []resourceRef
	for _, manifest := range b.Status.ResourceStatus.Manifests {
		if manifest.Conditions.Get("Available").True() {
			left = append(left, manifest.ResourceMeta)
		}
	}
	return left
}

type appliedWorkBody struct {
	Spec struct {
		WorkName string `json:"manifestWorkName"`
	} `json:"spec"`
	Status struct {
		Applied []resourceRef `json:"appliedResources,omitempty"`
	} `json:"status"`
}

// outage reports a spoke that is known to be away. Deleting a cluster takes away its agent's
// right to renew the Lease, so turning Unknown after that shows nothing.
func outage(v model.View, name string) (model.Cause, model.Condition, bool) {
	cluster := model.Lookup(v, kindCluster, "", name)
	if cluster == nil {
		return model.Cause{}, model.Condition{}, false
	}
	available := model.ConditionsOf(v, cluster).Get("ManagedClusterConditionAvailable")
	if available.Status == "" || available.True() || cluster.Deleting() && available.LastTransitionTime.After(cluster.Termination.Requested()) {
		return model.Cause{}, available, false
	}
	return model.Cause{
		Class: model.RemoteUnreachable, Subject: cluster.Ref(), Confidence: model.Certain,
		Summary:  "its agent has been offline for " + model.Age(v.Now(), available.LastTransitionTime),
		Evidence: []string{available.String()},
		Remedy: model.Remedy{
			Text: "Bring the spoke's agent back, and it will delete the workloads there. If the spoke is gone for good, " +
				"remove the finalizers wave by wave: whatever runs on it stays.",
			Command: v.Shell().On(cluster, "describe"),
		},
	}, available, true
}

func workWaits(v model.View, work *model.Object) []model.Wait {
	body, _ := model.Read[workBody](v, work)
	acknowledged := body.Status.Conditions.Get("Deleting")
	offline, available, isOffline := outage(v, work.Namespace)
	if isOffline && (!acknowledged.True() || available.LastTransitionTime.After(acknowledged.LastTransitionTime)) {
		return model.Because(offline)
	}
	describe := v.Shell().On(work, "describe")
	if acknowledged.True() {
		if applied := appliedWork(v, work, body); applied != nil {
			return []model.Wait{{On: applied, Note: "the agent is alive, and the spoke is this cluster"}}
		}
		return model.Because(model.Cause{
			Class: model.ControllerRunning, Finalizer: workCleanup, Confidence: model.Certain,
			Summary:  "the agent is alive, and waits for objects on the spoke",
			Evidence: []string{work.String() + " still has on the spoke: " + cmp.Or(model.Names(body.remaining()), "nothing that it names")},
			Remedy:   model.Remedy{Text: "Point limbo at the spoke, to see what holds them there.", Command: describe},
		})
	}
	cause := model.Cause{
		Class: model.Unexplained, Finalizer: workCleanup, Confidence: model.Unknown,
		Summary:  "the spoke's agent has not acknowledged the deletion",
		Evidence: []string{"an agent of v1.1 or later sets Deleting=True on a work that it had applied"},
		Remedy:   model.Remedy{Text: "Check that the work agent runs on the spoke, and can reach the hub.", Command: describe},
	}
	if available.Status == "Unknown" {
		cause.Evidence = append(cause.Evidence, "the cluster turned Unknown after its deletion, as a healthy one does too")
	}
	if _, presence := v.Get(workAccess(work.Namespace)); presence == model.Absent && !v.Partial() {
		cause.Class, cause.Confidence, cause.Finalizer = model.MissingDependency, model.Likely, ""
		cause.Subject, cause.Summary = model.RefTo(workAccess(work.Namespace), "v1"), "does not exist, so the agent cannot reach its works"
		cause.Remedy.Text = "Create that RoleBinding again, like another cluster's. The agent will then delete the workloads from the spoke."
	}
	return model.Because(cause)
}

// appliedWork finds the agent's own record of a work, which shows where hub and spoke are one cluster.
func appliedWork(v model.View, work *model.Object, body workBody) *model.Object {
	for _, applied := range model.All(v, kindAppliedWork, "") {
		if !applied.Deleting() || !strings.HasSuffix(applied.Name, "-"+work.Name) {
			continue
		}
		// Works for other clusters can have the same name.
		record, _ := model.Read[appliedWorkBody](v, applied)
		if record.Spec.WorkName == work.Name && slices.ContainsFunc(body.remaining(), func(r resourceRef) bool { return slices.Contains(record.Status.Applied, r) }) {
			return applied
		}
	}
	return nil
}

func appliedObjects(v model.View, applied *model.Object) []*model.Object {
	body, _ := model.Read[appliedWorkBody](v, applied)
	var objects []*model.Object
	for _, ref := range body.Status.Applied {
		for _, t := range v.Types() {
			if t.Group != ref.Group || t.Resource != ref.Resource {
				continue
			}
			if o := model.Lookup(v, t.GroupKind(), ref.Namespace, ref.Name); o != nil && o.Deleting() {
				objects = append(objects, o)
			}
		}
	}
	return objects
}

// hookWaits explains an addon's pre-delete hook, which has no timeout.
func hookWaits(v model.View, addon *model.Object, finalizer string) []model.Wait {
	spoke, hookWork := addon.Namespace, "addon-"+addon.Name+"-pre-delete"
	if strings.HasSuffix(finalizer, "/hosting-addon-pre-delete") {
		spoke, hookWork = addon.Annotations.Get(hostingAnnotation), hookWork+"-hosting-"+addon.Namespace
	}
	if offline, _, isOffline := outage(v, spoke); isOffline {
		return []model.Wait{{Cause: &offline, Note: "its pre-delete hook has to run on the spoke"}}
	}
	if clusterGone(v, addon.Namespace) {
		cause := missingCluster(v, addon.Namespace, "no addon manager will run the pre-delete hook")
		cause.Remedy = model.Remedy{Text: "Remove the finalizer. What the hook would have uninstalled stays.", Command: v.Shell().Force(addon, finalizer)}
		return model.Because(cause)
	}
	cause := model.Cause{
		Class: model.Hook, Subject: addon.Ref(), Finalizer: finalizer, Confidence: model.Certain,
		Summary: "its pre-delete hook has not completed",
		Remedy: model.Remedy{
			Text:    "Find out why the hook's Job or Pod does not succeed on the spoke. The queue goes on when it does.",
			Command: v.Shell().On(addon, "describe"),
		},
	}
	if completed := model.ConditionsOf(v, addon).Get("HookManifestCompleted"); completed.Status != "" {
		cause.Evidence = []string{completed.String()}
	}
	if work := model.Lookup(v, kindWork, spoke, hookWork); work != nil {
		cause.Evidence = append(cause.Evidence, "the hook is in "+work.String())
		cause.Remedy.Command = v.Shell().On(work, "describe")
	}
	return model.Because(cause)
}
