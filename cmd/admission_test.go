package cmd_test

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

const guardedLabel = `labels: {guarded: "true"}`

// refuses waits until the server has taken up a new rule about the namespace's ConfigMap "probe".
func refuses(t *testing.T, c *kubetest.Client, namespace, operation string) {
	t.Helper()
	configMaps, dryRun := c.Resource("configmap", namespace), []string{metav1.DryRunAll}
	kubetest.Eventually(t, "the server refuses "+operation, func() bool {
		if operation == "DELETE" {
			return configMaps.Delete(t.Context(), "probe", metav1.DeleteOptions{DryRun: dryRun}) != nil
		}
		_, err := configMaps.Patch(t.Context(), "probe", types.MergePatchType, []byte("{}"),
			metav1.PatchOptions{DryRun: dryRun})
		return err != nil
	})
}

// deadWebhook fails closed on one operation, for the guarded ConfigMaps of one namespace.
func deadWebhook(t *testing.T, c *kubetest.Client, kind, namespace, operation, clientConfig string) {
	t.Helper()
	c.Create(namespace, configMap("probe", guardedLabel)+fmt.Sprintf(`
---
apiVersion: admissionregistration.k8s.io/v1
kind: %[1]sWebhookConfiguration
metadata: {name: %[2]s}
webhooks:
  - name: %[2]s.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: %[4]s
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[2]s}}
    objectSelector: {matchLabels: {guarded: "true"}}
    rules: [{apiGroups: [""], apiVersions: ["*"], resources: [configmaps], operations: [%[3]s]}]`,
		kind, namespace, operation, clientConfig))
	refuses(t, c, namespace, operation)
}

// denyingPolicy denies one operation on the ConfigMaps and Secrets of one namespace.
func denyingPolicy(t *testing.T, c *kubetest.Client, namespace, operation, messageExpression string) {
	t.Helper()
	if !c.Serves("validatingadmissionpolicy") {
		t.Skip("this server has no admission policies")
	}
	c.Create(namespace, configMap("probe")+fmt.Sprintf(`
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [configmaps, secrets], operations: [%[2]s]}]
  validations: [{expression: "oldObject.metadata.name == 'owner'", messageExpression: %[3]q}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}`, namespace, operation, messageExpression))
	refuses(t, c, namespace, operation)
}

const noService = "{service: {namespace: nowhere, name: hook}}"

func TestAWebhookThatRefusesTheCollector(t *testing.T) {
	for namespace, policy := range map[string]metav1.DeletionPropagation{
		"hook-delete": foreground, "hook-update": metav1.DeletePropagationOrphan,
	} {
		t.Run(namespace, func(t *testing.T) {
			u, c := inNamespace(t, namespace)
			c.Create(namespace, configMap("owner")+configMap("child", blocking("owner"), guardedLabel))
			deadWebhook(t, c, "Validating", namespace, strings.ToUpper(strings.TrimPrefix(namespace, "hook-")), noService)
			c.DeleteWith(policy, "configmap "+namespace+"/owner")

			report := u.findsCauses("why cm/owner", "webhook ValidatingWebhookConfiguration "+namespace)
			equal(t, "state", stateOf(report, "ConfigMap "+namespace+"/owner"), model.Stuck)
			paste(t, report.Causes[0].Remedy.Command)
			c.AwaitGone("configmap " + namespace + "/owner")
		})
	}
}

func TestAWebhookCountsOnlyWhereItsRulesAndSelectorsMatch(t *testing.T) {
	u, c := inNamespace(t, "hook-selects")
	c.Create("hook-selects", configMap("guarded", held, guardedLabel)+configMap("other", held)+`
---
{apiVersion: v1, kind: Service, metadata: {name: hook}, spec: {ports: [{port: 443}]}}`)
	deadWebhook(t, c, "Mutating", "hook-selects", "UPDATE", "{service: {namespace: hook-selects, name: hook}}")
	c.Delete("configmap hook-selects/guarded", "configmap hook-selects/other")

	contains(t, u.findsCauses("why cm/guarded", "webhook MutatingWebhookConfiguration hook-selects").Causes[0].Summary,
		"has no ready endpoints")
	u.findsCauses("why cm/other", "unknown example.com/hold")
	// What is typed counts only what will be sent.
	openDashboard(t, append(u.flags, "finalize", "cm/guarded", "cm/other", "--all-finalizers")...).
		shows("Type other to do this").
		answer("2\n").
		exits(3)
	u.run("finalize cm/guarded cm/other --all-finalizers --yes").
		exits(1, "partly refused", "Finishes 1 ConfigMap\n", "1 refused, 1 gone")
}

func TestAWebhookOnDeleteDoesNotHoldAFinalizer(t *testing.T) {
	u, c := inNamespace(t, "hook-late")
	c.Create("hook-late", configMap("guarded", held, guardedLabel))
	c.Delete("configmap hook-late/guarded")
	deadWebhook(t, c, "Validating", "hook-late", "DELETE", noService)

	u.findsCauses("why cm/guarded", "unknown example.com/hold")
	u.run("finalize cm/guarded --all-finalizers --yes").exits(0, "gone")
}

