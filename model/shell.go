package model

import (
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
)

// Shell writes commands to copy, aimed at the cluster that limbo is looking at.
type Shell struct {
	// Flags are kubectl's connection flags, by name. They are never credentials.
	Flags Pairs
}

// Script is a command to copy, or nil. It is written out only on demand: a diagnosis makes one for
// each deletion, and few of them are ever shown.
type Script func() string

func (s Script) String() string {
	if s == nil {
		return ""
	}
	return s()
}

// MarshalText implements encoding.TextMarshaler.
func (s Script) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Script) UnmarshalText(text []byte) error {
	written := string(text)
	*s = func() string { return written }
	return nil
}

// Then runs next if s succeeds.
func (s Script) Then(next Script) Script { return s.join(" && ", next) }

// Pipe gives the output of s to next.
func (s Script) Pipe(next Script) Script { return s.join(" | ", next) }

func (s Script) join(operator string, next Script) Script {
	switch {
	case s == nil:
		return next
	case next == nil:
		return s
	}
	return func() string { return s() + operator + next() }
}

// Command quotes each word, so that text from the cluster stays text.
func Command(words ...string) Script {
	return func() string { return Clean(shellescape.QuoteCommand(words)) }
}

// Kubectl writes a kubectl command.
func (s Shell) Kubectl(args ...string) Script { return s.command("kubectl", args) }

// Limbo writes a command of limbo's own.
func (s Shell) Limbo(args ...string) Script { return s.command("limbo", args) }

func (s Shell) command(program string, args []string) Script {
	words := []string{program}
	for _, flag := range s.Flags {
		words = append(words, "--"+flag.Key+"="+flag.Value)
	}
	return Command(append(words, args...)...)
}

// On writes a kubectl command about one object.
func (s Shell) On(o *Object, verb string, args ...string) Script {
	return func() string { return s.Kubectl(slices.Concat([]string{verb}, Arguments(o), args)...).String() }
}

// Set writes the command that sets one field.
func (s Shell) Set(o *Object, field Field) Script {
	return s.On(o, "patch", "--type=merge", "-p", string(field.MergePatch()))
}

// Force writes the command that removes finalizers from metadata, by value.
func (s Shell) Force(o *Object, finalizers ...string) Script {
	return func() string {
		return s.On(o, "patch", "--type=json", "-p", string(FinalizerPatch(o, finalizers...))).String()
	}
}

// DropEntry writes the command that removes one entry of a list, if its key still has the value.
func (s Shell) DropEntry(o *Object, list string, index int, key Pair) Script {
	path := fmt.Sprint(list, "/", index)
	patch := []PatchOp{{"test", path + "/" + key.Key, key.Value}, {Op: "remove", Path: path}}
	return s.On(o, "patch", "--type=json", "-p", string(JSON(patch)))
}

// DropOwner writes the command that removes one owner reference.
func (s Shell) DropOwner(o *Object, index int) Script {
	return s.DropEntry(o, "/metadata/ownerReferences", index, Pair{"uid", string(o.Owners[index].UID)})
}

// Finalize writes limbo's own command for forcing, which previews and asks.
func (s Shell) Finalize(o *Object, flag string) Script {
	return s.Limbo(slices.Concat([]string{"finalize"}, Arguments(o), []string{flag})...)
}

// Arguments names objects of one namespace on a command line. TYPE/NAME cannot pass for a flag.
func Arguments(objects ...*Object) []string {
	var args []string
	for _, o := range objects {
		args = append(args, o.Ref().TypeSlashName())
	}
	if namespace := objects[0].Namespace; namespace != "" {
		args = append(args, "-n", namespace)
	}
	return args
}

// TypeSlashName is the name that kubectl prints for an object with -o name.
func (r Ref) TypeSlashName() string { return strings.ToLower(r.Key().Kind.String()) + "/" + r.Name }
