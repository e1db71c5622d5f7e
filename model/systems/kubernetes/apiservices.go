package kubernetes

import (
	"cmp"
	"regexp"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

type apiServiceBody struct {
	Spec struct {
		Service serviceRef `json:"service,omitzero"`
	} `json:"spec"`
	read.Status
}

var apiServiceShape = read.Declare[apiServiceBody](read.Kinds(model.KindAPIService))

var staleGroupVersion = regexp.MustCompile(`([a-z0-9.-]+)/(v[a-z0-9]+): `)

// unavailableAPIs finds the APIs that keep every Namespace from finishing, even an empty one.
func unavailableAPIs(v model.View, request admission) []model.Cause {
	causes := read.Once(v, "kubernetes.apis", func() []model.Cause {
		var causes []model.Cause
		for _, api := range read.Visible(v, model.KindAPIService, "") {
			if api.Labels.Has(read.LocalAPILabel) {
				continue
			}
			body, known := apiServiceShape.Of(v, api)
			if available := body.Status.Status.Conditions.Get("Available"); known && available.Status == "False" {
				causes = append(causes, apiCause(v, api, model.Certain, available))
			}
		}
		return causes
	})
	if len(causes) > 0 {
		return causes
	}

	// The namespace controller's word stands in for an APIService that cannot be read, or that hangs.
	failure := read.Conditions(v, request.object).Get("NamespaceDeletionDiscoveryFailure")
	if !failure.True() {
		return nil
	}
	for _, match := range staleGroupVersion.FindAllStringSubmatch(failure.Message, -1) {
		key := model.Key{Kind: model.KindAPIService, Name: match[2] + "." + match[1]}
		if api, presence := v.Get(key); api != nil {
			causes = append(causes, apiCause(v, api, model.Likely, failure))
		} else if presence != model.Absent || v.Partial() {
			causes = append(causes, unseenAPICause(model.RefTo(key, "v1"), failure))
		}
	}
	return causes
}

// apiFaults holds the reasons of an APIService's Available condition that are about its Service.
var apiFaults = map[string]evidence.Fault{
	"ServiceNotFound":   evidence.NoService,
	"EndpointsNotFound": evidence.NoEndpoints,
	"MissingEndpoints":  evidence.NoEndpoints,
}

func apiCause(v model.View, api *model.Object, confidence model.Confidence, witness model.Condition) model.Cause {
	backend := clientConfig{Service: apiServiceShape.Assumed(v, api).Spec.Service}.callsFail()
	backend.Fault = cmp.Or(apiFaults[witness.Reason], backend.Fault)
	remove := model.NewFix(model.FixDeleteAPIService, model.DeleteStep(api, api.Policy()))
	return model.Cause{
		Reason:     model.APIServiceUnavailable,
		Subject:    api.Ref(),
		Confidence: confidence,
		Evidence:   []model.Evidence{evidence.Condition{Condition: witness}, backend},
		Fixes:      append(restoreBackend(v, backend), remove),
	}
}

func unseenAPICause(api model.Ref, witness model.Condition) model.Cause {
	return model.Cause{
		Reason:     model.APIServiceUnavailable,
		Subject:    api,
		Confidence: model.Likely,
		Evidence:   []model.Evidence{evidence.Condition{Condition: witness}},
		Fixes:      []model.Fix{model.Advice(model.FixRestore, model.Describe, api)},
	}
}
