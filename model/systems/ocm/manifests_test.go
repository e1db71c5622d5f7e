package ocm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
)

// carrying is a work that the agent has tried to apply.
func carrying(name, spec, applied string, manifests ...string) string {
	return `{apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork,
  metadata: {name: edge/` + name + `, generation: 1, ` + workFinalizer + `},
  spec: {workload: {manifests: [` + strings.Join(manifests, ", ") + `]}, ` + spec + `},
  status: {conditions: [{type: Applied, status: "` + applied + `", observedGeneration: 1}],
    resourceStatus: {manifests: [{resourceMeta: {resource: configmaps, namespace: db, name: state},
      conditions: [{type: Applied, status: "True"}]}]}}}`
}

func TestWhatAWorkOwnsOnItsSpoke(t *testing.T) {
	const (
		space     = "{apiVersion: v1, kind: Namespace, metadata: {name: db}}"
		state     = "{apiVersion: v1, kind: ConfigMap, metadata: {namespace: db, name: state}}"
		job       = "{apiVersion: batch/v1, kind: Job, metadata: {namespace: db, name: load}}"
		orphan    = "deleteOption: {propagationPolicy: Orphan}"
		selective = `deleteOption: {propagationPolicy: SelectivelyOrphan,
  selectivelyOrphans: {orphaningRules: [{resource: configmaps, namespace: db, name: state}]}}`
		readOnly = `manifestConfigs: [{resourceIdentifier: {resource: configmaps, namespace: db, name: "sta*"},
  updateStrategy: {type: ReadOnly}}]`

		kept, lost = "kept ConfigMap db/state on edge", "deleted ConfigMap db/state on edge"
		jobLost    = "deleted Job db/load on edge"
		spaceLost  = "deleted Namespace db on edge"
	)
	for name, c := range map[string]struct{ works, want []string }{
		"a rule keeps one":      {[]string{carrying("w", selective, "True", state, job)}, []string{kept, jobLost}},
		"but not its namespace": {[]string{carrying("w", selective, "True", space, state)}, []string{lost, spaceLost}},
		"one is only read":      {[]string{carrying("w", readOnly, "True", state, job)}, []string{kept, jobLost}},
		"one failed to apply":   {[]string{carrying("w", orphan, "False", state, job)}, []string{kept, jobLost}},
		"another work has it": {
			[]string{carrying("w", "", "True", state), carrying("other", "", "True", state)}, []string{kept},
		},
		"another work's object is in the namespace": {
			[]string{carrying("w", "", "True", space), carrying("other", orphan, "True", state)}, []string{lost, spaceLost},
		},
	} {
		t.Run(name, func(t *testing.T) {
			plan := modeltest.New(t, systems, append(c.works, cluster(""))...).Delete("ManifestWork edge/w", "")
			modeltest.Same(t, modeltest.Fates(plan), append(c.want, "waiting ManifestWork edge/w")...)
		})
	}
}

func TestPreserveIsRefusedWhereItCannotLast(t *testing.T) {
	for want, manifest := range map[string]string{
		"Applied=False":        carrying("w", "", "False"),
		"manifestWorkTemplate": work("w", "labels: {work.open-cluster-management.io/manifestworkreplicaset: a.b}", ""),
		"deletion-orphan":      work("w", "labels: {open-cluster-management.io/addon-name: policy}", ""),
	} {
		c := modeltest.New(t, systems, cluster(""), manifest)
		plan := c.Plan(model.Intent{Action: model.ActionDelete, Targets: c.Refs("ManifestWork edge/w"), Preserve: new(true)})
		if plan.Runnable() || !strings.Contains(fmt.Sprint(plan.Skipped), want) {
			t.Errorf("got %v, want a refusal with %q", plan.Skipped, want)
		}
	}
}

func TestAHubBetweenTwoWavesIsNotStuck(t *testing.T) {
	for renewed, want := range map[string]model.State{"5s": model.Deleting, "1h": model.Stuck} {
		c := modeltest.New(t, systems,
			cluster(deleting+hubFinalizer, `{type: Deleting, status: "False", reason: ResourceRemaining,
  message: "The resource manifestworks is remaning, the remaining count is 2"}`),
			work("next", workFinalizer, "Foreground"),
			`{apiVersion: coordination.k8s.io/v1, kind: Lease, spec: {renewTime: `+renewed+`, holderIdentity: hub},
  metadata: {name: open-cluster-management-hub/registration-controller-lock}}`)
		if got := c.Report().ByHandle[model.Handle{UID: "cluster"}].State; got != want {
			t.Errorf("with a Lease from %s ago the cluster is %s", renewed, got)
		}
	}
}

func TestOnTheSpoke(t *testing.T) {
	applied := func(metadata, status string) string {
		return `{apiVersion: work.open-cluster-management.io/v1, kind: AppliedManifestWork,
  metadata: {name: hash-w, ` + metadata + `}, spec: {manifestWorkName: w}, status: {` + status + `}}`
	}
	const held = deleting + "finalizers: [cluster.open-cluster-management.io/applied-manifest-work-cleanup]"
	var cases []modeltest.Case
	for _, name := range []string{"work-agent-lock", "klusterlet-agent-lock"} {
		lease := "open-cluster-management-agent/" + name
		cases = append(cases, modeltest.Case{
			Name: lease,
			Manifests: []string{
				applied(held, ""),
				"{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: " + lease + "}, spec: {renewTime: 1h}}",
			},
			Want: []string{"certain lease-expired Lease " + lease + ": restore force"},
		})
	}
	modeltest.Check(t, systems, append(cases, modeltest.Case{
		Name:      "the work is missing from the hub",
		Manifests: []string{applied("", "evictionStartTime: 5m")},
		Want:      []string{"certain eviction-pending AppliedManifestWork hash-w: restore"},
	}))

	c := modeltest.New(t, systems, applied("", ""), `{apiVersion: v1, kind: ConfigMap, metadata: {name: db/state,
  ownerReferences: [{apiVersion: work.open-cluster-management.io/v1, kind: AppliedManifestWork, name: hash-w}]}}`)
	modeltest.Weighs(t, c.Delete("ConfigMap db/state", ""), model.Wide, "will put ConfigMap db/state back")
}
