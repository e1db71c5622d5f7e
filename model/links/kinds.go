package links

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

// typesOfString returns the types that a field with a bare name may mean.
func (w *walk) typesOfString(path, field string) []*model.Type {
	if stem := refSuffix.ReplaceAllString(field, ""); stem != field {
		return w.endingIn(stem)
	}
	if isCloudParameter(path) {
		return nil
	}
	if stem, found := strings.CutSuffix(strings.TrimSuffix(field, "s"), "Name"); found {
		// The topicName of a Topic is its name in the remote system.
		return slices.DeleteFunc(w.endingIn(stem), func(t *model.Type) bool { return t.Kind == w.from.Type.Kind })
	}
	if secretByName.MatchString(field) {
		return w.ofKind("", model.KindSecret.Kind)
	}
	if strings.HasSuffix(field, "ConfigMap") {
		return w.ofKind("", "ConfigMap")
	}
	return w.sameGroup(field)
}

// secretByName leaves out a field such as clientSecret, which holds the secret itself.
var secretByName = regexp.MustCompile(`(?i)(credentials?|existing|config)Secret$`)

// typesOfObject returns the types that a field with a name, and perhaps a kind, may mean.
func (w *walk) typesOfObject(path, field, group, kind string) []*model.Type {
	stem := refSuffix.ReplaceAllString(field, "")
	switch {
	case stem != field && kind != "":
		return w.ofKind(group, kind)
	case stem != field:
		if stem == "identity" && len(w.endingIn(stem)) == 0 {
			return w.ofKind("", model.KindSecret.Kind)
		}
		return w.endingIn(strings.TrimSuffix(stem, "Key"))
	case isCloudParameter(path):
		return nil
	case strings.HasSuffix(field, "Secret"), strings.HasSuffix(strings.ToLower(path), "credentials.secret"):
		return w.ofKind("", model.KindSecret.Kind)
	}
	return w.sameGroup(field)
}

var credentials = regexp.MustCompile(`^credentials?$`)

// isCloudParameter is true of Crossplane's fields, whose bare names are the cloud's own.
func isCloudParameter(path string) bool {
	return strings.HasPrefix(path, "spec.forProvider") || strings.HasPrefix(path, "spec.initProvider")
}

// common are the built-in kinds that any API may name with no kind.
var common = []string{"Secret", "ConfigMap", "ServiceAccount", "StorageClass", "IngressClass"}

// qualifiers say which of several objects of a kind is meant. Another word may mean a remote one, as in iamRoleRef.
var qualifiers = naming.NewSet("primary secondary parent fallback")

// endingIn returns the types whose kind is the longest end of a field's stem, as Secret is of passwordSecret.
func (w *walk) endingIn(stem string) []*model.Type {
	words := naming.Words(stem)
	for i := range words {
		kind := strings.Join(words[i:], "")
		// A project's own kind is meant only by the whole stem, or after the project's name or a qualifier.
		ownWords := len(naming.Among(w.from.Type.Group, words[:i])) == i || i == 1 && qualifiers[words[0]]
		found := slices.DeleteFunc(slices.Clone(byKind(w.v)[kind]), func(t *model.Type) bool {
			if t.BuiltIn() {
				return !slices.Contains(common, t.Kind)
			}
			return !ownWords || !sameProject(t.Group, w.from.Type.Group)
		})
		if len(found) > 0 {
			return found
		}
	}
	if credentials.MatchString(stem) {
		return w.ofKind("", model.KindSecret.Kind)
	}
	return nil
}

// nearest keeps the types whose API group is above the object's own, if there are any. Each of a project's providers
// has a kind of one name, as aws.upbound.io has for s3.aws.upbound.io.
func (w *walk) nearest(types []*model.Type) []*model.Type {
	isAbove := func(t *model.Type) bool { return strings.HasSuffix(w.from.Type.Group, "."+t.Group) }
	if len(types) < 2 || !slices.ContainsFunc(types, isAbove) {
		return types
	}
	return slices.DeleteFunc(slices.Clone(types), func(t *model.Type) bool {
		return !isAbove(t) && t.Group != w.from.Type.Group && !t.BuiltIn()
	})
}

// sameGroup returns the other kind in the object's own API group that a field is named after.
// One that is named after the object's own kind holds its name in the remote system.
func (w *walk) sameGroup(field string) []*model.Type {
	return slices.DeleteFunc(slices.Clone(byKind(w.v)[strings.ToLower(field)]), func(t *model.Type) bool {
		return t.BuiltIn() || t.Group != w.from.Type.Group || t.Kind == w.from.Type.Kind
	})
}

// shortenedTo returns the one kind in the object's own API group whose last words a field is named after.
// Of several, it is the one that starts as the object's own kind does.
func (w *walk) shortenedTo(field string) []*model.Type {
	stem := strings.ToLower(nameSuffix.ReplaceAllString(field, ""))
	types := byLastWords(w.v)[model.Kind{Group: w.from.Type.Group, Kind: stem}]
	if len(types) > 1 {
		types = slices.DeleteFunc(slices.Clone(types), func(t *model.Type) bool {
			return naming.Words(t.Kind)[0] != naming.Words(w.from.Type.Kind)[0]
		})
	}
	if len(types) != 1 || types[0].BuiltIn() || types[0].Kind == w.from.Type.Kind {
		return nil
	}
	return types
}

// byLastWords indexes the served types by their group, and each end of their kind.
func byLastWords(v model.View) map[model.Kind][]*model.Type {
	return read.Kept(v, "links.last words", func() map[model.Kind][]*model.Type {
		types := map[model.Kind][]*model.Type{}
		for _, t := range v.Types() {
			// Of a field such as password or token, the value is no name and must not be kept.
			words := naming.Words(acronym.ReplaceAllString(t.Kind, "$1-$2"))
			for i := 1; i < len(words) && !confidential[words[len(words)-1]]; i++ {
				key := model.Kind{Group: t.Group, Kind: strings.Join(words[i:], "")}
				types[key] = append(types[key], t)
			}
		}
		return types
	})
}

// acronym matches the end of one, and the word after it.
var acronym = regexp.MustCompile(`([A-Z]{2})([A-Z][a-z])`)

var confidential = naming.NewSet("secret password token key credential credentials")

// ofKind returns the types of a kind. With no group, those of the object's own project and of Kubernetes count.
func (w *walk) ofKind(group, kind string) []*model.Type {
	return slices.DeleteFunc(slices.Clone(byKind(w.v)[strings.ToLower(kind)]), func(t *model.Type) bool {
		if group != "" {
			return t.Group != group
		}
		return !t.BuiltIn() && !sameProject(t.Group, w.from.Type.Group)
	})
}

func sameProject(a, b string) bool { return a == b || projectOf(a) == projectOf(b) }

// projectOf is the same for the domains of one project. One that names no project is its own.
func projectOf(domain string) string { return cmp.Or(naming.Project(domain), "."+domain) }

func projectsOfTypes(v model.View) map[*model.Type]string {
	return read.Kept(v, "links.projects", func() map[*model.Type]string {
		projects := map[*model.Type]string{}
		for _, t := range v.Types() {
			projects[t] = projectOf(t.Group)
		}
		return projects
	})
}

// byKind indexes the served types by their kind in lower case.
func byKind(v model.View) map[string][]*model.Type {
	return read.Kept(v, "links.kinds", func() map[string][]*model.Type {
		types := map[string][]*model.Type{}
		for _, t := range v.Types() {
			kind := strings.ToLower(t.Kind)
			types[kind] = append(types[kind], t)
		}
		return types
	})
}
