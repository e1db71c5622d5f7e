package narrate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

// RemoteNotes tells of each other cluster. Live objects that go there make a Plan wide, as they would here.
func RemoteNotes(effects []model.RemoteEffect) []model.Note {
	var notes []model.Note
	for _, fate := range []model.Fate{model.FateDeleted, model.FateKept} {
		byCluster := map[string][]string{}
		for _, effect := range effects {
			name := effect.Ref.String()
			if effect.MayBeKept {
				name += " (or it may stay)"
			}
			if effect.Fate == fate {
				byCluster[effect.Cluster] = append(byCluster[effect.Cluster], name)
			}
		}
		for _, cluster := range slices.Sorted(maps.Keys(byCluster)) {
			note := model.Note{Text: fmt.Sprintf("On cluster %s, %s: %s.", cluster, fate, phrase.Few(byCluster[cluster]))}
			if fate == model.FateDeleted {
				note.Level = model.Wide
			}
			notes = append(notes, note)
		}
	}
	return notes
}

// Unchecked says which other clusters may still hold something that was deleted there.
func Unchecked(effects []model.RemoteEffect) string {
	seen := map[string]bool{}
	for _, effect := range effects {
		seen[effect.Cluster] = seen[effect.Cluster] || effect.Ref.UID != ""
	}
	var clusters []string
	for _, effect := range effects {
		if effect.Fate == model.FateDeleted && !seen[effect.Cluster] && !slices.Contains(clusters, effect.Cluster) {
			clusters = append(clusters, effect.Cluster)
		}
	}
	if len(clusters) == 0 {
		return ""
	}
	return "Member " + phrase.Few(clusters) + " was not checked: a finalizer there may still hold what was deleted."
}
