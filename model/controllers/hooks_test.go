package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/gitops"
	"github.com/limbo/limbo/model/systems/helm"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

func TestAHookOfADeletion(t *testing.T) {
	const (
		toShop   = "spec: {targetNamespace: shop},"
		ofHelm   = "created: 50m, annotations: {helm.sh/hook: 'pre-upgrade,pre-delete'}"
		ofArgo   = "created: 50m, annotations: {argocd.argoproj.io/hook: PostDelete, argocd.argoproj.io/tracking-id: "
		instance = ", labels: {app.kubernetes.io/instance: "
		pending  = "likely cleanup-job-pending Job shop/shop-pot-sweep: read-log force"
		runs     = "likely pods-ready Deployment sys/kiln: read-log restart force"
		fails    = "certain cleanup-failed Pot a/pot: inspect force"
	)
	failing := func(message string) string {
		return toShop + `status: {conditions: [{type: Ready, status: "False", reason: UninstallFailed,
  lastTransitionTime: 1m, message: '` + message + `'}]},`
	}
	var cases []modeltest.Case
	for _, test := range []struct{ name, fields, job, want string }{
		{"of Argo CD", "spec: {destination: {namespace: shop}},", ofArgo + "'pot:batch/Job:shop/j'}", pending},
		{"of an Application in any namespace", toShop, ofArgo + "'a_pot:batch/Job:shop/j'}", pending},
		{"of another Application", toShop, ofArgo + "'jug:batch/Job:shop/j'}", runs},
		{"of its release", "spec: {targetNamespace: shop, releaseName: clay},", ofHelm + instance + "clay}", pending},
		{"of another release", toShop, ofHelm + instance + "shop-pot-lid}", runs},
		{"with nothing but its name", toShop, ofHelm, pending},
		{"in a namespace that it does not name", "", ofHelm + instance + "pot}", runs},
		{"of an upgrade", toShop, "created: 50m, annotations: {helm.sh/hook: pre-upgrade}", runs},
		{"left from an earlier uninstall", toShop, "created: 2h, annotations: {helm.sh/hook: pre-delete}", runs},
		{"that an error speaks of", failing("failed pre-delete: job failed"), ofHelm, pending + "\n" + fails},
		{"beside a timeout", failing("timed out waiting for the condition"), ofHelm, pending + "\n" + fails},
		{"beside another error", failing("no fuel"), ofHelm, fails},
	} {
		job := "{apiVersion: batch/v1, kind: Job, metadata: {name: shop/shop-pot-sweep, " + test.job + "}}"
		release := strings.Replace(pot("kiln", test.fields), "kiln.io/cool", "kiln.io/helm-uninstall", 1)
		cases = append(cases, modeltest.Case{
			Name:      test.name,
			Manifests: []string{release, installed("kiln", ownRights, 1), job},
			Want:      strings.Split(test.want, "\n"),
		})
	}
	cases = append(cases, modeltest.Case{
		Name: "of the release that it is a part of",
		Manifests: []string{
			pot("kiln", ""), installed("kiln", ownRights, 1),
			"{apiVersion: batch/v1, kind: Job, metadata: {name: a/sweep, " + ofHelm + instance + "pot}}}",
		},
		Want: []string{runs},
	})
	modeltest.Check(t, model.Systems{gitops.System{}, helm.System{}, kubernetes.System{}}, cases)
}
