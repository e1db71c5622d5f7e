package engine_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/limbo/limbo/kube/engine"
	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

var mixedGraphs = flag.Int("mixed", 12, "how many random graphs of mixed kinds to try against the control plane")

// mixed is a namespace with a CRD, a Node, an account, Pods, claims and volumes, joined at random.
type mixed struct {
	name      string
	random    *rand.Rand
	manifests string
	// objects has the name of each, as the test's client takes it, and owners those that may own a later one.
	objects, owners []string
	claims          []string
	// stays says of each UID whether the forecast leaves it in place.
	stays map[types.UID]bool
	step  string
}

func (g *mixed) group() string { return g.name + ".example.com" }

func (g *mixed) chance(inTen int) bool { return g.random.IntN(10) < inTen }

func (g *mixed) add(apiVersion, kind, name, rest string) {
	var owners, finalizers []string
	for _, i := range g.random.Perm(len(g.owners))[:min(len(g.owners), []int{0, 0, 1, 1, 1, 2}[g.random.IntN(6)])] {
		owners = append(owners, fmt.Sprintf("{%s, blockOwnerDeletion: %t}", g.owners[i], g.chance(7)))
	}
	if g.chance(2) {
		finalizers = append(finalizers, "example.com/hold")
	}
	g.manifests += fmt.Sprintf("\n---\n{apiVersion: %s, kind: %s, metadata: {name: %s, ownerReferences: [%s], "+
		"finalizers: [%s]}, %s}", apiVersion, kind, name, strings.Join(owners, ", "), strings.Join(finalizers, ", "), rest)
	g.objects = append(g.objects, schema.FromAPIVersionAndKind(apiVersion, kind).GroupKind().String()+" "+g.name+"/"+name)
	g.owners = append(g.owners, fmt.Sprintf("apiVersion: %s, kind: %s, name: %s", apiVersion, kind, name))
}

const claimSpec = `spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}`

// addVolume reserves one for a claim that is still to come.
func (g *mixed) addVolume(claim string) {
	g.manifests += fmt.Sprintf(`
---
{apiVersion: v1, kind: PersistentVolume,
  metadata: {name: %[1]s-%[2]s, annotations: {pv.kubernetes.io/provisioned-by: disk.example.com}},
  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, claimRef: {namespace: %[1]s, name: %[2]s},
    persistentVolumeReclaimPolicy: %[3]s, csi: {driver: disk.example.com, volumeHandle: %[2]s}}}`,
		g.name, claim, []string{"Delete", "Delete", "Retain"}[g.random.IntN(3)])
	g.objects = append(g.objects, "persistentvolume "+g.name+"-"+claim)
	g.claims = append(g.claims, "persistentvolumeclaim "+g.name+"/"+claim)
}

func (g *mixed) addPod(name string) {
	var volumes []string
	if g.chance(5) {
		volumes = append(volumes, "{name: data, persistentVolumeClaim: {claimName: data}}")
	}
	if g.chance(4) {
		g.addVolume(name + "-scratch")
		g.objects = append(g.objects, "persistentvolumeclaim "+g.name+"/"+name+"-scratch")
		volumes = append(volumes, "{name: scratch, ephemeral: {volumeClaimTemplate: {"+claimSpec+"}}}")
	}
	node := ""
	if g.chance(7) {
		node = g.name
	}
	g.add("v1", "Pod", name, fmt.Sprintf("spec: {nodeName: %q, containers: [{name: app, image: app}], volumes: [%s]}",
		node, strings.Join(volumes, ", ")))
}

func newMixed(seed int) *mixed {
	g := &mixed{name: fmt.Sprint("mixed-", seed), random: rand.New(rand.NewPCG(uint64(seed), 1))}
	g.manifests = fmt.Sprintf("{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}\n---\n"+
		"{apiVersion: v1, kind: Node, metadata: {name: %[1]s}}", g.name)
	g.objects = []string{"namespace " + g.name, "node " + g.name, "customresourcedefinition things." + g.group()}
	g.owners = []string{"apiVersion: v1, kind: Node, name: " + g.name}
	parts := []func(){
		func() { g.add("v1", "ConfigMap", "settings", "") },
		func() { g.add(g.group()+"/v1", "Thing", "one", "") },
		func() { g.add(g.group()+"/v1", "Thing", "two", "") },
		func() { g.addPod("web") },
		func() { g.addPod("job") },
		func() {
			g.addVolume("data")
			g.add("v1", "PersistentVolumeClaim", "data", claimSpec)
		},
		func() {
			g.add("v1", "ServiceAccount", "robot", "")
			g.manifests += `
---
{apiVersion: v1, kind: Secret, type: kubernetes.io/service-account-token,
  metadata: {name: token, annotations: {kubernetes.io/service-account.name: robot}}}`
			g.objects = append(g.objects, "secret "+g.name+"/token")
		},
	}
	for _, i := range g.random.Perm(len(parts)) {
		parts[i]()
	}
	return g
}

