package diagnose_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

const kiln = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: sys/kiln}, status: {readyReplicas: 1}}`

func TestAnOperatorsFinalizerOnWhatItsResourceOwns(t *testing.T) {
	const (
		pot     = "{apiVersion: kiln.io/v1, kind: Pot, metadata: {name: a/pot}}"
		noPot   = "{apiVersion: kiln.io/v1, kind: Pot, metadata: {name: a/pot, absent: true}}"
		newPot  = "{apiVersion: kiln.io/v1, kind: Pot, metadata: {name: a/pot, uid: another}}"
		runs    = "likely pods-ready Deployment sys/kiln: read-log restart force"
		missing = "likely owner-missing Pot a/pot: read-log force"
		secret  = `{apiVersion: v1, kind: Secret, metadata: {name: a/key, deleted: 1h, finalizers: [kiln.io/keep],
  manager: kiln, ownerReferences: [{apiVersion: kiln.io/v1, kind: Pot, name: pot}]}}`
	)
	with := func(old, replacement string) string { return strings.Replace(secret, old, replacement, 1) }
	var cases []modeltest.Case
	for _, test := range []struct{ name, held, owner, want string }{
		{"the owner has gone", secret, noPot, missing},
		{"another has its name", secret, newPot, missing},
		{"the owner lives", secret, pot, "likely owner-not-deleted Pot a/pot: read-log force"},
		{"a Pod under an owner that lives", with("Secret", "Pod"), pot, runs},
		{"a type of another project", with("v1, kind: Secret", "net.io/v1, kind: Net"), noPot, missing},
		{"a type of its own project", with("v1, kind: Secret", "kiln.io/v1, kind: Lid"), noPot, runs},
		{"a finalizer with a bare label", with("kiln.io/keep", "kiln/keep"), noPot, missing},
		{"a young deletion", with("1h", "1s"), noPot, runs},
		{"another project's finalizer", with("kiln.io/keep", "glaze.io/keep"), noPot, runs},
	} {
		cases = append(cases, modeltest.Case{
			Name: test.name, Manifests: []string{test.held, test.owner, kiln}, Want: []string{test.want},
		})
	}
	modeltest.Check(t, model.Systems{kubernetes.System{}}, cases)
}

func TestAFinalizerThatEndsInAUIDIsKeptForThatObject(t *testing.T) {
	const (
		uid    = "41fe8583-0000-4c6c-a2f5-33c0fe8bb27c"
		runs   = "likely pods-ready Deployment sys/kiln: read-log restart force"
		secret = `{apiVersion: v1, kind: Secret,
  metadata: {name: a/key, deleted: 1h, manager: kiln, finalizers: [kiln.io/used-by-` + uid + `]}}`
	)
	var cases []modeltest.Case
	for _, test := range []struct{ name, group, metadata, want string }{
		{"it lives", "kiln.io", "uid: " + uid, "likely user-not-deleted Pot pot: inspect force"},
		{"it is deleting", "kiln.io", "deleted: 1h, manager: kiln, finalizers: [kiln.io/fire], uid: " + uid, runs},
		{"another has its name", "kiln.io", "uid: another", runs},
		{"it is of another API group", "glaze.io", "uid: " + uid, runs},
	} {
		pot := "{apiVersion: " + test.group + "/v1, kind: Pot, metadata: {name: pot, " + test.metadata + "}}"
		cases = append(cases, modeltest.Case{
			Name: test.name, Manifests: []string{secret, pot, kiln}, Want: []string{test.want},
		})
	}
	unused := strings.Replace(secret, "used-by", "cleanup", 1)
	cases = append(cases, modeltest.Case{
		Name: "nothing speaks of a use", Manifests: []string{unused, cases[0].Manifests[1], kiln}, Want: []string{runs},
	})
	modeltest.Check(t, model.Systems{kubernetes.System{}}, cases)
}

func TestAQualifierBeforeAKindStillMakesAReference(t *testing.T) {
	const shelf = "{apiVersion: kiln.io/v1, kind: Shelf, metadata: {name: a/top, absent: true}}"
	var cases []modeltest.Case
	for field, want := range map[string]string{
		"primaryShelfRef": "likely reference-missing Shelf a/top: restore force",
		"cloudShelfRef":   "likely pods-ready Deployment sys/kiln: read-log restart force",
	} {
		pot := `{apiVersion: kiln.io/v1, kind: Pot, spec: {` + field + `: {name: top}},
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln}}`
		cases = append(cases, modeltest.Case{Name: field, Manifests: []string{pot, shelf, kiln}, Want: []string{want}})
	}
	modeltest.Check(t, model.Systems{kubernetes.System{}}, cases)
}
