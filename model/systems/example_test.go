// This is the example of docs/adding-a-system.md.
package systems_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

var (
	kindVault  = model.Kind{Group: "backups.example.com", Kind: "Vault"}
	kindBackup = model.Kind{Group: "backups.example.com", Kind: "Backup"}
)

const vaultLabel = "backups.example.com/vault"

// System knows the backup operator. Passive answers the questions that it has nothing to say to.
type System struct{ model.Passive }

func (System) Profile() model.Profile { return model.Profile{Name: "backups"} }

// Cleanup says that a Vault's controller deletes its Backups, and waits until they have gone.
func (System) Cleanup(v model.View, o *model.Object, hold model.Hold) (model.Cleanup, bool) {
	if !o.Is(kindVault) || hold.Finalizer != "backups.example.com/empty" {
		return model.Cleanup{}, false
	}
	backups := read.Labelled(v, kindBackup, o.Namespace, vaultLabel, o.Name)
	return model.Cleanup{Deletes: backups, Waits: model.WaitsOn(backups), Done: len(backups) == 0}, true
}

// React has a forecast look at a Vault again when one of its Backups has gone.
func (System) React(w model.World, o *model.Object, gone bool) {
	if gone && o.Is(kindBackup) {
		w.Revisit(read.Lookup(w, kindVault, o.Namespace, o.Labels.Get(vaultLabel)))
	}
}

func TestDeletingAVaultDeletesItsBackups(t *testing.T) {
	cluster := modeltest.New(t, model.Systems{System{}, kubernetes.System{}}, `
apiVersion: backups.example.com/v1
kind: Vault
metadata: {name: prod/nightly, finalizers: [backups.example.com/empty]}
---
apiVersion: backups.example.com/v1
kind: Backup
metadata: {name: prod/monday, labels: {backups.example.com/vault: nightly}}`)

	plan := cluster.Delete("Vault prod/nightly", model.Background)

	modeltest.Same(t, modeltest.Fates(plan), "deleted Backup prod/monday", "deleted Vault prod/nightly")
}
