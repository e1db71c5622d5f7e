package cmd_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
)

// installation is an operator with a type of its own, which no other test's operator has rights on.
type installation struct {
	user
	*kubetest.Operator
	c *kubetest.Client
}

// operatorGroups is how many types the plane for teardowns has to give away.
const operatorGroups = 40

var (
	teardownPlane = program.Shared(kubetest.Options{MoreCRDs: operatorCRDs()})
	groupsTaken   atomic.Int32
)

// operatorWord is different for each number, and like no word that limbo knows.
func operatorWord(number int) string { return fmt.Sprintf("zu%c%cko", 'a'+number/26, 'a'+number%26) }

func operatorCRDs() string {
	var crds []string
	for i := range operatorGroups {
		crds = append(crds, kubetest.CRD(operatorWord(i)+".example.com/v1", "Store"))
	}
	return strings.Join(crds, "---")
}

func takeGroup() string { return operatorWord(int(groupsTaken.Add(1)-1) % operatorGroups) }

const (
	credentials = "{apiVersion: v1, kind: Secret, metadata: {name: cloud}}"
	usesCloud   = "credentialsSecretRef: {name: cloud}"
)

// prepare names an operator, and installs nothing yet.
func prepare(t *testing.T, namespace string) installation {
	t.Helper()
	t.Parallel()
	plane, word := teardownPlane(t), takeGroup()
	operator := &kubetest.Operator{
		Namespace: namespace, Name: word + "-operator", Group: word + ".example.com", Kind: "Store", Webhook: true,
	}
	return installation{at(t, plane.Kubeconfig), operator, plane.Client(t)}
}

// install runs an operator in a namespace, beside an object "main" of its own and the Secret which that names.
func install(t *testing.T, namespace string) installation {
	t.Helper()
	i := prepare(t, namespace)
	i.c.Namespaces(namespace)
	i.c.Create(namespace, i.Manifests(t)+"\n---\n"+credentials+"\n---\n"+i.Instance("main", usesCloud))
	i.c.Run(i.Operator)
	return i
}

func (i installation) store(namespace, name string) string {
	return "stores." + i.Group + " " + namespace + "/" + name
}

func (i installation) deployment() string { return "deployment " + i.Namespace + "/" + i.Name }

func (i installation) isLive(objects ...string) {
	i.Helper()
	for _, object := range objects {
		if o := i.c.Get(object); o == nil || o.GetDeletionTimestamp() != nil {
			i.Errorf("%s was deleted", object)
		}
	}
}

// tornDown is the JSON of a write that may have stages.
type tornDown struct {
	Plan struct {
		Level, Guard string
		Forecast     model.Forecast
		Stages       []model.PlanStage
		Tasks        []model.Task
	}
	Outcomes []model.Outcome
}

