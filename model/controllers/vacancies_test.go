package controllers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

// elected is a Lease in "sys" that a Pod of a Deployment last renewed some time ago.
func elected(lease, workload, renewed string) string {
	return fmt.Sprintf(`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: sys/%s},
  spec: {holderIdentity: %s-7d9f8c6b54-x2k4q_1, leaseDurationSeconds: 15, renewTime: %s}}`, lease, workload, renewed)
}

// deleted leaves only the account and the rights of an installed workload.
func deleted(manifests string) string {
	return marked(manifests, "absent: true")
}

func TestASiblingDoesNotPassForAControllerThatHasGone(t *testing.T) {
	nameless, named := pot("manager", ""), pot("kiln-controller", "")
	ofGlaze := strings.Replace(nameless, "kiln.io/cool", "glaze.kiln.io/cool", 1)
	sibling := installed("kiln-oven-manager", typeRights, 1)
	leader := []string{installed("kiln-oven-manager", ownRights, 1), elected("oven.kiln.io", "kiln-oven-manager", "1s")}
	released := `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: sys/kiln-controller-leader-election},
  spec: {leaseDurationSeconds: 1, renewTime: 10m}}`
	busy := installed("kiln-glaze-manager", "{apiGroups: [glaze.io], resources: [coats], verbs: [update]}", 1)
	partlyInstalled := []string{"likely no-controller-found: reinstall force"}
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "nothing has gone", Manifests: []string{nameless, sibling}, Want: runsAs("kiln-oven-manager")},
		{
			Name:      "an account with closer rights is unused",
			Manifests: []string{nameless, sibling, deleted(installed("potter", ownRights, 1))},
			Want:      unknown,
		},
		{
			Name: "and its Lease has yet to expire",
			Manifests: []string{
				nameless, sibling, deleted(installed("potter", ownRights, 1)), elected("kiln-lock", "potter", "1s"),
			},
			Want: unknown,
		},
		{
			Name:      "the account of a hook is always unused",
			Manifests: []string{nameless, sibling, deleted(installed("kiln-operator-upgrade", ownRights, 1))},
			Want:      runsAs("kiln-oven-manager"),
		},
		{
			Name:      "a leader that ran beside it has gone",
			Manifests: []string{nameless, sibling, elected("a1b2.kiln.io", "kiln-pot-manager", "10m")},
			Want:      unknown,
		},
		{
			Name:      "one that went before it came is its predecessor",
			Manifests: []string{nameless, sibling, elected("a1b2.kiln.io", "kiln-pot-manager", "9000h")},
			Want:      runsAs("kiln-oven-manager"),
		},
		{
			Name:      "an earlier release of itself",
			Manifests: []string{nameless, sibling, deleted(installed("old-kiln-oven-manager", ownRights, 1))},
			Want:      runsAs("kiln-oven-manager"),
		},
		{
			Name:      "it leads, and has the type's status",
			Manifests: append([]string{nameless, elected("a1b2.kiln.io", "kiln-pot-manager", "10m")}, leader...),
			Want:      runsAs("kiln-oven-manager"),
		},
		{
			Name:      "but the one that has gone had more of the finalizer's words",
			Manifests: append([]string{ofGlaze, elected("a1b2.kiln.io", "kiln-glaze-manager", "10m")}, leader...),
			Want:      unknown,
		},
		{
			Name: "the Lease of a longer name is not its own",
			Manifests: []string{
				ofGlaze, installed("kiln", ownRights, 1), elected("a1b2.kiln.io", "kiln-glaze", "10m"),
			},
			Want: unknown,
		},
		{Name: "one with other work may have lost a right", Manifests: []string{named, busy}, Want: unknown},
		{
			Name:      "unless the field manager's own Lease is left",
			Manifests: []string{named, busy, elected("lock.kiln.io", "kiln-controller", "10m")},
			Want:      partlyInstalled,
		},
		{Name: "released, as on a clean exit", Manifests: []string{named, busy, released}, Want: partlyInstalled},
		{
			Name:      "another controller may have taken over",
			Manifests: []string{named, sibling, elected("lock.kiln.io", "kiln-controller", "10m")},
			Want:      unknown,
		},
		{
			Name:      "the field manager is another of its controllers",
			Manifests: []string{pot("pot-controller", ""), installed("oven-manager", ownRights, 1)},
			Want:      unknown,
		},
		{
			Name: "a CSI sidecar with its account",
			Manifests: []string{
				nameless, installed("csi-provisioner", ownRights, 1), elected("driver-kiln-io", "csi-provisioner", "1s"),
			},
			Want: unknown,
		},
		{
			Name: "the field manager and the finalizer agree on a word",
			Manifests: []string{
				strings.Replace(pot("glaze", ""), "kiln.io/cool", "kiln.io/glaze-cleanup", 1),
				installed("kiln-operator", ownRights, 1),
			},
			Want: unknown,
		},
		{
			Name:      "a field manager for each of its loops",
			Manifests: []string{pot("kiln.io/lidloop", ""), installed("kiln-operator", ownRights, 1)},
			Want:      runsAs("kiln-operator"),
		},
		{
			Name:      "one that renews a certificate",
			Manifests: []string{nameless, installed("kiln-cert-controller", "", 1)},
			Want:      missing,
		},
	})
}

