package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
)

func TestWhoseWarningItIsAndWhetherItStillHolds(t *testing.T) {
	const runs = "likely pods-ready Deployment sys/kiln-operator: read-log restart force"
	warned := func(held, reporter, reason, age string) []string {
		return []string{held, installed("kiln-operator", ownRights, 1), `{apiVersion: v1, kind: Event,
  metadata: {name: a/e}, type: Warning, involvedObject: {uid: pot}, message: no fuel,
  source: {component: ` + reporter + "}, reason: " + reason + ", lastTimestamp: " + age + "}"}
	}
	alone := pot("manager", "")
	shared := strings.Replace(alone, "kiln.io/cool", "kiln.io/cool, glaze.dev/dry", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "it keeps coming",
			Manifests: warned(alone, "kiln-operator", "DeleteFailed", "10m"),
			Want:      []string{"certain cleanup-failed Pot a/pot: inspect force"},
		},
		{
			Name:      "it has stopped",
			Manifests: warned(alone, "kiln-operator", "DeleteFailed", "40m"),
			Want:      []string{"likely cleanup-failed Pot a/pot: inspect force"},
		},
		{
			Name:      "its reporter is named for the other finalizer",
			Manifests: warned(shared, "glaze-operator", "DeleteFailed", "1m"),
			Want:      []string{runs, "likely cleanup-failed Pot a/pot: inspect force"},
		},
		{Name: "a policy engine's audit", Manifests: warned(alone, "scan", "PolicyViolation", "1m"), Want: []string{runs}},
	})
}
