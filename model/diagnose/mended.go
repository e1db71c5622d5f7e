package diagnose

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/symptom"
)

// unlessMended returns a failure as it is or, if all of it has been put right since, the controller that runs.
func (d *Diagnoser) unlessMended(v model.View, o *model.Object, finalizer string, failure model.Cause) model.Cause {
	mendable := []model.Reason{
		model.ObjectNotFound, model.CleanupForbidden, model.EndpointUnreachable, model.CleanupFailed,
	}
	if !slices.Contains(mendable, failure.Reason) || !v.Origin().Has(model.FacetReferences) {
		return failure
	}
	controller := d.finder.Controller(v, o, finalizer, d.Catalogue.Lookup(finalizer, o.Type.Kind))
	if controller.Reason != model.PodsReady {
		return failure
	}
	var since model.Evidence
	switch reported := controllers.LastReported(v, o, failure.Evidence); {
	case reported.IsZero():
	case failure.Reason == model.ObjectNotFound:
		since = restored(v, o, failure, reported)
	default:
		since = d.mended(v, o, failure, controller, reported)
	}
	if since == nil {
		return failure
	}
	controller.Evidence = slices.Insert(controller.Evidence, 0, since)
	return controller
}

// restored finds that the one object which a failure misses has been created since, or returns nil.
func restored(v model.View, o *model.Object, failure model.Cause, reported time.Time) model.Evidence {
	for _, named := range links.Needed(v, o) {
		if missesOnly(failure, named) && named.Created.After(reported) {
			return evidence.Restored{Object: named.Ref(), At: named.Created}
		}
	}
	return nil
}

func missesOnly(failure model.Cause, named *model.Object) bool {
	return !slices.ContainsFunc(failure.Evidence, func(piece model.Evidence) bool {
		said := evidence.Said(piece)
		return said != "" && (!words(said).miss(named.Ref()) || strings.Count(said, "not found") > 1)
	})
}

// mended finds that the obstacle has gone for each of a failure's errors, or returns nil.
func (d *Diagnoser) mended(
	v model.View, o *model.Object, failure, controller model.Cause, reported time.Time,
) model.Evidence {
	var first model.Evidence
	for _, piece := range failure.Evidence {
		said := evidence.Said(piece)
		if said == "" {
			continue
		}
		if symptom.IsAggregate(said) {
			return nil
		}
		found := cmp.Or(
			controllers.GrantedSince(v, &controller, said, reported), controllers.CompletedSince(v, o, said, reported))
		for _, system := range d.Systems {
			if find := system.Profile().Mended; find != nil && found == nil {
				found = find(v, said, reported)
			}
		}
		if found == nil {
			return nil
		}
		first = cmp.Or(first, found)
	}
	return first
}
