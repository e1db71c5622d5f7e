package read

import "github.com/limbo/limbo/model"

// LocalAPILabel marks the APIServices that the API server keeps for what it serves itself.
const LocalAPILabel = "kube-aggregator.kubernetes.io/automanaged"

type apiServiceBackend struct {
	Spec struct {
		Service *struct{} `json:"service,omitempty"`
	} `json:"spec"`
}

var apiServiceShape = Declare[apiServiceBackend](Kinds(model.KindAPIService))

// MayBeAggregated reports whether a server other than kube-apiserver serves a type, for all that limbo can read.
func MayBeAggregated(v model.View, t *model.Type) bool {
	if api, _ := v.Get(model.Key{Kind: model.KindAPIService, Name: t.Version + "." + t.Group}); api != nil {
		if api.Labels.Has(LocalAPILabel) {
			return false
		}
		body, known := apiServiceShape.Of(v, api)
		return !known || body.Spec.Service != nil
	}
	if t.BuiltIn() {
		return false
	}
	crd, _ := v.Get(model.Key{Kind: model.KindCRD, Name: t.Name()})
	return crd == nil
}
