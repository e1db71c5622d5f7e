package evidence

import (
	"time"

	"github.com/limbo/limbo/model"
)

// AddedBy names the field managers that added a finalizer.
type AddedBy struct {
	piece
	Managers []string
}

// Catalogued is the catalogue's entry for a finalizer.
type Catalogued struct {
	piece
	Entry model.FinalizerEntry
}

// Match is one clue that a workload is a finalizer's controller.
type Match struct {
	piece
	Workload model.Ref
	Clue     Clue
	// Value is the label, name or word that matched.
	Value string
	// Tied says that another workload matches as well, so neither was chosen.
	Tied bool
}

// Clue is a way in which a workload can match a finalizer.
type Clue int

// The clues.
const (
	ProviderLabel Clue = iota + 1
	CatalogueName
	ManagerName
	ManagerLikeness
	HoldsLease
	WordInName
	WordInNamespace
)

// NoMatch says that no workload or live Lease has a controller's name.
type NoMatch struct {
	piece
	Name string
}

// ReadyPods counts those of a workload.
type ReadyPods struct {
	piece
	Workload model.Ref
	Count    int
}

// Lease is a leader-election Lease. Renewed is set only once it has expired.
type Lease struct {
	piece
	Lease   model.Ref
	Renewed time.Time
}

// NamespaceDeleting names a namespace in which a controller lives, or may have lived.
type NamespaceDeleting struct {
	piece
	Name string
}
