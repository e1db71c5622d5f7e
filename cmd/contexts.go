package cmd

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"

	"github.com/limbo/limbo/kube/fleet"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// addFleetFlags is for the commands that can look at several contexts at once.
func (a *app) addFleetFlags(command *cobra.Command) {
	command.Flags().StringSliceVar(&a.contexts, "contexts", nil, "Look at these contexts together; * matches any text")
	command.Flags().BoolVar(&a.allContexts, "all-contexts", false, "Look at every context of the kubeconfig together")
	suggest(command, "contexts", a.completeContext)
}

func (a *app) isFleet() bool { return a.allContexts || len(a.contexts) > 0 }

// singleContextFlags would send one cluster's address or credentials to the others.
var singleContextFlags = []string{
	"context", "cluster", "user", "server", "token", "certificate-authority", "client-certificate", "client-key",
	"tls-server-name", "proxy-url", "insecure-skip-tls-verify", "from", "demo",
}

func (a *app) checkFleetFlags(command *cobra.Command) error {
	flags := command.Flags()
	switch {
	case flags.Changed("contexts") && (len(a.contexts) == 0 || slices.Contains(a.contexts, "")):
		return errors.New("--contexts has an empty name")
	case a.allContexts && len(a.contexts) > 0:
		return errors.New("give --contexts or --all-contexts, not both")
	}
	for _, name := range singleContextFlags {
		if a.isFleet() && flags.Changed(name) {
			return fmt.Errorf("--%s does not combine with several contexts", name)
		}
	}
	return nil
}

func (a *app) contextNames() ([]string, error) {
	raw, err := a.kube.ToRawKubeConfigLoader().RawConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	return slices.Sorted(maps.Keys(raw.Contexts)), nil
}

func (a *app) chosenContexts() ([]string, error) {
	names, err := a.contextNames()
	switch {
	case err != nil:
		return nil, err
	case len(names) == 0:
		return nil, errNoKubeconfig
	case a.allContexts:
		return names, nil
	}
	return matchContexts(names, a.contexts)
}

// matchContexts lets * match a slash too, which the names of many hosted clusters have.
func matchContexts(names, patterns []string) ([]string, error) {
	var chosen []string
	for _, pattern := range patterns {
		pattern = strings.TrimSpace(pattern)
		quoted := regexp.QuoteMeta(strings.ToValidUTF8(pattern, "?"))
		matcher := regexp.MustCompile("^" + strings.ReplaceAll(quoted, `\*`, ".*") + "$")
		before := len(chosen)
		for _, name := range names {
			if matcher.MatchString(name) {
				chosen = append(chosen, name)
			}
		}
		if len(chosen) == before {
			return nil, fmt.Errorf("the kubeconfig has no context %q", pattern)
		}
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), nil
}

func (a *app) openFleet(contexts []string) model.Monitor {
	origin := model.Origin{Context: phrase.Plural(len(contexts), "context"), Contexts: contexts, ReadOnly: a.readOnly}
	return fleet.New(origin, func(context string) (model.Monitor, error) {
		peers := slices.DeleteFunc(slices.Clone(contexts), func(other string) bool { return other == context })
		return a.openCluster(a.flagsFor(context), context, peers)
	})
}

// flagsFor keeps a server or a token that was given for the first context from going to another.
// Impersonation carries over, so that another context never gains rights.
func (a *app) flagsFor(context string) *genericclioptions.ConfigFlags {
	if context == a.firstContext {
		return a.kube
	}
	// The kubeconfig is then read once for the context, and not for each question.
	const persistent = true
	flags := genericclioptions.NewConfigFlags(persistent)
	flags.Context, flags.KubeConfig, flags.Timeout = &context, a.kube.KubeConfig, a.kube.Timeout
	flags.Impersonate = a.kube.Impersonate
	flags.ImpersonateUID = a.kube.ImpersonateUID
	flags.ImpersonateGroup = a.kube.ImpersonateGroup
	flags.ImpersonateUserExtra = a.kube.ImpersonateUserExtra
	return flags
}
