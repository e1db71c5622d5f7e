package links

import (
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
)

// Missing is a reference whose target is not there.
type Missing struct {
	// Of is the object that has the Field.
	Of     model.Ref
	Field  string
	Target model.Ref
	// Loose says that it counts only where the controller's words agree.
	Loose bool
}

// Gone returns what an object names and the cluster does not hold. A plain dump shows no such thing:
// it may hold the kind, and have left out the object.
func Gone(v model.View, o *model.Object) []Missing {
	if v.Partial() {
		return nil
	}
	var missing []Missing
	for _, reference := range Of(v, o) {
		mayExist := func(target model.Ref) bool {
			_, presence := v.Get(target.Key())
			if presence == model.Unreadable {
				v.Assume(target.Key().Kind)
			}
			return presence != model.Absent
		}
		// A controller notes in the status which Secrets it has made for its own use.
		onlyReports := reference.InStatus() && reference.Targets[0].Key().Kind != model.KindSecret
		if onlyReports || slices.ContainsFunc(reference.Targets, mayExist) {
			continue
		}
		nearest := slices.MaxFunc(reference.Targets, func(a, b model.Ref) int {
			return sharedLabels(a.Key().Kind.Group, o.Type.Group) - sharedLabels(b.Key().Kind.Group, o.Type.Group)
		})
		loose := reference.Loose || reference.InStatus() || isNoInput(o, reference.Field, nearest) ||
			mayBeRemote(reference.Field, nearest) || isResolved(v, o, reference.Field, nearest) || isMadeAgain(v, nearest)
		missing = append(missing, Missing{o.Ref(), reference.Field, nearest, loose})
	}
	return missing
}

// isMadeAgain is true of the default ServiceAccount of a namespace that stays.
func isMadeAgain(v model.View, target model.Ref) bool {
	return target.Key().Kind == model.KindAccount && target.Name == "default" && !read.Terminating(v, target.Namespace)
}

// issuers are the last words of the kinds that exist to write a Secret, or that hand out their password in one.
var issuers = naming.NewSet("binding certificate token credential credentials key keys secret user client database")

// source matches the fields that say where the manifests come from. An uninstall mostly goes by its own records.
var source = regexp.MustCompile(`\.(source|chart)Ref$`)

// forItsPods matches the fields that a controller mostly hands on to the Pods that it makes.
var forItsPods = regexp.MustCompile(`(?i)env\w*\.valueFrom\.|\.pullSecret`)

// isNoInput is true of a StorageClass, which only makes volumes, of a source, of what is for Pods, and of the Secret
// that an object is there to write.
func isNoInput(o *model.Object, field string, target model.Ref) bool {
	words := naming.Words(o.Type.Kind)
	last := words[len(words)-1]
	isOutput := issuers[last] && (field == "spec.secretName" || strings.EqualFold(field, "spec."+last+"SecretName"))
	return target.Kind == "StorageClass" || source.MatchString(field) || forItsPods.MatchString(field) || isOutput
}

var (
	inCloud       = regexp.MustCompile(`\.(aws|azure|gcp|google)\w*\.`)
	inSecretStore = regexp.MustCompile(`(?i)(secrets?Manager|vault)\.`)
)

// mayBeRemote is true of a bare name that may be a remote system's own: a number, an address, or one in the settings
// for a cloud.
func mayBeRemote(field string, target model.Ref) bool {
	switch {
	case refSuffix.MatchString(field):
		return false
	case target.Key().Kind == model.KindSecret:
		return inSecretStore.MatchString(field)
	case strings.Contains(target.Name, ".") && !nameSuffix.MatchString(field):
		return true
	default:
		return inCloud.MatchString(field) || strings.Trim(target.Name, "0123456789") == ""
	}
}

// sharedLabels counts the labels at the end of two API groups that are the same.
func sharedLabels(a, b string) int {
	x, y := strings.Split(a, "."), strings.Split(b, ".")
	shared := 0
	for shared < min(len(x), len(y)) && x[len(x)-1-shared] == y[len(y)-1-shared] {
		shared++
	}
	return shared
}

// Needed returns what an object names and the cluster holds.
func Needed(v model.View, o *model.Object) []*model.Object {
	var needed []*model.Object
	for _, reference := range Of(v, o) {
		if reference.InStatus() || reference.Loose {
			continue
		}
		for _, target := range reference.Targets {
			if found, _ := v.Get(target.Key()); found != nil && !slices.Contains(needed, found) {
				needed = append(needed, found)
			}
		}
	}
	return needed
}

// Referrers returns the objects that name one with a finalizer, among the types of the finalizer's project
// and of its own, in a namespace or in all. Its owners and what it names in turn are left out, since it cannot be
// waiting for those.
func Referrers(v model.View, o *model.Object, finalizer, namespace string) []*model.Object {
	if !v.Origin().Has(model.FacetReferences) || o.Type.BuiltIn() && !isSupply(o) {
		return nil
	}
	var referrers []*model.Object
	for _, t := range family(v, o.Type, finalizer) {
		if namespace == o.Namespace || isListed(v, t, namespace) {
			referrers = append(referrers, referrersOfType(v, t, namespace)[o.Key()]...)
		}
	}
	return model.Filter(referrers, func(referrer *model.Object) bool {
		_, owns := o.OwnedBy(referrer.UID)
		_, owned := referrer.OwnedBy(o.UID)
		// What was made for it goes first, though each names the other.
		goesFirst := referrer.Deleting() && IsBoundTo(v, referrer, o) && !IsBoundTo(v, o, referrer)
		isNeeded := !goesFirst && needs(v, o, referrer)
		return (!owns || isSupply(o)) && (!owned || isKeptBy(referrer.Type, o, finalizer)) && !isNeeded
	})
}

