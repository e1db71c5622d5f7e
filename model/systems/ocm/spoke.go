package ocm

import (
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
				ResourceMeta struct {
					resourceRef
					Kind string `json:"kind,omitempty"`
				} `json:"resourceMeta"`
				Conditions model.Conditions `json:"conditions"`
			} `json:"manifests,omitempty"`
		} `json:"resourceStatus,omitzero"`
	} `json:"status,omitzero"`
}

// remaining returns what the agent still sees on the spoke.
func (b workBody) remaining() []resourceRef {
	var left []resourceRef
	for _, manifest := range b.Status.ResourceStatus.Manifests {
		if manifest.Conditions.Get("Available").True() {
			left = append(left, manifest.ResourceMeta.resourceRef)
		}
	}
	return left
}

var workShape = read.Declare[workBody](read.Kinds(kindWork))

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
		Fixes: append(
			[]model.Fix{model.Advice(model.FixRestore, model.Describe, cluster.Ref())},
			abandon(v, cluster)...),
	}, available, true
}

func workWaits(v model.View, work *model.Object) []model.Wait {
	body, known := workShape.Of(v, work)
	if !known {
		v.Assume(kindWork)
		return model.Because(model.Cause{Reason: model.CouldNotRead, Finalizer: workCleanup, Confidence: model.Unknown})
	}
	if cause, missing := missingRole(v, work); missing {
		return model.Because(cause)
	}
	acknowledged := body.Status.Conditions.Get("Deleting")
	away, available, offline := outage(v, work.Namespace)
	if offline && (!acknowledged.True() || available.LastTransitionTime.After(acknowledged.LastTransitionTime)) {
		return intoMember(v, work, away)
	}
	if !acknowledged.True() {
		return intoMember(v, work, silentAgent(v, work, available))
	}
	if applied := appliedWork(v, work, body); applied != nil {
		return []model.Wait{{On: applied, Link: model.Link{Relation: model.SpokeIsThisCluster}}}
	}
	remaining := evidence.OnSpoke{Work: work.Ref(), Acknowledged: acknowledged.LastTransitionTime}
	for _, ref := range body.remaining() {
		remaining.Objects = append(remaining.Objects, ref.String())
	}
	return intoMember(v, work, model.Cause{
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

// agentRole is what every cluster's work RoleBinding grants. The hub deletes it with its last ManagedCluster.
var agentRole = model.Key{Kind: kindClusterRole, Name: "open-cluster-management:managedcluster:work"}

func missingRole(v model.View, work *model.Object) (model.Cause, bool) {
	if !v.Origin().Has(model.FacetDisposal) || !clusterGone(v, work.Namespace) || len(read.All(v, kindCluster, "")) > 0 {
		return model.Cause{}, false
	}
	_, presence := v.Get(agentRole)
	return model.Cause{
		Reason:     model.AgentRoleMissing,
		Subject:    model.RefTo(agentRole, "v1"),
		Confidence: read.Absence(v),
		Fixes:      []model.Fix{model.Advice(model.FixRestore, model.Describe, work.Ref())},
	}, presence == model.Absent
}
