package links

import (
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
)

var (
	// identityKind matches the kinds that exist to say how a controller logs in. A ProviderConfig is left out:
	// it may name a Secret that it does not use, and its provider reports one that it misses.
	identityKind    = regexp.MustCompile(`(Identity|Credentials?)$`)
	credentialField = regexp.MustCompile(`(?i)identity|credential|secret`)
)

// GoneCredentials returns the credentials that an object uses by way of another, and that the cluster does not hold:
// those of its lenders, and those of each identity that it or they name.
func GoneCredentials(v model.View, o *model.Object, lenders []*model.Object) []Missing {
	holders := slices.Clone(lenders)
	for _, user := range slices.Concat([]*model.Object{o}, lenders) {
		for _, named := range Needed(v, user) {
			if identityKind.MatchString(named.Type.Kind) && !slices.Contains(holders, named) {
				holders = append(holders, named)
			}
		}
	}
	var missing []Missing
	for _, holder := range holders {
		for _, gone := range Gone(v, holder) {
			if !gone.Loose && credentialField.MatchString(gone.Field) {
				missing = append(missing, gone)
			}
		}
	}
	return missing
}

// DeletionSecrets are the starts of the annotations in which a CSI sidecar notes the Secret that it needs in order to
// delete a volume or a snapshot. One of each pair ends in "name", the other in "namespace".
var DeletionSecrets = []string{
	"volume.kubernetes.io/provisioner-deletion-secret-", "snapshot.storage.kubernetes.io/deletion-secret-",
}

const annotationField = "annotation "

// IsDeletionSecret reports whether the field of a Reference is one of DeletionSecrets.
func IsDeletionSecret(field string) bool { return strings.HasPrefix(field, annotationField) }

// noteDeletionSecret takes it for loose: under Retain, and for other finalizers, the Secret is not needed.
func (w *walk) noteDeletionSecret() {
	for _, prefix := range DeletionSecrets {
		name, namespace := w.from.Annotations.Get(prefix+"name"), w.from.Annotations.Get(prefix+"namespace")
		if name != "" && w.note(annotationField+prefix+"name", w.ofKind("", model.KindSecret.Kind), namespace, name) {
			w.found[len(w.found)-1].Loose = true
		}
	}
}
