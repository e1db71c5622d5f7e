package journal

import (
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
)

func record(t *testing.T, j Journal, outcomes int) {
	t.Helper()
	writer, err := j.Begin(&model.Plan{Title: "Delete"}, model.Circumstances{},
		[]model.Body{{JSON: json.RawMessage(`{"kind":"ConfigMap"}`)}})
	if err != nil {
		t.Error(err)
		return
	}
	var writers sync.WaitGroup
	for range outcomes {
		writers.Go(func() { _ = writer.Record(model.Outcome{Result: model.ResultGone}) })
	}
	writers.Wait()
	if err := writer.Close(); err != nil {
		t.Error(err)
	}
}

func TestManyWritersLoseNothing(t *testing.T) {
	j := Journal{Dir: t.TempDir()}
	var limbos sync.WaitGroup
	for range 8 {
		limbos.Go(func() { record(t, j, 50) })
	}
	limbos.Wait()
	entries, err := j.Entries()
	if err != nil || len(entries) != 8 {
		t.Fatalf("%d entries, %v", len(entries), err)
	}
	for _, entry := range entries {
		if len(entry.Outcomes) != 50 || entry.Damage != "" {
			t.Errorf("%d outcomes, %s", len(entry.Outcomes), entry.Damage)
		}
	}
}

func TestAKillAtAnyByteLeavesWhatWasWrittenReadable(t *testing.T) {
	j := Journal{Dir: t.TempDir()}
	record(t, j, 2)
	ids, _ := j.ids()
	whole, _ := os.ReadFile(j.path(ids[0]))
	for cut := range len(whole) {
		if err := os.WriteFile(j.path(ids[0]), whole[:cut], 0o600); err != nil {
			t.Fatal(err)
		}
		entry, objects, err := j.Entry(ids[0])
		complete, torn := strings.Count(string(whole[:cut+1]), "\n"), whole[cut] != '\n' && (cut == 0 || whole[cut-1] != '\n')
		if err != nil || len(objects)+len(entry.Outcomes) != max(complete-1, 0) || (entry.Damage != "") != torn {
			t.Fatalf("cut at %d: %d objects, %+v, %v", cut, len(objects), entry, err)
		}
	}
}

func TestRetention(t *testing.T) {
	for retention, want := range map[time.Duration]int{0: 2, time.Hour: 1} {
		j := Journal{Dir: t.TempDir(), Retention: retention}
		if err := os.WriteFile(j.path("20200101-000000-old"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		record(t, j, 0)
		if entries, _ := j.Entries(); len(entries) != want {
			t.Errorf("with retention %s there are %d entries", retention, len(entries))
		}
	}
}

// The file is of version 1, which every later release has to read whole.
func TestVersionOne(t *testing.T) {
	entry, objects, err := Journal{Dir: "testdata"}.Entry("20261225-120000-first")
	if err != nil || entry.Intent.Finalizer != "example.com/hold" || len(objects) != 1 ||
		entry.Outcomes[0].String() != "ConfigMap a/held: gone" {
		t.Errorf("%+v, %s, %v", entry, objects, err)
	}
}
