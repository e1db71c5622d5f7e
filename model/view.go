package model

import (
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model/pairs"
)

// Presence says what a read found. Absence is evidence only where limbo could have seen the thing.
type Presence int

// The answers to a read. Of two, the greater is the less certain.
const (
	// Found means that the object is there, or that a list is complete.
	Found Presence = iota
	// Absent means that the scope was read, or that the kind is not served, and it is not there.
	Absent
	// Unreadable means that the scope is a gap.
	Unreadable
	// Pending means that the read is under way. The rule will run again.
	Pending
)

// Query selects objects. Its zero value selects everything.
type Query struct {
	Kind Kind
	// Namespace leaves out cluster-scoped kinds. With Owner it only bounds what has to be read:
	// a dependent that is already known to be elsewhere is returned too.
	Namespace string
	Owner     UID
	// Label selects the objects that have this very label.
	Label    pairs.Pair
	Deleting bool
}

// Matches reports whether the query selects the object.
func (q Query) Matches(o *Object) bool {
	if q.Owner != "" {
		if _, owned := o.OwnedBy(q.Owner); !owned {
			return false
		}
	} else if q.Namespace != "" && q.Namespace != o.Namespace {
		return false
	}
	return (q.Kind.Empty() || o.Is(q.Kind)) &&
		(q.Label.Key == "" || slices.Contains(o.Labels, q.Label)) &&
		(!q.Deleting || o.Deleting())
}

// View is all that a rule sees. A miss is recorded, to be read before the rule runs again.
// Lists are in key order, and hold what is known even when they are not complete.
type View interface {
	Get(Key) (*Object, Presence)
	List(Query) ([]*Object, Presence)
	// Body decodes into a pointer to a struct. What it gives is shared, and must not be changed.
	// Rules use a read.Shape.
	Body(o *Object, into any) Presence
	// Warnings returns the Warning events of an object, newest first.
	Warnings(*Object) ([]Notice, Presence)
	Type(Kind) (*Type, Presence)
	Types() []*Type
	// MinorVersion is the server's, as in 34 for 1.34. It is 0 where that is not known.
	MinorVersion() int
	// Namespaces lists those that hold an object, whether or not the Namespace exists.
	Namespaces() []string
	Now() time.Time
	// Past also schedules the next diagnosis, when the time is still to come.
	Past(time.Time) bool
	// LastShrank is when limbo last saw a deleting object lose a finalizer, a dependent or some of its contents,
	// or any object lose a Pod. With a finalizer, only what had that counts. It takes a watch to see this.
	LastShrank(o *Object, finalizer string) time.Time
	// IsNew reports whether an object was created so lately that the reads of other types may be from before that.
	IsNew(*Object) bool
	// Partial is true of a plain dump, where an absence is likely at best.
	Partial() bool
	Origin() Origin
	// At is the same run, on the cluster that a Ref's context stands for. With no context, that is the hub.
	At(context string) View
	// Connection says whether the cluster has answered, and if it is Unreadable, or stale, why.
	Connection() (Presence, error)
	// NoteMember records what came of looking for a member, and Members returns all of that, by name.
	NoteMember(Member)
	Members() []Member
	// Misses counts the Pending answers so far.
	Misses() int
	// Gaps lists what the reads so far could not see of this cluster.
	Gaps() []Gap
	// Assume notes that the rule goes on as if a failed read of a kind had found nothing.
	Assume(Kind)
	// SwapDoubts replaces those that the reads so far have raised, and returns them. Rules use Track.
	SwapDoubts(Doubts) Doubts
	// Optionally runs a rule whose answer limbo can do without. What that cannot read is no gap.
	Optionally(rule func())
	// Meanwhile is Optionally for a read that may take long. Its misses are not counted, so what is known
	// by now stands until it has ended. A Report is still not settled before then.
	Meanwhile(rule func())
	// Memo computes a value once for the life of the view. Rules use read.Once.
	Memo(key string, compute func() any) any
	// Keep is Memo for an answer that later views may use too, while nothing that it read has changed.
	Keep(key string, compute func() any) any
}

// Doubts are the reasons not to trust what a rule concluded.
type Doubts struct {
	// Assumed lists the kinds whose failed reads it took for empty.
	Assumed []Kind
	// Stale says that it read objects whose changes are being missed.
	Stale bool
	// Recent says that it rests on a change of a moment ago. Types are read one by one, so the others may be behind.
	Recent bool
}

// Track runs a rule, and hands its doubts to the caller, who then answers for them.
// As a method of View it would put each rule's closure on the heap, a third of all that a diagnosis allocates.
func Track(v View, rule func()) Doubts {
	outer := v.SwapDoubts(Doubts{})
	rule()
	return v.SwapDoubts(outer)
}

// Gap is something that could not be read.
type Gap struct {
	Resource  string `json:"resource"`
	Namespace string `json:"namespace,omitempty"`
	Error     string `json:"error"`
	Forbidden bool   `json:"forbidden,omitempty"`
	Context   string `json:"context,omitempty"`
	// File says that the Resource is a damaged file of a dump.
	File bool `json:"file,omitempty"`
}

// WholeCluster is the Resource of a Gap that stands for a context, or for a member.
const WholeCluster = "*"

// OfType reports whether the gap hides objects of a known type, and is not Events or a group/version that failed
// discovery.
func (g Gap) OfType() bool { return g.File || !g.OfEvents() && !strings.Contains(g.Resource, "/") }

// OfEvents reports whether the gap hides only evidence.
func (g Gap) OfEvents() bool { return g.Resource == "events" }
