package gitops_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/gitops"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

func TestWhatWillBePutBack(t *testing.T) {
	const (
		byFlux = "labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: flux}"
		byArgo = "annotations: {argocd.argoproj.io/tracking-id: 'shop:/ConfigMap:a/settings'}"
	)
	kustomization := func(spec string) string {
		return "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: flux/apps}, spec: {" +
			spec + "}}"
	}
	application := func(policy string) string {
		return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: argocd/shop}, spec: {syncPolicy: {" +
			policy + "}}}"
	}
	for _, test := range []struct{ name, mark, applier, note string }{
		{"Flux", byFlux, kustomization(""), "Flux will put ConfigMap a/settings back. Take that out"},
		{"Flux, suspended", byFlux, kustomization("suspend: true"), "is resumed"},
		{"Argo CD that heals", byArgo, application("automated: {selfHeal: true}"), "Take that out of Application"},
		{"Argo CD by hand", byArgo, application(""), "next syncs"},
		{"Argo CD elsewhere", byArgo, "", "may be on another cluster"},
		{"a copied annotation", strings.Replace(byArgo, "settings", "other", 1), application(""), ""},
		{"a chart's label", "labels: {app.kubernetes.io/instance: shop}", "", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			target := "{apiVersion: v1, kind: ConfigMap, metadata: {name: a/settings, " + test.mark + "}}"
			cluster := modeltest.New(t, model.Systems{gitops.System{}, kubernetes.System{}}, target, test.applier)
			p := cluster.Delete("ConfigMap a/settings", "")
			if test.note == "" {
				modeltest.Weighs(t, p, model.Ordinary)
			} else {
				modeltest.Weighs(t, p, model.Wide, test.note)
			}
		})
	}
}
