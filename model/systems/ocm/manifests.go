package ocm

import (
	"path"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/remote"
)

// disposalBody holds what decides, manifest by manifest, whether a work owns an object on the spoke.
type disposalBody struct {
	Spec struct {
		DeleteOption struct {
			Selectively struct {
				Rules []resourceRef `json:"orphaningRules,omitempty"`
			} `json:"selectivelyOrphans,omitzero"`
		} `json:"deleteOption,omitzero"`
		Configs []manifestConfig `json:"manifestConfigs,omitempty"`
	} `json:"spec"`
}

type manifestConfig struct {
	Resource resourceRef `json:"resourceIdentifier"`
	Update   struct {
		Type string `json:"type,omitempty"`
	} `json:"updateStrategy,omitzero"`
}

var disposalShape = read.Declare[disposalBody](read.Kinds(kindWork))

// selects allows for the wildcards that a config may have in a name or a namespace.
func (c manifestConfig) selects(ref resourceRef) bool {
	inNamespace, _ := path.Match(c.Resource.Namespace, ref.Namespace)
	named, _ := path.Match(c.Resource.Name, ref.Name)
	return c.Resource.Group == ref.Group && c.Resource.Resource == ref.Resource && inNamespace && named
}

// status returns a manifest's name as the agent has it, and whether the agent has applied it.
func (b workBody) status(manifest model.Manifest) (ref resourceRef, applied bool) {
	guessed := remote.ResourceOf(manifest.Ref())
	ref = resourceRef{guessed.Group, guessed.Resource, manifest.Metadata.Namespace, manifest.Metadata.Name}
	for _, reported := range b.Status.ResourceStatus.Manifests {
		found := reported.ResourceMeta.resourceRef
		sameKind := found.Resource == ref.Resource || reported.ResourceMeta.Kind == manifest.Kind
		if sameKind && found.Group == ref.Group && found.Namespace == ref.Namespace && found.Name == ref.Name {
			return found, reported.Conditions.Get("Applied").True()
		}
	}
	return ref, false
}

// options holds the delete option that a Plan puts in force, by work.
type options map[model.UID]model.Field

// fates says what deleting a work does to each of its objects, if no other work has a say.
func fates(v model.View, planned options, work *model.Object) []model.RemoteEffect {
	body, spec := workShape.Assumed(v, work), disposalShape.Assumed(v, work).Spec
	option, whole := inForce(v, work)
	if awaited, found := planned[work.UID]; found {
		option, whole = awaited.Text(), true
	}
	var effects []model.RemoteEffect
	for _, manifest := range body.Spec.Workload.Manifests {
		ref, applied := body.status(manifest)
		orphaned := option == keepWorkload || option == keepSome && slices.Contains(spec.DeleteOption.Selectively.Rules, ref)
		config := slices.IndexFunc(spec.Configs, func(c manifestConfig) bool { return c.selects(ref) })
		readOnly := config >= 0 && spec.Configs[config].Update.Type == "ReadOnly"

		effect := model.RemoteEffect{Cluster: work.Namespace, Ref: manifest.Ref(), Fate: model.FateDeleted, Via: work.UID}
		if readOnly || orphaned && (whole || applied && body.triedAt(work)) {
			effect.Fate = model.FateKept
		}
		effect.MayBeKept = option == keepSome && !v.Origin().Has(model.FacetDisposal)
		effects = append(effects, effect)
	}
	return effects
}

// RemoteEffects implements model.Fleet: what the doomed works take from their spokes, and what they leave.
func (System) RemoteEffects(v model.View, plan *model.Plan) []model.RemoteEffect {
	doomed := model.Filter(plan.Forecast.Doomed(), read.Kinds(kindWork))
	planned := options(plan.Setting(deleteOption("").Path...))
	isDoomed := map[model.UID]bool{}
	for _, work := range doomed {
		isDoomed[work.UID] = true
	}
	var effects []model.RemoteEffect
	forced := map[model.UID]bool{}
	for _, work := range forcedWorks(plan) {
		forced[work.UID] = true
		for _, effect := range fates(v, planned, work) {
			effect.Fate, effect.MayBeKept = model.FateKept, false
			effects = append(effects, effect)
		}
	}
	spokes := map[string]staying{}
	for _, work := range doomed {
		if forced[work.UID] {
			continue
		}
		if _, found := spokes[work.Namespace]; !found {
			spokes[work.Namespace] = stayingOn(v, planned, work.Namespace, isDoomed)
		}
		for _, effect := range fates(v, planned, work) {
			if spokes[work.Namespace].owned[effect.Ref.Key()] {
				effect.Fate = model.FateKept
			}
			effects = append(effects, effect)
		}
	}
	return remote.Settle(effects, func(cluster string) []model.RemoteEffect { return spokes[cluster].objects })
}

// staying is what the works that a Plan leaves alone have put on one spoke.
type staying struct {
	objects []model.RemoteEffect
	// owned holds those that such a work keeps in place, whichever other work goes.
	owned map[model.Key]bool
}

func stayingOn(v model.View, planned options, cluster string, isDoomed map[model.UID]bool) staying {
	found := staying{owned: map[model.Key]bool{}}
	for _, work := range model.Live(read.All(v, kindWork, cluster)) {
		if isDoomed[work.UID] {
			continue
		}
		_, applied := inForce(v, work)
		for _, effect := range fates(v, planned, work) {
			if applied && effect.Fate == model.FateDeleted && !effect.MayBeKept {
				found.owned[effect.Ref.Key()] = true
			}
			effect.Fate = model.FateKept
			found.objects = append(found.objects, effect)
		}
	}
	return found
}
