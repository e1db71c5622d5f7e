package kubernetes

import (
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/disposal"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
)

// Some objects go with another that does not own them.

var (
	kindSnapshot        = model.Kind{Group: "snapshot.storage.k8s.io", Kind: "VolumeSnapshot"}
	kindSnapshotContent = model.Kind{Group: kindSnapshot.Group, Kind: "VolumeSnapshotContent"}
	kindNodeClaim       = model.Kind{Group: "karpenter.sh", Kind: "NodeClaim"}
)

const (
	accountPrefix      = "kubernetes.io/service-account."
	accountTokenType   = "kubernetes.io/service-account-token"
	karpenterFinalizer = "karpenter.sh/termination"
)

type secretBody struct {
	Type string `json:"type,omitempty"`
}

type snapshotBody struct {
	Status struct {
		Content string `json:"boundVolumeSnapshotContentName,omitempty"`
	} `json:"status,omitzero"`
}

var (
	snapshotShape = read.Declare[snapshotBody](read.Kinds(kindSnapshot))
	tokenShape    = read.Declare[secretBody](func(o *model.Object) bool {
		return o.Is(model.KindSecret) && o.Annotations.Has(accountPrefix+"name")
	})
)

// deleteCompanions plays the controllers that delete one object because another is going.
func deleteCompanions(w model.World, o *model.Object, gone bool) {
	var companions []*model.Object
	switch {
	case o.Is(model.KindAccount) && gone:
		companions = tokensOf(w, o)
	case o.Is(kindSnapshot) && !gone:
		if content, _ := contentOf(w, o); content != nil && !keeps(w, content) {
			companions = append(companions, content)
		}
	case o.Is(model.KindNode) && o.Has(karpenterFinalizer):
		for _, reference := range o.Owners {
			if claim, _ := read.Owner(w, o, reference); claim != nil && claim.Is(kindNodeClaim) {
				companions = append(companions, claim)
			}
		}
	}
	for _, companion := range model.Live(companions) {
		w.Delete(companion, companion.Policy())
	}
}

func keeps(v model.View, o *model.Object) bool {
	choice, _ := disposal.Of(v, o)
	return choice.Keeps()
}

// tokensOf returns the Secrets that the token controller deletes with an account.
func tokensOf(v model.View, account *model.Object) []*model.Object {
	return model.Filter(read.All(v, model.KindSecret, account.Namespace), func(secret *model.Object) bool {
		uid := model.UID(secret.Annotations.Get(accountPrefix + "uid"))
		if secret.Annotations.Get(accountPrefix+"name") != account.Name || uid != "" && uid != account.UID {
			return false
		}
		body, known := tokenShape.Of(v, secret)
		return !known || body.Type == accountTokenType
	})
}

// contentOf returns the content that a VolumeSnapshot is bound to, and whether limbo could tell.
func contentOf(v model.View, snapshot *model.Object) (content *model.Object, known bool) {
	body, known := snapshotShape.Of(v, snapshot)
	if body.Status.Content == "" {
		return nil, known && v.Origin().Has(model.FacetDisposal)
	}
	content, presence := v.Get(model.Key{Kind: kindSnapshotContent, Name: body.Status.Content})
	return content, content != nil || presence == model.Absent && !v.Partial()
}

// snapshotNotes warns of the VolumeSnapshots whose content, which decides, is out of sight.
func snapshotNotes(v model.View, plan *model.Plan) []model.Note {
	unknown := model.Filter(plan.Forecast.Doomed(), func(o *model.Object) bool {
		if !o.Is(kindSnapshot) {
			return false
		}
		_, known := contentOf(v, o)
		return !known
	})
	if len(unknown) == 0 {
		return nil
	}
	return []model.Note{{
		Level: model.Wide,
		Text: "The stored snapshot of " + phrase.Names(unknown) + " may be destroyed: " +
			"the deletionPolicy of its VolumeSnapshotContent could not be read.",
	}}
}
