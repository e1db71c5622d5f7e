package cmd_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
)

// The captures were taken seconds after their deletions began. The answers are model-labelled,
// from how each case was set up.
const later = "--now 2026-12-25T12:00:00Z"

// eachCapture runs a test on the trimmed capture, and on the whole one where that is at hand.
func eachCapture(t *testing.T, name string, test func(*testing.T, user)) {
	t.Helper()
	for form, root := range map[string]string{"trimmed": "testdata/captures", "whole": "../../shared/captures"} {
		path := filepath.Join(root, name+".yaml")
		t.Run(name+"/"+form, func(t *testing.T) {
			if form == "whole" {
				needsShared(t, path)
			}
			test(t, from(t, path))
		})
	}
}

func TestCapturesGiveTheirRootCauses(t *testing.T) {
	const (
		work       = "unknown cluster.open-cluster-management.io/manifest-work-cleanup"
		labMachine = "unknown labmachine.infrastructure.cluster.x-k8s.io"
		manager    = "controller-down Lease karmada-system/karmada-controller-manager"
	)
	drains := []string{
		"hook Machine drain/demo-md-mrmgc-9wtkz",
		"hook Machine drain/demo-md-mrmgc-sjr68",
		"hook Machine drain/demo-md-mrmgc-vjrzm",
	}
	for _, c := range []struct {
		capture, flags string
		causes         []string
		says           string
	}{
		{"ocm/1-addon-wave", "", []string{"remote-unreachable ManagedCluster edge-1"}, "▸ addons 0: 1 left"},
		{
			"ocm/3-cluster-forced-leftovers",
			"",
			[]string{"missing-dependency ManagedCluster reprio", work},
			"is not in this dump",
		},
		{"ocm/4-deleting-error", "", []string{"controller-error ManagedCluster guarded"}, "keep-works"},
		{
			"ocm/5-no-resource-foreign-finalizer",
			"",
			[]string{"unknown managedcluster-import-controller.open-cluster-management.io/cleanup"},
			"NoResource",
		},
		{"ocm/6-agent-alive-spoke-object-held", "", []string{"unknown example.com/hold"}, "default/app-state"},
		{
			"ocm/8-gate-off",
			"",
			[]string{"paused ManagedCluster nogate"},
			"delete manifestwork.work.open-cluster-management.io/w -n nogate",
		},
		{"karmada/01-inheritance", "", nil, "Nothing is being deleted"},
		{
			"karmada/03-works-stuck-member-unreachable",
			"",
			[]string{"remote-unreachable Cluster member1"},
			"A Work that preserves",
		},
		{"karmada/05-cluster-scoped", "", nil, "Nothing is being deleted"},
		{"karmada/06-controller-manager-stopped", later, []string{manager, manager, manager}, "has not been renewed"},
		{"capi/before-delete-hook", "", []string{"hook Cluster hook/demo"}, "final backup still running"},
		{"capi/clusterclass-missing", "", []string{"missing-dependency ClusterClass no-class/small"}, "is not in this dump"},
		{"capi/paused-cluster", "", []string{"paused Cluster paused/demo"}, `{"spec":{"paused":false}}`},
		{
			"capi/pre-terminate-hook",
			"",
			[]string{"hook Machine pre-terminate/demo-md-2mb2q-jdnn4"},
			"pre-terminate hook deregister",
		},
		{"capi/machine-drain", "", drains, "is draining its Node"},
		{"capi/machine-drain-v1beta1", "", drains, "volumes to be detached"},
		{"capi/forced-cluster", "", []string{"missing-dependency Cluster forced/demo"}, "Create a Cluster of that name"},
		{"capi/infra-machine", "", []string{labMachine}, "▸ workers: 3 left  · control plane  · infrastructure"},
		{"capi/foreground", "", []string{labMachine}, "WaitingForWorkersDeletion"},
		{"capi/control-plane", "", []string{"unknown labcontrolplane.controlplane.cluster.x-k8s.io"}, "▸ control plane"},
		{"capi/infra-cluster", "", []string{"unknown labcluster.infrastructure.cluster.x-k8s.io"}, "▸ infrastructure"},
		{"helm/uninstall", "", []string{"unknown example.com/hold"}, "h4/a-held"},
	} {
		eachCapture(t, c.capture, func(t *testing.T, u user) {
			for _, flags := range slices.Compact([]string{c.flags, later}) {
				if got := briefs(u.report("list " + flags)); !slices.Equal(got, c.causes) {
					t.Errorf("with %q: got %q, want %q", flags, got, c.causes)
				}
			}
			u.run("list -o wide "+c.flags).exits(0, c.says)
		})
	}
}

