package kubernetes

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

var (
	kindAttributesClass = model.Kind{Group: "storage.k8s.io", Kind: "VolumeAttributesClass"}
	kindServiceCIDR     = model.Kind{Group: "networking.k8s.io", Kind: "ServiceCIDR"}
	kindIPAddress       = model.Kind{Group: "networking.k8s.io", Kind: "IPAddress"}
)

// userWaits returns the users that keep a VolumeAttributesClass or a ServiceCIDR.
func userWaits(v model.View, o *model.Object, finalizer string) []model.Wait {
	var users []*model.Object
	switch {
	case !v.Origin().Has(model.FacetReferences):
	case o.Is(kindAttributesClass) && finalizer == "kubernetes.io/vac-protection":
		users = classUsers(v, o)
	case o.Is(kindServiceCIDR) && finalizer == "networking.k8s.io/service-cidr-finalizer":
		users = addressUsers(v, o)
	}
	waits := model.WaitsOn(model.Filter(users, (*model.Object).Deleting))
	staying := model.Live(users)
	if len(staying) == 0 {
		return waits
	}
	return append(waits, model.Because(stillReferenced(o, staying...))...)
}

// stillReferenced is the cause for an object that one of Kubernetes' own guards keeps for its users.
func stillReferenced(o *model.Object, users ...*model.Object) model.Cause {
	return model.Cause{
		Reason:     model.StillReferenced,
		Subject:    users[0].Ref(),
		Confidence: model.Certain,
		Evidence:   []model.Evidence{evidence.Users{Of: o.Ref(), Users: model.Refs(users)}},
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.LookAtManifest, users[0].Ref())},
	}
}

// attributesBody fits a claim and a volume.
type attributesBody struct {
	Spec struct {
		Class string `json:"volumeAttributesClassName,omitempty"`
	} `json:"spec,omitzero"`
	Status struct {
		Current  string `json:"currentVolumeAttributesClassName,omitempty"`
		Modified struct {
			Target string `json:"targetVolumeAttributesClassName,omitempty"`
		} `json:"modifyVolumeStatus,omitzero"`
	} `json:"status,omitzero"`
}

var attributesShape = read.Declare[attributesBody](read.Kinds(kindClaim, model.KindVolume))

func classUsers(v model.View, class *model.Object) []*model.Object {
	volumes := slices.Concat(read.All(v, kindClaim, ""), read.All(v, model.KindVolume, ""))
	return model.Filter(volumes, func(volume *model.Object) bool {
		body := attributesShape.Assumed(v, volume)
		return slices.Contains([]string{body.Spec.Class, body.Status.Current, body.Status.Modified.Target}, class.Name)
	})
}

type rangeBody struct {
	Spec struct {
		CIDRs []string `json:"cidrs,omitempty"`
	} `json:"spec"`
}

func (b rangeBody) contains(address netip.Addr) bool {
	return slices.ContainsFunc(b.Spec.CIDRs, func(cidr string) bool {
		prefix, err := netip.ParsePrefix(cidr)
		return err == nil && prefix.Contains(address)
	})
}

type addressBody struct {
	Spec struct {
		Parent struct {
			Resource  string `json:"resource,omitempty"`
			Namespace string `json:"namespace,omitempty"`
			Name      string `json:"name,omitempty"`
		} `json:"parentRef,omitzero"`
	} `json:"spec"`
}

var (
	rangeShape   = read.Declare[rangeBody](read.Kinds(kindServiceCIDR))
	addressShape = read.Declare[addressBody](read.Kinds(kindIPAddress))
)

// addressUsers returns the Services with an address that only one ServiceCIDR covers. An IPAddress whose Service has
// gone stands for itself.
func addressUsers(v model.View, cidr *model.Object) []*model.Object {
	var users []*model.Object
	seen := map[*model.Object]bool{}
	ranges := read.All(v, kindServiceCIDR, "")
	for _, ip := range read.Labelled(v, kindIPAddress, "", "ipaddress.kubernetes.io/managed-by", "ipallocator.k8s.io") {
		address, _ := netip.ParseAddr(ip.Name)
		covering := model.Filter(ranges, func(r *model.Object) bool { return rangeShape.Assumed(v, r).contains(address) })
		if len(covering) != 1 || covering[0].UID != cidr.UID {
			continue
		}
		user := ip
		if parent := addressShape.Assumed(v, ip).Spec.Parent; parent.Resource == "services" {
			user = cmp.Or(read.Lookup(v, model.KindService, parent.Namespace, parent.Name), ip)
		}
		if !seen[user] {
			users, seen[user] = append(users, user), true
		}
	}
	return users
}
