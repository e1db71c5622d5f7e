package model

import (
	"encoding/json"
	"time"
)

// What a snapshot starts with.
const (
	SnapshotKind    = "LimboSnapshot"
	SnapshotVersion = 1
)

// Snapshot is what limbo read of a cluster, cut down to the fields that diagnosis uses.
type Snapshot struct {
	Kind    string    `json:"kind"`
	Version int       `json:"version"`
	Now     time.Time `json:"now"`
	// Namespace is the context's own, and Extent the only one that was read, if not all were.
	Namespace string  `json:"namespace,omitempty"`
	Extent    string  `json:"extent,omitempty"`
	Types     []*Type `json:"types"`
	// MinorVersion is the server's.
	MinorVersion int `json:"minorVersion,omitempty"`
	// Facets lists those that the Items hold. The first snapshots hold none.
	Facets []Facet `json:"facets,omitempty"`
	// Undiscovered holds the error of each group/version that did not answer.
	Undiscovered map[string]string `json:"undiscovered,omitempty"`
	Scopes       []ReadScope       `json:"scopes"`
	Warnings     []Notice          `json:"warnings"`
	Items        []json.RawMessage `json:"items"`
	// Members holds those that were read.
	Members []MemberSnapshot `json:"members,omitempty"`
}

// MemberSnapshot is what was read of a member. It has no Snapshot if that was nothing.
type MemberSnapshot struct {
	Member
	Snapshot *Snapshot `json:"snapshot,omitempty"`
}

// ReadScope is a scope that was read, or that could not be.
type ReadScope struct {
	Resource  string `json:"resource"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Error     string `json:"error,omitempty"`
	Forbidden bool   `json:"forbidden,omitempty"`
}

// Facet is a group of fields that not every snapshot has kept. Where one is lacking, an empty field
// means nothing, so the rules that read it do not run.
type Facet string

// The facets.
const (
	// FacetRights is roles and their bindings, and the account and images of each workload.
	FacetRights Facet = "rights"
	// FacetReferences is the fields in which one object names or selects another.
	FacetReferences Facet = "references"
	// FacetDisposal is the fields that say what a cleanup deletes and what it keeps.
	FacetDisposal Facet = "disposal"
)

// Facets lists those that a snapshot keeps now.
var Facets = []Facet{FacetRights, FacetReferences, FacetDisposal}
