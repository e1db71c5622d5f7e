package karmada

import (
	"fmt"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
)

// promptly is how long a healthy controller may take over one object.
const promptly = 10 * time.Second

const nudge = "Its retries back off to 17 minutes; a change to its spec wakes it."

// workWaits is the table of deleting Works. A failure leaves no condition and no event,
// so all that there is to go by is the Cluster and the Work's own preserve value.
func workWaits(v model.View, work *model.Object) ([]model.Wait, bool) {
	key := model.Key{Kind: kindCluster, Name: memberOf(work)}
	cluster, presence := v.Get(key)
	spec := read(v, work).Spec
	carries := fmt.Sprintf("%s carries %s, with preserve %t", work, templateName(v, work), spec.Preserve)
	cause := model.Cause{Evidence: []string{carries}}
	switch {
	case model.Lacks(v, presence):
		confidence, absence := model.Absence(v)
		cause.Class, cause.Subject, cause.Confidence = model.MissingDependency, model.RefTo(key, "v1alpha1"), confidence
		cause.Summary = absence + ", so no controller can release its Works"
		cause.Remedy = model.Remedy{
			Text:    "Remove the finalizer from the Works. Their objects stay on the member, still labelled as managed.",
			Command: v.Shell().Force(work, executionFinalizer),
		}
	case cluster == nil:
		return nil, false
	case !isReady(v, cluster) && cluster.Deleting() && !spec.Preserve:
		// The controller gives up on the member, and releases the Work.
		return nil, true
	case !isReady(v, cluster):
		cause.Class, cause.Subject, cause.Confidence = model.RemoteUnreachable, cluster.Ref(), model.Certain
		cause.Summary = "is not Ready, so its Works cannot finish"
		cause.Evidence = append(cause.Evidence, model.ConditionsOf(v, cluster).Get("Ready").String())
		cause.Remedy = unreachableRemedy(v, work, cluster)
	case spec.Preserve && model.Overdue(v, work, promptly) && len(spec.Workload.Manifests) > 0:
		cause.Class, cause.Subject, cause.Confidence = model.MissingDependency, spec.Workload.Manifests[0].Ref(), model.Likely
		cause.Summary = "may be missing on " + cluster.Name + ", and a Work cannot preserve what is not there"
		cause.Remedy = model.Remedy{
			Text:    "Check on the member. If the object is gone, set preserve to false, which releases the Work. If it is there, that deletes it.",
			Command: v.Shell().Set(work, preserveField(false)),
		}
	default:
		var known bool
		if cause, known = executor(v, cluster); !known {
			return nil, false
		}
		cause.Evidence = append(cause.Evidence, carries, "an error from the member shows only in the controller's log")
	}
	return []model.Wait{{Cause: &cause, Note: "carries " + templateName(v, work)}}, true
}

func isReady(v model.View, cluster *model.Object) bool {
	return model.ConditionsOf(v, cluster).Get("Ready").True()
}

func unreachableRemedy(v model.View, work, cluster *model.Object) model.Remedy {
	remedy := model.Remedy{Command: v.Shell().On(cluster, "describe")}
	switch {
	case !read(v, work).Spec.Preserve:
		remedy.Text = "A Work that does not preserve deletes its object when the member is back. " + nudge +
			" If the member is gone for good, deleting the Cluster releases such Works, and leaves their objects on it."
	case cluster.Deleting():
		remedy.Text = "A Work that preserves needs the member even now. Setting preserve to false releases it, " +
			"but deletes its object should the member come back first."
		remedy.Command = v.Shell().Set(work, preserveField(false))
	default:
		remedy.Text = "A Work that preserves needs the member back, to take Karmada's marks off its object; deleting the Cluster does not release it. " +
			"Setting preserve to false would delete that object once the member returns."
	}
	return remedy
}

