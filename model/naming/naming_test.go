package naming_test

import (
	"testing"

	"github.com/limbo/limbo/model/naming"
)

func TestProject(t *testing.T) {
	for name, want := range map[string]string{
		"postgresql.sql.crossplane.io": "crossplane", "karpenter.k8s.aws": "karpenter",
		"karpenter.sh/termination":        "karpenter",
		"infrastructure.cluster.x-k8s.io": "cluster", "example.com/cleanup": "", "myFinalizer": "",
	} {
		if got := naming.Project(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestHas(t *testing.T) {
	for _, test := range []struct {
		name, term string
		want       bool
	}{
		{"kiln-operator", "kiln", true},
		{"kilns-operator", "kiln", false},
		{"projectcapsule", "capsule", true},
		{"chaosmesh-manager", "chaos-mesh", true},
		{naming.Dashed("PrometheusOperator"), "operator", true},
	} {
		if got := naming.Has(test.name, test.term); got != test.want {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}
