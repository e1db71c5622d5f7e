package cmd_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

func pod(name, node string, graceSeconds int) string {
	return fmt.Sprintf(`
---
apiVersion: v1
kind: Pod
metadata: {name: %s}
spec: {nodeName: %s, terminationGracePeriodSeconds: %d, containers: [{name: app, image: example.invalid/app}]}`,
		name, node, graceSeconds)
}

func widget(name, finalizer, manager string) string {
	return fmt.Sprintf("\n---\n{apiVersion: test.example.com/v1, kind: Widget, metadata: {name: %s, finalizers: "+
		"[%s], annotations: {manager: %s}}}", name, finalizer, manager)
}

func TestNoFalseAlarms(t *testing.T) {
	u, c := inNamespace(t, "calm")
	u.run("list --exit-code").exits(0, "Nothing is being deleted")

	c.RunningDeployment("calm", "web")
	c.Create("calm", pod("draining", "node-1", 3600)+`
---
apiVersion: v1
kind: Service
metadata: {name: front, finalizers: [service.kubernetes.io/load-balancer-cleanup]}
spec: {type: LoadBalancer, ports: [{port: 80}]}`)
	c.Patch("deployment calm/web", "spec: {strategy: {rollingUpdate: {maxUnavailable: 1}}, template: {metadata: "+
		"{annotations: {rollout: second}}}}")
	c.Delete("pod calm/draining", "service calm/front")

	u.run("list --exit-code").exits(0, "0 stuck")
	u.findsCauses("why svc/front", "unknown service.kubernetes.io/load-balancer-cleanup")
	report := u.findsCauses("why pod/draining --stuck-after 0s", "grace-period")
	equal(t, "state", report.Deletions[0].State, model.Deleting)
	equal(t, "since is when it was asked for, not its deadline", time.Since(report.Deletions[0].Since) > 0, true)
}

func TestAnOverduePod(t *testing.T) {
	u, c := inNamespace(t, "overdue")
	c.Create("overdue", `
{apiVersion: v1, kind: Node, metadata: {name: down}, status: {conditions: [{type: Ready, status: Unknown}]}}
---
{apiVersion: v1, kind: Node, metadata: {name: up}, status: {conditions: [{type: Ready, status: "True"}]}}`+
		pod("on-down", "down", 1)+pod("on-up", "up", 1)+pod("on-gone", "gone", 1))
	c.Delete("pod overdue/on-down", "pod overdue/on-up", "pod overdue/on-gone")

	report := u.findsCauses("list", "remote-unreachable Node down", "remote-unreachable Node gone", "grace-period")
	equal(t, "state", stateOf(report, "Pod overdue/on-down"), model.Stuck)
	paste(t, fixOf(t, causeOf(t, report, "remote-unreachable Node down"), model.FixForceDelete).Command)
	c.AwaitGone("pod overdue/on-down")

	u.run("delete pod/on-up --grace-period 0 --yes").exits(3, "harmful")
	u.run("delete pod/on-up --grace-period 0 --yes --allow-harm").exits(0, "gone")
}

func TestANamespaceIsExplainedByItsContentsAndNotItsConditions(t *testing.T) {
	u, c := inNamespace(t, "pods-first")
	c.Create("pods-first", pod("slow", "node-1", 3600)+configMap("settings", held))
	c.Delete("pod pods-first/slow")
	u.run("delete ns/pods-first --dry-run").exits(0, "Later    1 ConfigMap")
	c.Delete("namespace pods-first")

	report := u.report("why ns/pods-first --stuck-after 0s")
	equal(t, "it waits for", len(report.Deletions[0].WaitsFor), 2)
	equal(t, "state", stateOf(report, "Namespace pods-first"), model.Deleting)
	causeOf(t, report, "grace-period")
}

func TestBothFinalizerListsOfANamespace(t *testing.T) {
	t.Parallel()
	plane := healthy(t)
	u, c := at(t, plane.Kubeconfig), plane.Client(t)
	c.Create("", "{apiVersion: v1, kind: Namespace, metadata: {name: two-lists, finalizers: [example.com/meta]}, "+
		"spec: {finalizers: [example.com/spec]}}")
	c.Delete("namespace two-lists")
	u.run("policy ns/two-lists foreground --yes").
		exits(1, "The server will ignore this", "ignored: the server accepted the request, and changed nothing")
	c.Await("namespace two-lists", "is empty", func(o *kubetest.Object) bool {
		return fmt.Sprint(kubetest.Field(o, "spec.finalizers")) == "[example.com/spec]"
	})

	u.findsCauses("why ns/two-lists", "unknown example.com/meta", "unknown example.com/spec")
	u.run("finalize ns/two-lists --finalizer example.com/spec --yes").exits(0, "still held by example.com/meta")
	u.run("finalize ns/two-lists --finalizer example.com/meta --yes").exits(0, "gone")
}

func TestAForcedNamespaceStrandsItsContents(t *testing.T) {
	u, c := inNamespace(t, "forced")
	c.Create("forced", configMap("left", held, guardedLabel))
	c.Namespaces("not-forced")
	deadWebhook(t, c, "Validating", "not-forced", "UPDATE", noService)
	c.Delete("namespace forced")
	c.AwaitDeleting("configmap forced/left")
	u.run("finalize ns/forced --finalizer kubernetes --yes --allow-harm").exits(0, "Stranded 1 ConfigMap", "gone")

	equal(t, "state",
		stateOf(u.findsCauses("why cm/left", "missing-dependency Namespace forced"), "ConfigMap forced/left"),
		model.Stuck)
	kubetest.Eventually(t, "the server's 404 is not taken for gone", func() bool {
		return u.run("finalize cm/left --all-finalizers --dry-run").code == 1
	})
	orphans := u.report("orphans").Orphans
	equal(t, "orphan", orphans[0].Ref.String(), "ConfigMap forced/left")
	paste(t, orphans[0].Remedy.Command)
	u.run("finalize cm/left --all-finalizers --yes").exits(0, "gone")
}

