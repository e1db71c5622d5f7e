package capi

import (
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

const infrastructureGroup = "infrastructure." + group

// providerWaits finds what an infrastructure provider needs for the deletion of its own object, and has gone.
func providerWaits(v model.View, o *model.Object, _ string) []model.Wait {
	if o.Type.Group != infrastructureGroup || v.Partial() || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	if waits := goneMachine(v, o); len(waits) > 0 {
		return waits
	}
	return goneInfrastructure(v, o)
}

// goneMachine finds the Machine that a provider fetches before it looks at the deletion of its own machine.
// A Machine outlasts that, unless it is forced.
func goneMachine(v model.View, o *model.Object) []model.Wait {
	for _, owner := range o.Owners {
		key := model.Key{Kind: kindMachine, Namespace: o.Namespace, Name: owner.Name}
		if owner.Key().Kind != kindMachine {
			continue
		}
		// A provider gets its Machine by name, and does not compare the UID.
		switch _, presence := v.Get(key); presence {
		case model.Absent:
			return model.Because(model.Cause{
				Reason:     model.OwnerMissing,
				Subject:    model.RefTo(key, o.Type.Version),
				Confidence: model.Likely,
				Evidence:   []model.Evidence{evidence.Owns{Dependent: o.Ref()}},
				Fixes:      []model.Fix{model.Advice(model.FixReadLog, model.LookAtLog, o.Ref())},
			})
		case model.Unreadable:
			v.Assume(kindMachine)
		}
	}
	return nil
}

// goneInfrastructure finds the provider's cluster, which it fetches next. Cluster API deletes that after the last
// Machine, but a Namespace or Helm deletes both at once.
func goneInfrastructure(v model.View, o *model.Object) []model.Wait {
	cluster := clusterOf(v, o)
	if cluster == nil || !strings.HasSuffix(o.Type.Kind, "Machine") {
		return nil
	}
	infrastructure := bodyOf(v, cluster).Spec.Infrastructure
	key := model.Key{Kind: infrastructure.kind(), Namespace: o.Namespace, Name: infrastructure.Name}
	t, _ := v.Type(key.Kind)
	if t == nil {
		return nil
	}
	switch _, presence := v.Get(key); presence {
	case model.Absent:
		return model.Because(model.Cause{
			Reason:     model.ReferenceMissing,
			Subject:    model.RefTo(key, t.Version),
			Confidence: model.Likely,
			Evidence:   []model.Evidence{evidence.NamedBy{Object: cluster.Ref(), Field: "spec.infrastructureRef"}},
			Fixes:      []model.Fix{model.Advice(model.FixRestore, model.LookAtManifest, cluster.Ref())},
		})
	case model.Unreadable:
		v.Assume(key.Kind)
	}
	return nil
}

// infrastructureCluster returns the provider's cluster for one of its machines. It names the credentials of all.
func infrastructureCluster(v model.View, o *model.Object) *model.Object {
	if o.Type.Group != infrastructureGroup || !strings.Contains(o.Type.Kind, "Machine") {
		return nil
	}
	cluster := clusterOf(v, o)
	if cluster == nil {
		return nil
	}
	infrastructure := bodyOf(v, cluster).Spec.Infrastructure
	return read.Lookup(v, infrastructure.kind(), o.Namespace, infrastructure.Name)
}
