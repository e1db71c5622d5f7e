package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

func TestStartingAControllerMayNotBeEnough(t *testing.T) {
	withoutAccount := func(manifests string) string {
		return strings.Replace(manifests, "uid: account-", "absent: true, uid: account-", 1)
	}
	stopped := installed("kiln-operator", ownRights, 0)
	powerless := installed("kiln-operator", "", 0) + "\n---\n" + elected("lock.kiln.io", "kiln-operator", "1s")
	for name, test := range map[string]struct{ manager, installed, want string }{
		"nothing is lacking":   {"manager", stopped, "Start the controller."},
		"its account has gone": {"manager", withoutAccount(stopped), "First create ServiceAccount sys/kiln-operator"},
		"and it is named":      {"kiln-operator", withoutAccount(stopped), "First create ServiceAccount sys/kiln-operator"},
		"its rights have gone": {"manager", powerless, "First let ServiceAccount sys/kiln-operator update"},
	} {
		report := modeltest.New(t, systems, pot(test.manager, ""), test.installed).Report()
		cause := report.Causes[0]
		modeltest.Same(t, []string{modeltest.Brief(cause)}, "likely scaled-to-zero Deployment sys/kiln-operator: start force")
		if text := narrate.FirstRemedy(report, cause).Text; !strings.HasPrefix(text, test.want) {
			t.Errorf("%s: got %s", name, text)
		}
	}
}

func TestALeaderThatMayOnlyWriteTheStatus(t *testing.T) {
	const statusRights = "{apiGroups: [kiln.io], resources: [pots/status], verbs: [update]}"
	reporter, leads := installed("kiln-operator", statusRights, 1), elected("kiln-lock", "kiln-operator", "1s")
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "has lost a right",
			Manifests: []string{pot("manager", ""), reporter, leads},
			Want:      []string{"likely rights-missing Deployment sys/kiln-operator: restore force"},
		},
		{Name: "not without a Lease", Manifests: []string{pot("manager", ""), reporter}, Want: unknown},
		{
			Name:      "nor beside one that has the rights",
			Manifests: []string{pot("manager", ""), reporter, leads, installed("kiln-manager", ownRights, 0)},
			Want:      []string{"likely scaled-to-zero Deployment sys/kiln-manager: start force"},
		},
		{
			Name:      "nor where the field manager names another",
			Manifests: []string{pot("kiln-glaze-controller", ""), reporter, leads},
			Want:      unknown,
		},
		{
			Name:      "nor for the right to block an owner's deletion",
			Manifests: []string{pot("manager", ""), strings.Replace(reporter, "/status", "/finalizers", 1), leads},
			Want:      unknown,
		},
	})
}