func TestAWebhookComesBeforeTheForceThatItWouldRefuse(t *testing.T) {
	u, c := inNamespace(t, "hook-first")
	c.Create("hook-first", configMap("guarded", "finalizers: [tongs.example.com/grip]", guardedLabel,
		"annotations: {manager: tongs-operator}"))
	c.Delete("configmap hook-first/guarded")
	deadWebhook(t, c, "Validating", "hook-first", "UPDATE", noService)

	report := u.findsCauses("why cm/guarded",
		"webhook ValidatingWebhookConfiguration hook-first", "controller-missing tongs.example.com/grip")
	equal(t, "the first cause", report.Causes[0].Class, model.Webhook)

	choices := u.run("fix cm/guarded --yes").exits(3, "fail-open: ", "force: ").stdout
	equal(t, "fail-open comes first", strings.Index(choices, "fail-open: ") < strings.Index(choices, "force: "), true)
}

func TestAWebhookAtAURLIsKnownByItsRefusal(t *testing.T) {
	u, c := inNamespace(t, "hook-url")
	deadWebhook(t, c, "Validating", "hook-url", "DELETE", `{url: "https://127.0.0.1:1/"}`)
	c.Delete("namespace hook-url")

	report := u.findsCauses("why ns/hook-url", "webhook ValidatingWebhookConfiguration hook-url")
	equal(t, "the object that the conditions do not count", stateOf(report, "ConfigMap hook-url/probe"), model.Queued)
	paste(t, report.Causes[0].Remedy.Command)
	c.AwaitGone("namespace hook-url")
}

func TestAPolicyThatDenies(t *testing.T) {
	u, c := inNamespace(t, "denied")
	c.Create("denied", configMap("owner")+configMap("child", blocking("owner")))
	denyingPolicy(t, c, "denied", "DELETE", "'these are kept'")
	u.run("delete cm/child --yes").exits(1, "ValidatingAdmissionPolicy denied: ", "these are kept")

	c.DeleteWith(foreground, "configmap denied/owner")
	equal(t, "from its rules",
		u.findsCauses("why cm/owner", "webhook ValidatingAdmissionPolicy denied").Causes[0].Confidence, model.Likely)
	c.Delete("namespace denied")
	c.AwaitCondition("namespace denied", "NamespaceDeletionContentFailure", "True")
	equal(t, "from a refusal",
		u.findsCauses("why ns/denied", "webhook ValidatingAdmissionPolicy denied").Causes[0].Confidence, model.Certain)
}

func TestAPolicyOnUpdatesIsACauseOnlyIfItIsAimedAtDeletion(t *testing.T) {
	u, c := inNamespace(t, "pinned")
	c.Create("pinned", configMap("held", held))
	c.Delete("configmap pinned/held")
	denyingPolicy(t, c, "pinned", "UPDATE", "'no'")
	u.findsCauses("why cm/held", "unknown example.com/hold")

	c.Patch("validatingadmissionpolicy pinned", `spec: {validations: [{expression: "has(object.metadata.finalizers)"}]}`)
	causes := []string{"unknown example.com/hold", "webhook ValidatingAdmissionPolicy pinned"}
	u.findsCauses("why cm/held", causes...)
	from(t, file(t, "snapshot", u.run("snapshot").exits(0).stdout)).findsCauses("why cm/held", causes...)
}

func TestADeadConversionWebhook(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{})
	u, c := at(t, plane.Kubeconfig), plane.Client(t)
	c.Namespaces("holds", "empty")
	c.Create("holds", "{apiVersion: test.example.com/v1, kind: Widget, metadata: {name: w}}")
	const served = "served: true, schema: {openAPIV3Schema: {type: object}}"
	c.Patch("customresourcedefinition widgets.test.example.com", `spec:
  versions: [{name: v1, storage: true, `+served+`}, {name: v2, storage: false, `+served+`}]
  conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: `+noService+`}}`)
	kubetest.Eventually(t, "the preferred version fails", func() bool {
		_, err := c.Dynamic.Resource(widgetsV2).List(t.Context(), metav1.ListOptions{Limit: 1})
		return err != nil && strings.Contains(err.Error(), "conversion webhook")
	})
	c.Delete("namespace holds", "namespace empty")
	c.AwaitGone("namespace empty")

	report := u.findsCauses("list", "api-unavailable CustomResourceDefinition widgets.test.example.com")
	equal(t, "the instance, read through its stored version", stateOf(report, "Widget holds/w"), model.Queued)
	equal(t, "gaps", len(report.Gaps), 0)
	equal(t, "state", stateOf(report, "Namespace holds"), model.Stuck)
	const crd = "customresourcedefinition widgets.test.example.com"
	conversion := func() string { return fmt.Sprint(kubetest.Field(c.Get(crd), "spec.conversion")) }
	before := conversion()
	entry := u.fixes("ns/holds", "api-unavailable CustomResourceDefinition widgets.test.example.com",
		model.FixDisableConversion)
	c.AwaitGone("namespace holds")
	u.run("undo --yes", entry).exits(0)
	equal(t, "conversion", conversion(), before)
}

var widgetsV2 = schema.GroupVersionResource{Group: "test.example.com", Version: "v2", Resource: "widgets"}
