package dump

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

// builder gathers documents into a Source. Types may still change until it is done.
type builder struct {
	*Source
	types map[schema.GroupVersionKind]*model.Type
	// crdNames holds the true names of the kinds whose CRDs are in the dump.
	crdNames map[model.Kind]crdNames
	// parseRoom and unpackRoom are what is left of MaxBytes and MaxUnpacked.
	parseRoom, unpackRoom int64
	// lenient skips documents that are not Kubernetes objects, and recognised says that some were.
	lenient, recognised bool
	// newest is the latest time in the dump that is not after ceiling.
	newest, ceiling time.Time
}

type crdNames struct {
	Kind       string   `json:"kind"`
	Plural     string   `json:"plural"`
	ShortNames []string `json:"shortNames"`
}

// add takes one object. The items of a typed List, as the server sends them, have no kind of their own.
func (b *builder) add(tree record.Tree, list envelope) error {
	object := unstructured.Unstructured{Object: tree}
	apiVersion := cmp.Or(object.GetAPIVersion(), list.APIVersion)
	kind := cmp.Or(object.GetKind(), strings.TrimSuffix(list.Kind, "List"))
	if _, hasMetadata := tree["metadata"]; apiVersion == "" || kind == "" || !hasMetadata {
		return b.judgeNonObject(tree)
	}
	if b.snapshot != nil {
		return errMixed
	}
	if object.GetName() == "" && b.lenient && !hasOnlyObjectFields(tree) {
		// A Status or a tool's settings have metadata too.
		return nil
	}
	b.recognised = true
	b.noteTimes(tree)
	gvk := schema.FromAPIVersionAndKind(apiVersion, kind)
	if kind == model.KindEvent.Kind && (gvk.Group == "" || gvk.Group == "events.k8s.io") {
		b.typeOf(model.KindEvent.WithVersion("v1")).Namespaced = true
		notice, err := record.Notice(tree)
		b.notices = append(b.notices, notice)
		return err
	}
	t := b.typeOf(gvk)
	body, err := b.recorder.Body(t, tree)
	switch {
	case err != nil:
		return fmt.Errorf("%s %s: %w", kind, object.GetName(), err)
	case body.Object.Name == "":
		return fmt.Errorf("this %s has no name", kind)
	case body.Object.Is(model.KindCRD):
		b.noteNames(body)
	case body.Object.Deleting():
		b.noteTime(body.Object.Termination.Requested())
	}
	t.Namespaced = t.Namespaced || body.Object.Namespace != ""
	// Dumps overlap. Of two copies, the later one counts.
	if known, found := b.objects.get(body.Object.Key()); !found || !isLater(known.Object, body.Object) {
		b.objects.put(body)
	}
	return nil
}

// objectFields are those that most objects, and all Lists, are made of.
var objectFields = strings.Fields("apiVersion kind metadata items spec status data binaryData stringData type")

func hasOnlyObjectFields(tree record.Tree) bool {
	for field := range tree {
		if !slices.Contains(objectFields, field) {
			return false
		}
	}
	return true
}

// judgeNonObject tells the beginning of an object from another sort of document, such as a kubeconfig.
func (b *builder) judgeNonObject(tree record.Tree) error {
	switch _, hasAPIVersion := tree["apiVersion"]; {
	case !b.lenient:
		return errors.New("this is not a Kubernetes object, which has apiVersion, kind and metadata; " + howToDump)
	case hasAPIVersion && hasOnlyObjectFields(tree):
		return errors.New("this object lacks its kind or its metadata: the file may be cut short")
	}
	return nil
}

func isLater(a, b *model.Object) bool {
	return cmp.Or(a.Created.Compare(b.Created), len(a.ResourceVersion)-len(b.ResourceVersion),
		cmp.Compare(a.ResourceVersion, b.ResourceVersion)) > 0
}

// shortNames holds kubectl's for the kinds that are most often stuck.
var shortNames = map[string][]string{
	"namespaces":                    {"ns"},
	"pods":                          {"po"},
	"nodes":                         {"no"},
	"services":                      {"svc"},
	"configmaps":                    {"cm"},
	"serviceaccounts":               {"sa"},
	"persistentvolumeclaims":        {"pvc"},
	"persistentvolumes":             {"pv"},
	"replicationcontrollers":        {"rc"},
	"endpoints":                     {"ep"},
	"deployments.apps":              {"deploy"},
	"replicasets.apps":              {"rs"},
	"statefulsets.apps":             {"sts"},
	"daemonsets.apps":               {"ds"},
	"cronjobs.batch":                {"cj"},
	"ingresses.networking.k8s.io":   {"ing"},
	"storageclasses.storage.k8s.io": {"sc"},

	"customresourcedefinitions.apiextensions.k8s.io": {"crd", "crds"},
}

func (b *builder) typeOf(gvk schema.GroupVersionKind) *model.Type {
	if b.types[gvk] == nil {
		resource, _ := meta.UnsafeGuessKindToResource(gvk)
		b.types[gvk] = &model.Type{
			Group: gvk.Group, Version: gvk.Version, Kind: gvk.Kind, Resource: resource.Resource,
			ShortNames: shortNames[resource.GroupResource().String()], Context: b.origin.Label,
		}
	}
	return b.types[gvk]
}

func (b *builder) noteNames(crd model.Body) {
	var body struct {
		Spec struct {
			Group string   `json:"group"`
			Names crdNames `json:"names"`
		} `json:"spec"`
	}
	if json.Unmarshal(crd.JSON, &body) == nil && body.Spec.Names.Plural != "" {
		b.crdNames[model.Kind{Group: body.Spec.Group, Kind: body.Spec.Names.Kind}] = body.Spec.Names
	}
}

// pastFields record when something happened. Others, a deletionTimestamp among them, can lie ahead.
var pastFields = []string{
	"creationTimestamp",
	"time",
	"lastTransitionTime",
	"lastUpdateTime",
	"lastHeartbeatTime",
	"renewTime",
	"lastTimestamp",
	"eventTime",
}

func (b *builder) noteTimes(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			b.noteTimes(item)
		}
	case record.Tree:
		for key, field := range value {
			if !slices.Contains(pastFields, key) {
				b.noteTimes(field)
			} else if text, quoted := field.(string); quoted {
				moment, _ := time.Parse(time.RFC3339, text)
				b.noteTime(moment)
			} else if moment, unquoted := field.(time.Time); unquoted {
				b.noteTime(moment)
			}
		}
	}
}

func (b *builder) noteTime(moment time.Time) {
	if moment.After(b.newest) && !moment.After(b.ceiling) {
		b.newest = moment
	}
}

// discovery makes up what a server would have said: each kind in the dump, the core group first.
func (b *builder) discovery() model.Discovery {
	types := slices.SortedFunc(maps.Values(b.types), func(x, y *model.Type) int {
		return cmp.Or(strings.Count(x.Group, ".")-strings.Count(y.Group, "."), cmp.Compare(x.Group, y.Group),
			cmp.Compare(x.Kind, y.Kind), cmp.Compare(y.Version, x.Version))
	})
	for _, t := range types {
		if names, known := b.crdNames[t.GroupKind()]; known {
			t.Resource, t.ShortNames = names.Plural, names.ShortNames
		}
	}
	return model.Discovery{Types: slices.CompactFunc(types, func(x, y *model.Type) bool {
		return x.GroupKind() == y.GroupKind()
	})}
}
