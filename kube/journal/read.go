package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
)

var validID = regexp.MustCompile(`^\d{8}-\d{6}-[a-z0-9]+$`)

func (j Journal) ids() ([]string, error) {
	files, err := os.ReadDir(j.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var ids []string
	for _, file := range files {
		if id, isEntry := strings.CutSuffix(file.Name(), extension); isEntry && validID.MatchString(id) {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Entries returns every entry, newest first. One that cannot be read says so, and hides no other.
func (j Journal) Entries() ([]model.JournalEntry, error) {
	ids, err := j.ids()
	entries := []model.JournalEntry{}
	for _, id := range ids {
		entry, _, err := j.Entry(id)
		if err != nil {
			entry.Damage = err.Error()
		}
		entries = append(entries, entry)
	}
	slices.SortStableFunc(entries, func(a, b model.JournalEntry) int { return b.Time.Compare(a.Time) })
	return entries, err
}

// Entry returns one entry, and its objects as they were before the write.
func (j Journal) Entry(id string) (model.JournalEntry, []json.RawMessage, error) {
	entry := model.JournalEntry{Version: Version, ID: id, Tasks: []model.Task{}, Outcomes: []model.Outcome{}}
	if !validID.MatchString(id) {
		return entry, nil, fmt.Errorf("%q is not a journal ID; limbo journal lists them", id)
	}
	entry.Time, _ = time.Parse(idTime, id[:len(idTime)])
	data, err := os.ReadFile(j.path(id))
	if errors.Is(err, fs.ErrNotExist) {
		return entry, nil, fmt.Errorf("the journal has no entry %s", id)
	} else if err != nil {
		return entry, nil, err
	}
	objects := []json.RawMessage{}
	places := map[model.Ref]int{}
	for number, text := range bytes.Split(bytes.TrimSuffix(data, []byte("\n")), []byte("\n")) {
		var l line
		switch err := json.Unmarshal(text, &l); {
		case l.Entry != nil && l.Entry.Version > Version:
			return entry, nil, fmt.Errorf("entry %s is of version %d, from a newer limbo", id, l.Entry.Version)
		case err != nil:
			entry.Damage = fmt.Sprintf("line %d is torn", number+1)
		case l.Entry != nil:
			entry = *l.Entry
		case l.Outcome != nil:
			// A stage records its objects again once they have gone.
			if place, recorded := places[l.Outcome.Ref]; recorded && l.Outcome.Ref.UID != "" {
				entry.Outcomes[place] = *l.Outcome
				continue
			}
			places[l.Outcome.Ref] = len(entry.Outcomes)
			entry.Outcomes = append(entry.Outcomes, *l.Outcome)
		case l.Object != nil:
			objects = append(objects, l.Object)
		}
	}
	return entry, objects, nil
}
