package ocm

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

var kindClaim = model.Kind{Group: kindCluster.Group, Kind: "ClusterClaim"}

// idClaim is the one claim that is meant to tell a cluster from all others.
const idClaim = "id.k8s.io"

type claim struct {
	Name  string `json:"name,omitempty"`
	Value string `json:"value,omitempty"`
}

// claimsBody fits a ManagedCluster, which has a copy of each claim, and a ClusterClaim.
type claimsBody struct {
	Spec   claim `json:"spec,omitzero"`
	Status struct {
		Claims []claim `json:"clusterClaims,omitempty"`
	} `json:"status,omitzero"`
}

var claimsShape = read.DeclareCut(
	func(o *model.Object) bool { return o.Is(kindCluster) || o.Is(kindClaim) && o.Name == idClaim },
	func(_ model.View, _ *model.Object, body claimsBody) claimsBody {
		body.Status.Claims = slices.DeleteFunc(slices.Clone(body.Status.Claims), func(c claim) bool {
			return c.Name != idClaim
		})
		return body
	},
)

// claimedID is empty for nil, and for an object with no such claim.
func claimedID(v model.View, o *model.Object) string {
	if o == nil {
		return ""
	}
	body := claimsShape.Assumed(v, o)
	for _, copied := range body.Status.Claims {
		if copied.Name == idClaim {
			return copied.Value
		}
	}
	return body.Spec.Value
}

// hub implements model.Hub.
type hub struct{}

func (hub) ProxyPath(string) string     { return "" }
func (hub) Holders(model.View) []string { return nil }
func (hub) Released(*model.Object) bool { return false }

func (hub) HasMember(v model.View, name string) bool {
	return read.Lookup(v, kindCluster, "", name) != nil || len(read.All(v, kindWork, name)) > 0
}

func (hub) Manages(o *model.Object) bool {
	return slices.ContainsFunc(o.Owners, func(owner model.Owner) bool { return owner.Key().Kind == kindAppliedWork })
}

func (hub) Identify(v, member model.View, name string) model.Identity {
	byClaim := identifyByClaim(v, member, name)
	if byClaim.Verdict != model.Unproven {
		return byClaim
	}
	return identifyByKlusterlet(v, member, name)
}

func identifyByClaim(v, member model.View, name string) model.Identity {
	id := claimedID(v, read.Lookup(v, kindCluster, "", name))
	if id == "" {
		return model.Identity{Verdict: model.Unproven}
	}
	switch own := claimedID(member, read.Lookup(member, kindClaim, "", idClaim)); {
	case own != "" && own != id:
		return model.Identity{Verdict: model.Disproved, Ground: model.ByClusterClaim}
	case own == id && claimants(v)[id] == 1:
		return model.Identity{Verdict: model.Proven, Ground: model.ByClusterClaim}
	}
	return model.Identity{Verdict: model.Unproven}
}

// claimants counts the clusters that claim each ID. It is nil unless all could be read.
func claimants(v model.View) map[string]int {
	return read.Once(v, "ocm.claimants", func() map[string]int {
		counts := map[string]int{}
		doubts := model.Track(v, func() {
			for _, cluster := range read.All(v, kindCluster, "") {
				counts[claimedID(v, cluster)]++
			}
		})
		if len(doubts.Assumed) > 0 {
			return nil
		}
		return counts
	})
}

// identifyByKlusterlet needs both the cluster's name and this hub's hash, since two hubs can use one name.
// A hosted Klusterlet is a guest's, and says nothing of the cluster that it is in.
func identifyByKlusterlet(v, member model.View, name string) model.Identity {
	identity := model.Identity{Verdict: model.Unproven}
	own, others := 0, 0
	for _, klusterlet := range read.All(member, kindKlusterlet, "") {
		spec := klusterletShape.Assumed(member, klusterlet).Spec
		if strings.HasSuffix(spec.Deploy.Mode, "Hosted") {
			continue
		}
		own++
		if spec.ClusterName != "" && spec.ClusterName != name {
			others++
		} else if spec.ClusterName == name && worksFor(member, klusterlet, hubHash(v)) {
			return model.Identity{Verdict: model.Proven, Ground: model.ByKlusterlet}
		}
	}
	if own > 0 && others == own {
		identity = model.Identity{Verdict: model.Disproved, Ground: model.ByKlusterlet}
	}
	return identity
}

// worksFor reports whether a Klusterlet's agent has applied a work of the hub with that hash.
func worksFor(member model.View, klusterlet *model.Object, hash string) bool {
	return slices.ContainsFunc(read.All(member, kindAppliedWork, ""), func(applied *model.Object) bool {
		return strings.HasPrefix(applied.Name, hash+"-") &&
			appliedWorkShape.Assumed(member, applied).Spec.AgentID == klusterlet.UID
	})
}

// hubHash is what an agent calls this hub, if it spells the hub's address as the user does.
func hubHash(v model.View) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(v.Origin().Server))) }
