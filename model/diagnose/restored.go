package diagnose

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
)

// yetToRetry returns the cause for a controller that runs, if all that it has reported is that it misses one object,
// and that has been created since.
func (d *Diagnoser) yetToRetry(v model.View, o *model.Object, finalizer string, failure model.Cause) []model.Wait {
	if failure.Reason != model.ObjectNotFound || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	for _, named := range links.Needed(v, o) {
		if !missesOnly(failure, named) || !controllers.PredatesObject(v, o, &failure, named) {
			continue
		}
		cause := d.finder.Controller(v, o, finalizer, d.Catalogue.Lookup(finalizer, o.Type.Kind))
		if cause.Reason == model.PodsReady {
			restored := evidence.Restored{Object: named.Ref(), At: named.Created}
			cause.Evidence = slices.Insert(cause.Evidence, 0, model.Evidence(restored))
			return model.Because(cause)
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
