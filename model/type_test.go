package model_test

import (
	"testing"

	"github.com/limbo/limbo/model"
)

func TestResolveTypeAsKubectlDoes(t *testing.T) {
	types := []*model.Type{
		{Version: "v1", Kind: "Service", Resource: "services", ShortNames: []string{"svc"}},
		{Group: "serving.x.io", Version: "v1", Kind: "Service", Resource: "services"},
		{Group: "y.io", Version: "v2", Kind: "Svc", Resource: "svcs"},
	}
	for name, want := range map[string]string{
		"Service":                  "services",
		"services.serving.x.io":    "services.serving.x.io",
		"services.v1.serving.x.io": "services.serving.x.io",
		"service.serving":          "services.serving.x.io",
		"svc":                      "svcs.y.io",
		"nothing":                  "",
	} {
		got := ""
		if found, err := model.ResolveType(types, name); err == nil {
			got = found.Name()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
