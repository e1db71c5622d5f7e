package cmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/cli-runtime/pkg/resource"

	"github.com/limbo/limbo/model"
)

// selection is the flags that choose objects as kubectl's do.
type selection struct {
	selector       string
	files          []string
	recursive      bool
	ignoreNotFound bool
}

func (s *selection) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVarP(&s.selector, "selector", "l", "", "The objects of TYPES that match this label selector")
	flags.StringSliceVarP(&s.files, "filename", "f", nil, "The objects that a file or a folder names; - is standard input")
	flags.BoolVarP(&s.recursive, "recursive", "R", false, "With -f, also read the folders below")
}

// chooserFor checks a command line that names objects, by name, by label or in files.
func (a *app) chooserFor(s selection, args []string) (chooser, error) {
	matcher, err := parseSelector(s.selector)
	if err != nil {
		return nil, err
	}
	var targets []target
	switch {
	case len(s.files) > 0 && len(args) > 0:
		return nil, errors.New("give either objects or -f")
	case len(s.files) > 0:
		targets, err = a.readManifests(s, matcher)
	case s.selector == "":
		targets, err = parseTargets(args)
	case len(args) != 1 || strings.Contains(args[0], "/"):
		return nil, errors.New("with --selector, give one TYPE, or several with commas between them, and no names")
	default:
		return func(ctx context.Context, monitor model.Monitor) ([]model.Ref, error) {
			return a.findLabelled(ctx, monitor, strings.Split(args[0], ","), matcher)
		}, nil
	}
	return func(ctx context.Context, monitor model.Monitor) ([]model.Ref, error) {
		return a.findExcept(ctx, monitor, targets, func(err error) bool { return s.ignoreNotFound && isNotFound(err) })
	}, err
}

// arguments repeats a selection that does not name its objects one by one, for another command.
func (a *app) arguments(s selection, args []string) []string {
	if s.selector == "" && len(s.files) == 0 {
		return nil
	}
	words := slices.Clone(args)
	for _, file := range s.files {
		words = append(words, "-f", file)
	}
	if s.recursive {
		words = append(words, "-R")
	}
	if s.selector != "" {
		words = append(words, "-l", s.selector)
	}
	if a.allNamespaces {
		words = append(words, "-A")
	}
	if namespace := *a.kube.Namespace; namespace != "" {
		words = append(words, "-n", namespace)
	}
	return words
}

func parseSelector(text string) (labels.Selector, error) {
	matcher, err := labels.Parse(text)
	switch {
	case err != nil:
		return nil, fmt.Errorf("--selector: %w", err)
	case text != "" && matcher.Empty():
		return nil, errors.New("--selector is empty")
	}
	return matcher, nil
}

// readManifests reads files with kubectl's own code.
func (a *app) readManifests(s selection, matcher labels.Selector) ([]target, error) {
	builder := resource.NewLocalBuilder().Unstructured().Flatten()
	for _, file := range s.files {
		switch {
		case file == "-":
			builder.Stream(a.In, "standard input")
		case file == "":
			return nil, errors.New("--filename is empty")
		case strings.Contains(file, "://"):
			return nil, errors.New("limbo dials only API servers: download the file, and name it with -f")
		default:
			builder.Path(s.recursive, file)
		}
	}
	manifests, err := builder.Do().Infos()
	if err != nil {
		return nil, withoutContents(err)
	}
	if len(manifests) == 0 {
		return nil, errors.New("-f names no objects")
	}
	var targets []target
	for _, manifest := range manifests {
		object, err := meta.Accessor(manifest.Object)
		kind := manifest.Object.GetObjectKind().GroupVersionKind()
		if err != nil || object.GetName() == "" || kind.Version == "" {
			return nil, fmt.Errorf("%s: a %s lacks its name or its apiVersion", manifest.Source, kind.Kind)
		}
		if matcher.Matches(labels.Set(object.GetLabels())) {
			targets = append(targets, target{kind: kind.GroupKind(), namespace: object.GetNamespace(), name: object.GetName()})
		}
	}
	return targets, nil
}

// withoutContents cuts off the manifest that a decoder quotes, which could be a Secret.
func withoutContents(err error) error {
	text, _, _ := strings.Cut(err.Error(), " in '")
	return errors.New(text)
}

// findLabelled selects in the context's namespace unless told otherwise, as kubectl does.
func (a *app) findLabelled(
	ctx context.Context, monitor model.Monitor, typeNames []string, matcher labels.Selector,
) ([]model.Ref, error) {
	namespace := cmp.Or(*a.kube.Namespace, monitor.Origin().Namespace)
	if a.allNamespaces {
		namespace = ""
	}
	var objects []*model.Object
	var failure error
	err := monitor.Read(ctx, func(v model.View) {
		var types []*model.Type
		objects = nil
		types, failure = resolveTypes(v, monitor.Origin(), typeNames)
		for _, t := range types {
			query := model.Query{Kind: t.GroupKind()}
			if t.Namespaced {
				query.Namespace = namespace
			}
			listed, presence := v.List(query)
			if objects = append(objects, listed...); presence != model.Found {
				failure = unreadable(v, t)
			}
		}
	})
	selected := model.Filter(objects, func(o *model.Object) bool { return matcher.Matches(o.Labels) })
	if len(selected) == 0 && err == nil {
		a.checkNamespace(ctx, monitor)
	}
	return model.Refs(selected), cmp.Or(err, failure)
}

// resolveTypes also takes the name of a category, such as all.
func resolveTypes(v model.View, origin model.Origin, names []string) ([]*model.Type, error) {
	var types []*model.Type
	for _, name := range names {
		named := slices.DeleteFunc(slices.Clone(v.Types()), func(t *model.Type) bool {
			return !slices.Contains(t.Categories, name)
		})
		if len(named) == 0 {
			t, err := resolveType(v, origin, name)
			if err != nil {
				return nil, err
			}
			named = append(named, t)
		}
		for _, t := range named {
			if !slices.Contains(types, t) {
				types = append(types, t)
			}
		}
	}
	return types, nil
}
