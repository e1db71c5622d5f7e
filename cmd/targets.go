package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
)

// target is an object as the command line names it.
type target struct{ typeName, name string }

// parseTargets reads TYPE/NAME… and TYPE NAME…, as kubectl does.
func parseTargets(args []string) ([]target, error) {
	if len(args) == 0 || len(args) == 1 && !strings.Contains(args[0], "/") {
		return nil, errors.New("name an object, as TYPE/NAME or TYPE NAME")
	}
	var targets []target
	slashed := strings.Contains(args[0], "/")
	for i, arg := range args {
		t := target{args[0], arg}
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
	var refs []model.Ref
	var failure error
	err := monitor.Read(ctx, func(v model.View) {
		refs, failure = nil, nil
		for _, t := range targets {
			o, err := a.findOne(v, monitor.Origin(), t)
			if failure = cmp.Or(failure, err); o != nil && !slices.Contains(refs, o.Ref()) {
				refs = append(refs, o.Ref())
			}
		}
	})
	return refs, cmp.Or(err, failure)
}

func (a *app) findOne(v model.View, origin model.Origin, named target) (*model.Object, error) {
	t, err := resolveType(v, origin, named.typeName)
	if err != nil {
		return nil, err
	}
	key := model.Key{Kind: t.GroupKind(), Name: named.name}
	if t.Namespaced {
		key.Namespace = cmp.Or(*a.kube.Namespace, origin.Namespace)
	}
	// A dump has no context to take a namespace from, so a name that is unique in it will do.
	if t.Namespaced && (a.allNamespaces || origin.Offline && *a.kube.Namespace == "") {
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
		return nil, notFoundError{fmt.Errorf("%s %s", model.RefTo(key, ""), narrate.Absence(origin))}
	}
	return nil, unreadable(v, t)
}

func resolveType(v model.View, origin model.Origin, name string) (*model.Type, error) {
	t, err := model.ResolveType(v.Types(), name)
	switch {
	case err != nil && origin.Partial:
		return nil, fmt.Errorf("this dump has no objects of type %q", name)
	case err == nil && t.GroupKind() == model.KindEvent:
		return nil, errors.New("limbo does not follow the deletion of Events")
	}
	return t, err
}

func unreadable(v model.View, t *model.Type) error {
	for _, gap := range v.Gaps() {
		if gap.Resource == t.Name() {
			return fmt.Errorf("cannot read %s: %s", t.Name(), gap.Error)
		}
	}
	return fmt.Errorf("cannot read %s", t.Name())
}

// findLabelled selects in the context's namespace unless told otherwise, as kubectl does.
func (a *app) findLabelled(ctx context.Context, monitor model.Monitor, typeName, selector string) ([]model.Ref, error) {
	matcher, err := labels.Parse(selector)
	if err != nil {
		return nil, fmt.Errorf("--selector: %w", err)
	}
	if matcher.Empty() {
		return nil, errors.New("--selector is empty")
	}
	namespace := cmp.Or(*a.kube.Namespace, monitor.Origin().Namespace)
	if a.allNamespaces {
		namespace = ""
	}
	var objects []*model.Object
	var failure error
	err = monitor.Read(ctx, func(v model.View) {
		var t *model.Type
		if t, failure = resolveType(v, monitor.Origin(), typeName); failure != nil {
			return
		}
		var presence model.Presence
		if objects, presence = v.List(model.Query{Kind: t.GroupKind(), Namespace: namespace}); presence != model.Found {
			failure = unreadable(v, t)
		}
	})
	selected := model.Filter(objects, func(o *model.Object) bool { return matcher.Matches(o.Labels) })
	return model.Refs(selected), cmp.Or(err, failure)
}
