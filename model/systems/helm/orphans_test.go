package helm_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
	"github.com/limbo/limbo/model/systems/helm"
)

func TestOnlyTheLatestRecordOfAReleaseCanBeLeftUninstalling(t *testing.T) {
	record := func(version, status string) string {
		return `{apiVersion: v1, kind: Secret,
  metadata: {name: a/v` + version + `,
    labels: {owner: helm, name: web, version: "` + version + `", status: ` + status + `}}}`
	}
	modeltest.Check(t, model.Systems{helm.System{}}, []modeltest.Case{
		{Name: "deployed", Manifests: []string{record("1", "deployed")}},
		{Name: "installed again since", Manifests: []string{record("1", "uninstalling"), record("2", "deployed")}},
		{
			Name:      "left",
			Manifests: []string{record("1", "superseded"), record("2", "uninstalling")},
			Want:      []string{"likely uninstall-unfinished Secret a/v2: uninstall"},
		},
	})
}

func TestAnUnfinishedUninstallNamesItsHook(t *testing.T) {
	const record = `{apiVersion: v1, kind: Secret,
  metadata: {name: a/v1, labels: {owner: helm, name: shop, version: "1", status: uninstalling}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: a/admin, labels: {owner: helm, name: shop-admin, status: deployed}}}`
	const left = "release shop is left in uninstalling"
	for _, test := range []struct{ job, condition, want string }{
		{"shop-bye", "Failed", left + "; its hook Job a/shop-bye has not completed: DeadlineExceeded"},
		{"shop-bye", "Complete", left},
		{"till-bye", "Failed", left},
		{"shop-admin-bye", "Failed", left},
	} {
		job := `{apiVersion: batch/v1, kind: Job,
  metadata: {name: a/` + test.job + `, annotations: {helm.sh/hook: pre-delete}},
  status: {conditions: [{type: ` + test.condition + `, status: "True", reason: DeadlineExceeded}]}}`
		report := modeltest.New(t, model.Systems{helm.System{}}, record, job).Report()
		if got := narrate.Summary(report, &report.Orphans[0].Cause); got != test.want {
			t.Errorf("%s is %s: got %q, want %q", test.job, test.condition, got, test.want)
		}
	}
}
