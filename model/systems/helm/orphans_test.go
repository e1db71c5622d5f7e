package helm_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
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
