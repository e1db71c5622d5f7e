package diagnose

import (
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
)

// restoredSince returns what a controller has reported missing, if that has been created again since, or nil.
func restoredSince(v model.View, o *model.Object, failure model.Cause) *model.Object {
	if failure.Reason != model.ObjectNotFound || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	said := words(evidence.Said(failure.Evidence[0]))
	for _, named := range links.Needed(v, o) {
		if said.miss(named.Ref()) && controllers.PredatesObject(v, o, &failure, named) {
			return named
		}
	}
	return nil
}

// yetToRetry is the cause for a controller whose last error has been mended.
func (d *Diagnoser) yetToRetry(v model.View, o *model.Object, finalizer string, restored *model.Object) model.Cause {
	cause := d.finder.Controller(v, o, finalizer, d.Catalogue.Lookup(finalizer, o.Type.Kind))
	cause.Evidence = append([]model.Evidence{evidence.Restored{Object: restored.Ref()}}, cause.Evidence...)
	return cause
}