// IsUnused reports whether an object has no Referrers, and all that could be among them has been read.
func IsUnused(v model.View, o *model.Object, finalizer string) bool {
	isUnread := func(t *model.Type) bool { return !isListed(v, t, "") }
	if v.Partial() || slices.ContainsFunc(family(v, o.Type, finalizer), isUnread) {
		return false
	}
	var referrers []*model.Object
	doubts := model.Track(v, func() { referrers = Referrers(v, o, finalizer, "") })
	return len(referrers) == 0 && len(doubts.Assumed) == 0
}

// isListed leaves no gap, since a user who may see only the object's namespace has seen all that is theirs.
func isListed(v model.View, t *model.Type, namespace string) bool {
	presence := model.Unreadable
	v.Optionally(func() { _, presence = v.List(model.Query{Kind: t.GroupKind(), Namespace: namespace}) })
	return presence == model.Found
}

// isKeptBy reports whether a finalizer is just the group and the kind of another type than its object's.
// That is how a controller keeps what its own objects use.
func isKeptBy(t *model.Type, o *model.Object, finalizer string) bool {
	return t != o.Type && strings.EqualFold(finalizer, t.Group+"/"+t.Kind)
}

func referrersOfType(v model.View, t *model.Type, namespace string) map[model.Key][]*model.Object {
	return read.Once(v, "links.referrers/"+t.Name()+"/"+namespace, func() map[model.Key][]*model.Object {
		referrers := map[model.Key][]*model.Object{}
		for _, o := range read.All(v, t.GroupKind(), namespace) {
			for _, reference := range Of(v, o) {
				for _, target := range reference.Targets {
					referrers[target.Key()] = slices.Compact(append(referrers[target.Key()], o))
				}
			}
		}
		return referrers
	})
}

// largestFamily bounds how many types are listed for one deletion. A cloud's provider can serve a thousand.
const largestFamily = 80

// family returns the custom types of the projects behind a type and a finalizer.
func family(v model.View, of *model.Type, finalizer string) []*model.Type {
	return read.Kept(v, "links.family/"+of.Group+"/"+finalizer, func() []*model.Type {
		domain, _, _ := strings.Cut(finalizer, "/")
		projects := []string{projectOf(domain)}
		if !of.BuiltIn() {
			projects = append(projects, projectOf(of.Group))
		}
		projectOfType := projectsOfTypes(v)
		types := slices.DeleteFunc(slices.Clone(v.Types()), func(t *model.Type) bool {
			return t.BuiltIn() || !slices.Contains(projects, projectOfType[t])
		})
		if len(types) > largestFamily {
			types = slices.DeleteFunc(types, func(t *model.Type) bool { return t.Group != of.Group })
		}
		return types
	})
}

// DeletingDependents returns the dependents of an object that are being deleted. Those of a cluster-scoped
// one are looked for among its project's types, Nodes, Namespaces and CRDs.
func DeletingDependents(v model.View, o *model.Object, finalizer string) []*model.Object {
	if !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	var dependents []*model.Object
	if o.Namespace != "" {
		v.Meanwhile(func() { dependents = read.Dependents(v, o) })
	} else {
		kinds := []model.Kind{model.KindNode, model.KindNamespace, model.KindCRD}
		for _, t := range family(v, o.Type, finalizer) {
			kinds = append(kinds, t.GroupKind())
		}
		for _, kind := range kinds {
			owned, _ := v.List(model.Query{Kind: kind, Owner: o.UID})
			dependents = append(dependents, owned...)
		}
	}
	return awaitedAmong(v, dependents, o, finalizer)
}

// awaitedAmong returns those of an object's dependents that are being deleted, and do not wait for it in turn.
func awaitedAmong(v model.View, dependents []*model.Object, o *model.Object, finalizer string) []*model.Object {
	return model.Filter(dependents, func(dependent *model.Object) bool {
		return dependent.Deleting() && dependent != o && !isKeptFor(v, dependent, o, finalizer)
	})
}

// NamesakeNamespace returns the Namespace that an object stands for, if that is being deleted. Tenants, projects
// and the like are named as their namespace is, and label it, since a namespaced object cannot own one.
// A subnamespace needs no label. Any other kind of namespace may be a remote system's.
func NamesakeNamespace(v model.View, o *model.Object) *model.Object {
	if o.Type.BuiltIn() || o.Name == o.Namespace || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	var namespace *model.Object
	v.Optionally(func() { namespace, _ = v.Get(model.Key{Kind: model.KindNamespace, Name: o.Name}) })
	if namespace == nil || !namespace.Deleting() {
		return nil
	}
	isMarked := slices.ContainsFunc(namespace.Labels, func(label pairs.Pair) bool {
		return strings.HasPrefix(label.Key, o.Type.Group+"/") && (label.Value == o.Name || label.Value == string(o.UID))
	})
	isNamedSo := strings.HasPrefix(strings.ToLower(o.Type.Kind), "subnamespace")
	if _, owned := namespace.OwnedBy(o.UID); owned || !isMarked && !isNamedSo {
		return nil
	}
	return namespace
}

// isSupply is true of what a cleanup reads, such as a Secret.
func isSupply(o *model.Object) bool { return o.Type.BuiltIn() && slices.Contains(common, o.Type.Kind) }

// isKeptFor reports whether a dependent is a supply that waits for its owner, and not the other way round.
func isKeptFor(v model.View, dependent, owner *model.Object, finalizer string) bool {
	derived := func(own string) bool { return strings.HasPrefix(own, finalizer+"/") }
	return isSupply(dependent) && (needs(v, owner, dependent) || slices.ContainsFunc(dependent.Finalizers, derived))
}
