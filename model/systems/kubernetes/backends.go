package kubernetes

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
)

const serviceNameLabel = "kubernetes.io/service-name"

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
		Type     string            `json:"type,omitempty"`
		Selector map[string]string `json:"selector,omitempty"`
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

var (
	serviceShape   = read.Declare[serviceBody](read.Kinds(model.KindService))
	endpointsShape = read.Declare[endpointsBody](read.Kinds(kindEndpoints, kindEndpointSlice))
)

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

// callsFail is the evidence for a backend that fails for no reason that limbo can see.
func (c clientConfig) callsFail() evidence.Backend {
	backend := evidence.Backend{Fault: evidence.CallsFail}
	if c.Service.Name != "" {
		key := model.Key{Kind: model.KindService, Namespace: c.Service.Namespace, Name: c.Service.Name}
		backend.Service = model.RefTo(key, "v1")
	}
	return backend
}

// fault reports a Service that cannot answer. It knows nothing of a URL, since limbo dials only the cluster.
func (c clientConfig) fault(v model.View) (evidence.Backend, bool) {
	backend := c.callsFail()
	if c.Service.Name == "" {
		return backend, false
	}
	service, presence := v.Get(backend.Service.Key())
	if service == nil {
		backend.Fault = evidence.NoService
		return backend, read.Lacks(v, presence)
	}
	backend.Fault = evidence.NoEndpoints
	return backend, !mayAnswer(v, service)
}

func mayAnswer(v model.View, service *model.Object) bool {
	if body, known := serviceShape.Of(v, service); !known || body.Spec.Type == "ExternalName" {
		return true
	}
	label := pairs.Pair{Key: serviceNameLabel, Value: service.Name}
	lists, presence := v.List(model.Query{Kind: kindEndpointSlice, Namespace: service.Namespace, Label: label})
	if endpoints := read.Lookup(v, kindEndpoints, service.Namespace, service.Name); endpoints != nil {
		lists = append(lists, endpoints)
	}
	return presence != model.Found || slices.ContainsFunc(lists, func(list *model.Object) bool {
		body, known := endpointsShape.Of(v, list)
		return !known || body.ready()
	})
}

// restoreBackend returns the fix that brings a backend back. With no Service there is nothing in the cluster
// to restore, and a namespace that is being deleted takes no new Pod.
func restoreBackend(v model.View, backend evidence.Backend) []model.Fix {
	if backend.Service.Name == "" || backend.Fault == evidence.NoService {
		return nil
	}
	if backend.Fault == evidence.NoEndpoints && read.Terminating(v, backend.Service.Namespace) {
		return nil
	}
	fix := model.Advice(model.FixRestore, model.Describe, backend.Service)
	v.Optionally(func() {
		service, _ := v.Get(backend.Service.Key())
		if service == nil {
			return
		}
		fix.Look.Object = service.Ref()
		selector := serviceShape.Assumed(v, service).Spec.Selector
		if start, stopped := controllers.StartBackend(v, service.Namespace, selector); stopped {
			fix = start
		}
	})
	return []model.Fix{fix}
}
