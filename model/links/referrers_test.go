package links_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/links"
	"github.com/limbo/limbo/model/modeltest"
)

func TestReferrersAcrossScopes(t *testing.T) {
	const fromAfar = `{apiVersion: kiln.io/v1, kind: Sale, metadata: {name: b/sale},
  spec: {potRef: {namespace: a, name: pot}}}`
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "a cluster-scoped one",
			Manifests: []string{
				pot(""), operator,
				"{apiVersion: kiln.io/v1, kind: Sale, metadata: {name: sale}, spec: {potRef: {namespace: a, name: pot}}}",
			},
			Want: []string{"likely still-referenced Sale sale: inspect force"},
		},
		{
			Name:      "one in another namespace",
			Manifests: []string{pot(""), operator, fromAfar},
			Want:      []string{"likely still-referenced Sale b/sale: inspect force"},
		},
		{
			Name: "which is being deleted",
			Manifests: []string{
				pot(""), operator, strings.Replace(fromAfar, "b/sale}", "b/sale, deleted: 1h, finalizers: [x.io/pay]}", 1),
			},
			Want: []string{"unknown controller-unknown: inspect force"},
		},
		{
			Name:      "which comes after a pause",
			Manifests: []string{pot("spec: {paused: true}"), operator, fromAfar},
			Want:      []string{"likely marked-paused Pot a/pot: inspect force"},
		},
		{
			Name:      "which is not sought for a young deletion",
			Manifests: []string{strings.Replace(pot(""), "1h", "1s", 1), operator, fromAfar},
			Want:      []string{running},
		},
		{
			Name: "a namespace beside the name of what is in none",
			Manifests: []string{
				"{apiVersion: kiln.io/v1, kind: Oven, metadata: {name: big, " + deleting + "}}", operator,
				"{apiVersion: kiln.io/v1, kind: Firing, metadata: {name: first}, spec: {oven: big, namespace: a}}",
			},
			Want: []string{"likely still-referenced Firing first: inspect force"},
		},
	})
}

func TestALargeProjectIsNotSearchedForAUserThatNothingSpeaksOf(t *testing.T) {
	for sales, want := range map[int]int{200: 200, 400: 0} {
		manifests := []string{pot(""), operator}
		for i := range sales {
			manifests = append(manifests, fmt.Sprintf(`{apiVersion: kiln.io/v1, kind: Sale, metadata: {name: b/sale-%d},
  spec: {potRef: {namespace: a, name: pot}}}`, i))
		}
		users, _ := evidence.First[evidence.Users](modeltest.New(t, systems, manifests...).Report().Causes[0])
		if len(users.Users) != want {
			t.Errorf("of %d, got %d users, want %d", sales, len(users.Users), want)
		}
	}
}

func TestAGuardWaitsForItsUsersAndNeedsNothing(t *testing.T) {
	project := func(finalizer string) string {
		return `{apiVersion: argoproj.io/v1, kind: AppProject, spec: {secretName: key},
  metadata: {name: a/shop, deleted: 1h, manager: kiln, finalizers: [` + finalizer + `]}}`
	}
	const (
		application = "{apiVersion: argoproj.io/v1, kind: Application, metadata: {name: a/cart}, spec: {project: shop}}"
		key         = "{apiVersion: v1, kind: Secret, metadata: {name: a/key}}"
	)
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "a guard",
			Manifests: []string{project("resources-finalizer.argocd.argoproj.io"), operator, application},
			Want:      []string{"likely still-referenced Application a/cart: inspect force"},
		},
		{
			Name:      "any other finalizer takes more than the end of a kind",
			Manifests: []string{project("argoproj.io/other"), operator, application, key},
			Want:      []string{running},
		},
	})
}