func (w tornDown) blocked() []string {
	var names []string
	for _, blocker := range w.Plan.Forecast.Blockers {
		names = append(names, blocker.Object.String())
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// forcesNothing checks that a plan only deletes.
func (w tornDown) forcesNothing(t *testing.T) {
	t.Helper()
	for _, task := range w.Plan.Tasks {
		for _, step := range task.Steps {
			if step.Verb != model.VerbDelete && step.Verb != model.VerbUninstall {
				t.Errorf("the teardown would %s", step)
			}
		}
	}
}

func TestAPlainDeleteSticksWherePreflightSaid(t *testing.T) {
	i := install(t, "plain")
	i.run("why namespace/plain").exits(0, "Sticks", "Store plain/main", "limbo", "teardown namespace/plain")
	sent := decode[tornDown](i.run("delete namespace/plain --yes -o json").exits(0))
	equal(t, "the level", sent.Plan.Level, "wide")
	modeltest.Same(t, sent.blocked(), "Namespace plain", "Store plain/main")
	i.c.AwaitGone(i.deployment())
	i.Settle(t)
	if i.c.Get(i.store("plain", "main")) == nil {
		t.Error("the Store has gone without its operator")
	}
}

func TestPreflightRaisesNoFalseAlarm(t *testing.T) {
	i := install(t, "home")
	i.c.Namespaces("tenant", "bare")
	i.c.Create("tenant", i.Instance("guest", ""))
	i.c.Create("bare", configMap("settings"))
	for _, namespace := range []string{"tenant", "bare"} {
		i.run("delete --dry-run namespace/"+namespace).exits(0, "Clear").lacks("Sticks", "Strands")
	}
	i.run("delete --dry-run -n home deployment/"+i.Name).
		exits(0, "Strands", "tenant/guest", "--include-dependents")

	i.run("teardown namespace/home --yes --allow-harm").exits(3, "tenant/guest", "--include-dependents")
	i.run("teardown namespace/home --yes --include-dependents").exits(3, "--allow-harm")
	i.isLive(i.deployment(), i.store("home", "main"), i.store("tenant", "guest"))
	i.run("teardown namespace/home --yes --include-dependents --allow-harm").exits(0)
	i.c.AwaitGone("namespace home", i.store("tenant", "guest"))
	i.isLive("namespace tenant")
}

func TestATeardownFinishesWithNothingForced(t *testing.T) {
	i := install(t, "orderly")
	preview := decode[tornDown](i.run("teardown namespace/orderly --dry-run -o json").exits(0))
	preview.forcesNothing(t)
	modeltest.Same(t, preview.blocked())
	equal(t, "the first stage", fmt.Sprint(preview.Plan.Stages[0].Objects), "[Store orderly/main]")
	i.run("teardown namespace/orderly --yes").exits(0, "Stage 1 of", "1 Store  gone")
	if i.c.Get("namespace orderly") != nil {
		t.Error("the teardown ended before the namespace had gone")
	}
	i.run("teardown namespace/orderly --yes").exits(0, "nothing to do")
}

func TestAStageThatSticksEndsTheRunAndTheNextGoesOn(t *testing.T) {
	i := install(t, "halting")
	i.c.Create("halting", i.Instance("second", "credentialsSecretRef: {name: lost}"))
	i.run("teardown namespace/halting --yes --timeout 4s --no-logs").
		exits(2, "stuck", "Store halting/second", "Secret halting/lost", "no later stage was touched")
	i.isLive(i.deployment(), "namespace halting", "secret halting/cloud")
	i.c.Create("halting", "{apiVersion: v1, kind: Secret, metadata: {name: lost}}")
	i.run("teardown namespace/halting --yes --timeout 90s").exits(0)
	i.c.AwaitGone("namespace halting")
}

func TestAnObjectThatAppearsLaterStopsATeardown(t *testing.T) {
	i := install(t, "growing")
	i.c.Patch(i.store("growing", "main"), "spec: {credentialsSecretRef: {name: late}}")
	ended := make(chan result)
	go func() { ended <- i.run("teardown namespace/growing --yes --timeout 90s --no-logs") }()
	i.c.AwaitDeleting(i.store("growing", "main"))
	i.c.Create("growing", configMap("kube-root-ca.crt")+"\n---\n{apiVersion: v1, kind: Secret, metadata: {name: late}}")
	(<-ended).exits(3, "New since the teardown was confirmed: Secret growing/late.")
	i.isLive(i.deployment(), "secret growing/late")
}

func TestACycleIsNamedAndLeftAlone(t *testing.T) {
	i := install(t, "circle")
	names := func(name string) string {
		return "storeRef: {apiVersion: " + i.Group + "/v1, kind: Store, name: " + name + "}"
	}
	i.c.Create("circle", i.Instance("hen", names("egg"))+"\n---\n"+i.Instance("egg", names("hen")))
	i.run("teardown namespace/circle --yes --allow-harm").exits(3, "cycle", "circle/egg", "circle/hen")
	i.isLive(i.store("circle", "hen"), i.store("circle", "egg"), i.store("circle", "main"))
}

func TestFilesAreTornDown(t *testing.T) {
	i := install(t, "files")
	unserved := "{apiVersion: gone.example.com/v1, kind: Relic, metadata: {name: old}}"
	manifests := file(
		t,
		"all.yaml",
		strings.Join([]string{i.Manifests(t), credentials, i.Instance("main", "")}, "\n---\n"),
	)
	extra := file(t, "extra.yaml", unserved+"\n---\n"+configMap("absent"))
	i.run("delete --dry-run -n files -f", manifests).exits(0, "Sticks", "teardown -f "+manifests+" -n files")
	i.run("delete --dry-run -n files -f", extra).fails("no such type")
	i.run("delete --dry-run -n files --ignore-not-found -f", extra).exits(0, "nothing to do")
	i.run("delete --dry-run -n files all,sa -l install").
		exits(0, "Deployment files/", "Service files/", "ServiceAccount files/")
	i.run("teardown --yes --allow-harm -n files -f", manifests, "-f", extra).exits(0)
	i.c.AwaitGone(i.deployment(), i.store("files", "main"), "clusterrole files-"+i.Name)
	i.isLive("namespace files")
}

func TestACRDIsTornDownWithItsInstances(t *testing.T) {
	i := install(t, "definition")
	sent := decode[tornDown](i.run("teardown --dry-run -o json crd/stores." + i.Group).exits(0))
	equal(t, "the stages", fmt.Sprint(sent.Plan.Stages[0].Objects, len(sent.Plan.Stages)), "[Store definition/main] 2")
}

func TestManifestsThatCannotBeMeant(t *testing.T) {
	t.Parallel()
	u := user{T: t, flags: []string{"--demo"}}
	secret := file(t, "secret.yaml", "{apiVersion: v1, metadata: {name: a}, stringData: {password: hunter2}}")
	u.run("delete --dry-run -f", secret).exits(1, "Kind").lacks("hunter2")
	u.run("delete --dry-run -f", file(t, "empty.yaml", "# nothing\n")).fails("names no objects")
	u.run("delete --dry-run -f https://127.0.0.1/all.yaml").fails("download the file")
	u.run("delete --dry-run pod/a -f", secret).fails("either objects or -f")
	u.run("delete --dry-run -n web -f", file(t, "other.yaml", configMap("a", "namespace: shop"))).
		fails("another namespace")
	u.run("delete --dry-run helm/cache").fails("why, wait and teardown")
}

func TestAClusterIsTornDownInItsOwnOrder(t *testing.T) {
	t.Parallel()
	plane := teardownPlane(t)
	u, c := at(t, plane.Kubeconfig), plane.Client(t)
	c.ManagedCluster("spoke-1")
	c.Karmada("federated")
	c.ClusterAPI("machines")
	for target, want := range map[string]string{
		"managedcluster/spoke-1":                      "ManagedCluster spoke-1",
		"cluster.cluster.karmada.io/federated-member": "Cluster federated-member",
		"namespace/machines":                          "Cluster machines/build-3",
	} {
		plan := decode[tornDown](u.run("teardown --dry-run -o json " + target).exits(0)).Plan
		sent := map[string]bool{}
		for _, task := range plan.Tasks {
			sent[task.Ref.String()] = true
			if kind := task.Ref.Kind; strings.Contains(kind, "Machine") || strings.Contains(kind, "Work") {
				t.Errorf("the teardown of %s deletes %s itself", target, task.Ref)
			}
		}
		equal(t, want+" is deleted", sent[want], true)
	}
}

func TestAMemberThatIsGoneForGoodIsReleasedInOnePlan(t *testing.T) {
	t.Parallel()
	plane := teardownPlane(t)
	u, c := at(t, plane.Kubeconfig), plane.Client(t)
	c.ManagedCluster("spoke-2")
	c.DeleteManagedCluster("spoke-2")

	u.run("fix managedcluster/spoke-2 --fix abandon --yes").exits(3, "On cluster spoke-2, kept", "--allow-harm")
	u.run("fix managedcluster/spoke-2 --fix abandon --yes --allow-harm --wait").exits(0, "Stage 2 of")
	equal(t, "the works left", len(c.List("manifestwork", "spoke-2")), 0)
	c.AwaitGone("managedcluster spoke-2")
}
