package controllers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

func TestAControllerThatMayRunElsewhereIsMissingOnceItIsUninstalled(t *testing.T) {
	const held = `{apiVersion: v1, kind: ConfigMap,
  metadata: {name: a/own, deleted: 1h, finalizers: [controller.cattle.io/namespace-auth], manager: rancher}}`
	const webhook = `{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration,
  metadata: {name: rancher.cattle.io}, webhooks: [{clientConfig: {service: {namespace: cattle-system, name: hook}}}]}`
	const home = "{apiVersion: v1, kind: Namespace, metadata: {name: cattle-system, deleted: 1s}}"
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "uninstalled", Manifests: []string{usesRBAC, held, webhook, home},
			Want: []string{"likely no-controller-found: force"},
		},
		{Name: "only a webhook", Manifests: []string{usesRBAC, held, webhook}, Want: unknown},
		{Name: "only a namespace", Manifests: []string{usesRBAC, held, home}, Want: unknown},
		{
			Name: "its agent runs", Manifests: []string{usesRBAC, held, webhook, home, installed("cattle-agent", "", 1)},
			Want: unknown,
		},
	})
}

func TestEachMissingControllerOfASharedFinalizerIsNamed(t *testing.T) {
	parts := []string{"clay", "glaze", "oven", "wheel", "shelf"}
	manifests := []string{usesRBAC}
	for _, part := range parts {
		manifests = append(manifests, fmt.Sprintf(`{apiVersion: %[1]s.kiln.io/v1, kind: Pot,
  metadata: {name: a/%[1]s, deleted: 1h, finalizers: [kiln.io/cool], manager: %[1]s-controller}}`, part))
	}
	report := modeltest.New(t, systems, manifests...).Report()
	if len(report.Causes) != 1 {
		t.Fatalf("got %d causes, want 1", len(report.Causes))
	}
	summary := narrate.Summary(report, report.Causes[0])
	for _, part := range parts {
		if !strings.Contains(summary, part+"-controller") {
			t.Errorf("%q does not name %s-controller", summary, part)
		}
	}
}

func TestAFrameworksProgramNamesNoController(t *testing.T) {
	var cases []modeltest.Case
	for _, manager := range []string{"ansible-operator", "helm-operator"} {
		cases = append(cases, modeltest.Case{
			Name:      manager,
			Manifests: []string{pot(manager, ""), installed("kiln-operator", ownRights, 1), installed(manager, allRights, 0)},
			Want:      []string{"likely pods-ready Deployment sys/kiln-operator: read-log restart force"},
		})
	}
	modeltest.Check(t, systems, cases)
}

func TestWhatKeepsAControllerFromBeingCalledMissing(t *testing.T) {
	nameless, anonymous := pot("manager", ""), installed("core", allRights, 1)
	const image = "containers: [{image: kilnhq/kiln-operator}], serviceAccountName:"
	const cronJob = `{apiVersion: batch/v1, kind: CronJob, metadata: {name: sys/sweep},
  spec: {jobTemplate: {spec: {template: {spec: {serviceAccountName: oven}}}}}}`
	const leader = `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: sys/kiln-leader},
  spec: {holderIdentity: kiln-console-1, leaseDurationSeconds: 15, renewTime: 1s}}`
	onlyRights := strings.Replace(installed("oven", ownRights, 1), "sys/oven}", "sys/oven, absent: true}", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "not a wildcard", Manifests: []string{nameless, anonymous}, Want: missing},
		{
			Name:      "one with the project's image",
			Manifests: []string{nameless, strings.Replace(anonymous, "serviceAccountName:", image, 1)},
			Want:      unknown,
		},
		{
			Name:      "one in the project's namespace",
			Manifests: []string{nameless, strings.ReplaceAll(anonymous, "sys", "kiln-system")},
			Want:      unknown,
		},
		{
			Name:      "a helper that leads",
			Manifests: []string{nameless, installed("kiln-console", typeRights, 1), leader},
			Want:      unknown,
		},
		{
			Name:      "not one that is suspended",
			Manifests: []string{nameless, onlyRights, strings.Replace(cronJob, "jobT", "suspend: true, jobT", 1)},
			Want:      missing,
		},
		{Name: "a CronJob", Manifests: []string{nameless, onlyRights, cronJob}, Want: unknown},
		{
			Name:      "an operator of helpers",
			Manifests: []string{nameless, installed("webhook-operator", ownRights, 1)},
			Want:      []string{"likely pods-ready Deployment sys/webhook-operator: read-log restart force"},
		},
	})
}

