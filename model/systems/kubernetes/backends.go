package kubernetes

import (
	"slices"

	"github.com/limbo/limbo/model"
)

type serviceRef struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

// clientConfig is how the API server reaches a webhook. A URL can hold a credential, so only
// its presence is kept.
type clientConfig struct {
	Service serviceRef `json:"service,omitzero"`
	URL     present    `json:"url,omitempty"`
}

type present bool

func (p *present) UnmarshalJSON([]byte) error {
	*p = true
	return nil
}

type serviceBody struct {
	Spec struct {
		Type string `json:"type,omitempty"`
	} `json:"spec"`
}

// endpointsBody fits both an EndpointSlice and the older Endpoints.
type endpointsBody struct {
	Endpoints []struct {
		Conditions struct {
			Ready *bool `json:"ready,omitempty"`
		} `json:"conditions"`
	} `json:"endpoints,omitempty"`
	Subsets []struct {
		Addresses []struct{} `json:"addresses,omitempty"`
	} `json:"subsets,omitempty"`
}

func (b endpointsBody) ready() bool {
	for _, endpoint := range b.Endpoints {
		if ready := endpoint.Conditions.Ready; ready == nil || *ready {
			return true
		}
	}
	for _, subset := range b.Subsets {
		if len(subset.Addresses) > 0 {
			return true
		}
	}
	return false
}

// fault says why the backend cannot answer. It is empty if it may, and for a URL, since
// limbo dials only the cluster.
func (c clientConfig) fault(v model.View) (string, model.Confidence) {
	if c.Service.Name == "" {
		return "", model.Unknown
	}
	confidence, absence := model.Absence(v)
	name := "Service " + c.Service.Namespace + "/" + c.Service.Name
	service, presence := v.Get(model.Key{Kind: kindService, Namespace: c.Service.Namespace, Name: c.Service.Name})
	if model.Lacks(v, presence) {
		return name + " " + absence, confidence
	}
	if service == nil {
		return "", model.Unknown
	}
	if body, _ := model.Read[serviceBody](v, service); body.Spec.Type == "ExternalName" {
		return "", model.Unknown
	}
	lists, presence := v.List(model.Query{
		Kind: kindEndpointSlice, Namespace: service.Namespace, Label: model.Pair{Key: "kubernetes.io/service-name", Value: service.Name},
	})
	if endpoints := model.Lookup(v, kindEndpoints, service.Namespace, service.Name); endpoints != nil {
		lists = append(lists, endpoints)
	}
	mayAnswer := slices.ContainsFunc(lists, func(list *model.Object) bool {
		body, known := model.Read[endpointsBody](v, list)
		return !known || body.ready()
	})
	if mayAnswer || presence != model.Found {
		return "", model.Unknown
	}
	return name + " has no ready endpoints", confidence
}
