package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
)

// The reference workload: 40% ConfigMaps, 20% Secrets and 40% custom resources, of 2 KiB each.
const (
	objects    = 100_000
	stuck      = 1_000
	crds       = 200
	namespaces = 50
)

var (
	ctx     = context.Background()
	payload = strings.Repeat("x", 2048)
)

// spot says where the i-th object is.
type spot struct {
	apiVersion, kind, namespace, name string
}

func spotOf(i int) spot {
	s := spot{"v1", "ConfigMap", fmt.Sprint("team-", i/1000%namespaces), fmt.Sprint("object-", i)}
	switch i % 5 {
	case 2:
		s.kind = "Secret"
	case 3, 4:
		s.apiVersion, s.kind = customKind(i / 5 % crds)
	}
	return s
}

func customKind(i int) (apiVersion, kind string) {
	return fmt.Sprintf("g%d.example.com/v1", i/10), fmt.Sprintf("Thing%dUnit", i)
}

func (b *bench) resource(s spot) dynamic.ResourceInterface {
	gvk := schema.FromAPIVersionAndKind(s.apiVersion, s.kind)
	return b.client.Dynamic.Resource(gvk.GroupVersion().WithResource(strings.ToLower(s.kind) + "s")).Namespace(s.namespace)
}

func (b *bench) create(s spot, held bool) error {
	o := &kubetest.Object{
		Object: map[string]any{"apiVersion": s.apiVersion, "kind": s.kind, "data": map[string]any{"payload": payload}},
	}
	o.SetName(s.name)
	o.SetLabels(map[string]string{"app": s.namespace, "tier": "backend"})
	if held {
		o.SetFinalizers([]string{"example.com/hold"})
	}
	_, err := b.resource(s).Create(ctx, o, metav1.CreateOptions{FieldManager: "gone-operator"})
	return err
}

func (b *bench) stick(s spot) error {
	if err := b.create(s, true); err != nil {
		return err
	}
	return b.resource(s).Delete(ctx, s.name, metav1.DeleteOptions{})
}

func (b *bench) patch(s spot, field model.Field) error {
	_, err := b.resource(s).Patch(ctx, s.name, types.MergePatchType, patch.Merge(nil, field), metav1.PatchOptions{})
	return err
}

func (b *bench) relabel(s spot, revision int) error {
	return b.patch(s, model.NewField(fmt.Sprint(revision), "metadata", "labels", "revision"))
}

func (b *bench) release(s spot) error {
	return b.patch(s, model.NewField([]string{}, "metadata", "finalizers"))
}

func (b *bench) each(count int, do func(int) error) {
	var group errgroup.Group
	group.SetLimit(16)
	for i := range count {
		group.Go(func() error { return do(i) })
	}
	b.Check(group.Wait())
}

func (b *bench) buildWorkload() {
	began := time.Now()
	for i := range namespaces {
		b.client.Namespaces(fmt.Sprint("team-", i))
	}
	for i := range crds {
		b.client.Create("", kubetest.CRD(customKind(i)))
	}
	for i := range crds {
		_, kind := customKind(i)
		b.client.Resource(kind, "")
	}
	b.client.Create("", `
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: viewer},
  rules: [{apiGroups: ["*"], resources: ["*"], verbs: [list, watch]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: viewer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: viewer}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: user}]`)
	b.each(objects, func(i int) error {
		// The divisor is prime, so that the stuck ones are of every kind.
		if i%97 == 0 && i/97 < stuck {
			return b.stick(spotOf(i))
		}
		return b.create(spotOf(i), false)
	})
	b.deleting = stuck + b.stageOperators()
	report("Workload built in", "%s", time.Since(began).Round(time.Second))
}

// atRate calls do so many times a second, side by side, until the time is up.
func (b *bench) atRate(perSecond int, duration time.Duration, do func(int) error) {
	var group errgroup.Group
	ticks := time.Tick(time.Second / time.Duration(perSecond))
	for i, began := 0, time.Now(); time.Since(began) < duration; i++ {
		<-ticks
		group.Go(func() error { return do(i) })
	}
	b.Check(group.Wait())
}

// stageOperators installs the workloads and the rights of real operators, if their description is beside the project.
// It returns how many deletions that adds.
func (b *bench) stageOperators() int {
	const folder = "../shared/operators/"
	facts, err := os.ReadFile(folder + "operators.json")
	if err != nil {
		report("Operators", "left out, since there is no %s", folder)
		return 0
	}
	var projects []struct{ Finalizer string }
	b.Check(json.Unmarshal(facts, &projects))
	stage := exec.Command("python3", folder+"stage.py", folder+"operators.json", "up")
	stage.Env = append(os.Environ(), "KUBECONFIG="+b.plane.Kubeconfig, "PATH="+kubetest.Bin(b)+":"+os.Getenv("PATH"),
		"KUBECACHEDIR="+filepath.Dir(b.plane.Kubeconfig))
	if output, err := stage.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	report("Operators", "%d", len(projects))
	return len(slices.DeleteFunc(projects, func(p struct{ Finalizer string }) bool { return p.Finalizer == "" }))
}
