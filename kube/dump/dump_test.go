package dump_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
)

func open(t *testing.T, text string) (*dump.Source, []model.Body) {
	t.Helper()
	source, err := dump.Read("dump", strings.NewReader(text), dump.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return source, bodies(t, source)
}

func bodies(t *testing.T, source *dump.Source) []model.Body {
	t.Helper()
	discovery, _ := source.Discover(t.Context())
	found, err := source.Fetch(t.Context(), model.Want{Type: discovery.Types[0]})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func version(resourceVersion string) string {
	return `{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p","namespace":"a","resourceVersion":"` +
		resourceVersion + `"}}`
}

func TestEachFormGivesTheLaterCopyOfAnObject(t *testing.T) {
	older, later := version("9"), version("10")
	for name, text := range map[string]string{
		"one object":     later,
		"JSON documents": later + older,
		"YAML documents": "---\n" + older + "\n---\n" + later,
		"an array":       "[" + later + "," + older + "]",
		"a List":         `{"apiVersion":"v1","kind":"List","items":[` + older + "," + later + "]}",
	} {
		if _, found := open(t, text); len(found) != 1 || found[0].Object.ResourceVersion != "10" {
			t.Errorf("%s: got %v", name, found)
		}
	}
}

func TestARehearsalChangesCreatesAndRemoves(t *testing.T) {
	source, before := open(t, version("1"))
	pod := before[0].Object
	paused := model.NewField(true, "spec", "paused")
	created := &model.Object{Traits: &model.Traits{Type: pod.Type, Namespace: "a"}, Name: "new"}
	source.Rehearse([]model.Change{
		{Object: pod, Fields: []model.Field{paused}},
		{Object: created, Manifest: []byte("{}")},
	})
	if after := bodies(t, source); len(after) != 2 || !patch.Holds(after[0].JSON, paused) || after[1].Object.UID == "" {
		t.Errorf("got %s", model.JSON(after))
	}
	source.Rehearse([]model.Change{{Object: pod, Gone: true}})
	if after := bodies(t, source); len(after) != 1 || after[0].Object.Name != "new" {
		t.Errorf("got %v", after)
	}
}
