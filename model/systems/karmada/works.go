package karmada

import (
	"cmp"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// promptly is how long a healthy controller may take over one object.
const promptly = 10 * time.Second

// workCleanup is the table of deleting Works. A failure leaves no condition and no event,
// so all that there is to go by is the Cluster and the Work's own preserve value.
func workCleanup(v model.View, work *model.Object) model.Cleanup {
	askController := model.Cleanup{AskController: true}
	key := model.Key{Kind: kindCluster, Name: memberOf(work)}
	cluster, presence := v.Get(key)
	b, known := bodyShape.Of(v, work)
	if !known || cluster == nil && !read.Lacks(v, presence) {
		return askController
	}
	carried := carries(v, work)
	because := func(cause model.Cause) model.Cleanup {
		cause.Evidence = append(cause.Evidence, carried)
		link := model.Link{Relation: model.CarriesObject, Through: carried.Object}
		return model.Cleanup{Waits: []model.Wait{{Cause: &cause, Link: link}}}
	}
	if cluster == nil {
		return because(model.Cause{
			Reason:     model.MemberMissing,
			Subject:    model.RefTo(key, "v1alpha1"),
			Confidence: read.Absence(v),
			Fixes:      []model.Fix{model.Advice(model.FixInspect, model.Describe, work.Ref())},
		})
	}

	status, known := clusterStatus.Of(v, cluster)
	// The hub releases a Pull member's Works at its next poll. An old release never does.
	awaitsAgent := specOf(v, cluster).SyncMode == "Pull" && read.Overdue(v, work, promptly)
	switch ready := status.Status.Conditions.Get("Ready"); {
	case !known:
		return askController
	case !ready.True() && cluster.Deleting() && !b.Spec.Preserve && !awaitsAgent:
		// The controller gives up on the member, and releases the Work.
		return model.Cleanup{}
	case !ready.True():
		cause := model.Cause{
			Reason:     model.MemberNotReady,
			Subject:    cluster.Ref(),
			Confidence: model.Certain,
			Evidence:   []model.Evidence{evidence.Condition{Condition: ready}},
			Fixes:      []model.Fix{model.Advice(model.FixRestore, model.Describe, cluster.Ref())},
		}
		if secret, missing := missingSecret(v, cluster, ready); missing {
			cause.Reason, cause.Subject, cause.Confidence = model.MemberSecretMissing, secret, read.Absence(v)
		}
		switch {
		case cluster.Deleting() && b.Spec.Preserve:
			cause.Fixes = append(cause.Fixes, stopPreserving(work))
		case cluster.Deleting():
			cause.Confidence = model.Likely
			cause.Evidence = append(cause.Evidence, evidence.NotReleased{Member: cluster.Ref()})
		}
		return because(cause)
	case b.Spec.Preserve && read.Overdue(v, work, promptly) && len(b.Spec.Workload.Manifests) > 0:
		return preservingCleanup(v, work, carried)
	}
	cleanup := askController
	if cause, known := executor(v, cluster); known {
		cleanup = because(cause)
	}
	if read.Overdue(v, work, promptly) {
		cleanup.Sends = pendingDelete(v, work, carried)
	}
	return cleanup
}

// missingSecret reports the credentials of a member, if their absence is why it is not Ready.
func missingSecret(v model.View, cluster *model.Object, ready model.Condition) (model.Ref, bool) {
	name := specOf(v, cluster).Secret
	if name.Name == "" || !strings.Contains(strings.ToLower(ready.Message), "secret") {
		return model.Ref{}, false
	}
	key := model.Key{Kind: model.KindSecret, Namespace: name.Namespace, Name: name.Name}
	_, presence := v.Get(key)
	if presence == model.Unreadable && !v.Partial() {
		v.Assume(model.KindSecret)
	}
	return model.RefTo(key, "v1"), read.Lacks(v, presence)
}

// wake ends a Work's back-off. Only a change to its spec does, and this field means nothing to a deletion.
func wake(v model.View, work *model.Object) model.Fix {
	flipped := model.NewField(!specOf(v, work).Suspended, "spec", "suspendDispatching")
	return model.NewFix(model.FixWake, model.PatchStep(work, flipped))
}

func stopPreserving(work *model.Object) model.Fix {
	return model.NewFix(model.FixNoPreserve, model.PatchStep(work, preserveField(false)))
}

// executor says how the controller that releases a cluster's Works is doing, by its Lease.
func executor(v model.View, cluster *model.Object) (model.Cause, bool) {
	name := managerLease
	if specOf(v, cluster).SyncMode == "Pull" {
		name = "karmada-agent-" + cluster.Name
	}
	return byLease(v, name, executionFinalizer)
}

// byLease knows nothing of a controller that has no Lease, since leader election can be off.
func byLease(v model.View, name, finalizer string) (model.Cause, bool) {
	lease := read.Lookup(v, model.KindLease, leaseNamespace, name)
	if lease == nil {
		return model.Cause{}, false
	}
	cause, known := controllers.LeaseCause(v, cmp.Or(controllers.MovedLease(v, lease), lease))
	cause.Finalizer = finalizer
	return cause, known
}

// Obstacles implements model.System.
func (System) Obstacles(v model.View, o *model.Object, hold model.Hold) []model.Cause {
	if !o.Is(kindWork) || hold.Finalizer != executionFinalizer {
		return nil
	}
	if cluster := read.Lookup(v, kindCluster, "", memberOf(o)); cluster != nil {
		if cause, known := executor(v, cluster); known && cause.Class() == model.ControllerDown {
			return []model.Cause{cause}
		}
	}
	return nil
}