func TestASecretThatIsKeptForItsOwnerWaitsForIt(t *testing.T) {
	secret := `{apiVersion: v1, kind: Secret, metadata: {name: a/key, ` + deleting + `,
  ownerReferences: [{apiVersion: kiln.io/v1, kind: Pot, name: pot}]}}`
	report := modeltest.New(t, systems, pot("spec: {secretName: key}"), operator, secret).Report()
	key, pot := report.ByHandle[model.Handle{UID: "key"}], report.ByHandle[model.Handle{UID: "pot"}]
	if waits := fmt.Sprint(key.WaitsFor, pot.WaitsFor); waits != "[Pot a/pot] []" {
		t.Errorf("they wait for %s", waits)
	}
}

func TestAFinalizerThatIsCalledAGuardWaitsForLooseReferences(t *testing.T) {
	const user = "{apiVersion: kiln.io/v1, kind: Pot, metadata: {name: a/pot}, spec: {firingPlan: {name: slow}}}"
	held := func(finalizer string) []string {
		return []string{user, operator, `{apiVersion: kiln.io/v1, kind: KilnFiringPlan,
  metadata: {name: a/slow, deleted: 1h, finalizers: [kiln.io/` + finalizer + `], manager: kiln}}`}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "a guard",
			Manifests: held("plan-protection"),
			Want:      []string{"likely still-referenced Pot a/pot: inspect force"},
		},
		{Name: "no guard", Manifests: held("admin-user"), Want: []string{running}},
	})
}

func TestAFinalizerThatIsNamedForAKindWaitsForThoseThatItsObjectOwns(t *testing.T) {
	const lid = `{apiVersion: kiln.io/v1, kind: Lid, spec: {potRef: {name: pot}},
  metadata: {name: a/lid, ownerReferences: [{apiVersion: kiln.io/v1, kind: Pot, name: pot}]}}`
	held := func(finalizer string) []string {
		return []string{lid, operator, `{apiVersion: kiln.io/v1, kind: Pot,
  metadata: {name: a/pot, deleted: 1h, finalizers: [kiln.io/` + finalizer + `], manager: kiln}}`}
	}
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "theirs", Manifests: held("lid"), Want: []string{"likely still-referenced Lid a/lid: inspect force"}},
		{Name: "its own", Manifests: held("pot"), Want: []string{running}},
	})
}

func TestWhatIsOnlyCalledAGuardStillNeedsItsClass(t *testing.T) {
	const held = `{apiVersion: networking.k8s.io/v1, kind: Ingress, spec: {ingressClassName: public},
  metadata: {name: a/web, deleted: 1h, finalizers: [kiln.io/ingress-protection], manager: kiln}}`
	const otherClass = "{apiVersion: networking.k8s.io/v1, kind: IngressClass, metadata: {name: internal}}"
	modeltest.Check(t, systems, []modeltest.Case{{
		Name:      "an Ingress",
		Manifests: []string{held, otherClass, operator},
		Want:      []string{"likely reference-missing IngressClass public: restore force"},
	}})
}

func TestAGuardsUsersAreSoughtInOtherNamespaces(t *testing.T) {
	const user = "{apiVersion: kiln.io/v1, kind: Lid, metadata: {name: b/lid}, spec: {potRef: {name: pot, namespace: a}}}"
	guarded := strings.Replace(pot(""), "cool", "in-use", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "that names the namespace",
			Manifests: []string{guarded, operator, user},
			Want:      []string{"likely still-referenced Lid b/lid: inspect force"},
		},
		{
			Name:      "that means its own",
			Manifests: []string{guarded, operator, strings.Replace(user, ", namespace: a", "", 1)},
			Want:      []string{running},
		},
	})
}

func TestNothingIsCalledUnusedWhileAReadFails(t *testing.T) {
	cluster := modeltest.New(t, systems, shelves, pot("spec: {}"), `{apiVersion: kiln.io/v1, kind: Lid,
  metadata: {name: b/lid}, spec: {potRef: {name: pot, namespace: a}}}`)
	var unused []string
	note := func(v model.View) {
		unused = nil
		for _, ref := range cluster.Refs("Pot a/pot", "Shelf a/top") {
			if o, _ := v.Get(ref.Key()); o != nil && links.IsUnused(v, o, "kiln.io/in-use") {
				unused = append(unused, o.Name)
			}
		}
	}
	faults := cluster.Run(modeltest.Fault{}, note)
	modeltest.Same(t, unused, "top")
	for _, fault := range faults {
		if cluster.Run(fault, note); slices.Contains(unused, "pot") {
			t.Errorf("with %v, the Pot is called unused", fault)
		}
	}
}

