// Package links finds the objects that a spec names, by the conventions of Kubernetes APIs, for any type.
package links

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// tree is a part of a spec whose schema limbo does not know.
type tree = map[string]any

type specBody struct {
	Spec   tree `json:"spec,omitempty"`
	Status tree `json:"status,omitempty"`
}

var specShape = read.DeclareCut(hasReferences, func(v model.View, o *model.Object, body specBody) specBody {
	w := walk{v: v, from: o}
	return specBody{w.object("spec", "spec", body.Spec), w.object("status", "status", body.Status)}
})

// hasReferences picks the types whose cleanup is up to some operator. Rules of their own cover the rest.
func hasReferences(o *model.Object) bool {
	return !o.Type.BuiltIn() || o.Type.Kind == "Ingress" || o.Type.Kind == "PersistentVolume"
}

// Reference is a field that names another object.
type Reference struct {
	Field string
	// Targets has the object that is meant, or each that may be where the field does not say which kind.
	Targets []model.Ref
	// Loose says that the field may as well hold some other name, so that it counts only where more speaks for it.
	Loose bool
	// Bound says that it has the target's UID too. A controller writes that into the half of a pair that it made.
	Bound bool
}

// InStatus reports whether the reference tells of what is, and not of what is asked for.
func (r Reference) InStatus() bool { return strings.HasPrefix(r.Field, "status.") }

// Of returns the references in an object's spec and status.
func Of(v model.View, o *model.Object) []Reference {
	if !hasReferences(o) || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	return read.Once(v, "links/"+string(o.UID), func() []Reference {
		w := walk{v: v, from: o}
		body := specShape.Assumed(v, o)
		w.object("spec", "spec", body.Spec)
		w.object("status", "status", body.Status)
		w.noteDeletionSecret()
		return loosenBareNames(w.found)
	})
}

// loosenBareNames doubts a field that is only named after a kind, in an API that has …Ref for its own kinds.
func loosenBareNames(references []Reference) []Reference {
	isCustom := func(r Reference) bool { return r.Targets[0].Key().Kind.Group != "" }
	isExplicit := func(r Reference) bool { return isCustom(r) && refSuffix.MatchString(r.Field) }
	if slices.ContainsFunc(references, isExplicit) {
		for i, r := range references {
			references[i].Loose = r.Loose || isCustom(r) && !nameSuffix.MatchString(r.Field)
		}
	}
	return references
}

func (r Reference) names(o *model.Object) bool {
	return slices.ContainsFunc(r.Targets, func(target model.Ref) bool { return target.Key() == o.Key() })
}

// namesBy reports whether an object names another by a certain sort of reference.
func namesBy(v model.View, o, other *model.Object, counts func(Reference) bool) bool {
	return slices.ContainsFunc(Of(v, o), func(r Reference) bool { return counts(r) && r.names(other) })
}

// needs reports whether an object's spec names another.
func needs(v model.View, o, other *model.Object) bool {
	return namesBy(v, o, other, func(r Reference) bool { return !r.InStatus() })
}

// Surely reports whether an object names another in a field that can mean nothing else.
func Surely(v model.View, o, other *model.Object) bool {
	return namesBy(v, o, other, func(r Reference) bool { return !r.Loose })
}

// IsBoundTo reports whether an object was made for another, and so is no user of it.
func IsBoundTo(v model.View, o, other *model.Object) bool {
	return namesBy(v, o, other, func(r Reference) bool { return r.Bound && !r.InStatus() })
}

// Uses reports whether an object's status names another, which shows that it has been bound to that one.
func Uses(v model.View, o, other *model.Object) bool {
	return namesBy(v, o, other, Reference.InStatus)
}

var (
	// elsewhere matches the fields that hold another object's spec, what the controller itself creates,
	// or keys of the user's own.
	elsewhere = regexp.MustCompile(`(?i)template|^(workload|manifests?|values|resources?|patches|raw)$|` +
		`^(write|publish|output|target|destination|generated)|^(claim|node|infrastructure|controlPlane|resource)Refs?$|` +
		`^(tls|imagePull|composition|bootstrap|conditions|history|last)|(labels|annotations|selectors?|affinity|tags)$`)
	// targetField is what a policy attaches to. That it has gone is mostly no obstacle.
	targetField = regexp.MustCompile(`^targetRefs?$`)
	refSuffix   = regexp.MustCompile(`(Ref|Reference)s?$`)
	nameSuffix  = regexp.MustCompile(`(Ref|Reference|Name)s?$`)
	validName   = regexp.MustCompile(`^[a-z0-9]([a-z0-9.:-]{0,251}[a-z0-9])?$`)
	// qualifiedName is a namespace and a name in one field.
	qualifiedName = regexp.MustCompile(`^([a-z0-9-]+)[/:]([a-z0-9.-]+)$`)
)

// walk gathers the references of one object.
type walk struct {
	v     model.View
	from  *model.Object
	found []Reference
}

// value notes the references under a field, and returns only them, or nil if there are none.
func (w *walk) value(path, field string, value any) any {
	switch value := value.(type) {
	case string:
		types := w.typesOfString(path, field)
		if w.note(path, types, "", value) || len(types) == 0 && w.noteShort(path, field, "", value) {
			return value
		}
	case []any:
		kept, found := make([]any, len(value)), len(w.found)
		for i, item := range value {
			kept[i] = w.value(path, field, item)
		}
		if len(w.found) > found {
			return kept
		}
	case tree:
		if kept := w.object(path, field, value); len(kept) > 0 {
			return kept
		}
	}
	return nil
}

