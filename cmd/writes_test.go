package cmd_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

type written struct {
	Entry string
	Plan  struct {
		Level string
		Tasks []model.Task
	}
	Outcomes []model.Outcome
}

func TestRemovingOneFinalizerLeavesTheOtherInEitherOrder(t *testing.T) {
	u, c := inNamespace(t, "either")
	c.Create("either",
		configMap("ab", "finalizers: [x.io/a, x.io/b]")+configMap("ba", "finalizers: [x.io/b, x.io/a, x.io/a]"))
	for _, name := range []string{"ab", "ba"} {
		c.Delete("configmap either/" + name)
		result := decode[written](u.run("finalize --finalizer x.io/a --yes -o json cm " + name).exits(0))
		equal(t, "level", result.Plan.Level, "ordinary")
		equal(t, "outcome", result.Outcomes[0].String(), "ConfigMap either/"+name+": still held by x.io/b")
		equal(t, "finalizers", fmt.Sprint(c.Get("configmap either/"+name).GetFinalizers()), "[x.io/b]")
	}
}

func TestADeletedJobTakesItsPods(t *testing.T) {
	u, c := inNamespace(t, "jobs")
	c.Create("jobs", `
apiVersion: batch/v1
kind: Job
metadata: {name: report}
spec: {template: {spec: {restartPolicy: Never, containers: [{name: app, image: example.invalid/app}]}}}`)
	kubetest.Eventually(t, "it has a Pod", func() bool { return len(c.List("pod", "jobs")) == 1 })
	u.run("delete job/report --yes").exits(0, "Policy Background, from the default", "1 Job, 1 Pod", "· wide")
	kubetest.Eventually(t, "its Pod is gone", func() bool { return len(c.List("pod", "jobs")) == 0 })
}

func TestASecondDeleteThatChangesNothingSaysSo(t *testing.T) {
	u, c := inNamespace(t, "again")
	c.Create("again", pod("slow", "node-1", 3600)+configMap("held", held))
	u.run("delete pod/slow cm/held --yes").exits(0, "still held by its grace period", "still held by example.com/hold")
	u.run("policy pod/slow foreground --yes").
		exits(1, "The server will ignore this", "ignored: the server accepted the request, and changed nothing")
	u.run("delete pod/slow --grace-period 7200 --yes").exits(1, "ignored")
	u.run("delete cm/held --yes").exits(0, "unchanged: this changed nothing")
}

func TestChangingThePolicyOfARunningDeletion(t *testing.T) {
	u, c := inNamespace(t, "switching")
	c.Create("switching",
		configMap("a", held)+configMap("a-child", blocking("a"))+configMap("b", held)+configMap("b-child", blocking("b")))
	c.Delete("configmap switching/a", "configmap switching/b")

	u.run("policy cm/a Foreground --yes").exits(0, "Deleted  1 ConfigMap")
	c.AwaitGone("configmap switching/a-child")
	u.run("policy cm b ORPHAN --yes").exits(0, "Orphaned 1 ConfigMap")
	c.Await("configmap switching/b-child", "has no owner", func(o *kubetest.Object) bool {
		return len(o.GetOwnerReferences()) == 0
	})
}

func TestAnOrphanFinalizerOnALiveObjectIsHonoured(t *testing.T) {
	u, c := inNamespace(t, "preset")
	c.Create("preset", configMap("owner", "finalizers: [orphan]")+configMap("child", blocking("owner")))
	c.SettleGC("preset")
	u.run("delete cm/owner --cascade background --yes").exits(3, "overrides the orphan finalizer")
	u.run("delete cm/owner --yes --wait").exits(0, "Policy Orphan, from a finalizer that is already on the object")
	c.SettleGC("preset")
	equal(t, "owners of the child", len(c.Get("configmap preset/child").GetOwnerReferences()), 0)
}

func TestTheForecastLooksPastAFinalizerThatIsLeft(t *testing.T) {
	u, c := inNamespace(t, "past")
	c.MountedClaim("past")
	c.Create("past", configMap("owner", "finalizers: [x.io/dead, x.io/alive]"))
	c.Patch("persistentvolumeclaim past/uploads",
		"metadata: {ownerReferences: ["+reference(c.Get("configmap past/owner"))+"]}")
	c.Delete("configmap past/owner")
	u.run("finalize cm/owner --finalizer x.io/dead --yes").exits(3, "past-disk is destroyed")

	c.Delete("persistentvolumeclaim past/uploads")
	u.run("delete pod/uploader --yes").exits(3, "past-disk is destroyed", "Follows  1 PersistentVolumeClaim")
	u.run("delete pod/uploader --grace-period 1 --yes --allow-harm").exits(0)
	report := u.findsCauses("why pvc/uploads", "remote-unreachable Node node-1")
	contains(t, report.Causes[0].Remedy.Command, `"Retain"}}' && kubectl`)
}

