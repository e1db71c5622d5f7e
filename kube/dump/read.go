package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

// extensions are those of the files that are read from a folder.
var extensions = []string{".yaml", ".yml", ".json"}

// MaxBytes is the most that limbo reads of a dump, over all of its files.
const MaxBytes = 512 << 20

var errTooLarge = fmt.Errorf("the dump is larger than limbo's limit of %d MiB", MaxBytes>>20)

// readPath reads a file, or the YAML and JSON files under a folder.
func (b *builder) readPath(root string) error {
	info, err := os.Stat(root)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return b.readFile(root)
	}
	// Folders that tools collect hold their own settings and summaries too.
	b.lenient = true
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch hidden := path != "." && strings.HasPrefix(filepath.Base(path), "."); {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))):
			return nil
		}
		return b.readFile(filepath.Join(root, path))
	})
}

func (b *builder) readFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes-b.size {
		return fmt.Errorf("%s: %w", path, errTooLarge)
	}
	return b.read(path, file)
}

// startsJSON tells JSON from YAML in flow style, whose keys are not quoted.
var startsJSON = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)

func (b *builder) read(name string, from io.Reader) error {
	text := transform.NewReader(from, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(text, MaxBytes-b.size+1))
	switch b.size += int64(len(data)); {
	case err != nil:
	case b.size > MaxBytes:
		err = errTooLarge
	case startsJSON.Match(data):
		err = b.readJSON(data)
	default:
		err = b.readYAML(data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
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

func (b *builder) addJSON(document json.RawMessage, list envelope) error {
	var head struct {
		envelope
		Items []json.RawMessage `json:"items"`
	}
	// What does not fit is not a List, and is judged as an object below.
	isArray := document[0] == '[' || string(document) == "null"
	if isArray {
		_ = json.Unmarshal(document, &head.Items)
	} else {
		_ = json.Unmarshal(document, &head)
	}
	switch {
	case head.Kind == model.SnapshotKind:
		return b.addSnapshot(document)
	case isArray || head.isList(head.Items != nil):
		b.recognised = true
		for i, item := range head.Items {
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
		if err := node.Decode(&head); err != nil && !b.lenient {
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
	if head.Kind == "" && !head.Items.IsZero() && !b.lenient {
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
