package systems_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/gitops"
	"github.com/limbo/limbo/model/systems/karmada"
	"github.com/limbo/limbo/model/systems/kubernetes"
	"github.com/limbo/limbo/model/systems/ocm"
)

func TestAFixWarnsOfWhatMayUndoIt(t *testing.T) {
	const (
		pot = `{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln}}`
		applied = `{apiVersion: work.open-cluster-management.io/v1, kind: AppliedManifestWork, metadata: {name: hash-w},
  spec: {manifestWorkName: w}}`
		byOCM = `ownerReferences: [
  {apiVersion: work.open-cluster-management.io/v1, kind: AppliedManifestWork, name: hash-w}]`
		byKarmada = `labels: {karmada.io/managed: "true"},
  annotations: {work.karmada.io/namespace: karmada-es-m, work.karmada.io/name: w}`
	)
	systems := model.Systems{ocm.System{}, karmada.System{}, gitops.System{}, kubernetes.System{}}
	for marks, want := range map[string]string{
		byOCM:     "may undo this: OCM's agent applies Deployment sys/kiln from ManifestWork w",
		byKarmada: "may undo this: Karmada applies Deployment sys/kiln",
		"labels: {kustomize.toolkit.fluxcd.io/name: apps}": "Flux may undo this: Kustomization apps applies",
		"labels: {app.kubernetes.io/instance: kiln}":       "",
	} {
		stopped := "{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln, " + marks + "}, spec: {replicas: 0}}"
		cluster := modeltest.New(t, systems, pot, applied, stopped)
		p := cluster.Fix(cluster.Report().Causes[0], model.FixStart)
		modeltest.Weighs(t, p, model.Ordinary, want)
		for _, note := range p.Notes {
			if want == "" && strings.Contains(note.Text, "undo") {
				t.Errorf("with %s: %s", marks, note.Text)
			}
		}
	}
}

func TestAPlanThatPutsSomethingBackReconfiguresNothing(t *testing.T) {
	step := model.Step{Verb: model.VerbPatch, Field: model.NewField("Fail", "webhooks"), Object: &model.Object{}}
	choosing := func(fix model.FixID) model.Intent {
		return model.Intent{Action: model.ActionFix, Fixes: []model.FixChoice{{Fix: fix}}}
	}
	for name, test := range map[string]struct {
		intent model.Intent
		want   int
	}{
		"fail-open":   {choosing(model.FixFailOpen), 1},
		"fail-closed": {choosing(model.FixFailClosed), 0},
		"undo":        {model.Intent{Action: model.ActionUndo}, 0},
	} {
		p := model.Plan{Intent: test.intent, Tasks: []model.Task{{Steps: []model.Step{step}}}}
		if got := len(p.Reconfigured()); got != test.want {
			t.Errorf("%s: got %d objects, want %d", name, got, test.want)
		}
	}
}