// plan picks what to delete, often a Namespace, a Node or a CRD, and notes what is forecast.
func (g *mixed) plan(t *testing.T, c *kubetest.Client, e *engine.Engine) *model.Plan {
	for _, claim := range g.claims {
		c.Await(claim, "is bound", func(o *kubetest.Object) bool { return kubetest.Field(o, "status.phase") == "Bound" })
	}
	target := g.objects[g.random.IntN(len(g.objects))]
	if g.chance(4) {
		target = g.objects[g.random.IntN(3)]
	}
	p := mustPlan(t, e, model.Intent{
		Action:  model.ActionDelete,
		Policy:  model.Policies[g.random.IntN(3)],
		Targets: []model.Ref{refOf(c.Get(target))},
	})
	g.step, g.stays = p.Steps()[0].String(), map[types.UID]bool{}
	for _, object := range g.objects {
		g.stays[c.Get(object).GetUID()] = true
	}
	for _, o := range p.Forecast.Doomed() {
		g.stays[o.UID] = false
	}
	return p
}

// mismatches names the objects that are not as forecast. It also lets go of whatever is being deleted,
// as a kubelet would, or the person who finally stops a claim's user.
func (g *mixed) mismatches(t *testing.T, c *kubetest.Client) []string {
	var wrong []string
	staying := 0
	for _, object := range g.objects {
		o := c.Get(object)
		if o == nil {
			continue
		}
		// The claim of an ephemeral volume is made again, and is then another object.
		stays, original := g.stays[o.GetUID()]
		if original && (!stays || o.GetDeletionTimestamp() != nil) {
			wrong = append(wrong, object+" is there")
		} else if original {
			staying++
		}
		if o.GetDeletionTimestamp() != nil {
			letGo(t, c, o)
		}
	}
	for _, stays := range g.stays {
		if stays {
			staying--
		}
	}
	if staying != 0 {
		wrong = append(wrong, fmt.Sprint(-staying, " went that should have stayed"))
	}
	return wrong
}

func letGo(t *testing.T, c *kubetest.Client, o *kubetest.Object) {
	resource := c.Resource(o.GroupVersionKind().GroupKind().String(), o.GetNamespace())
	if grace := o.GetDeletionGracePeriodSeconds(); grace != nil && *grace > 0 {
		// A kubelet leaves the policy as it is.
		_ = resource.Delete(t.Context(), o.GetName(), metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))})
		return
	}
	kept := slices.DeleteFunc(o.GetFinalizers(), func(finalizer string) bool {
		return finalizer == "example.com/hold" || strings.HasSuffix(finalizer, "-protection")
	})
	o.SetFinalizers(kept)
	_, _ = resource.Update(t.Context(), o, metav1.UpdateOptions{})
}

func TestTheForecastIsWhatTheControlPlaneDoes(t *testing.T) {
	t.Parallel()
	// Each graph brings a CRD, and the garbage collector watches them all.
	const sideBySide = 50
	for first := 0; first < *mixedGraphs; first += sideBySide {
		t.Run(fmt.Sprint("from-seed-", first), func(t *testing.T) {
			var graphs []*mixed
			for seed := first; seed < min(first+sideBySide, *mixedGraphs); seed++ {
				graphs = append(graphs, newMixed(seed))
			}
			runSideBySide(t, graphs)
		})
	}
}

func runSideBySide(t *testing.T, graphs []*mixed) {
	options := kubetest.Options{PodCollector: true}
	for _, g := range graphs {
		options.MoreCRDs += "\n---" + kubetest.CRD(g.group()+"/v1", "Thing")
	}
	plane := kubetest.Start(t, options)
	c := plane.Client(t)
	c.StandInProvisioner()
	for _, g := range graphs {
		c.Create(g.name, g.manifests)
	}
	var plans []*model.Plan
	for _, g := range graphs {
		plans = append(plans, g.plan(t, c, start(t, plane.Config())))
	}
	for _, p := range plans {
		kubetest.Eventually(t, "the plan stands still for long enough to be sent", func() bool {
			// An engine that watches nothing would draw the same outdated plan again.
			e := start(t, plane.Config())
			run, err := e.Apply(t.Context(), mustPlan(t, e, p.Intent))
			if grew := new(model.PlanGrewError); errors.As(err, &grew) {
				return false
			} else if err != nil {
				t.Fatal(err)
			}
			for outcome := range run.Outcomes {
				if !outcome.Result.OK() {
					t.Fatal(outcome)
				}
			}
			return true
		})
	}

	// The Pod collector has looked at every missing Node once it has collected the Pod of a later one.
	c.Create("default", `{apiVersion: v1, kind: Pod, metadata: {name: last},
  spec: {nodeName: none, containers: [{name: app, image: app}]}}`)
	wrong := map[*mixed][]string{}
	_ = wait.PollUntilContextTimeout(t.Context(), time.Second, 3*kubetest.Patience, true,
		func(context.Context) (bool, error) {
			collected := c.Get("pod default/last") == nil
			for _, g := range graphs {
				wrong[g] = g.mismatches(t, c)
			}
			return collected && len(slices.Concat(slices.Collect(maps.Values(wrong))...)) == 0, nil
		})
	for _, g := range graphs {
		if len(wrong[g]) > 0 {
			t.Errorf("%s, after %s: %q\n%s", g.name, g.step, wrong[g], g.manifests)
		}
	}
}