func TestWhatIsLeftBehindDoesNotUnseatAClearOwner(t *testing.T) {
	const jobPod = `{apiVersion: v1, kind: Pod, spec: {serviceAccountName: potter},
  metadata: {name: sys/run-1, ownerReferences: [{apiVersion: batch/v1, kind: Job, name: run}]}}`
	const onANode = `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: sys/a1b2.kiln.io},
  spec: {holderIdentity: ip-10-0-1-23_7f, leaseDurationSeconds: 15, renewTime: 10m}}`
	nameless, operator := pot("manager", ""), installed("kiln-operator", groupRights, 1)
	stopped := installed("kiln-operator", ownRights, 0)
	upgraded := marked(operator, "created: 100h")
	leads := elected("kiln-lock", "kiln-operator", "1s")
	isStopped := []string{"likely scaled-to-zero Deployment sys/kiln-operator: start force"}
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "the account of a release with no prefix",
			Manifests: []string{pot("kiln", ""), installed("prod-kiln", ownRights, 1), deleted(installed("kiln", ownRights, 1))},
			Want:      runsAs("prod-kiln"),
		},
		{
			Name:      "an upgrade that renamed it",
			Manifests: []string{nameless, upgraded, elected("old.kiln.io", "kiln-controller-manager", "99h59m")},
			Want:      runsAs("kiln-operator"),
		},
		{Name: "its own Lease, in its node's name", Manifests: []string{nameless, stopped, onANode}, Want: isStopped},
		{
			Name:      "an idle account with the same rights",
			Manifests: []string{nameless, stopped, deleted(installed("kiln-agent", ownRights, 1))},
			Want:      isStopped,
		},
		{
			Name: "an idle account with closer rights, while it is stopped",
			Manifests: []string{
				nameless, installed("kiln-operator", groupRights, 0), deleted(installed("kiln-agent", ownRights, 1)),
			},
			Want: isStopped,
		},
		{
			Name:      "or while it leads",
			Manifests: []string{nameless, operator, leads, deleted(installed("deployer", ownRights, 1))},
			Want:      runsAs("kiln-operator"),
		},
		{
			Name: "a Lease with more words, from before its time",
			Manifests: []string{
				strings.Replace(nameless, "kiln.io/cool", "glaze.kiln.io/cool", 1), installed("kiln-operator", ownRights, 1),
				leads, elected("glaze-lock", "kiln-controller-manager", "9000h"),
			},
			Want: runsAs("kiln-operator"),
		},
		{
			Name:      "an account that a Job runs as",
			Manifests: []string{nameless, operator, deleted(installed("potter", ownRights, 1)), jobPod},
			Want:      runsAs("kiln-operator"),
		},
	})
	outside := []string{nameless, deleted(installed("kiln-operator", ownRights, 1)), elected("kiln-lock", "far", "1s")}
	report := modeltest.New(t, systems, outside...).Report()
	if got := narrate.Summary(report, report.Causes[0]); strings.Contains(got, "gone") {
		t.Errorf("%q is said while its Lease is renewed", got)
	}
}

func TestAFailureYieldsToAControllerThatHasGoneSince(t *testing.T) {
	const failed = `status: {conditions: [{type: Ready, status: "False", reason: DeleteError, lastTransitionTime: 30m}]},`
	with := func(left string) []string {
		return []string{pot("manager", failed), installed("kiln-oven-manager", typeRights, 1), left}
	}
	byAccount := with(deleted(installed("potter", ownRights, 1)))
	modeltest.Check(t, systems, []modeltest.Case{
		{Name: "it went later", Manifests: with(elected("a1b2.kiln.io", "kiln-pot-manager", "10m")), Want: unknown},
		{
			Name: "it went earlier", Manifests: with(elected("a1b2.kiln.io", "kiln-pot-manager", "50m")),
			Want: []string{"likely cleanup-failed Pot a/pot: inspect force"},
		},
		{Name: "nothing says when", Manifests: byAccount, Want: []string{"likely cleanup-failed Pot a/pot: inspect force"}},
	})
	failing := pot("manager", failed)
	const warning = `{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning, reason: DeleteFailed,
  message: cannot cool it, lastTimestamp: 40m, involvedObject: {kind: Pot, namespace: a, name: pot, uid: pot}}`
	for start, manifests := range map[string][]string{
		"Check that its controller is still there": byAccount,
		"Check that its controller still runs":     {failing},
		"Check that its controller still runs: ":   {pot("manager", ""), warning},
		"Check that its controller can still work": {failing, installed("kiln-manager", "", 1)},
		"Fix the error": {failing, installed("kiln-manager", ownRights, 1)},
	} {
		report := modeltest.New(t, systems, manifests...).Report()
		if got := narrate.NewDocument(report).Causes[0].Remedy.Text; !strings.HasPrefix(got, start) {
			t.Errorf("the advice %q does not start with %q", got, start)
		}
	}
}

func TestWhatAControllerHasLeftIsNamed(t *testing.T) {
	for left, want := range map[string]string{
		elected("a1b2.kiln.io", "kiln-pot-manager", "10m"): "has probably gone: kiln-pot-manager last ran 10m ago",
		deleted(installed("potter", ownRights, 1)):         "has probably gone: nothing runs as ServiceAccount sys/potter",
	} {
		report := modeltest.New(t, systems, pot("manager", ""), installed("kiln-oven-manager", typeRights, 1), left).Report()
		if got := narrate.Summary(report, report.Causes[0]); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}
