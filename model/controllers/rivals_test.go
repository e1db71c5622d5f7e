package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
)

func TestTheWorkloadsOfOneProjectAreToldApart(t *testing.T) {
	running := func(name, kind string) string {
		withImage := strings.NewReplacer("Deployment", kind, "{serviceAcc", "{containers: [{image: kiln}], serviceAcc")
		return withImage.Replace(installed(name, typeRights, 1))
	}
	elected := func(name string) string {
		return strings.Replace(lease("sys/kiln-"+name+"-lock", "1s"), "someone", name+"-1", 1)
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "an elected controller of the type comes before the holder of its group",
			Manifests: []string{
				pot("manager", ""), installed("kiln-controller", groupRights, 1), elected("kiln-controller"),
				installed("potter", ownRights, 0), elected("potter"),
			},
			Want: []string{"likely scaled-to-zero Deployment sys/potter: start force"},
		},
		{
			Name: "the first label of the group tells a vendor's operators apart",
			Manifests: []string{
				strings.ReplaceAll(pot("manager", ""), "kiln.io", "raku.kiln.io"),
				installed("raku-operator", allRights, 0), elected("raku-operator"),
				installed("kiln-glaze-operator", allRights, 1), elected("kiln-glaze-operator"),
			},
			Want: []string{"likely scaled-to-zero Deployment sys/raku-operator: start force"},
		},
		{
			Name: "an abbreviation goes by its namespace and its image",
			Manifests: []string{
				pot("manager", ""),
				strings.NewReplacer("sys", "kiln-system", "{serviceAcc", "{containers: [{image: kiln/kl}], serviceAcc").
					Replace(installed("kl-controller", allRights, 0)),
			},
			Want: []string{"likely scaled-to-zero Deployment kiln-system/kl-controller: start force"},
		},
		{
			Name:      "a field manager that is only a role names nobody",
			Manifests: []string{pot("reconciler", ""), installed("reconciler-manager", allRights, 1)},
			Want:      []string{"unknown controller-unknown: inspect force"},
		},
		{
			Name: "a neighbour that runs the field manager's program fits as well",
			Manifests: []string{
				pot("reconciler", ""), installed("kiln-manager", ownRights, 1),
				strings.Replace(installed("shop", "", 1), "{serviceAcc", "{containers: [{image: x/reconciler}], serviceAcc", 1),
			},
			Want: []string{"unknown controller-unknown: inspect force"},
		},
		{
			Name:      "a sibling of the field manager is not it",
			Manifests: []string{pot("kiln-pot-operator", ""), installed("kiln-glaze-operator", ownRights, 1)},
			Want:      []string{"unknown controller-unknown: inspect force"},
		},
		{
			Name: "nor could it be, if the catalogue names another too",
			Manifests: []string{
				usesRBAC, installed("strimzi-cluster-operator", allRights, 1),
				`{apiVersion: kafka.strimzi.io/v1, kind: KafkaTopic,
  metadata: {name: a/orders, deleted: 1h, finalizers: [strimzi.io/topic-operator], manager: strimzi-topic-operator}}`,
			},
			Want: []string{"likely no-controller-found: reinstall force"},
		},
		{
			Name:      "a webhook that added the finalizer is its controller",
			Manifests: []string{pot("webhook", ""), installed("webhook", ownRights, 0)},
			Want:      []string{"likely scaled-to-zero Deployment sys/webhook: start force"},
		},
		{
			Name:      "another project's webhook is not",
			Manifests: []string{pot("webhook", ""), installed("webhook", "", 1)},
			Want:      []string{"likely no-controller-found: force"},
		},
		{
			Name: "a word that many kinds end in is no clue",
			Manifests: []string{
				strings.Replace(pot("manager", ""), "kiln.io/cool", "potcluster.kiln.io/cool", 1),
				installed("cluster-manager", "", 1),
			},
			Want: []string{"likely no-controller-found: force"},
		},
		{
			Name: "the finalizer spells one out",
			Manifests: []string{
				strings.Replace(pot("manager", ""), "kiln.io/cool", "kiln-route.one.kiln.io", 1),
				installed("kiln-manager", allRights, 1), installed("kiln-route", allRights, 0),
			},
			Want: []string{"likely scaled-to-zero Deployment sys/kiln-route: start force"},
		},
		{
			Name: "the same program on each node, with rights of its own",
			Manifests: []string{
				pot("manager", ""), running("kiln-controller", "Deployment"), running("kiln-node", "DaemonSet"),
			},
			Want: []string{"unknown controller-unknown: inspect force"},
		},
		{
			Name: "the same program on each node, with the account of a controller that nothing sets apart",
			Manifests: []string{
				pot("manager", ""), strings.ReplaceAll(running("controller", "Deployment"), "sys", "kiln"),
				`{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: kiln/node-server},
  spec: {template: {spec: {containers: [{image: kiln}], serviceAccountName: controller}}}}`,
			},
			Want: []string{"unknown controller-unknown: inspect force"},
		},
		{
			Name: "another project's program has the field manager's name, and is down",
			Manifests: []string{
				pot("clay-operator", ""), installed("clay-operator", "", 0), installed("ext-clay-operator", typeRights, 1),
			},
			Want: []string{"likely pods-ready Deployment sys/ext-clay-operator: read-log restart force"},
		},
		{
			Name: "a plain name goes by its namespace",
			Manifests: []string{
				usesRBAC, strings.ReplaceAll(installed("operator", allRights, 0), "sys", "kiln"),
				"{apiVersion: v1, kind: Service, metadata: {name: a/web, deleted: 1h, finalizers: [kiln.io/cool]}}",
			},
			Want: []string{"likely scaled-to-zero Deployment kiln/operator: start force"},
		},
	})
}