// executor says how the controller that releases a cluster's Works is doing, by its Lease.
func executor(v model.View, cluster *model.Object) (model.Cause, bool) {
	name := "karmada-controller-manager"
	if read(v, cluster).Spec.SyncMode == "Pull" {
		name = "karmada-agent-" + cluster.Name
	}
	return byLease(v, name, executionFinalizer)
}

// byLease knows nothing of a controller that has no Lease, since leader election can be off.
func byLease(v model.View, name, finalizer string) (model.Cause, bool) {
	lease := model.Lookup(v, model.KindLease, "karmada-system", name)
	if lease == nil {
		return model.Cause{}, false
	}
	cause, known := controllers.LeaseCause(v, lease)
	cause.Finalizer = finalizer
	return cause, known
}

// Obstacles implements model.Obstructor.
func (System) Obstacles(v model.View, o *model.Object, hold model.Hold) []model.Cause {
	if !o.Is(kindWork) || hold.Finalizer != executionFinalizer {
		return nil
	}
	if cluster := model.Lookup(v, kindCluster, "", memberOf(o)); cluster != nil {
		if cause, known := executor(v, cluster); known && cause.Class == model.ControllerDown {
			return []model.Cause{cause}
		}
	}
	return nil
}

// staleParentWaits finds a dependency that cannot be updated, since it names a parent that is gone.
func staleParentWaits(v model.View, parent *model.Object) []model.Wait {
	var waits []model.Wait
	for _, dependency := range dependenciesOf(v, parent) {
		for i, other := range read(v, dependency).Spec.RequiredBy {
			key := model.Key{Kind: kindBinding, Namespace: other.Namespace, Name: other.Name}
			if _, presence := v.Get(key); presence != model.Absent {
				continue
			}
			confidence, absence := model.Absence(v)
			waits = append(waits, model.Because(model.Cause{
				Class: model.MissingDependency, Subject: model.RefTo(key, dependency.Type.Version), Confidence: confidence,
				Summary: absence + ", yet " + dependency.Name + " is still required by it",
				Remedy: model.Remedy{
					Text:    "Remove that entry. With no parent left, the dependency is then deleted from the members unless its Works preserve it.",
					Command: v.Shell().DropEntry(dependency, "/spec/requiredBy", i, model.Pair{Key: "name", Value: other.Name}),
				},
			})...)
		}
	}
	return waits
}

// Orphans implements model.OrphanFinder. A Work that never had a binding is not one, nor is
// the empty binding of a former dependency.
func (System) Orphans(v model.View, namespace string) []model.Orphan {
	confidence, absence := model.Absence(v)
	var orphans []model.Orphan
	add := func(o *model.Object, reason string) {
		orphans = append(orphans, model.Orphan{Ref: o.Ref(), Confidence: confidence, Reason: reason, Remedy: model.Remedy{
			Text:    fmt.Sprintf("Delete it. That deletes %s from the members unless preserve is true, and it is %t.", templateName(v, o), read(v, o).Spec.Preserve),
			Command: v.Shell().On(o, "delete", "--wait=false"),
		}})
	}
	for _, work := range model.Live(model.All(v, kindWork, namespace)) {
		key, bound := marked(work, kindBinding, kindClusterBinding)
		if !bound || bindingOf(v, work) != nil {
			continue
		}
		if _, presence := v.Get(key); presence <= model.Absent && v.Past(work.Created.Add(promptly)) {
			add(work, "it carries "+templateName(v, work)+", and its binding "+absence)
		}
	}
	bindings := model.All(v, kindBinding, namespace)
	if namespace == "" {
		bindings = slices.Concat(bindings, model.All(v, kindClusterBinding, ""))
	}
	for _, binding := range model.Live(bindings) {
		if len(binding.Owners) > 0 {
			continue
		}
		template := read(v, binding).Spec.Resource
		if _, presence := v.Get(template.Key()); template.Name != "" && model.Lacks(v, presence) {
			add(binding, "its template "+template.String()+" "+absence+", and Karmada still propagates it")
		}
	}
	return orphans
}
