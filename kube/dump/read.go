package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

// startsJSON tells JSON from YAML in flow style, whose keys are not quoted.
var startsJSON = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)

// parse takes in the documents of one file. After an error, those before the one at fault have been added.
func (b *builder) parse(data []byte) error {
	if startsJSON.Match(data) {
		return b.readJSON(data)
	}
	return b.readYAML(data)
}

// envelope is what tells a List or a snapshot from an object.
type envelope struct {
	APIVersion string `json:"apiVersion" yaml:"apiVersion"`
	Kind       string `json:"kind" yaml:"kind"`
}

func (b *builder) readJSON(data []byte) error {
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")) }
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var document json.RawMessage
		var syntax *json.SyntaxError
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return nil
		case errors.As(err, &syntax):
			return fmt.Errorf("line %d: %w", lineAt(syntax.Offset), err)
		case err != nil:
			return fmt.Errorf("line %d: the JSON ends before it is complete", lineAt(int64(len(data))))
		}
		if err := b.addJSON(document, envelope{}); err != nil {
			return fmt.Errorf("in the value at line %d: %w", lineAt(decoder.InputOffset()-int64(len(document))), err)
		}
	}
}

// jsonItems tells the null of an empty typed List from no items at all.
type jsonItems struct {
	present bool
	list    []json.RawMessage
}

func (i *jsonItems) UnmarshalJSON(data []byte) error {
	i.present = json.Unmarshal(data, &i.list) == nil
	return nil
}

func (b *builder) addJSON(document json.RawMessage, list envelope) error {
	var head struct {
		envelope
		Items jsonItems `json:"items"`
	}
	// What does not fit is not a List, and is judged as an object below.
	isArray := document[0] == '[' || string(document) == "null"
	if isArray {
		_ = json.Unmarshal(document, &head.Items.list)
	} else {
		_ = json.Unmarshal(document, &head)
	}
	switch {
	case head.Kind == model.SnapshotKind:
		return b.addSnapshot(document)
	case isArray || head.isList(head.Items.present):
		b.recognised = true
		for i, item := range head.Items.list {
			if err := b.addJSONItem(item, head.envelope); err != nil {
				return fmt.Errorf("item %d: %w", i+1, err)
			}
		}
		return nil
	}
	var tree record.Tree
	_ = json.Unmarshal(document, &tree)
	return b.add(tree, list)
}

// addJSONItem decodes an item once, unless it may be a list itself.
func (b *builder) addJSONItem(item json.RawMessage, list envelope) error {
	var tree record.Tree
	if json.Unmarshal(item, &tree) != nil || tree["metadata"] == nil || tree["items"] != nil || tree["kind"] == "List" {
		return b.addJSON(item, list)
	}
	return b.add(tree, list)
}

func (e envelope) isList(hasItems bool) bool {
	return e.Kind == "List" || hasItems && strings.HasSuffix(e.Kind, "List")
}

func (b *builder) readYAML(data []byte) error {
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return YAMLError(err)
		}
		if err := b.addYAML(document.Content[0], envelope{}); err != nil {
			return err
		}
	}
}

func (b *builder) addYAML(node *yaml.Node, list envelope) error {
	var head struct {
		envelope `yaml:",inline"`
		Items    yaml.Node `yaml:"items"`
	}
	var tree record.Tree
	switch {
	case node.Tag == "!!null":
		return nil
	case node.Kind == yaml.SequenceNode:
		head.Kind, head.Items = "List", *node
	case node.Kind == yaml.MappingNode:
		if err := node.Decode(&head); err != nil {
			return YAMLError(err)
		}
	}
	if head.isList(!head.Items.IsZero()) {
		b.recognised = true
		for _, item := range head.Items.Content {
			if err := b.addYAML(item, head.envelope); err != nil {
				return err
			}
		}
		return nil
	}
	if head.Kind == "" && !head.Items.IsZero() {
		return fmt.Errorf("line %d: this list has no kind, which kubectl writes last: the file may be cut short", node.Line)
	}
	if node.Kind == yaml.MappingNode {
		if err := node.Decode(&tree); err != nil {
			return fmt.Errorf("in the object at line %d: %w", node.Line, YAMLError(err))
		}
	}
	var err error
	if head.Kind == model.SnapshotKind {
		var document []byte
		if document, err = json.Marshal(tree); err == nil {
			err = b.addSnapshot(document)
		}
	} else {
		err = b.add(tree, list)
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", node.Line, err)
	}
	return nil
}

// quotedValue is how the YAML library repeats a value, which could be a Secret's.
var quotedValue = regexp.MustCompile("`[^`]*`|'[^']{2,}'|map\\[.*|\\[\\]interface.*")

// YAMLError gives the first of the YAML library's complaints, with the likely slip behind it and with no value.
func YAMLError(err error) error {
	var many *yaml.TypeError
	text := strings.TrimPrefix(err.Error(), "yaml: ")
	if errors.As(err, &many) {
		text = many.Errors[0]
	}
	text = quotedValue.ReplaceAllString(text, "(a value)")
	switch {
	case strings.Contains(text, "already defined"):
		text += "; put --- between documents, and give each key once"
	case strings.Contains(text, "cannot start any token") && !strings.HasPrefix(text, "line "):
		text = "line 1: " + text + ", such as the fence of a Markdown code block"
	case strings.Contains(text, "cannot start any token"):
		text += ", such as a tab"
	}
	return errors.New(text)
}
