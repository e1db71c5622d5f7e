package ocm

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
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

var (
	workShape        = read.Declare[workBody](read.Kinds(kindWork))
	appliedWorkShape = read.Declare[appliedWorkBody](read.Kinds(kindAppliedWork))
)

// outage reports a spoke that is known to be away. Deleting a cluster takes away its agent's
// right to renew the Lease, so turning Unknown after that shows nothing.
func outage(v model.View, name string) (cause model.Cause, available model.Condition, offline bool) {
	cluster := read.Lookup(v, kindCluster, "", name)
	if cluster == nil {
		return cause, available, false
	}
	available = condition(v, cluster, "ManagedClusterConditionAvailable")
	afterDeletion := cluster.Deleting() && available.LastTransitionTime.After(cluster.Termination.Requested())
	if available.Status == "" || available.True() || afterDeletion {
		return cause, available, false
	}
	return model.Cause{
		Reason:     model.AgentOffline,
		Subject:    cluster.Ref(),
		Confidence: model.Certain,
		Evidence:   []model.Evidence{evidence.Condition{Condition: available}},
		Fixes:      []model.Fix{model.Advice(model.FixRestore, model.Describe, cluster.Ref())},
	}, available, true
}

func workWaits(v model.View, work *model.Object) []model.Wait {
	body, known := workShape.Of(v, work)
	if !known {
		v.Assume(kindWork)
		return model.Because(model.Cause{Reason: model.CouldNotRead, Finalizer: workCleanup, Confidence: model.Unknown})
	}
	acknowledged := body.Status.Conditions.Get("Deleting")
	away, available, offline := outage(v, work.Namespace)
	if offline && (!acknowledged.True() || available.LastTransitionTime.After(acknowledged.LastTransitionTime)) {
		return model.Because(away)
	}
	if !acknowledged.True() {
		return model.Because(silentAgent(v, work, available))
	}
	if applied := appliedWork(v, work, body); applied != nil {
		return []model.Wait{{On: applied, Link: model.Link{Relation: model.SpokeIsThisCluster}}}
	}
	remaining := evidence.OnSpoke{Work: work.Ref()}
	for _, ref := range body.remaining() {
		remaining.Objects = append(remaining.Objects, ref.String())
	}
	return model.Because(model.Cause{
		Reason:     model.SpokeObjectsRemain,
		Finalizer:  workCleanup,
		Confidence: model.Likely,
		Evidence:   []model.Evidence{remaining},
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.Describe, work.Ref())},
	})
}

// silentAgent explains a work whose deletion the agent has not acknowledged.
func silentAgent(v model.View, work *model.Object, available model.Condition) model.Cause {
	access := workAccess(work.Namespace)
	if _, presence := v.Get(access); presence == model.Absent && !v.Partial() {
		return model.Cause{
			Reason:     model.AgentAccessMissing,
			Subject:    model.RefTo(access, "v1"),
			Confidence: model.Likely,
			Fixes:      []model.Fix{model.Advice(model.FixRestore, model.Describe, work.Ref())},
		}
	}
	cause := model.Cause{
		Reason:     model.AgentSilent,
		Finalizer:  workCleanup,
		Confidence: model.Unknown,
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.Describe, work.Ref())},
	}
	if available.Status == "Unknown" {
		cause.Evidence = []model.Evidence{evidence.TurnedUnknown{}}
	}
	return cause
}

// appliedWork finds the agent's own record of a work, which shows where hub and spoke are one cluster.
func appliedWork(v model.View, work *model.Object, body workBody) *model.Object {
	for _, applied := range read.All(v, kindAppliedWork, "") {
		if !applied.Deleting() || !strings.HasSuffix(applied.Name, "-"+work.Name) {
			continue
		}
		// Works for other clusters can have the same name.
		record := appliedWorkShape.Assumed(v, applied)
		if record.Spec.WorkName == work.Name &&
			slices.ContainsFunc(body.remaining(),
				func(r resourceRef) bool { return slices.Contains(record.Status.Applied, r) }) {
			return applied
		}
	}
	return nil
}

func appliedObjects(v model.View, applied *model.Object) []*model.Object {
	body := appliedWorkShape.Assumed(v, applied)
	var objects []*model.Object
	for _, ref := range body.Status.Applied {
		for _, t := range v.Types() {
			if t.Group != ref.Group || t.Resource != ref.Resource {
				continue
			}
			if o := read.Lookup(v, t.GroupKind(), ref.Namespace, ref.Name); o != nil && o.Deleting() {
				objects = append(objects, o)
			}
		}
	}
	return objects
}
