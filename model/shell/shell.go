// Package shell writes commands to copy, aimed at the cluster that limbo is looking at.
// It quotes each word, so that text from the cluster stays text.
package shell

import (
	"cmp"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/phrase"
)

// Shell writes commands that repeat some connection flags.
type Shell struct {
	flags       pairs.List
	unpreferred []model.Kind
}

// For aims commands at a cluster.
func For(origin model.Origin) Shell { return Shell{origin.Flags, origin.Unpreferred} }

// Quote writes a command from its words.
func Quote(words ...string) string { return phrase.Clean(shellescape.QuoteCommand(words)) }

// Then joins commands so that each runs only if the one before has worked.
func Then(commands ...string) string { return strings.Join(commands, " && ") }

func pipe(commands ...string) string { return strings.Join(commands, " | ") }

// Limbo writes a command of limbo's own.
func (s Shell) Limbo(args ...string) string { return s.command("limbo", nil, args) }

func (s Shell) kubectl(args ...string) string { return s.command("kubectl", nil, args) }

// helmFlags holds Helm's names for kubectl's connection flags.
var helmFlags = map[string]string{
	"context":                  "kube-context",
	"server":                   "kube-apiserver",
	"token":                    "kube-token",
	"as":                       "kube-as-user",
	"as-group":                 "kube-as-group",
	"certificate-authority":    "kube-ca-file",
	"insecure-skip-tls-verify": "kube-insecure-skip-tls-verify",
	"tls-server-name":          "kube-tls-server-name",
}

// HelmFlags returns the connection flags in Helm's spelling, and whether Helm has them all.
func (s Shell) HelmFlags() (flags pairs.List, complete bool) {
	for _, flag := range s.flags {
		name, renamed := helmFlags[flag.Key]
		if !renamed && flag.Key != "kubeconfig" {
			return nil, false
		}
		flags = append(flags, pairs.Pair{Key: cmp.Or(name, flag.Key), Value: flag.Value})
	}
	return flags, true
}

// command passes on a flag that the program lacks, so that the command fails and does not go elsewhere.
func (s Shell) command(program string, renamed map[string]string, args []string) string {
	environment := ""
	words := []string{program}
	for _, flag := range s.flags {
		if flag.Key == "proxy-url" && program != "limbo" {
			environment = "HTTPS_PROXY=" + Quote(flag.Value) + " "
			continue
		}
		words = append(words, "--"+cmp.Or(renamed[flag.Key], flag.Key)+"="+flag.Value)
	}
	return environment + Quote(append(words, args...)...)
}

// on writes a kubectl command about one object. kubectl takes the preferred version unless it is given another.
func (s Shell) on(ref model.Ref, verb string, args ...string) string {
	object := Arguments(ref)
	if slices.Contains(s.unpreferred, ref.Key().Kind) {
		group, version, _ := strings.Cut(ref.APIVersion, "/")
		object[0] = strings.ToLower(ref.Kind) + "." + version + "." + group + "/" + ref.Name
	}
	return s.kubectl(slices.Concat(strings.Fields(verb), object, args)...)
}

// Arguments names an object on a command line. TYPE/NAME cannot pass for a flag.
func Arguments(ref model.Ref) []string {
	if ref.Namespace == "" {
		return []string{ref.TypeSlashName()}
	}
	return []string{ref.TypeSlashName(), "-n", ref.Namespace}
}

// Look writes the command that goes with advice.
func (s Shell) Look(look model.Look) string {
	switch o := look.Object; look.Verb {
	case model.LookAtManifest:
		return s.on(o, "get", "-o", "yaml")
	case model.LookAtLog:
		return s.Limbo(append([]string{"logs"}, Arguments(o)...)...)
	case model.WaitUntilGone:
		return s.on(o, "wait", "--for=delete", "--timeout=5m")
	case model.LookAtPods:
		return s.kubectl("get", "pods", "-A", "--field-selector=spec.nodeName="+o.Name)
	case model.HelmUninstall:
		return s.command("helm", helmFlags, []string{"uninstall", o.Name, "-n", o.Namespace})
	case model.LookAtList:
		if look.Label != "" {
			return s.kubectl("get", look.Resource, "-l", look.Label)
		}
		return s.kubectl("get", look.Resource, "-o", "yaml")
	default:
		return s.on(o, "describe")
	}
}
