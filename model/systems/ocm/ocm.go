// Package ocm knows Open Cluster Management. No owner reference joins a ManagedCluster to its
// addons and works: the hub deletes them from the namespace of the same name, in its own order.
package ocm

import (
	_ "embed"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/catalogue"
)

const domain = "open-cluster-management.io"

var (
	kindCluster     = model.Kind{Group: "cluster." + domain, Kind: "ManagedCluster"}
	kindAddon       = model.Kind{Group: "addon." + domain, Kind: "ManagedClusterAddOn"}
	kindWork        = model.Kind{Group: "work." + domain, Kind: "ManifestWork"}
	kindAppliedWork = model.Kind{Group: "work." + domain, Kind: "AppliedManifestWork"}
	kindReplicaSet  = model.Kind{Group: "work." + domain, Kind: "ManifestWorkReplicaSet"}
	kindRoleBinding = model.Kind{Group: "rbac.authorization.k8s.io", Kind: "RoleBinding"}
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
	replicaSetLabel    = "work." + domain + "/manifestworkreplicaset"
)

//go:embed finalizers.yaml
var finalizersYAML []byte

var finalizers = catalogue.MustParse(finalizersYAML)

// System is Open Cluster Management.
type System struct{}

// Profile implements model.System.
func (System) Profile() model.Profile {
	return model.Profile{Name: "ocm", Annotations: []string{priorityAnnotation, hostingAnnotation}, Finalizers: finalizers}
}

// Waits implements model.System.
func (System) Waits(v model.View, o *model.Object, hold model.Hold) ([]model.Wait, bool) {
	var waits []model.Wait
	switch finalizer := hold.Finalizer; {
	case o.Is(kindCluster) && (finalizer == resourceCleanup || finalizer == apiResourceCleanup):
		return clusterWaits(v, o, finalizer), true
	case o.Is(kindRoleBinding) && finalizer == workCleanup:
		return accessWaits(v, o), true
	case o.Is(kindWork) && finalizer == workCleanup:
		return workWaits(v, o), true
	case o.Is(kindAddon) && strings.HasSuffix(finalizer, "addon-pre-delete"):
		return hookWaits(v, o, finalizer), true

	// These have a controller of their own to ask after, once nothing comes before them.
	case o.Is(kindCluster) && strings.HasPrefix(finalizer, importPrefix):
		hosted := model.Labelled(v, kindWork, "", "import."+domain+"/hosted-cluster", o.Name)
		waits = append(waveWaits(v, o), model.WaitsOn(hosted)...)
	case o.Is(kindAddon) && strings.HasSuffix(finalizer, "/hosting-manifests-cleanup"):
		waits = model.WaitsOn(hostingWorks(v, o))
	case o.Is(kindAppliedWork) && finalizer == appliedWorkCleanup:
		waits = model.WaitsOn(appliedObjects(v, o))
	case o.Is(kindReplicaSet) && finalizer == replicaSetCleanup:
		waits = model.WaitsOn(replicas(v, o))
	case finalizer == hubCleanup:
		crds, _ := v.List(model.Query{Kind: model.KindCRD, Deleting: true})
		waits = model.WaitsOn(model.Filter(crds, func(crd *model.Object) bool { return strings.HasSuffix(crd.Name, "."+domain) }))
	}
	return waits, len(waits) > 0
}

// Shapes implements model.Shaper.
func (System) Shapes(o *model.Object) []any {
	switch o.Type.GroupKind() {
	case kindCluster, kindAddon:
		return []any{&model.StatusBody{}}
	case kindWork:
		return []any{&workBody{}}
	case kindAppliedWork:
		return []any{&appliedWorkBody{}}
	}
	return nil
}

func replicas(v model.View, replicaSet *model.Object) []*model.Object {
	return model.Labelled(v, kindWork, "", replicaSetLabel, replicaSet.Namespace+"."+replicaSet.Name)
}

func hostingWorks(v model.View, addon *model.Object) []*model.Object {
	works := model.Labelled(v, kindWork, addon.Annotations.Get(hostingAnnotation), domain+"/addon-namespace", addon.Namespace)
	return model.Filter(works, func(work *model.Object) bool { return work.Labels.Get(domain+"/addon-name") == addon.Name })
}

// workAccess names the RoleBinding that lets a cluster's agent reach its works.
func workAccess(cluster string) model.Key {
	return model.Key{Kind: kindRoleBinding, Namespace: cluster, Name: "open-cluster-management:managedcluster:" + cluster + ":work"}
}