func TestWhatDoesNotSetAnOperatorApart(t *testing.T) {
	beside := func(name string) string {
		moved := strings.NewReplacer("sys/"+name+"}", "a/"+name+", uid: beside}", "sys", "a",
			"role-", "a-role-", "binding-", "a-binding-", "account-", "a-account-")
		return moved.Replace(installed(name, ownRights, 1))
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "being beside the object",
			Manifests: []string{pot("manager", ""), installed("oven-operator", ownRights, 1), beside("clay-operator")},
			Want:      unknown,
		},
		{
			Name:      "unless the other is a copy of it",
			Manifests: []string{pot("manager", ""), installed("oven-operator", ownRights, 1), beside("oven-operator")},
			Want:      []string{"likely pods-ready Deployment a/oven-operator: read-log restart force"},
		},
		{
			Name: "a wildcard, and a word that many projects have",
			Manifests: []string{
				strings.ReplaceAll(pot("manager", ""), "kiln.io", "cluster.io"), installed("cluster-manager", allRights, 1),
			},
			Want: unknown,
		},
	})
}

func TestALeaseCountsWhateverItIsCalled(t *testing.T) {
	heldBy := func(name, holder string) string {
		return strings.Replace(lease("sys/"+name, "1s"), "someone", holder+"-1", 1)
	}
	modeltest.Check(t, systems, []modeltest.Case{{
		Name: "two leaders of one project",
		Manifests: []string{
			pot("manager", ""), installed("kiln-operator", allRights, 1), installed("kiln-seed-manager", allRights, 1),
			heldBy("kiln-lock", "kiln-operator"), heldBy("lock", "kiln-seed-manager"),
		},
		Want: []string{"unknown controller-unknown: inspect force"},
	}})
}

func TestAWorkloadThatIsNamedForAnotherGroupLosesATie(t *testing.T) {
	const backups = "{apiVersion: backup.kiln.io/v1, kind: Archive, metadata: {name: a/archive}}"
	own, ofBackups := installed("kiln-controller", ownRights, 1), installed("kiln-backup-controller", ownRights, 1)
	nameless := pot("manager", "")
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "that is served", Manifests: []string{nameless, backups, own, ofBackups}, Want: runsAs("kiln-controller")},
		{Name: "not if there is none", Manifests: []string{nameless, own, ofBackups}, Want: unknown},
		{
			Name: "not for a third group",
			Manifests: []string{
				strings.ReplaceAll(strings.Join([]string{nameless, own, ofBackups}, "\n---\n"), "kiln.io", "storage.kiln.io"),
				backups,
			},
			Want: unknown,
		},
		{
			Name:      "not to one with a part of its own",
			Manifests: []string{nameless, backups, installed("kiln-lid-controller", ownRights, 1), ofBackups}, Want: unknown,
		},
		{
			Name:      "not if the finalizer has its word",
			Manifests: []string{strings.Replace(nameless, "/cool", "/backup", 1), backups, own, ofBackups}, Want: unknown,
		},
	})
}
