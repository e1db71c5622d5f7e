package shell_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/shell"
)

var (
	sh    = shell.For(model.Origin{Flags: pairs.List{{Key: "context", Value: "prod"}}})
	thing = &model.Object{
		Traits: &model.Traits{Type: &model.Type{Group: "x.io", Version: "v1", Kind: "Thing"}, Namespace: "a"},
		Name:   "b",
	}
)

func TestSteps(t *testing.T) {
	taint := model.Field{Path: []string{"spec", "taints"}, Entry: &model.Entry{Key: "key", Name: "k"}, Value: model.Null}
	added := taint
	added.Value = []byte(`{"key":"k","value":"v","effect":"NoExecute"}`)
	set := func(fields ...model.Field) model.Step { return model.PatchStep(thing, fields[0], fields[1:]...) }
	for _, test := range []struct {
		step       model.Step
		verb, args string
	}{
		{model.DeleteStep(thing, model.Orphaning), "delete", " --cascade=orphan --wait=false"},
		{model.NewStep(model.VerbRestart, thing), "rollout restart", ""},
		{set(model.NewField(1, "spec", "replicas")), "scale", " --replicas=1"},
		{set(model.SetAnnotation("k", "a b")), "annotate", " --overwrite 'k=a b'"},
		{set(model.Removal("metadata", "labels", "k")), "label", " k-"},
		{set(added), "taint", " k=v:NoExecute"},
		{set(taint), "taint", " k-"},
		{
			set(model.NewField(true, "spec", "x"), model.Removal("spec", "y")),
			"patch", ` --type=merge -p '{"spec":{"x":true,"y":null}}'`,
		},
	} {
		if got, want := sh.Step(test.step), "kubectl --context=prod "+test.verb+" thing.x.io/b -n a"+test.args; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestHelmGetsItsOwnNamesForTheFlags(t *testing.T) {
	got := sh.Look(model.Look{Verb: model.HelmUninstall, Object: model.Ref{Namespace: "a", Name: "web"}})
	if got != "helm --kube-context=prod uninstall web -n a" {
		t.Errorf("got %s", got)
	}
}

func TestTextStaysText(t *testing.T) {
	for word, want := range map[string]string{"$(x)": "'$(x)'", "a'b": `'a'"'"'b'`, "\x1b[2J": `'\u001b[2J'`, "": "''"} {
		if got := shell.Quote(word); got != want {
			t.Errorf("%q: got %s", word, got)
		}
	}
}
