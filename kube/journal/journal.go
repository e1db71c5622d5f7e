// Package journal keeps the record of writes. Each Plan has a file of its own, which is only
// ever appended to, so two limbos never share one and a kill can tear only its last line.
package journal

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
)

// Version is the version of a journal file's format.
const Version = 1

const (
	extension = ".jsonl"
	// idTime starts an ID, so that IDs sort by time.
	idTime = "20060102-150405"
)

// Journal implements model.Journal.
type Journal struct {
	Dir string
	// Retention is how long entries are kept. Zero keeps them for ever.
	Retention time.Duration
}

// line is one line of a file: first the entry, then each object as it was, then each outcome.
type line struct {
	Entry   *model.JournalEntry `json:"entry,omitempty"`
	Object  json.RawMessage     `json:"object,omitempty"`
	Outcome *model.Outcome      `json:"outcome,omitempty"`
}

func (l line) encode() []byte { return append(model.JSON(l), '\n') }

// Begin implements model.Journal.
func (j Journal) Begin(plan *model.Plan, why model.Circumstances, before []model.Body) (model.JournalWriter, error) {
	now := time.Now().UTC()
	entry := model.JournalEntry{
		Version:  Version,
		ID:       now.Format(idTime) + "-" + strings.ToLower(rand.Text()[:6]),
		Time:     now,
		Context:  plan.Context,
		Server:   plan.Server,
		Member:   plan.Member,
		Title:    plan.Title,
		Intent:   plan.Intent,
		Tasks:    plan.Tasks,
		Outcomes: plan.Skipped,

		Circumstances: why,
	}
	start := bytes.NewBuffer(line{Entry: &entry}.encode())
	for _, body := range before {
		start.Write(line{Object: body.JSON}.encode())
	}
	if err := os.MkdirAll(j.Dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(j.path(entry.ID), os.O_WRONLY|os.O_CREATE|os.O_EXCL|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	_, err = start.WriteTo(file)
	if err = errors.Join(err, file.Sync(), syncDir(j.Dir)); err != nil {
		return nil, errors.Join(err, file.Close(), os.Remove(file.Name()))
	}
	j.prune(now)
	return writer{file, entry.ID}, nil
}

func (j Journal) path(id string) string { return filepath.Join(j.Dir, id+extension) }

func syncDir(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// prune is housekeeping, so its failure does not stop a write.
func (j Journal) prune(now time.Time) {
	ids, _ := j.ids()
	for _, id := range ids {
		if began, _ := time.Parse(idTime, id[:len(idTime)]); j.Retention > 0 && now.Sub(began) > j.Retention {
			_ = os.Remove(j.path(id))
		}
	}
}

type writer struct {
	file *os.File
	id   string
}

func (w writer) ID() string { return w.id }

// Record is safe for concurrent use, since each line is one write.
func (w writer) Record(outcome model.Outcome) error {
	_, err := w.file.Write(line{Outcome: &outcome}.encode())
	return err
}

func (w writer) Close() error { return errors.Join(w.file.Sync(), w.file.Close()) }