func TestOnlyARecentFailureShowsThatAnUnseenControllerIsThere(t *testing.T) {
	var cases []modeltest.Case
	for age, want := range map[string]string{
		"1m":  "likely cleanup-failed Pot a/pot: inspect force",
		"48h": "likely no-controller-found: reinstall force",
	} {
		failed := `status: {conditions: [{type: Ready, status: "False", reason: DeleteError,
  lastTransitionTime: ` + age + "}]},"
		cases = append(cases, modeltest.Case{Name: age, Manifests: []string{pot("manager", failed)}, Want: []string{want}})
	}
	modeltest.Check(t, systems, cases)
}

func TestAWorkloadThatTheFinalizerSpellsOutComesFirst(t *testing.T) {
	held := strings.Replace(pot("manager", ""), "kiln.io/cool", "kiln.io/shelf-keeper", 1)
	const secretRights = "{apiGroups: [''], resources: [secrets], verbs: [update]}"
	operator := installed("kiln-operator", ownRights, 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "with rights", Manifests: []string{held, operator, installed("shelf-keeper", typeRights, 0)},
			Want: []string{"likely scaled-to-zero Deployment sys/shelf-keeper: start force"},
		},
		{
			Name: "not on another project's type",
			Manifests: []string{
				strings.Replace(held, "kiln.io/v1, kind: Pot", "v1, kind: Secret", 1),
				installed("kiln-operator", secretRights, 1), installed("shelf-keeper", secretRights, 0),
			},
			Want: []string{"likely pods-ready Deployment sys/kiln-operator: read-log restart force"},
		},
		{
			Name: "not with a wildcard", Manifests: []string{held, operator, installed("shelf-keeper", allRights, 0)},
			Want: []string{"likely pods-ready Deployment sys/kiln-operator: read-log restart force"},
		},
	})
}

func TestAFailureWithAMessageIsPutFirst(t *testing.T) {
	report := modeltest.New(t, systems, pot("manager", `status: {conditions: [
  {type: Ready, status: "False", reason: DeleteFailed, lastTransitionTime: 1m},
  {type: Cooled, status: "False", reason: DeleteFailed, message: no water, lastTransitionTime: 1m}]},`)).Report()
	if summary := narrate.Summary(report, report.Causes[0]); !strings.Contains(summary, "no water") {
		t.Errorf("got %q", summary)
	}
}

func TestTheHolderOfTheLeaseOfAFinalizersDomain(t *testing.T) {
	const lease = `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: sys/7f3a.kilnworks.io},
  spec: {holderIdentity: oven-operator-1, leaseDurationSeconds: 15, renewTime: 1s}}`
	held := func(manager string) string {
		return `{apiVersion: v1, kind: ConfigMap,
  metadata: {name: a/c, deleted: 1h, finalizers: [kilnworks.io/cool], manager: ` + manager + `}}`
	}
	operator := installed("oven-operator", "{apiGroups: [''], resources: [configmaps], verbs: [update]}", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "may be any of a company's operators", Manifests: []string{held("manager"), operator, lease},
			Want: []string{"likely lease-renewed: inspect force"},
		},
		{Name: "is not what added it", Manifests: []string{held("glaze-controller"), operator, lease}, Want: unknown},
	})
}

