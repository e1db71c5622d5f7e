// Package patch reads and changes the Fields of an object's JSON, and writes the patches that a server takes.
package patch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/limbo/limbo/model"
)

type tree = map[string]any

// decode keeps numbers as they were written.
func decode[T any](document json.RawMessage) T {
	var value T
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	// What is not of the type has none of the fields that are looked for.
	_ = decoder.Decode(&value)
	return value
}

func at(root tree, path []string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(root, path...)
	return value
}

// put makes the maps on the way that are missing.
func put(root tree, path []string, value any) {
	for _, key := range path[:len(path)-1] {
		next, _ := root[key].(tree)
		if next == nil {
			next = tree{}
			root[key] = next
		}
		root = next
	}
	root[path[len(path)-1]] = value
}

// find returns the place of an entry in a list, or -1.
func find(list []any, entry *model.Entry) (int, tree) {
	for i, item := range list {
		if members, _ := item.(tree); members[entry.Key] == entry.Name {
			return i, members
		}
	}
	return -1, nil
}

// Value returns what a document has in a field's place, or model.Null.
func Value(document json.RawMessage, field model.Field) json.RawMessage {
	value := at(decode[tree](document), field.Path)
	if field.Entry == nil {
		return model.JSON(value)
	}
	list, _ := value.([]any)
	_, members := find(list, field.Entry)
	if field.Entry.Member == "" {
		return model.JSON(members)
	}
	return model.JSON(members[field.Entry.Member])
}

// Holds reports whether a document has each field's value. A field that is absent counts as false,
// and a map may have gained members, since the server adds defaults.
func Holds(document json.RawMessage, fields ...model.Field) bool {
	return !slices.ContainsFunc(fields, func(field model.Field) bool {
		return !covers(decode[any](Value(document, field)), decode[any](field.Value))
	})
}

func covers(have, want any) bool {
	wanted, isMap := want.(tree)
	if !isMap {
		return reflect.DeepEqual(have, want) || have == nil && want == false
	}
	had, _ := have.(tree)
	for key, value := range wanted {
		if !covers(had[key], value) {
			return false
		}
	}
	return had != nil
}

// NeedsObject reports whether the patch for the fields depends on what the object holds now.
func NeedsObject(fields []model.Field) bool {
	return slices.ContainsFunc(fields, func(field model.Field) bool { return field.Entry != nil || field.Was != nil })
}

// ErrChanged refuses a write to a field that someone else has set in the meantime.
var ErrChanged = errors.New("has changed since it was read, and was left as it is")

// Check returns an error for the first field that holds neither what it should have, nor its new value.
func Check(document json.RawMessage, fields []model.Field) error {
	for _, field := range fields {
		before := field
		before.Value = field.Was
		if field.Was != nil && !Holds(document, before) && !Holds(document, field) {
			return fmt.Errorf("%s %w", field.Place(), ErrChanged)
		}
	}
	return nil
}

// Merge returns the JSON merge patch that sets the fields. Such a patch replaces a list as a whole,
// so the other entries come from the document, which may be nil where there is no list.
func Merge(document json.RawMessage, fields ...model.Field) json.RawMessage {
	current, merge := decode[tree](document), tree{}
	for _, field := range fields {
		value := decode[any](field.Value)
		if field.Entry != nil {
			list, edited := at(merge, field.Path).([]any)
			if !edited {
				list, _ = at(current, field.Path).([]any)
			}
			value = withEntry(list, field.Entry, value)
		}
		put(merge, field.Path, value)
	}
	return model.JSON(merge)
}

// withEntry sets an entry or one of its members, or removes it if the value is nil.
func withEntry(list []any, entry *model.Entry, value any) []any {
	switch i, members := find(list, entry); {
	case i < 0 && (entry.Member != "" || value == nil):
	case i < 0:
		list = append(list, value)
	case entry.Member == "" && value == nil:
		list = slices.Delete(list, i, i+1)
	case entry.Member == "":
		list[i] = value
	case value == nil:
		delete(members, entry.Member)
	default:
		members[entry.Member] = value
	}
	return list
}

// Apply returns a document with the fields set.
func Apply(document json.RawMessage, fields ...model.Field) json.RawMessage {
	patched, err := jsonpatch.MergePatch(document, Merge(document, fields...))
	if err != nil {
		return document
	}
	return patched
}

// operation is one of a JSON patch.
type operation struct {
	Op    string          `json:"op"`
	Path  string          `json:"path"`
	Value json.RawMessage `json:"value,omitempty"`
}

// Finalizers is the JSON patch that removes the named finalizers by value. It fails if the object has been
// replaced or its list reordered, and unlike a resourceVersion lets any other change pass.
func Finalizers(o *model.Object, names ...string) json.RawMessage {
	operations := []operation{{"test", "/metadata/uid", model.JSON(o.UID)}}
	for i, finalizer := range slices.Backward(o.Finalizers) {
		if slices.Contains(names, finalizer) {
			path := fmt.Sprintf("/metadata/finalizers/%d", i)
			operations = append(operations, operation{"test", path, model.JSON(finalizer)}, operation{"remove", path, nil})
		}
	}
	return model.JSON(operations)
}

// Entry is the JSON patch for a field in a list. It fails if the entry is no longer where it was seen.
func Entry(field model.Field) json.RawMessage {
	entry, list := field.Entry, "/"+strings.Join(field.Path, "/")
	if entry.Member == "" && !field.Removes() {
		return model.JSON([]operation{{"add", list + "/-", field.Value}})
	}
	place := fmt.Sprint(list, "/", entry.Index)
	change := operation{"add", path.Join(place, entry.Member), field.Value}
	if field.Removes() {
		change.Op, change.Value = "remove", nil
	}
	return model.JSON([]operation{{"test", place + "/" + entry.Key, model.JSON(entry.Name)}, change})
}
