package patch_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
)

const document = `{"metadata":{"name":"a"},"spec":{"size":9007199254740993,` +
	`"hooks":[{"name":"x","on":"Fail"},{"name":"y"}]}}`

func entry(name, member, value string) model.Field {
	return model.Field{
		Path:  []string{"spec", "hooks"},
		Entry: &model.Entry{Key: "name", Name: name, Member: member},
		Value: json.RawMessage(value),
	}
}

func TestMerge(t *testing.T) {
	hooks := func(list string) string { return `{"spec":{"hooks":[` + list + `]}}` }
	for name, test := range map[string]struct {
		fields []model.Field
		want   string
	}{
		"a map that is missing": {[]model.Field{model.SetAnnotation("k", "v")}, `{"metadata":{"annotations":{"k":"v"}}}`},
		"a removal":             {[]model.Field{model.Removal("spec", "size")}, `{"spec":{"size":null}}`},
		"a member": {
			[]model.Field{entry("x", "on", `"Ignore"`)}, hooks(`{"name":"x","on":"Ignore"},{"name":"y"}`),
		},
		"a member of no entry": {
			[]model.Field{entry("z", "on", `"Ignore"`)}, hooks(`{"name":"x","on":"Fail"},{"name":"y"}`),
		},
		"an entry that goes": {[]model.Field{entry("x", "", "null")}, hooks(`{"name":"y"}`)},
		"two changes to a list": {
			[]model.Field{entry("x", "", "null"), entry("z", "", `{"name":"z"}`)}, hooks(`{"name":"y"},{"name":"z"}`),
		},
	} {
		if got := string(patch.Merge([]byte(document), test.fields...)); got != test.want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestHolds(t *testing.T) {
	for name, test := range map[string]struct {
		field model.Field
		want  bool
	}{
		"a large number":             {model.NewField(9007199254740993, "spec", "size"), true},
		"its neighbour":              {model.NewField(9007199254740992, "spec", "size"), false},
		"false where it is absent":   {model.NewField(false, "spec", "paused"), true},
		"true where it is absent":    {model.NewField(true, "spec", "paused"), false},
		"an entry with more members": {entry("x", "", `{"name":"x"}`), true},
		"an entry that is gone":      {entry("z", "", "null"), true},
		"an entry that is not gone":  {entry("y", "", "null"), false},
	} {
		if got := patch.Holds([]byte(document), test.field); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestCheckRefusesOnlyAThirdValue(t *testing.T) {
	for _, test := range []struct {
		was, value string
		want       error
	}{{`"Fail"`, `"Ignore"`, nil}, {`"Ignore"`, `"Fail"`, nil}, {`"One"`, `"Two"`, patch.ErrChanged}} {
		field := entry("x", "on", test.value)
		field.Was = json.RawMessage(test.was)
		if err := patch.Check([]byte(document), []model.Field{field}); !errors.Is(err, test.want) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}

func TestFinalizersAreRemovedFromTheEndAndByValue(t *testing.T) {
	o := &model.Object{Traits: &model.Traits{Finalizers: []string{"a", "keep", "b"}}, UID: "u"}
	const want = `[{"op":"test","path":"/metadata/uid","value":"u"},` +
		`{"op":"test","path":"/metadata/finalizers/2","value":"b"},{"op":"remove","path":"/metadata/finalizers/2"},` +
		`{"op":"test","path":"/metadata/finalizers/0","value":"a"},{"op":"remove","path":"/metadata/finalizers/0"}]`
	if got := string(patch.Finalizers(o, "a", "b")); got != want {
		t.Errorf("got %s", got)
	}
}
