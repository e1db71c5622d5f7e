package model

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/limbo/limbo/model/pairs"
)

// Source is where objects come from and where writes go. It is safe for concurrent use.
type Source interface {
	Origin() Origin
	// Now is the cluster's time, which need not be this machine's.
	Now() time.Time
	Discover(context.Context) (Discovery, error)
	// List reads a scope once, as metadata, and ends with Synced or Failed.
	List(context.Context, Want, func(Event))
	// Watch lists a scope and follows it until the context ends. It recovers by itself.
	Watch(context.Context, Want, func(Event))
	// Fetch reads whole objects. One that does not exist is left out.
	Fetch(context.Context, Want) ([]Body, error)
	// Events returns every Kubernetes Event about an object.
	Events(context.Context, *Object) ([]Notice, error)
	// Log returns the end of a log, with a timestamp before each line.
	Log(context.Context, LogWant) (string, error)
	// User returns the name that the server knows the user by.
	User(context.Context) (string, error)
	// Write returns the object as the server answered, or nil for a bare success.
	Write(context.Context, Step, WriteOptions) (*Body, error)
}

// Rehearser is a Source with no cluster behind it. It takes forecasts in place of writes.
type Rehearser interface {
	Rehearse([]Change)
}

// Origin says what a Source is connected to.
type Origin struct {
	// Context is a kubeconfig context, or the name of a dump.
	Context string
	// Label is what Refs have as their context. It is empty for a context that was opened by itself.
	Label  string
	Server string
	Routes Routes
	// Contexts lists those of a fleet, which has no server of its own.
	Contexts []string
	// Namespace is the context's own.
	Namespace string
	// Extent is the one namespace that a snapshot was taken of, if it was not of all.
	Extent string
	// Flags are kubectl's connection flags, by name, for commands to repeat. They are never credentials.
	Flags   pairs.List
	Offline bool
	// Partial marks a plain dump, which does not say what was left out of it.
	Partial  bool
	ReadOnly bool
	// Unrecorded lists the facets that a snapshot does not hold.
	Unrecorded []Facet
	// Unpreferred lists the kinds that could be read only through another version than the preferred one.
	Unpreferred []Kind
}

// Has reports whether the objects have the fields of a facet.
func (o Origin) Has(facet Facet) bool { return !slices.Contains(o.Unrecorded, facet) }

// Recorded lists the facets that the objects have.
func (o Origin) Recorded() []Facet {
	return slices.DeleteFunc(slices.Clone(Facets), func(facet Facet) bool { return !o.Has(facet) })
}

// Discovery is what a Source serves.
type Discovery struct {
	// Types are in order of priority. Events are among them, but only their warnings are read.
	Types []*Type
	// Failed holds the error of each group/version that did not answer.
	Failed map[string]string
	// Damaged lists the files of a dump that could not be read whole. They may hold objects of any type.
	Damaged []Gap
	// MinorVersion is 0 where it is not known.
	MinorVersion int
}

// Want is a read: of one object, of a type in a namespace, or of a whole type.
type Want struct {
	Type      *Type
	Namespace string
	Name      string
}

// WantOf asks for the object that has o's name.
func WantOf(o *Object) Want { return Want{o.Type, o.Namespace, o.Name} }

// Scope is the key that covers what is wanted.
func (w Want) Scope() Key { return Key{w.Type.GroupKind(), w.Namespace, w.Name} }

// Op is what an Event reports.
type Op int

// The events of a scope.
const (
	// Listing starts a list: what is not Put again before Synced is gone.
	Listing Op = iota
	Put
	Removed
	Synced
	// Failed means that changes are being missed, until the next Synced.
	Failed
	// Unwatched means that the scope is listed again now and then, since it may not be watched.
	Unwatched
)

// Event is a change within a scope.
type Event struct {
	Op      Op
	Objects []*Object
	Notices []Notice
	Err     error
}

// WriteOptions says how a Step is sent.
type WriteOptions struct {
	DryRun bool
}

// The errors of a Source that callers tell apart, with errors.Is.
var (
	ErrForbidden = errors.New("forbidden")
	// ErrNotFound is the server's 404, which does not always mean that the object is gone.
	ErrNotFound = errors.New("not found")
	ErrReplaced = errors.New("another object has this name now, and was not touched")
	// ErrNoAnswer means that a write may or may not have landed.
	ErrNoAnswer = errors.New("no answer")
	// ErrNotRecorded means that a snapshot did not read the scope.
	ErrNotRecorded = errors.New("not in this snapshot")
	// ErrLoginNeeded means that a credential plugin got nowhere without the terminal.
	ErrLoginNeeded = errors.New("login needed")
)

// Classify returns an error that reads as message, and that errors.Is matches with class.
func Classify(class error, message string) error { return classified{class, message} }

type classified struct {
	class   error
	message string
}

func (c classified) Error() string { return c.message }
func (c classified) Unwrap() error { return c.class }
