package cmd

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
)

// didYouMean names the known words that are nearest to a typed one, after a space. It is empty if none is near.
func didYouMean(typed string, known []string) string {
	const most = 3
	typed = strings.ToLower(typed)
	allowed := min(len(typed)/3+1, 4)
	distances := map[string]int{}
	for _, word := range known {
		lower := strings.ToLower(word)
		if distance := levenshtein.ComputeDistance(typed, lower); distance <= allowed {
			distances[word] = distance
		} else if len(typed) >= 3 && strings.Contains(lower, typed) {
			distances[word] = allowed + 1
		}
	}
	if len(distances) == 0 {
		return ""
	}
	least := slices.Min(slices.Collect(maps.Values(distances)))
	maps.DeleteFunc(distances, func(_ string, distance int) bool { return distance > least })
	nearest := slices.Sorted(maps.Keys(distances))
	return " Did you mean " + strings.Join(nearest[:min(len(nearest), most)], " or ") + "?"
}

// missingNamespace says that a namespace does not exist. It is empty if it does, or if limbo cannot tell.
func missingNamespace(v model.View, name string) (message string) {
	v.Optionally(func() {
		if _, presence := v.Get(model.Key{Kind: model.KindNamespace, Name: name}); !read.Lacks(v, presence) {
			return
		}
		// A Namespace that was forced leaves its contents behind, and a dump may have only those.
		if contents, _ := v.List(model.Query{Namespace: name}); len(contents) > 0 {
			return
		}
		if v.Partial() {
			v.List(model.Query{})
		}
		known := v.Namespaces()
		for _, namespace := range read.Visible(v, model.KindNamespace, "") {
			known = append(known, namespace.Name)
		}
		message = "Namespace " + name + " " + narrate.Absence(v.Origin()) + "." + didYouMean(name, known)
	})
	return message
}

// checkNamespace says so if -n names a namespace that no open context has.
func (a *app) checkNamespace(ctx context.Context, monitor model.Monitor) {
	if *a.kube.Namespace == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	contexts := monitor.Origin().Contexts
	if len(contexts) == 0 {
		contexts = []string{""}
	}
	var message string
	for _, name := range contexts {
		err := monitor.In(name).Read(ctx, func(v model.View) { message = missingNamespace(v, *a.kube.Namespace) })
		if err != nil || message == "" {
			return
		}
	}
	a.remark("limbo: " + message)
}

// hintsFor says where an object that is not found may be, or what it may be called. It starts with a space.
func hintsFor(v model.View, key model.Key) (hints string) {
	v.Optionally(func() {
		elsewhere, beside := namespacesByName(v, key.Kind)[key.Name], namesIn(v, key.Kind, key.Namespace)
		switch {
		case len(elsewhere) > 0:
			hints = " It is in namespace " + phrase.Few(elsewhere) + "."
		case len(beside) == 0 && key.Namespace != "" && !v.Partial():
			hints = strings.TrimRight(" "+missingNamespace(v, key.Namespace), " ")
		default:
			hints = didYouMean(key.Name, beside)
		}
	})
	return hints
}

// withHints ends a message with a full stop only where more follows.
func withHints(message, hints string) error {
	if hints == "" {
		return errors.New(message)
	}
	return errors.New(message + "." + hints)
}

func nearestTypes(v model.View, typed string) string {
	var names []string
	for _, t := range v.Types() {
		names = append(names, strings.ToLower(t.Kind))
	}
	return didYouMean(typed, names)
}

func namespacesByName(v model.View, kind model.Kind) map[string][]string {
	return read.Once(v, "cmd.namespaces/"+kind.String(), func() map[string][]string {
		namespaces := map[string][]string{}
		for _, o := range read.Visible(v, kind, "") {
			namespaces[o.Name] = append(namespaces[o.Name], o.Namespace)
		}
		return namespaces
	})
}

func namesIn(v model.View, kind model.Kind, namespace string) []string {
	return read.Once(v, "cmd.names/"+kind.String()+"/"+namespace, func() (names []string) {
		for _, o := range read.Visible(v, kind, namespace) {
			names = append(names, o.Name)
		}
		return names
	})
}
