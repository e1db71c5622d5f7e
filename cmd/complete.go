package cmd

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/themes"
)

// completionTimeout keeps a cluster that does not answer from hanging the shell.
const completionTimeout = 2 * time.Second

const noFiles = cobra.ShellCompDirectiveNoFileComp

// suggest registers a flag's completion, which fails only for a flag that does not exist.
func suggest(command *cobra.Command, flag string, complete cobra.CompletionFunc) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, complete))
}

func offer(command *cobra.Command, flag string, values ...string) {
	suggest(command, flag, cobra.FixedCompletions(values, noFiles))
}

func (a *app) addCompletions(root *cobra.Command) {
	var names []string
	for _, name := range themes.Names {
		names = append(names, string(name))
	}
	offer(root, "theme", names...)
	suggest(root, "output", func(command *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		return formatsOf(command), noFiles
	})
	suggest(root, "context", a.completeContext)
	suggest(
		root,
		"namespace",
		func(command *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return starting(typed, a.names(command.Context(), "namespaces", "")), noFiles
		},
	)
}

func (a *app) completeContext(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	contexts, _ := a.contextNames()
	return starting(typed, contexts), noFiles
}

func starting(typed string, words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool {
		return !strings.HasPrefix(word, typed) || word != phrase.Clean(word)
	})
}

// glance reads for a completion, which offers nothing where that fails.
func (a *app) glance(ctx context.Context, rule func(model.View, model.Origin) []string) []string {
	ctx, cancel := context.WithTimeout(ctx, completionTimeout)
	defer cancel()
	var words []string
	if a.from == "-" {
		return nil
	}
	// A remark would land in the middle of what the user is typing.
	a.Err = io.Discard
	monitor, err := a.open()
	if err != nil || monitor.Read(ctx, func(v model.View) { words = rule(v, monitor.Origin()) }) != nil {
		return nil
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// names lists one type.
func (a *app) names(ctx context.Context, typeName, prefix string) []string {
	return a.glance(ctx, func(v model.View, origin model.Origin) (names []string) {
		if t, err := model.ResolveType(v.Types(), typeName); err == nil {
			for _, o := range read.All(v, t.GroupKind(), cmp.Or(*a.kube.Namespace, origin.Namespace)) {
				names = append(names, prefix+o.Name)
			}
		}
		return names
	})
}

func (a *app) completeObject(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if typeName, _, slashed := strings.Cut(typed, "/"); slashed {
		return starting(typed, a.names(command.Context(), typeName, typeName+"/")), noFiles
	}
	if len(args) > 0 && !strings.Contains(args[0], "/") {
		return starting(typed, a.names(command.Context(), args[0], "")), noFiles
	}
	return starting(typed, a.glance(command.Context(), func(v model.View, _ model.Origin) (types []string) {
		for _, t := range v.Types() {
			types = append(types, t.Name()+"/")
		}
		return types
	})), noFiles | cobra.ShellCompDirectiveNoSpace
}

// completeObjectThen completes one object, and after it one of the values.
func (a *app) completeObjectThen(values ...string) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if _, err := parseTargets(args); err == nil {
			return values, noFiles
		}
		return a.completeObject(command, args, typed)
	}
}

func (a *app) completeEntry(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	entries, _ := a.journal.Entries()
	var ids []string
	for _, entry := range entries {
		ids = append(ids, entry.ID)
	}
	return starting(typed, ids), noFiles
}
