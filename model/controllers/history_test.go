package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
)

func TestTheLatestReportDecides(t *testing.T) {
	warning := func(message, ago string) string {
		return `{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, reason: DeleteFailed,
  involvedObject: {uid: thing}, message: '` + message + `', lastTimestamp: ` + ago + `}`
	}
	secret := func(ago string) string {
		return "{apiVersion: v1, kind: Secret, metadata: {name: a/key, created: " + ago + "}}"
	}
	const newPod = "{apiVersion: v1, kind: Pod, metadata: {name: sys/kiln-1, labels: {app: kiln}, created: 1m}}"
	refused := withStatus(`conditions: [{type: Ready, status: "False", reason: DeleteFailed, message: AccessDenied,
    lastTransitionTime: 10m}]`)
	synced := withStatus(`conditions: [{type: Synced, status: "True", lastTransitionTime: 10m}]`)
	needy, lacksKey := held("x.io/cool", "kiln", "spec: {secretName: key},"), warning(`Secret "key" not found`, "5m")
	reports := func(judgement string) []string { return []string{judgement + " Thing a/thing: inspect force"} }
	var cases []modeltest.Case
	for name, test := range map[string]struct{ manifests, want []string }{
		"a later Warning": {[]string{refused, warning("not empty", "1m")}, reports("certain still-in-use")},
		"one that would call force safe": {
			[]string{refused, warning("cannot delete thing: thing not found", "1m")}, reports("certain credentials-refused"),
		},
		"a sync a moment later": {[]string{synced, warning("not empty", "15m")}, reports("likely still-in-use")},
		"it misses another too": {
			[]string{needy, warning(`Secret "key" not found, Secret "cert" not found`, "5m"), secret("1m")},
			reports("certain object-not-found"),
		},
		"a later condition": {[]string{refused, warning("not empty", "15m")}, reports("certain credentials-refused")},
		"a later sync":      {[]string{synced, warning("not empty", "25m")}, []string{noFailure}},
		"an earlier sync":   {[]string{synced, warning("not empty", "1m")}, reports("certain still-in-use")},
		"a lost race": {
			[]string{byKiln, warning("the object has been modified", "1m")}, reports("likely cleanup-failed"),
		},
		"what it missed is back":   {[]string{needy, lacksKey, secret("1m")}, []string{noFailure}},
		"it missed what was there": {[]string{needy, lacksKey, secret("9m")}, reports("certain object-not-found")},
		"a new Pod fails too":      {[]string{byKiln, newPod, warning("not empty", "5s")}, reports("certain still-in-use")},
	} {
		cases = append(cases, modeltest.Case{Name: name, Manifests: append(test.manifests, running), Want: test.want})
	}
	modeltest.Check(t, systems, append(cases, modeltest.Case{
		Name: "what it missed is back, and it runs out of sight",
		Manifests: []string{
			pot("manager", "spec: {secretName: key},"), strings.Replace(lacksKey, "thing", "pot", 1), secret("1m"),
		},
		Want: []string{"likely object-not-found Pot a/pot: inspect force"},
	}))

	restarted := modeltest.New(t, systems, byKiln, newPod, warning("not empty", "5m"), running)
	var report *model.Report
	restarted.Run(modeltest.Fault{}, func(v model.View) { report = restarted.Planner().Report(v, model.Focus{}) })
	modeltest.Same(t, []string{modeltest.Brief(report.Causes[0])}, "likely controller-starting Deployment sys/kiln: wait")
}