func TestAnOperatorThatHasWorkedOnAnObjectIsInstalledAgainBeforeForce(t *testing.T) {
	const written = `managedFields: [{manager: kiln, time: 2h,
  fieldsV1: {"f:status": {}, "f:metadata": {"f:finalizers": {'v:"kiln.io/cool"': {}}}}}]`
	const terminating = "{apiVersion: v1, kind: Namespace, metadata: {name: a, deleted: 1s}}"
	untouched := pot("kiln", "")
	reconciled := strings.Replace(untouched, "manager: kiln", written, 1)
	guest := strings.Replace(reconciled, "kiln.io/v1", "shelf.io/v1", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "reconciled", Manifests: []string{reconciled}, Want: []string{"likely no-controller-found: reinstall force"}},
		{Name: "never reported on", Manifests: []string{untouched}, Want: missing},
		{Name: "another project's type", Manifests: []string{guest}, Want: missing},
		{Name: "in a namespace that is going", Manifests: []string{reconciled, terminating}, Want: missing},
	})
}

func TestAWorkloadWhoseRoleNamesTheTypeKeepsANamelessControllerFromBeingMissing(t *testing.T) {
	const ofGlaze = "{apiVersion: glaze.dev/v1, kind: Coat, metadata: {name: a/coat}}"
	renamed := strings.Replace(pot("manager", ""), "kiln.io/cool", "glaze.dev/cool", 1)
	operator, webhook := installed("kiln-operator", groupRights, 1), installed("kiln-webhook", groupRights, 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "the finalizer has an older domain", Manifests: []string{renamed, operator}, Want: unknown},
		{Name: "that domain is another project's", Manifests: []string{renamed, operator, ofGlaze}, Want: missing},
		{
			Name:      "it is another project's, and serves this type too",
			Manifests: []string{pot("manager", ""), ofGlaze, installed("glaze-operator", typeRights, 1)},
			Want:      unknown,
		},
		{Name: "it is called a webhook", Manifests: []string{pot("manager", ""), webhook}, Want: unknown},
		{Name: "the field manager names another", Manifests: []string{pot("kiln-operator", ""), webhook}, Want: missing},
		{
			Name:      "a leader has gone from beside it",
			Manifests: []string{pot("manager", ""), webhook, elected("lock.kiln.io", "kiln-operator", "100h")},
			Want:      missing,
		},
	})
}

func TestAFinalizerThatNamesItsPartOfTheProjectRulesOutTheOthers(t *testing.T) {
	held := strings.Replace(pot("manager", ""), "kiln.io/cool", "kiln.io/pot-operator", 1)
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "another part", Manifests: []string{held, installed("kiln-oven-operator", ownRights, 1)}, Want: unknown},
		{
			Name:      "all of it",
			Manifests: []string{held, installed("kiln-operator", ownRights, 1)},
			Want:      runsAs("kiln-operator"),
		},
	})
}

func TestAWorkloadsKindInItsLabelIsNoWordOfAProject(t *testing.T) {
	held := strings.Replace(pot("kiln-operator", ""), "kiln.io/cool", "potdeployments.kiln.io/cool", 1)
	stranger := marked(installed("oven", allRights, 1), "labels: {app.kubernetes.io/name: deployment}")
	modeltest.Check(t, systems, []modeltest.Case{{Name: "gone", Manifests: []string{held, stranger}, Want: missing}})
}

func TestAWorkloadThatIsNamedForTheFinalizersWorkMayBeItsOwner(t *testing.T) {
	const services = "{apiGroups: [''], resources: [services], verbs: [update]}"
	beside := func(finalizer, workload, rule string) []string {
		return []string{usesRBAC, installed(workload, rule, 1), `{apiVersion: v1, kind: Service,
  metadata: {name: a/web, deleted: 1h, finalizers: [` + finalizer + `], manager: manager}}`}
	}
	const lease = `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: sys/a1.kiln.io},
  spec: {holderIdentity: kiln-controller-6c9f7d5b8-x2k4q_1, leaseDurationSeconds: 15, renewTime: 48h}}`
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "not once the owner has left a Lease", Manifests: append(beside("kiln.io/glaze", "glaze", services), lease),
			Want: missing,
		},
		{Name: "with the rights", Manifests: beside("kiln.io/glaze-finalizer", "glaze", services), Want: unknown},
		{Name: "without them", Manifests: beside("kiln.io/glaze", "glaze", ""), Want: missing},
		{Name: "named for the kind", Manifests: beside("kiln.io/service", "service-sync", services), Want: missing},
	})
}
