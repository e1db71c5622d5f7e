package kubernetes_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

// told returns the first fix and the evidence of each cause.
func told(t *testing.T, manifests ...string) string {
	t.Helper()
	report := modeltest.New(t, systems, manifests...).Report()
	var text string
	for _, cause := range report.Causes {
		text += fmt.Sprintln(narrate.FirstRemedy(report, cause).Text, narrate.Evidence(report, cause))
	}
	return text
}

func TestABudgetThatWantsEveryPodIsNotMetByScalingUp(t *testing.T) {
	const drained = `{apiVersion: v1, kind: Node, metadata: {name: one, deleted: 1h, finalizers: [x.io/drain]}}
---
{apiVersion: v1, kind: Pod, metadata: {name: a/web, labels: {app: web}}, spec: {nodeName: one}}`
	for limit, scales := range map[string]bool{
		"maxUnavailable: 0": false, "maxUnavailable: 0%": false, "minAvailable: 100%": false,
		"maxUnavailable: 1": true, "minAvailable: 100": true,
	} {
		text := told(t, drained, `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a/budget},
  spec: {selector: {matchLabels: {app: web}}, `+limit+"}}")
		if strings.Contains(text, "Scale the workload up") != scales {
			t.Errorf("%s: got %s", limit, text)
		}
	}
}

func TestThePodThatMountsAClaimIsNamedBeforeThatIsDeleted(t *testing.T) {
	bound := claim("") + "\n---\n" + volume("Delete", "deleted: 1h")
	const warning = "The claim is mounted by"
	if idle, used := told(t, bound), told(t, bound, mounter); strings.Contains(idle, warning) ||
		!strings.Contains(used, warning) {
		t.Errorf("got %s, and with a Pod %s", idle, used)
	}
}

func TestAWebhooksMatchConditionsAreSaidNotToBeEvaluated(t *testing.T) {
	for fields, want := range map[string]bool{"": false, ", matchConditions: [{name: c}]": true} {
		if text := told(t, heldMap, webhook("", toService+fields)); strings.Contains(text, "does not evaluate") != want {
			t.Errorf("%q: got %s", fields, text)
		}
	}
}
