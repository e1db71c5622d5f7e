package model

import (
	"maps"
	"slices"
)

// Workload is the manifests that a hub hands to another cluster, cut down to their names.
type Workload struct {
	Manifests []Manifest `json:"manifests,omitempty"`
}

// Manifest names an object on another cluster.
type Manifest struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Namespace string `json:"namespace,omitempty"`
		Name      string `json:"name"`
	} `json:"metadata"`
}

// Ref points at the object.
func (m Manifest) Ref() Ref {
	return Ref{APIVersion: m.APIVersion, Kind: m.Kind, Namespace: m.Metadata.Namespace, Name: m.Metadata.Name}
}

// RemoteEffects gathers what a Plan deletes and keeps on other clusters. Its zero value is empty.
type RemoteEffects struct {
	deleted, kept map[string][]string
}

// Add records the fate of one object on one cluster.
func (r *RemoteEffects) Add(cluster, object string, kept bool) {
	if r.deleted == nil {
		r.deleted, r.kept = map[string][]string{}, map[string][]string{}
	}
	if kept {
		r.kept[cluster] = append(r.kept[cluster], object)
	} else {
		r.deleted[cluster] = append(r.deleted[cluster], object)
	}
}

// Notes tells of each cluster. Live objects that go elsewhere make a Plan wide, as they would here.
func (r *RemoteEffects) Notes() []Note {
	var notes []Note
	for _, cluster := range slices.Sorted(maps.Keys(r.deleted)) {
		notes = append(notes, Note{Level: Wide, Text: "On cluster " + cluster + ", deleted: " + Few(r.deleted[cluster]) + "."})
	}
	for _, cluster := range slices.Sorted(maps.Keys(r.kept)) {
		notes = append(notes, Note{Text: "On cluster " + cluster + ", kept: " + Few(r.kept[cluster]) + "."})
	}
	return notes
}
