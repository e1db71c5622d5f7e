package model

import (
	"encoding/json"
	"slices"
	"strings"
)

// Field is a place in an object, with a value for it.
type Field struct {
	Path []string `json:"path"`
	// Entry picks one entry, where Path leads to a list.
	Entry *Entry `json:"entry,omitempty"`
	// Value is Null to remove what is there.
	Value json.RawMessage `json:"value"`
	// Was, if set, has to be there still for the write to go ahead.
	Was json.RawMessage `json:"was,omitempty"`
}

// Entry is the entry of a list whose Key holds Name.
type Entry struct {
	Key  string `json:"key"`
	Name string `json:"name"`
	// Member is a field of the entry. Without one, the entry as a whole is meant.
	Member string `json:"member,omitempty"`
	// Index is where the entry was seen. Only a kubectl command relies on it.
	Index int `json:"index"`
}

// Null is the value of what is absent.
var Null = json.RawMessage("null")

// NewField encodes the value for the path.
func NewField[T bool | int | string | []string](value T, path ...string) Field {
	return Field{Path: path, Value: JSON(value)}
}

// Removal takes away what is at the path.
func Removal(path ...string) Field { return Field{Path: path, Value: Null} }

// SetAnnotation is the Field of one annotation.
func SetAnnotation(key, value string) Field { return NewField(value, "metadata", "annotations", key) }

// RemoveAnnotation takes one annotation away.
func RemoveAnnotation(key string) Field { return Removal("metadata", "annotations", key) }

// RemoveOwner takes away the owner reference that an object has at an index.
func RemoveOwner(o *Object, index int) Field {
	field := Removal("metadata", "ownerReferences")
	field.Entry = &Entry{Key: "uid", Name: string(o.Owners[index].UID), Index: index}
	return field
}

// Removes reports whether the field is taken away.
func (f Field) Removes() bool { return string(f.Value) == string(Null) }

// Is reports whether the field is at the path.
func (f Field) Is(path ...string) bool { return slices.Equal(f.Path, path) }

// Under returns the field's own key, if it is directly below the path, as an annotation or a label is.
func (f Field) Under(path ...string) (key string, found bool) {
	if len(f.Path) != len(path)+1 || !slices.Equal(f.Path[:len(path)], path) {
		return "", false
	}
	return f.Path[len(path)], true
}

// Text is the value of a field that holds a string.
func (f Field) Text() string {
	var text string
	_ = json.Unmarshal(f.Value, &text)
	return text
}

// Place says where the field is.
func (f Field) Place() string {
	place := strings.Join(f.Path, ".")
	if f.Entry != nil {
		place += "[" + f.Entry.Name + "]"
	}
	if f.Entry != nil && f.Entry.Member != "" {
		place += "." + f.Entry.Member
	}
	return place
}

func (f Field) String() string { return f.Place() + "=" + string(f.Value) }

// JSON encodes a value that is made of plain data, and so cannot fail to encode.
func JSON[T any](value T) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}
