package ocm

import (
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
)

// cleanupOff reports whether the hub shows no sign of its ResourceCleanup gate. The finalizer's
// absence alone would not do: up to v0.15 the gate had none of its own.
func cleanupOff(v model.View, cluster *model.Object) bool {
	return !cluster.Has(resourceCleanup) && model.ConditionsOf(v, cluster).Get("Deleting").Status == ""
}

func clusterWaits(v model.View, cluster *model.Object, finalizer string) []model.Wait {
	if finalizer == apiResourceCleanup && len(model.All(v, kindWork, cluster.Name)) == 0 {
		return nil
	}
	waits := waveWaits(v, cluster)
	// The hub looks every 5 s, and sets its condition on the first look.
	silent := model.ConditionsOf(v, cluster).Get("Deleting").Status == "" && model.Overdue(v, cluster, time.Minute)
	if finalizer == resourceCleanup && silent && !slices.ContainsFunc(currentWave(v, cluster.Name), (*model.Object).Deleting) {
		waits = append(waits, model.Because(model.Cause{
			Class: model.Paused, Subject: cluster.Ref(), Confidence: model.Likely,
			Summary:  "the hub has not begun its cleanup",
			Evidence: []string{"it has the resource-cleanup finalizer but no Deleting condition, as when the ResourceCleanup gate is turned off later"},
			Remedy: model.Remedy{
				Text:    "Turn the ResourceCleanup gate back on. The hub will then delete the cluster's addons and works.",
				Command: v.Shell().Kubectl("get", "clustermanagers.operator."+domain, "-o", "yaml"),
			},
		})...)
	}
	return waits
}

// waveWaits follows a deleting cluster to the wave that has its turn.
func waveWaits(v model.View, cluster *model.Object) []model.Wait {
	if cleanupOff(v, cluster) {
		return abandonedWorks(v, cluster.Name, model.Cause{
			Class: model.Paused, Subject: cluster.Ref(), Confidence: model.Likely,
			Summary:  "the hub's cleanup is off: nothing will delete its works",
			Evidence: []string{"it has neither the resource-cleanup finalizer nor a Deleting condition, as when the ResourceCleanup gate is off"},
		})
	}
	waits := model.WaitsOn(currentWave(v, cluster.Name))
	if deleting := model.ConditionsOf(v, cluster).Get("Deleting"); deleting.Reason == "DeletingError" {
		waits = append(waits, model.Because(controllers.Failure(v, cluster, deleting.Message))...)
	}
	return waits
}

// abandonedWorks waits for the works that are deleting, and blames the cause for the rest.
func abandonedWorks(v model.View, cluster string, cause model.Cause) []model.Wait {
	works := model.All(v, kindWork, cluster)
	waits := model.WaitsOn(model.Filter(works, (*model.Object).Deleting))
	if live := model.Live(works); len(live) > 0 {
		cause.Remedy = deleteWorks(v, live...)
		waits = append(waits, model.Because(cause)...)
	}
	return waits
}

func deleteWorks(v model.View, works ...*model.Object) model.Remedy {
	return model.Remedy{
		Text:    "Delete the works yourself. That deletes their workloads from the spoke, so first preserve any that must stay.",
		Command: v.Shell().Kubectl(slices.Concat([]string{"delete"}, model.Arguments(works...), []string{"--wait=false"})...),
	}
}

// accessWaits explains the work RoleBinding, which is terminating by design while works are left.
func accessWaits(v model.View, binding *model.Object) []model.Wait {
	name := binding.Namespace
	var waits []model.Wait
	switch cluster := model.Lookup(v, kindCluster, "", name); {
	case cluster != nil && !cluster.Deleting():
		return model.Because(model.Cause{
			Class: model.InUse, Subject: cluster.Ref(), Confidence: model.Certain,
			Summary: "is not being deleted, so the hub keeps its agent's access",
			Remedy: model.Remedy{
				Text:    "Delete the cluster. That detaches it and deletes every workload that the hub put on it, so first preserve any that must stay.",
				Command: v.Shell().On(cluster, "delete", "--wait=false"),
			},
		})
	case len(model.All(v, kindWork, name)) == 0:
	case cluster != nil:
		waits = waveWaits(v, cluster)
	default:
		waits = abandonedWorks(v, name, missingCluster(v, name, "nothing is sure to delete its works"))
	}
	for i := range waits {
		waits[i].Note = "by design, the agent keeps its access until no work is left"
	}
	return waits
}

func missingCluster(v model.View, name, consequence string) model.Cause {
	key := model.Key{Kind: kindCluster, Name: name}
	confidence, absence := model.Absence(v)
	if _, presence := v.Get(key); !model.Lacks(v, presence) {
		return model.Cause{Class: model.Unexplained, Confidence: model.Unknown, Summary: "its ManagedCluster could not be read"}
	}
	return model.Cause{Class: model.MissingDependency, Subject: model.RefTo(key, "v1"), Confidence: confidence, Summary: absence + ", so " + consequence}
}

// clusterGone reports whether a namespace has lost its cluster. In a dump with no cluster at
// all, the label that the hub puts on the namespace shows that its author looked for one.
func clusterGone(v model.View, name string) bool {
	_, presence := v.Get(model.Key{Kind: kindCluster, Name: name})
	if presence == model.Unreadable && v.Partial() {
		namespace := model.Lookup(v, model.KindNamespace, "", name)
		return namespace != nil && namespace.Labels.Has(domain+"/cluster-name")
	}
	return presence == model.Absent
}

// Orphans implements model.OrphanFinder, for what a forced cluster left behind.
func (System) Orphans(v model.View, namespace string) []model.Orphan {
	confidence, absence := model.Absence(v)
	var orphans []model.Orphan
	for _, o := range slices.Concat(model.All(v, kindAddon, namespace), model.All(v, kindWork, namespace)) {
		if !clusterGone(v, o.Namespace) {
			continue
		}
		remedy := deleteWorks(v, o)
		if o.Is(kindAddon) {
			remedy.Text = "Delete the addon. Its pre-delete hook cannot run without the cluster."
		}
		if o.Deleting() {
			remedy = model.Remedy{
				Text:    "Only the spoke can finish it. If that is gone for good, remove the finalizers: what is on the spoke stays there.",
				Command: v.Shell().Finalize(o, "--all-finalizers"),
			}
		}
		orphans = append(orphans, model.Orphan{
			Ref: o.Ref(), Confidence: confidence, Reason: "ManagedCluster " + o.Namespace + " " + absence, Remedy: remedy,
		})
	}
	return orphans
}
