package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
)

func TestAReportOnOtherWorkHidesNothing(t *testing.T) {
	failing := func(conditionType string) string {
		return withStatus(`conditions: [{type: ` + conditionType + `, status: "False", reason: CheckFailed,
    message: no such host, lastTransitionTime: 1m}]`)
	}
	warning := func(message string) string {
		return strings.Replace(warningBy("kiln", "Amiss", message), "uid: web", "uid: thing", 1)
	}
	const (
		dependent = `{apiVersion: v1, kind: ConfigMap, metadata: {name: a/lid, deleted: 1h, finalizers: [example.com/hold],
  ownerReferences: [{apiVersion: x.io/v1, kind: Thing, name: thing}]}}`
		sure, aside = "certain endpoint-unreachable Thing a/thing: inspect force",
			"likely endpoint-unreachable Thing a/thing: inspect force"
	)
	var cases []modeltest.Case
	for name, test := range map[string]struct{ manifests, want []string }{
		"alone, it is only likely": {[]string{failing("ServerAvailable")}, []string{aside}},
		"a dependent comes first": {
			[]string{failing("ServerAvailable"), dependent}, []string{unknown[0], strings.TrimSuffix(aside, " force")},
		},
		"a sync that was stopped": {
			[]string{byKiln, strings.ReplaceAll(warning("failed: Operation terminated"), "Amiss", "OperationCompleted")},
			[]string{"likely cleanup-failed Thing a/thing: inspect force"},
		},
		"but not before Ready": {[]string{failing("Ready"), dependent}, []string{sure, unknown[0]}},
		"an error of the deletion decides": {
			[]string{failing("ServerAvailable"), warning("cannot delete it: not empty")},
			[]string{"certain still-in-use Thing a/thing: inspect force"},
		},
		"unless it is a conflict": {
			[]string{failing("ServerAvailable"), warning("cannot remove finalizer: the object has been modified")},
			[]string{sure},
		},
		"or would call force safe": {
			[]string{failing("ServerAvailable"), warning("cannot delete thing: NoSuchThing")}, []string{sure},
		},
		"the credentials are no aside": {[]string{failing("ValidIdentityProvider")}, []string{sure}},
		"unless it gives no reason":    {[]string{failing("ServerAvailable"), warning("cannot delete it")}, []string{sure}},
	} {
		cases = append(cases, modeltest.Case{Name: name, Manifests: append(test.manifests, running), Want: test.want})
	}
	modeltest.InTurn(t, systems, cases)
}

func TestAGuestIsNotChargedWithTheErrorOfTheTypesOwnController(t *testing.T) {
	gone := `status: {conditions: [{type: Ready, status: "False", lastTransitionTime: 1m,
  message: 'failed to delete it: NoSuchThing'}]},`
	modeltest.Check(t, systems, []modeltest.Case{{
		Name:      "so that forcing its finalizer is not called safe",
		Manifests: []string{held("x.io/cool, glaze.io/dry", "kiln", gone), running},
		Want:      []string{"likely already-gone Thing a/thing: inspect force", noFailure},
	}})
}