func (w *walk) object(path, field string, value tree) tree {
	text := func(key string) string {
		found, _ := value[key].(string)
		return found
	}
	kept := tree{}
	if value["optional"] == true {
		return kept
	}
	if text("name") != "" {
		group := groupOf(text("apiVersion"), cmp.Or(text("apiGroup"), text("group")))
		types := w.typesOfObject(path, field, group, text("kind"))
		// With no Ref in its name, the field may as well list what the controller applies.
		isUnmarked := len(types) == 0 && slices.Contains(common, text("kind"))
		if isUnmarked {
			types = w.ofKind(group, text("kind"))
		}
		if w.note(path, types, text("namespace"), text("name")) ||
			len(types) == 0 && text("kind") == "" && w.noteShort(path, field, text("namespace"), text("name")) {
			noted := &w.found[len(w.found)-1]
			noted.Bound, noted.Loose = text("uid") != "", noted.Loose || isUnmarked
			for _, key := range []string{"apiVersion", "apiGroup", "group", "kind", "namespace", "name", "uid"} {
				if text(key) != "" {
					kept[key] = text(key)
				}
			}
			return kept
		}
	}
	found := len(w.found)
	for _, key := range slices.Sorted(maps.Keys(value)) {
		isTarget := targetField.MatchString(key)
		if elsewhere.MatchString(key) && !isTarget {
			continue
		}
		if beside := namespaceFieldOf(key); text(beside) != "" && text(key) != "" {
			if w.note(path+"."+key, w.typesOfString(path+"."+key, key), text(beside), text(key)) {
				kept[key], kept[beside] = text(key), text(beside)
				continue
			}
		}
		before := len(w.found)
		if inner := w.value(path+"."+key, key, value[key]); inner != nil {
			kept[key] = inner
		}
		for i := before; isTarget && i < len(w.found); i++ {
			w.found[i].Loose = true
		}
	}
	// A name beside a namespace may be in that namespace, which nothing here can confirm.
	if len(w.found) > found && slices.ContainsFunc(slices.Collect(maps.Keys(value)), isNamespaceField) {
		w.forget(found, path, kept)
	}
	return kept
}

// groupOf returns the API group of a reference, which has it either in its apiVersion or in a field apart.
func groupOf(apiVersion, apart string) string {
	if group, _, versioned := strings.Cut(apiVersion, "/"); versioned {
		return group
	}
	return apart
}

func isNamespaceField(key string) bool {
	return key == "namespace" || strings.HasSuffix(key, "Namespace")
}

// namespaceFieldOf returns the field that says where another's object is, as secretNamespace does for secretName.
func namespaceFieldOf(key string) string { return strings.TrimSuffix(key, "Name") + "Namespace" }

// forget drops the references to namespaced objects that are bare names directly under a path.
func (w *walk) forget(from int, path string, kept tree) {
	for key, value := range kept {
		inDoubt := func(r Reference) bool { return r.Field == path+"."+key && r.Targets[0].Namespace != "" }
		_, bare := value.(string)
		if bare && kept[namespaceFieldOf(key)] == nil && slices.ContainsFunc(w.found[from:], inDoubt) {
			delete(kept, key)
			rest := slices.DeleteFunc(w.found[from:], inDoubt)
			w.found = w.found[:from+len(rest)]
		}
	}
}

// noteShort is note for a field that has only the end of a kind, as project has of AppProject.
func (w *walk) noteShort(path, field, namespace, name string) bool {
	if isCloudParameter(path) || !w.note(path, w.shortenedTo(field), namespace, name) {
		return false
	}
	noted := &w.found[len(w.found)-1]
	noted.Loose = noted.Loose || !refSuffix.MatchString(field)
	return true
}

// note reports whether the name can be that of an object of one of the types.
func (w *walk) note(path string, types []*model.Type, namespace, name string) bool {
	reference := Reference{Field: path}
	for _, t := range w.nearest(types) {
		key := model.Key{Kind: t.GroupKind(), Name: name}
		if t.Namespaced {
			key.Namespace = cmp.Or(namespace, w.from.Namespace)
		}
		if parts := qualifiedName.FindStringSubmatch(name); parts != nil && t.Namespaced && t.Group != model.GroupRBAC {
			// It may as well be a path in a remote store.
			key.Namespace, key.Name, reference.Loose = parts[1], parts[2], true
		}
		// A run has read its definition when it started, and often outlives it.
		reference.Loose = reference.Loose || w.from.Type.Kind == t.Kind+"Run"
		if isPossible(t, key) && key != w.from.Key() {
			reference.Targets = append(reference.Targets, model.RefTo(key, t.Version))
		}
	}
	if len(reference.Targets) > 0 {
		w.found = append(w.found, reference)
	}
	return len(reference.Targets) > 0
}

// isPossible reports whether an object of a type can have a key. Only RBAC allows a colon in a name.
func isPossible(t *model.Type, key model.Key) bool {
	isValid := validName.MatchString(key.Name) && (t.Group == model.GroupRBAC || !strings.Contains(key.Name, ":"))
	return isValid && (key.Namespace != "" || !t.Namespaced)
}
