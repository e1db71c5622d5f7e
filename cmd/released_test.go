package cmd_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

const released = "testdata/released/"

// freeText lists the fields whose wording may change. They have to stay, as text.
var freeText = []string{"summary", "evidence", "text"}

// keepsFields fails for each field of an old JSON value that a new one has lost or changed.
func keepsFields(t *testing.T, path string, old, current any) {
	t.Helper()
	switch old := old.(type) {
	case map[string]any:
		fields, _ := current.(map[string]any)
		for name, value := range old {
			if slices.Contains(freeText, name) {
				equal(t, "type of "+path+"."+name, reflect.TypeOf(fields[name]), reflect.TypeOf(value))
			} else {
				keepsFields(t, path+"."+name, value, fields[name])
			}
		}
	case []any:
		items, _ := current.([]any)
		if len(items) != len(old) {
			t.Errorf("%s: got %v, want %v", path, items, old)
			return
		}
		for i := range old {
			keepsFields(t, fmt.Sprint(path, "[", i, "]"), old[i], items[i])
		}
	default:
		equal(t, path, current, old)
	}
}

func releasedJSON(t *testing.T, name string) any {
	t.Helper()
	data, err := os.ReadFile(released + name)
	if err != nil {
		t.Fatal(err)
	}
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestAReleasedSnapshotGivesTheReleasedReport(t *testing.T) {
	listed := from(t, released+"snapshot.json").run("list --stuck-after 0s -o json").exits(0)
	keepsFields(t, "report", releasedJSON(t, "report.json"), decode[any](listed))
}

func TestAReleasedJournalOpensWhole(t *testing.T) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	if err := os.CopyFS(filepath.Join(state, "limbo", "journal"), os.DirFS(released+"journal")); err != nil {
		t.Fatal(err)
	}
	u := user{T: t}
	keepsFields(t, "journal", releasedJSON(t, "journal.json"), decode[any](u.run("journal -o json").exits(0)))
	u.run("journal 20261226-102400-ifxhuj").exits(0, "kind: List", "resourceVersion")
}

func TestAReleasedConfigOpensWhole(t *testing.T) {
	u := from(t, released+"snapshot.json").with("--config", released+"config.yaml")
	u.run("why database/orders").exits(0, "drops the database")
}
