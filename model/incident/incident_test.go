package incident_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/incident"
	"github.com/limbo/limbo/model/modeltest"
)

const webhook = "ValidatingWebhookConfiguration guard"

func cluster(t *testing.T, failurePolicy string) *modeltest.Cluster {
	return modeltest.New(t, nil,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: a/held, deleted: 1h, finalizers: [a.io/a]}}`,
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: guard},
			webhooks: [{name: w, failurePolicy: `+failurePolicy+`}]}`)
}

// failOpen is an entry that loosened the webhook, for an object that is still there and one that is not.
func failOpen(c *modeltest.Cluster) model.JournalEntry {
	field := model.NewField("Ignore", "webhooks")
	field.Entry = &model.Entry{Key: "name", Name: "w", Member: "failurePolicy"}
	fix := model.NewFix(model.FixFailOpen, model.PatchStep(c.Body(webhook).Object, field))
	gone := model.Ref{APIVersion: "v1", Kind: "ConfigMap", Namespace: "a", Name: "held", UID: "an earlier one"}
	return model.JournalEntry{
		ID:       "first",
		Time:     modeltest.Now,
		Intent:   model.Intent{Targets: append(c.Refs("ConfigMap a/held"), gone), Fixes: []model.FixChoice{{Fix: fix.ID}}},
		Tasks:    fix.Tasks,
		Outcomes: []model.Outcome{{Ref: fix.Tasks[0].Ref, Result: model.ResultChanged}},
	}
}

func TestWhatTheJournalAloneSaysOfAGuard(t *testing.T) {
	loosened := failOpen(cluster(t, "Ignore"))
	undone := loosened
	undone.ID, undone.Intent = "second", model.Intent{Undo: "first"}
	refusal := []model.Outcome{{Ref: loosened.Tasks[0].Ref, Result: model.ResultRefused}}
	refused, undoRefused := loosened, undone
	refused.Outcomes, undoRefused.Outcomes = refusal, refusal
	for _, test := range []struct {
		name    string
		journal []model.JournalEntry
		want    int
	}{
		{"loosened", []model.JournalEntry{loosened}, 1},
		{"refused", []model.JournalEntry{refused}, 0},
		{"undone", []model.JournalEntry{undone, loosened}, 0},
		{"the undo was refused", []model.JournalEntry{undoRefused, loosened}, 1},
	} {
		entries := incident.FromJournal(test.journal, time.Time{})
		if got := len(entries[len(entries)-1].Loosened); got != test.want {
			t.Errorf("%s: %d guards are loosened, want %d", test.name, got, test.want)
		}
	}
	if entries := incident.FromJournal([]model.JournalEntry{loosened}, modeltest.Now.Add(time.Second)); len(entries) > 0 {
		t.Errorf("an entry from before the time is listed: %v", entries)
	}
}

func TestWhatTheClusterAdds(t *testing.T) {
	unreadable := modeltest.Fault{Kind: model.KindValidatingWebhooks}
	for _, test := range []struct {
		name, failurePolicy, server string
		fault                       modeltest.Fault
		want                        string
	}{
		{name: "still open", failurePolicy: "Ignore", want: "live deleting gone checked=true"},
		{name: "put back by hand", failurePolicy: "Fail", want: "live deleting gone"},
		{name: "unreadable", failurePolicy: "Fail", fault: unreadable, want: "unchecked deleting gone checked=false"},
		{name: "elsewhere", failurePolicy: "Fail", server: "other", want: "unchecked unchecked unchecked checked=false"},
	} {
		c := cluster(t, test.failurePolicy)
		written := failOpen(c)
		written.Server = test.server
		var entry incident.Entry
		c.Run(test.fault, func(v model.View) {
			entry = incident.Check(v, incident.FromJournal([]model.JournalEntry{written}, time.Time{}))[0]
		})
		var words []string
		for _, o := range entry.Objects {
			words = append(words, string(o.State))
		}
		for _, guard := range entry.Loosened {
			words = append(words, fmt.Sprint("checked=", guard.Checked))
		}
		if got := strings.Join(words, " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
