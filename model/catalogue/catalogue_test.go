package catalogue_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/catalogue"
)

func TestLookup(t *testing.T) {
	c := catalogue.New([]model.FinalizerEntry{{Names: []string{"karpenter.*"}, Workload: "mine"}}, nil)
	for _, want := range []struct{ finalizer, kind, workload string }{
		{"finalizers.fluxcd.io", "Kustomization", "kustomize-controller"},
		{"finalizers.fluxcd.io", "HelmRelease", "helm-controller"},
		{"finalizers.fluxcd.io", "Receiver", ""},
		{"resources-finalizer.argocd.argoproj.io/background", "Application", "argocd-application-controller"},
		{"cephblockpool.ceph.rook.io", "CephBlockPool", "rook-ceph-operator"},
		{"awsmachine.infrastructure.cluster.x-k8s.io", "AWSMachine", "capa-controller-manager"},
		{"karpenter.sh/termination", "Node", "mine"},
	} {
		if got := c.Lookup(want.finalizer, want.kind).Workload; got != want.workload {
			t.Errorf("%s on %s: got %q, want %q", want.finalizer, want.kind, got, want.workload)
		}
	}
}

func TestWhatIsNotKnownIsNotSaidAsIfItWere(t *testing.T) {
	c := catalogue.New(nil, nil)
	for finalizer, want := range map[string]string{
		"service.kubernetes.io/load-balancer-cleanup": "(unconfirmed)",
		"kopf.zalando.org/KopfFinalizerMarker":        "Cost unknown",
		"example.com/anything":                        "Cost unknown",
	} {
		if got := c.Lookup(finalizer, "Service").Cost(); !strings.Contains(got, want) {
			t.Errorf("%s: %q", finalizer, got)
		}
	}
}
