package controllers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

// driven holds the fields in which the kinds of CSI name their driver.
type driven struct {
	Spec struct {
		Driver   string `json:"driver,omitempty"`
		Attacher string `json:"attacher,omitempty"`
		CSI      struct {
			Driver string `json:"driver,omitempty"`
		} `json:"csi,omitzero"`
	} `json:"spec"`
}

var drivenShape = read.Declare[driven](read.Kinds(
	model.KindVolume,
	model.Kind{Group: "storage.k8s.io", Kind: "VolumeAttachment"},
	model.Kind{Group: "snapshot.storage.k8s.io", Kind: "VolumeSnapshotContent"},
))

// driverOf returns the CSI driver whose sidecar removes a finalizer, if that is one of a sidecar's.
// Every driver's sidecars use the same finalizers and the same field managers.
func driverOf(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) string {
	if !entry.Outside || entry.Workload != "" || entry.Lease != "" {
		return ""
	}
	spec := drivenShape.Assumed(v, o).Spec
	driver := cmp.Or(spec.CSI.Driver, spec.Attacher, spec.Driver)
	// A migrated in-tree volume names no driver, but the attacher's finalizer does.
	if named, found := strings.CutPrefix(finalizer, "external-attacher/"); found && v.Origin().Has(model.FacetRights) {
		return cmp.Or(driver, named)
	}
	return driver
}

// byDriver returns the workloads that run a driver's sidecars: by its Leases, or else by its words.
func (s *search) byDriver(v model.View) []candidate {
	leases := model.Filter(takeInventory(v).leases, func(lease *model.Object) bool {
		return strings.HasSuffix(lease.Name, naming.Dashed(s.driver))
	})
	leaseOf, ofDriver := holders(v, leases), Driver(v, s.driver)
	var candidates []candidate
	for _, workload := range takeInventory(v).workloads {
		c := candidate{workload: workload}
		switch lease := leaseOf[workload]; {
		case lease != nil:
			c.add(strong, evidence.HoldsLease, lease.Ref().Path())
		case slices.Contains(ofDriver, workload) && (!workload.Is(kindDaemonSet) || s.runsOnEachNode(v, workload)):
			c.add(enough, evidence.RunsDriver, s.driver)
		default:
			continue
		}
		// Some drivers run each sidecar in a workload of its own.
		s.matchManagers(&c)
		candidates = append(candidates, c)
	}
	return leaders(candidates, 0)
}

// isOfAnotherDriver is asked of a workload that only has a sidecar's name. A Lease that it holds is another's.
func (s *search) isOfAnotherDriver(v model.View, workload *model.Object) bool {
	return s.driver != "" && leaseBeside(v, workload) != nil
}

// runsOnEachNode reports whether a DaemonSet has the finalizer's own sidecar, as those of local volumes do.
func (s *search) runsOnEachNode(v model.View, daemonSet *model.Object) bool {
	for _, c := range workloadShape.Assumed(v, daemonSet).Spec.Template.Spec.Containers {
		for word, sidecar := range sidecarOf {
			if naming.HasWhole(naming.Dashed(s.finalizer), word) && naming.HasWhole(c.Name+"-"+c.repository(), sidecar) {
				return true
			}
		}
	}
	return false
}

// sidecarOf goes by a word of the finalizer.
var sidecarOf = map[string]string{
	"provisioner": "csi-provisioner", "attacher": "csi-attacher", "snapshot": "csi-snapshotter",
}

// csiSidecars are in the name or the image of a container beside each CSI driver.
var csiSidecars = []string{"csi-provisioner", "csi-attacher", "driver-registrar"}

// Driver returns the workloads of a CSI driver: those with one of its sidecars, and the most of its words.
func Driver(v model.View, driver string) []*model.Object {
	return read.Once(v, "controllers.driver/"+driver, func() []*model.Object {
		named := wordsOfPlugin(driver)
		var candidates []candidate
		for _, workload := range takeInventory(v).workloads {
			about := workload.Namespace + "-" + workload.Name
			if !strings.Contains(about, "csi") && len(named.in(about)) == 0 {
				continue
			}
			for _, c := range workloadShape.Assumed(v, workload).Spec.Template.Spec.Containers {
				about += "-" + c.Name + "-" + c.repository()
			}
			if shared := named.in(about); areTelling(shared) && len(naming.Among(about, csiSidecars)) > 0 {
				candidates = append(candidates, candidate{workload: workload, score: len(shared)})
			}
		}
		return workloadsOf(leaders(candidates, 0))
	})
}
