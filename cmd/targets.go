package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// target is an object as the command line or a manifest names it.
type target struct {
	typeName, name string
	// kind and namespace are a manifest's.
	kind      model.Kind
	namespace string
}

func (t target) isRelease() bool { return t.typeName == model.ReleaseKind }

// parseTargets reads TYPE/NAME… and TYPE NAME…, as kubectl does.
func parseTargets(args []string) ([]target, error) {
	if len(args) == 0 || len(args) == 1 && !strings.Contains(args[0], "/") {
		return nil, errors.New("name an object, as TYPE/NAME or TYPE NAME")
	}
	var targets []target
	slashed := strings.Contains(args[0], "/")
	for i, arg := range args {
		t := target{typeName: args[0], name: arg}
		if slashed {
			t.typeName, t.name, _ = strings.Cut(arg, "/")
		} else if i == 0 {
			continue
		}
		if t.typeName == "" || t.name == "" || strings.Contains(t.name, "/") {
			return nil, fmt.Errorf("cannot read %q: name every object as TYPE/NAME, or give one TYPE and then names", arg)
		}
		targets = append(targets, t)
	}
	return targets, nil
}

func parseOneTarget(args []string) ([]target, error) {
	targets, err := parseTargets(args)
	if len(targets) > 1 {
		return nil, errors.New("this command takes one object")
	}
	return targets, err
}

// notFoundError is an object that is known not to exist.
type notFoundError struct{ error }

// find looks the targets up, reading no more than their own types and namespace.
func (a *app) find(ctx context.Context, monitor model.Monitor, targets []target) ([]model.Ref, error) {
	return a.findExcept(ctx, monitor, targets, func(error) bool { return false })
}

func isNotFound(err error) bool { return errors.As(err, &notFoundError{}) }

// findExcept leaves out the targets whose error is to be ignored, and says which of them do not exist.
func (a *app) findExcept(
	ctx context.Context, monitor model.Monitor, targets []target, ignore func(error) bool,
) ([]model.Ref, error) {
	var refs []model.Ref
	var failure error
	var ignored []error
	err := monitor.Read(ctx, func(v model.View) {
		refs, failure, ignored = nil, nil, nil
		seen := map[model.Ref]bool{}
		for _, t := range targets {
			switch o, err := a.findOne(v, monitor.Origin(), t); {
			case err != nil && !ignore(err):
				failure = cmp.Or(failure, err)
			case err != nil:
				ignored = append(ignored, err)
			case !seen[o.Ref()]:
				seen[o.Ref()] = true
				refs = append(refs, o.Ref())
			}
		}
	})
	const few = 5
	for _, missing := range ignored[:min(len(ignored), few)] {
		a.remark(missing.Error())
	}
	if len(ignored) > few {
		a.remark(fmt.Sprintf("and %d more do not exist", len(ignored)-few))
	}
	return refs, cmp.Or(err, failure)
}

// findRelease returns a Helm release as it is now.
func (a *app) findRelease(ctx context.Context, monitor model.Monitor, name string) (model.Ref, model.Release, error) {
	ref := model.ReleaseRef(cmp.Or(*a.kube.Namespace, monitor.Origin().Namespace), name)
	var release model.Release
	var doubts model.Doubts
	err := monitor.Read(ctx, func(v model.View) {
		doubts = model.Track(v, func() { release = Systems.Installer().Release(v, ref) })
	})
	switch {
	case err != nil || release.Exists():
		return ref, release, err
	case slices.Contains(doubts.Assumed, model.KindSecret):
		return ref, release, fmt.Errorf("cannot read the Secrets in %s, where Helm keeps its records", ref.Namespace)
	}
	return ref, release, notFoundError{fmt.Errorf("the Helm release %s %s", ref.Path(), narrate.Absence(monitor.Origin()))}
}

// typeOf resolves a target's type. A manifest whose type is not served names nothing that exists.
func (t target) typeOf(v model.View, origin model.Origin) (*model.Type, error) {
	switch {
	case t.isRelease():
		return nil, errors.New("helm/NAME is for why, wait and teardown, one release at a time")
	case t.kind.Empty():
		return resolveType(v, origin, t.typeName)
	}
	served, presence := v.Type(t.kind)
	switch {
	case served != nil:
		return served, nil
	case presence == model.Absent:
		return nil, notFoundError{fmt.Errorf("%s %s: the server has no such type", t.kind, t.name)}
	}
	return nil, fmt.Errorf("cannot tell whether the server has the type %s", t.kind)
}

func (a *app) findOne(v model.View, origin model.Origin, named target) (*model.Object, error) {
	t, err := named.typeOf(v, origin)
	if err != nil {
		return nil, err
	}
	key := model.Key{Kind: t.GroupKind(), Name: named.name}
	if t.Namespaced {
		key.Namespace = cmp.Or(named.namespace, *a.kube.Namespace, origin.Namespace)
	}
	if asked := *a.kube.Namespace; t.Namespaced && asked != "" && asked != key.Namespace {
		return nil, fmt.Errorf("the manifest of %s names another namespace than -n does", model.RefTo(key, ""))
	}
	// A dump has no context to take a namespace from, so a name that is unique in it will do.
	if t.Namespaced && named.kind.Empty() && (a.allNamespaces || origin.Offline && *a.kube.Namespace == "") {
		all, presence := v.List(model.Query{Kind: key.Kind})
		switch matches := model.Filter(all, func(o *model.Object) bool { return o.Name == key.Name }); {
		case len(matches) == 1:
			return matches[0], nil
		case len(matches) > 1:
			return nil, fmt.Errorf("that could be %s; choose with -n", phrase.Names(matches))
		case a.allNamespaces && presence != model.Found:
			return nil, unreadable(v, t)
		case a.allNamespaces:
			key.Namespace = ""
		}
	}
	o, presence := v.Get(key)
	switch {
	case o != nil:
		return o, nil
	case presence == model.Absent:
		return nil, notFoundError{withHints(model.RefTo(key, "").String()+" "+narrate.Absence(origin), hintsFor(v, key))}
	}
	return nil, unreadable(v, t)
}

func resolveType(v model.View, origin model.Origin, name string) (*model.Type, error) {
	t, err := model.ResolveType(v.Types(), name)
	switch {
	case err != nil && origin.Partial:
		return nil, withHints(fmt.Sprintf("this dump has no objects of type %q", name), nearestTypes(v, name))
	case err != nil:
		return nil, withHints(err.Error(), nearestTypes(v, name))
	case t.GroupKind() == model.KindEvent:
		return nil, errors.New("limbo does not follow the deletion of Events")
	}
	return t, nil
}

func unreadable(v model.View, t *model.Type) error {
	for _, gap := range v.Gaps() {
		if gap.Resource == t.Name() {
			return fmt.Errorf("cannot read %s: %s", t.Name(), gap.Error)
		}
	}
	return fmt.Errorf("cannot read %s", t.Name())
}
