// Package modeltest runs the rules on a few manifests, with no server. Each diagnosis and each Plan
// that a test asks for is also tried with every one of its reads failing.
package modeltest

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

// Now is the time in every Cluster that is made from manifests.
var Now = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

// builtIn lists the kinds that every Cluster serves. A star marks a cluster-scoped one.
var builtIn = map[string]string{
	"v1": "Namespace* Node* PersistentVolume* Pod PersistentVolumeClaim Service Secret ConfigMap Event ServiceAccount",

	"apps/v1":                         "Deployment StatefulSet DaemonSet",
	"apiextensions.k8s.io/v1":         "CustomResourceDefinition*",
	"apiregistration.k8s.io/v1":       "APIService*",
	"coordination.k8s.io/v1":          "Lease",
	"discovery.k8s.io/v1":             "EndpointSlice",
	"rbac.authorization.k8s.io/v1":    "Role RoleBinding ClusterRole* ClusterRoleBinding*",
	"policy/v1":                       "PodDisruptionBudget",
	"admissionregistration.k8s.io/v1": "ValidatingWebhookConfiguration* MutatingWebhookConfiguration*",
}

// New makes a Cluster of YAML documents, with these short cuts:
//   - A name may be namespace/name, and is the UID too, in an owner reference as well.
//   - metadata.deleted and metadata.created are ages, and metadata.manager added the finalizers.
//   - Any field called time, or whose name ends in Time or Timestamp, may be an age.
//   - An object with metadata.absent only has its type served. Namespaces exist unless they are absent.
func New(t testing.TB, systems model.Systems, manifests ...string) *Cluster {
	t.Helper()
	l := loader{
		Cluster:  &Cluster{t: t, systems: systems, now: Now, MinorVersion: 34},
		recorder: record.Recorder{Annotations: systems.Annotations()},
		named:    map[string]bool{"": true},
	}
	for _, apiVersion := range slices.Sorted(maps.Keys(builtIn)) {
		for word := range strings.FieldsSeq(builtIn[apiVersion]) {
			kind, clusterScoped := strings.CutSuffix(word, "*")
			l.serve(apiVersion, kind, !clusterScoped)
		}
	}
	for _, manifest := range manifests {
		l.read(manifest)
	}
	for _, body := range l.bodies {
		if namespace := body.Object.Namespace; !l.named[namespace] {
			l.read("{apiVersion: v1, kind: Namespace, metadata: {name: " + namespace + "}, spec: {finalizers: [kubernetes]}}")
		}
	}
	return l.Cluster
}

type loader struct {
	*Cluster
	recorder record.Recorder
	// named holds the namespaces that the manifests say something of.
	named map[string]bool
}

func (l loader) serve(apiVersion, kind string, namespaced bool) *model.Type {
	gvk := schema.FromAPIVersionAndKind(apiVersion, kind)
	for _, t := range l.types {
		if t.GroupKind() == gvk.GroupKind() {
			return t
		}
	}
	resource, _ := meta.UnsafeGuessKindToResource(gvk)
	t := &model.Type{
		Group:      gvk.Group,
		Version:    gvk.Version,
		Kind:       kind,
		Resource:   resource.Resource,
		Namespaced: namespaced,
	}
	t.Versions = []string{t.Version}
	l.types = append(l.types, t)
	return t
}

func (l loader) read(manifests string) {
	l.t.Helper()
	for decoder := yaml.NewDecoder(strings.NewReader(manifests)); ; {
		var tree record.Tree
		err := decoder.Decode(&tree)
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil && tree != nil {
			err = l.add(tree)
		}
		if err != nil {
			l.t.Fatalf("%v in\n%s", err, manifests)
		}
	}
}

func (l loader) add(tree record.Tree) error {
	metadata, _ := tree["metadata"].(record.Tree)
	expand(metadata)
	resolveAges(tree)
	object := unstructured.Unstructured{Object: tree}
	t := l.serve(object.GetAPIVersion(), object.GetKind(), object.GetNamespace() != "")
	if t.GroupKind() == model.KindNamespace {
		l.named[object.GetName()] = true
	}
	switch {
	case metadata["absent"] == true:
		return nil
	case t.GroupKind() == model.KindEvent:
		notice, err := record.Notice(tree)
		l.notices = append(l.notices, notice)
		return err
	}
	body, err := l.recorder.Body(t, tree)
	if err != nil {
		return err
	}
	// OpenShift's own types do share theirs.
	sharesUID := func(other model.Body) bool { return other.Object.UID == body.Object.UID }
	if slices.ContainsFunc(l.bodies, sharesUID) && !strings.HasSuffix(t.Group, ".openshift.io") {
		return fmt.Errorf("%s needs a uid of its own", body.Object)
	}
	l.bodies = append(l.bodies, body)
	return nil
}

func expand(metadata record.Tree) {
	if namespace, name, found := strings.Cut(fmt.Sprint(metadata["name"]), "/"); found {
		metadata["namespace"], metadata["name"] = namespace, name
	}
	metadata["uid"] = cmp.Or(metadata["uid"], metadata["name"])
	metadata["creationTimestamp"] = cmp.Or(metadata["created"], any("1000h"))
	metadata["deletionTimestamp"] = metadata["deleted"]
	owners, _ := metadata["ownerReferences"].([]any)
	for _, item := range owners {
		owner, _ := item.(record.Tree)
		owner["uid"] = cmp.Or(owner["uid"], owner["name"])
	}
	if edited := metadata["edited"]; edited != nil {
		metadata["managedFields"] = []any{record.Tree{"time": edited}}
	}
	if manager := metadata["manager"]; manager != nil {
		added := record.Tree{}
		finalizers, _ := metadata["finalizers"].([]any)
		for _, finalizer := range finalizers {
			added[fmt.Sprintf("v:%q", finalizer)] = record.Tree{}
		}
		fields := record.Tree{"f:metadata": record.Tree{"f:finalizers": added}, "f:status": record.Tree{}}
		metadata["managedFields"] = []any{record.Tree{"manager": manager, "fieldsV1": fields}}
	}
}

func resolveAges(node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			resolveAges(item)
		}
	case record.Tree:
		for key, value := range node {
			age, err := time.ParseDuration(fmt.Sprint(value))
			if err == nil && (key == "time" || strings.HasSuffix(key, "Time") || strings.HasSuffix(key, "Timestamp")) {
				node[key] = Now.Add(-age).Format(time.RFC3339)
			}
			resolveAges(value)
		}
	}
}
