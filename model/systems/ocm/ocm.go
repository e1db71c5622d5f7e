// Package ocm knows Open Cluster Management. No owner reference joins a ManagedCluster to its
// addons and works: the hub deletes them from the namespace of the same name, in its own order.
package ocm

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/catalogue"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

const domain = "open-cluster-management.io"

var (
	kindCluster     = model.Kind{Group: "cluster." + domain, Kind: "ManagedCluster"}
	kindAddon       = model.Kind{Group: "addon." + domain, Kind: "ManagedClusterAddOn"}
	kindWork        = model.Kind{Group: "work." + domain, Kind: "ManifestWork"}
	kindAppliedWork = model.Kind{Group: "work." + domain, Kind: "AppliedManifestWork"}
	kindReplicaSet  = model.Kind{Group: "work." + domain, Kind: "ManifestWorkReplicaSet"}
	kindKlusterlet  = model.Kind{Group: "operator." + domain, Kind: "Klusterlet"}
	kindClusterRole = model.Kind{Group: model.GroupRBAC, Kind: "ClusterRole"}
	kindRoleBinding = model.Kind{Group: model.GroupRBAC, Kind: "RoleBinding"}
)

const (
	resourceCleanup    = "cluster." + domain + "/resource-cleanup"
	apiResourceCleanup = "cluster." + domain + "/api-resource-cleanup"
	workCleanup        = "cluster." + domain + "/manifest-work-cleanup"
	appliedWorkCleanup = "cluster." + domain + "/applied-manifest-work-cleanup"
	replicaSetCleanup  = "work." + domain + "/manifest-work-cleanup"
	hubCleanup         = "operator." + domain + "/cluster-manager-cleanup"
	importPrefix       = "managedcluster-import-controller." + domain + "/"

	priorityAnnotation = domain + "/cleanup-priority"
	hostingAnnotation  = "addon." + domain + "/hosting-cluster-name"
	addonLabel         = domain + "/addon-name"
	hubNamespace       = "open-cluster-management-hub"
	agentNamespace     = "open-cluster-management-agent"
	replicaSetLabel    = "work." + domain + "/manifestworkreplicaset"
)

//go:embed finalizers.yaml
var finalizersYAML []byte

var finalizers = catalogue.MustParse(finalizersYAML)

// System is Open Cluster Management.
type System struct{}

var annotations = []string{priorityAnnotation, hostingAnnotation}

// Profile implements model.System.
func (s System) Profile() model.Profile {
	return model.Profile{
		Name:        "ocm",
		Title:       "OCM",
		Annotations: annotations,
		Finalizers:  finalizers,
		Fleet:       s,
		Hub:         hub{},
		Preserver:   s,
		Prioritizer: s,
	}
}

// Cleanup implements model.System.
func (System) Cleanup(v model.View, o *model.Object, hold model.Hold) (model.Cleanup, bool) {
	var cleanup model.Cleanup
	switch finalizer := hold.Finalizer; {
	case o.Is(kindCluster) && (finalizer == resourceCleanup || finalizer == apiResourceCleanup):
		cleanup = clusterCleanup(v, o, finalizer)
		if slices.ContainsFunc(cleanup.Waits, isUpToTheHub) {
			cleanup.NextBy = finalizer
		}
		return cleanup, true
	case o.Is(kindRoleBinding) && finalizer == workCleanup:
		return accessCleanup(v, o), true
	case o.Is(kindWork) && finalizer == workCleanup:
		return model.Cleanup{Waits: workWaits(v, o)}, true

	// These have a controller of their own to ask after, once nothing comes before them.
	case o.Is(kindAddon) && strings.HasSuffix(finalizer, "addon-pre-delete"):
		cleanup.Waits = hookWaits(v, o, finalizer)
		if slices.ContainsFunc(cleanup.Waits, isUpToTheHub) {
			cleanup.NextBy = finalizer
		}
	case o.Is(kindCluster) && strings.HasPrefix(finalizer, importPrefix):
		hosted := read.Labelled(v, kindWork, "", "import."+domain+"/hosted-cluster", o.Name)
		cleanup.Waits = append(waveWaits(v, o), model.WaitsOn(hosted)...)
	case o.Is(kindAddon) && strings.HasSuffix(finalizer, "/hosting-manifests-cleanup"):
		cleanup.Waits = model.WaitsOn(hostingWorks(v, o))
	case o.Is(kindAppliedWork) && finalizer == appliedWorkCleanup:
		return appliedCleanup(v, o), true
	case o.Is(kindReplicaSet) && finalizer == replicaSetCleanup:
		cleanup.Deletes = replicas(v, o)
		cleanup.Waits = model.WaitsOn(cleanup.Deletes)
	case finalizer == hubCleanup:
		crds := read.List(v, model.Query{Kind: model.KindCRD, Deleting: true})
		isOwn := func(crd *model.Object) bool { return strings.HasSuffix(crd.Name, "."+domain) }
		cleanup.Waits = model.WaitsOn(model.Filter(crds, isOwn))
	}
	return cleanup, len(cleanup.Waits) > 0
}

// isUpToTheHub is true of an error that a controller on the hub reports, and of a hook that one has yet to create.
func isUpToTheHub(wait model.Wait) bool {
	if wait.Cause == nil {
		return false
	}
	_, isUncreated := evidence.First[evidence.NoHookWork](wait.Cause)
	return isUncreated || wait.Cause.Class() == model.ControllerError
}

// Obstacles implements model.System.
func (System) Obstacles(v model.View, o *model.Object, hold model.Hold) []model.Cause {
	if o.Is(kindAppliedWork) && hold.Finalizer == appliedWorkCleanup {
		return singletonAgent(v)
	}
	return nil
}

func replicas(v model.View, replicaSet *model.Object) []*model.Object {
	return read.Labelled(v, kindWork, "", replicaSetLabel, replicaSet.Namespace+"."+replicaSet.Name)
}

// workAccess names the RoleBinding that lets a cluster's agent reach its works.
func workAccess(cluster string) model.Key {
	return model.Key{
		Kind:      kindRoleBinding,
		Namespace: cluster,
		Name:      "open-cluster-management:managedcluster:" + cluster + ":work",
	}
}