func TestAVolumeWaitsForItsClaimAndItsAttachment(t *testing.T) {
	u, c := inNamespace(t, "volumes")
	c.MountedClaim("volumes")
	c.Create("", `
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: volumes-attached}
spec: {attacher: disk.example.com, nodeName: node-1, source: {persistentVolumeName: volumes-disk}}`)
	c.Patch("persistentvolume volumes-disk", "metadata: {finalizers: [kubernetes.io/pv-protection, "+
		"external-attacher/disk-example-com]}")
	c.Delete("persistentvolume volumes-disk")
	u.findsCauses("why pv/volumes-disk", "in-use PersistentVolumeClaim volumes/uploads",
		"in-use VolumeAttachment volumes-attached")

	// A Pod that has ended holds its claim all the same.
	c.SetStatus("pod volumes/uploader", "phase: Succeeded")
	c.Delete("persistentvolumeclaim volumes/uploads")
	u.findsCauses("why pv/volumes-disk", "in-use Pod volumes/uploader", "in-use VolumeAttachment volumes-attached")
}

func TestWhoOwnsAFinalizer(t *testing.T) {
	u, c := inNamespace(t, "owners")
	c.RunningDeployment("owners", "forge-manager")
	c.Deployment("owners", "anvil-operator", 1)
	c.Deployment("owners", "keda-operator", 0)
	c.Deployment("owners", "bellows", 0)
	c.Create(
		"owners",
		widget("leased", "forge.example.com/cool", "manager")+widget("unready", "x.example.com/y", "anvil-operator")+
			widget("catalogued", "finalizer.keda.sh", "manager")+widget("anonymous", "bellows.example.com/deflate", "manager")+
			widget(
				"declared",
				"z.example.com/y",
				"argocd-controller",
			)+widget("outside", "finalizers.s3.services.k8s.aws/Bucket", "ack")+fmt.Sprintf(`
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: 5f1c9a.forge.example.com}
spec: {holderIdentity: forge-manager-7c9-x2k_1, leaseDurationSeconds: 3600, renewTime: %q}`,
			time.Now().UTC().Format("2006-01-02T15:04:05.000000Z")),
	)

	for name, want := range map[string]struct {
		cause      string
		confidence model.Confidence
	}{
		"leased":     {"controller-running Deployment owners/forge-manager", model.Likely},
		"unready":    {"controller-down Deployment owners/anvil-operator", model.Likely},
		"catalogued": {"controller-down Deployment owners/keda-operator", model.Certain},
		"anonymous":  {"unknown bellows.example.com/deflate", model.Unknown},
		"declared":   {"unknown z.example.com/y", model.Unknown},
		"outside":    {"unknown finalizers.s3.services.k8s.aws/Bucket", model.Unknown},
	} {
		c.Delete("widget owners/" + name)
		equal(t, name, u.findsCauses("why widget/"+name, want.cause).Causes[0].Confidence, want.confidence)
	}

	config := file(t, "config.yaml", "finalizers: [{names: [bellows.example.com/*], workload: bellows, leak: "+
		"the air stays in, risk: data}]")
	u.with("--config", config).findsCauses("why widget/anonymous", "controller-down Deployment owners/bellows")
	u.with("--config", config).run("finalize widget/anonymous --all-finalizers --yes").exits(3, "the air stays in")
}

func TestAControllerThatLivesInTheNamespaceThatIsBeingDeleted(t *testing.T) {
	u, c := inNamespace(t, "own-goal")
	c.Deployment("own-goal", "kiln-operator", 1)
	c.Patch("deployment own-goal/kiln-operator", "metadata: {"+held+"}")
	c.Create("own-goal", widget("w", "kiln.example.com/cool", "kiln-operator"))
	c.Delete("namespace own-goal")
	c.AwaitDeleting("widget own-goal/w")
	contains(t, u.findsCauses("why widget/w", "controller-down Deployment own-goal/kiln-operator").Causes[0].Summary,
		"lives in a namespace that is being deleted")

	c.Release("deployment own-goal/kiln-operator")
	u.findsCauses("why widget/w", "controller-missing kiln.example.com/cool")
	u.run("why widget/w").exits(0, "a controller that lived in it has gone with it")
}

func TestTheControllersOwnWords(t *testing.T) {
	u, c := inNamespace(t, "words")
	c.Create(
		"words",
		widget("condition", "a.example.com/b", "manager")+widget(
			"event",
			"a.example.com/b",
			"manager",
		)+widget("old", "a.example.com/b", "manager"),
	)
	c.SetStatus("widget words/old",
		`conditions: [{type: Ready, status: "False", reason: ProvisioningFailed, lastTransitionTime: 3h}]`)
	c.Delete("widget words/condition", "widget words/event", "widget words/old")
	c.SetStatus("widget words/condition",
		`conditions: [{type: Synced, status: "False", reason: ReconcileError, message: the bucket is not empty}]`)
	c.Create("words", fmt.Sprintf(`
apiVersion: v1
kind: Event
metadata: {name: failed}
type: Warning
reason: CannotDelete
message: access denied
involvedObject: {kind: Widget, namespace: words, name: event, uid: %s}`, c.Get("widget words/event").GetUID()))

	u.findsCauses("list", "controller-error Widget words/condition", "controller-error Widget words/event",
		"unknown a.example.com/b")
	u.run("list").exits(0, "the bucket is not empty", "CannotDelete: access denied")
}