func TestDeleteByLabelAndWait(t *testing.T) {
	u, c := inNamespace(t, "labels")
	c.Create(
		"labels",
		configMap("a", "labels: {zone: old}")+configMap(
			"b",
			"labels: {zone: old}",
			held,
		)+configMap("c", "labels: {zone: new}"),
	)
	u.run("delete cm -l zone=old --yes --wait --timeout 2s").
		exits(2, "Targets  2 ConfigMaps in labels", "timed out", "example.com/hold")
	equal(t, "what is left", len(c.List("configmap", "labels")), 2)
	u.run("delete cm -l zone=none --yes").exits(0, "Nothing matches")
}

func TestWaitShowsWhatIsLeftShrinking(t *testing.T) {
	u, c := inNamespace(t, "draining")
	c.Create("draining", configMap("a", held)+configMap("b", held))
	c.Delete("namespace draining")
	c.AwaitDeleting("configmap draining/b")

	screen := openDashboard(t, append(u.flags, "wait", "ns/draining")...).shows("2 objects left (2 ConfigMaps)")
	c.Release("configmap draining/a")
	screen.shows("1 object left (1 ConfigMap); shrinking, from 2")
	c.Release("configmap draining/b")
	screen.exits(0).shows("Namespace draining  is gone")
}

func TestOneFinalizerFromManyWhileAnotherClientEditsThem(t *testing.T) {
	u, c := inNamespace(t, "bulk")
	c.Records("bulk", 200, 20)
	before := map[string]string{}
	for _, record := range c.List("record", "bulk") {
		before[record.GetName()] = record.GetResourceVersion()
	}

	// The other client swaps the two finalizers, which moves the one that is to go.
	var rival sync.WaitGroup
	done := make(chan struct{})
	records := c.Resource("record", "bulk")
	for first := range 4 {
		rival.Go(func() {
			for i := first; ; i += 4 {
				select {
				case <-done:
					return
				default:
					swap := `[{"op":"move","from":"/metadata/finalizers/1","path":"/metadata/finalizers/0"}]`
					_, _ = records.Patch(t.Context(), fmt.Sprintf("host-%03d", 1+i%200), types.JSONPatchType, []byte(swap),
						metav1.PatchOptions{})
				}
			}
		})
	}
	result := u.run("finalize --all --finalizer " + kubetest.Legacy + " --yes")
	close(done)
	rival.Wait()
	result.exits(0, "Targets  200 Records in bulk", "200 held")

	after := c.List("record", "bulk")
	equal(t, "Records", len(after), 220)
	for _, record := range after {
		if record.GetDeletionTimestamp() == nil {
			equal(t, record.GetName()+" is untouched", record.GetResourceVersion(), before[record.GetName()])
		} else {
			equal(t, record.GetName(), fmt.Sprint(record.GetFinalizers()), "["+kubetest.Backup+"]")
		}
	}
	u.run("finalize --all --finalizer "+kubetest.Legacy+" --yes").exits(0, "Nothing matches")
}

func TestTheJournalHoldsTheObjectAsItWas(t *testing.T) {
	u, c := inNamespace(t, "recorded")
	c.Create("recorded", "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: teal}}")
	u.run("delete cm/settings --yes").exits(0)

	entries := decode[[]model.JournalEntry](u.run("journal -o json").exits(0))
	i := slices.IndexFunc(entries, func(entry model.JournalEntry) bool {
		return strings.Contains(entry.Title, "recorded/settings")
	})
	equal(t, "result", entries[i].Outcomes[0].Result, model.ResultGone)
	saved := u.run("journal -o yaml "+entries[i].ID).exits(0, "colour: teal").stdout
	from(t, file(t, "saved.yaml", saved)).run("why cm/settings").exits(0, "is not being deleted")
}

func TestPolicyRulesPickByChart(t *testing.T) {
	t.Parallel()
	plane := healthy(t)
	plane.Client(t).Helm("charts")
	u := at(t, plane.Kubeconfig).with("-n", "charts", "--config", file(t, "config.yaml", `
version: 1
policies:
  - {chart: billing-api, namespace: elsewhere, cascade: orphan}
  - {chart: billing-api, cascade: FOREGROUND}
  - {selector: k8splugin.io/rb-instance-id, kind: configmap, cascade: Orphan}
  - {release: billing, cascade: orphan}`))

	u.run("delete cm/billing-rates --dry-run").
		exits(0, "Policy Foreground, from config rule 2 (chart billing-api)", "helm.sh/resource-policy: keep")
	u.run("why cm/firewall").exits(0, "ONAP instance: brave-curie")
	var policies []model.Policy
	for _, task := range decode[written](u.run("delete cm billing-rates billing-ui firewall " +
		"--yes -o json").exits(0)).Plan.Tasks {
		policies = append(policies, task.Steps[0].Policy)
	}
	equal(t, "policies", fmt.Sprint(policies), "[Foreground Background Orphan]")
	u.run("orphans").
		exits(0, "release billing is left in uninstalling", "--kube-context=sandbox uninstall billing -n charts")
	u.run("why helm/billing -n charts").exits(0, "release billing is left in uninstalling")
	u.run("orphans --delete --yes").exits(0, "Nothing matches")
}