func TestABackupIsNoUserUnlessTheControllerSaysSo(t *testing.T) {
	const backup = "{apiVersion: kiln.io/v1, kind: Backup, metadata: {name: a/old}, spec: {potRef: {name: pot}}}"
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "in silence", Manifests: []string{pot(""), operator, backup}, Want: []string{running}},
		{
			Name:      "it says so",
			Manifests: []string{pot(failing("it is in use")), operator, backup},
			Want:      []string{"certain still-referenced Backup a/old: inspect force"},
		},
	})
}

func TestAReferenceMeansTheKindOfItsOwnProvider(t *testing.T) {
	config := func(provider, metadata string) string {
		return fmt.Sprintf("{apiVersion: %[1]s.kiln.io/v1, kind: Config, metadata: {name: main, uid: %[1]s%s}}",
			provider, metadata)
	}
	const ofGas = "{apiVersion: pots.gas.kiln.io/v1, kind: Pot, spec: {configRef: {name: main}}, metadata: {name: pot"
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "another's does not stand in for it",
			Manifests: []string{ofGas + ", " + deleting + "}}", config("gas", ", absent: true"), config("wood", ""), operator},
			Want:      []string{"likely reference-missing Config main: restore force"},
		},
		{
			Name:      "and is not in use",
			Manifests: []string{ofGas + "}}", config("gas", ""), config("wood", ", "+deleting), operator},
			Want:      []string{running},
		},
	})
}

func TestWhatWasAppliedFromASourceDoesNotHoldIt(t *testing.T) {
	const applied = `{apiVersion: kiln.io/v1, kind: Sale, metadata: {name: a/sale},
  spec: {sourceRef: {kind: Pot, name: pot}}}`
	cases := []modeltest.Case{{Name: "live", Manifests: []string{pot(""), operator, applied}, Want: []string{running}}}
	modeltest.Check(t, systems, cases)
}

func TestAUserThatIsGoingDoesNotHideOneThatStays(t *testing.T) {
	guarded := strings.Replace(pot(""), "kiln.io/cool", "kiln.io/in-use", 1)
	user := func(kind, metadata string) string {
		return "{apiVersion: kiln.io/v1, kind: " + kind + ", spec: {potRef: {name: pot}}, metadata: {" + metadata + "}}"
	}
	going := user("Sale", "name: a/old, "+deleting)
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "of its type",
			Manifests: []string{guarded, operator, going, user("Sale", "name: a/new")},
			Want:      []string{running, "likely still-referenced Sale a/new: inspect"},
		},
		{
			Name:      "of another, which the guard may not count",
			Manifests: []string{guarded, operator, going, user("Plan", "name: a/new")},
			Want:      []string{running},
		},
	})
}

func TestAnOverdueClusterScopedOwnerWaitsForDependentsOfAnyProject(t *testing.T) {
	const dependent = `{apiVersion: glaze.dev/v1, kind: Coat, metadata: {name: a/coat, deleted: 1s, finalizers: [x.io/dry],
  ownerReferences: [{apiVersion: kiln.io/v1, kind: Oven, name: big}]}}`
	for age, want := range map[string]int{"1h": 1, "2s": 0} {
		oven := "{apiVersion: kiln.io/v1, kind: Oven, metadata: {name: big, " + strings.Replace(deleting, "1h", age, 1) + "}}"
		report := modeltest.New(t, systems, oven, dependent, operator).Report()
		if waits := report.ByHandle[model.Handle{UID: "big"}].WaitsFor; len(waits) != want {
			t.Errorf("after %s, it waits for %v", age, waits)
		}
	}
}