func TestCapturesGiveTheirOrphans(t *testing.T) {
	for _, c := range []struct{ capture, flags, want string }{
		{"ocm/1-addon-wave", later, ""},
		{"ocm/3-cluster-forced-leftovers", "", "ManifestWork reprio/a, ManifestWork reprio/c"},
		{"ocm/6-agent-alive-spoke-object-held", later, ""},
		{"karmada/01-inheritance", later, ""},
		{"karmada/02-after-parent-deleted", later, ""},
		{"karmada/05-cluster-scoped", later, ""},
		{"capi/templates-orphan", "", ""},
		{"capi/templates-orphan", later, "LabMachineTemplate templates/demo-md-8sjkv"},
		{"capi/templates-mid-rotation", later, ""},
		{"helm/uninstall", "", "Secret h4/sh.helm.release.v1.c.v1"},
	} {
		eachCapture(t, c.capture, func(t *testing.T, u user) {
			var names []string
			for _, orphan := range u.report("orphans " + c.flags).Orphans {
				names = append(names, orphan.Ref.String())
				equal(t, "confidence", orphan.Confidence, model.Likely)
			}
			equal(t, "orphans", strings.Join(names, ", "), c.want)
		})
	}
}

func TestTheQueueIsInTheControllersOrder(t *testing.T) {
	eachCapture(t, "ocm/1-addon-wave", func(t *testing.T, u user) {
		var stages []string
		for _, stage := range u.report("list").Queues[0].Stages {
			text := fmt.Sprint(stage.State, " ", stage.Name, " ", *stage.Priority, ":")
			for _, ref := range stage.Refs {
				text += " " + ref.Name
			}
			stages = append(stages, text)
		}
		equal(t, "queue", strings.Join(stages, "\n"), `current addons 0: policy
waiting addons 50: proxy
waiting works 0: addon-policy-deploy-0 typo web
waiting works 10: database storage
waiting works 90: addon-metrics-deploy-0
waiting works 100: crds`)
		u.run("why managedcluster/edge-1").exits(0, `"high" is no number from 0 to 100`, "pre-delete hook")
		u.run("why manifestwork/database").exits(0, "is in the queue of ManagedCluster edge-1", "cleanup priority: 10")
		u.run("list -o name").exits(0, "/policy").lacks("/proxy")
	})
}

func TestKarmadaSaysWherePreserveComesFrom(t *testing.T) {
	eachCapture(t, "karmada/01-inheritance", func(_ *testing.T, u user) {
		u.run("why deploy/web").exits(0, "preserve: true  (its own policy, PropagationPolicy shop/web)")
		u.run("why deploy/api").exits(0, "preserve: false")
		u.run("why cm/shared").
			exits(0, "preserve: true", "inherited from Deployment shop/web (true) and Deployment shop/api (false), "+
				"which conflict")
		u.run("why cm/web-only").exits(0, "preserve: true  (inherited from Deployment shop/web (true))")
		u.run("why cm/own").exits(0, "preserve: false  (its own policy, PropagationPolicy shop/own)")
		u.run("delete deploy/web --dry-run").
			exits(0, "can lose its dependency ConfigMap shop/shared", "can lose its dependency ConfigMap shop/own",
				"On cluster member1, kept: Deployment shop/web, ConfigMap shop/web-only.")
	})
	eachCapture(t, "karmada/02-after-parent-deleted", func(_ *testing.T, u user) {
		u.run("why resourcebinding/shared-configmap").
			exits(0, "preserve: false  (inherited from ResourceBinding shop/api-deployment)")
	})
	eachCapture(t, "karmada/03-works-stuck-member-unreachable", func(_ *testing.T, u user) {
		u.run("why work/nr-8558cfd6f9").exits(0, "carries ConfigMap t/nr", "does not preserve")
		u.run("why work/nrp-77d8c88c59").
			exits(0, "carries ConfigMap t/nrp", "A Work that preserves").lacks("does not preserve")
	})
}

func TestForcingAManagedClusterIsHarmfulWithTheGateOnOrOff(t *testing.T) {
	eachCapture(t, "ocm/8-gate-off", func(_ *testing.T, u user) {
		u.run("finalize managedcluster/nogate --all-finalizers --dry-run").
			exits(0, "harmful", "This strands 2 objects").lacks("goes on deleting")
	})
	eachCapture(t, "ocm/1-addon-wave", func(_ *testing.T, u user) {
		u.run("finalize managedcluster/edge-1 --all-finalizers --dry-run").
			exits(0, "harmful", "it goes on deleting 6 ManifestWorks")
	})
}

func TestClusterAPIPlansTellTheTruth(t *testing.T) {
	eachCapture(t, "capi/infra-machine", func(_ *testing.T, u user) {
		for _, owner := range []string{"cluster/demo", "machineset/demo-md-5whss"} {
			u.run("finalize --all-finalizers --dry-run "+owner).
				exits(0, "The real blocker is labmachine.infrastructure.cluster.x-k8s.io on LabMachine",
					"provider ID lab://", "Stranded")
		}
		u.run("finalize --all-finalizers --dry-run cluster/demo").exits(0, "harmful")
		u.run("policy cluster/demo foreground --dry-run").exits(0, "harmful", "breaks Cluster API's order")
		u.run("finalize --all-finalizers --dry-run labmachine/demo-md-5whss-2w9p8").
			exits(0, "1 LabMachine, 1 Machine, 1 MachineSet, 1 MachineDeployment")
	})
}
