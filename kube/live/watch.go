package live

import (
	"context"
	"errors"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

const (
	// holdsAfter is how long a watch has to last to count as working. The server accepts one first, and fails it after.
	holdsAfter = 500 * time.Millisecond
	// silence is the longest that a working watch goes without even a bookmark, which come each minute.
	silence = 75 * time.Second
	// relistUnwatched is how often a scope is listed that may not be watched.
	relistUnwatched = 30 * time.Second
	// retryForbidden is how soon a new right is noticed.
	retryForbidden = 5 * time.Minute
	// doubtForbidden is how long the loss of a right is taken for an outage: a server that starts refuses all
	// until it has read its RBAC.
	doubtForbidden = 15 * time.Second
	// calmAfter is how long watches have to work for the next list to come at once.
	calmAfter = time.Minute
)

var (
	errCut       = errors.New("the connection to the server was cut")
	errUnwatched = model.Classify(model.ErrForbidden, "it cannot be watched, and is listed every 30 s")
)

// follower keeps one scope current. client-go's Reflector would do, but it buffers a whole
// list unpaged, and retries some failures for ever without reporting them.
type follower struct {
	*Source
	emit func(model.Event)
	// want is at the version that could be listed.
	want            model.Want
	resourceVersion string
	// stale and unwatched are what was last emitted; listed and watched, what has worked before.
	stale, unwatched, listed, watched bool
}

func backoffUpTo(limit time.Duration) wait.Backoff {
	return wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 10, Cap: limit}
}

// Watch implements model.Source.
func (s *Source) Watch(ctx context.Context, want model.Want, emit func(model.Event)) {
	f := &follower{Source: s, emit: emit}
	// A list that works costs the server more than one that fails, so it is repeated less often.
	first := backoffUpTo(30 * time.Second)
	for relists := first; f.listUntilItWorks(ctx, want); {
		listed := time.Now()
		switch err := f.follow(ctx); {
		case apierrors.IsForbidden(err) && f.watched:
			f.watched = false
			f.doubt(err)
		case apierrors.IsForbidden(err) || apierrors.IsMethodNotSupported(err) || errors.Is(err, errUnwatched):
			f.unwatched = true
			emit(model.Event{Op: model.Unwatched, Err: errUnwatched})
			pause(ctx, relistUnwatched)
			continue
		case apierrors.IsResourceExpired(err) && isEvents(want):
			// Events have no watch cache and so no bookmarks: where they are few, this is routine.
		default:
			f.fail(err)
		}
		if time.Since(listed) > calmAfter {
			relists = first
		}
		pause(ctx, relists.Step())
	}
}

// listUntilItWorks returns false when the context has ended.
func (f *follower) listUntilItWorks(ctx context.Context, want model.Want) bool {
	var forbidden spell
	for backoff := backoffUpTo(8 * time.Second); ctx.Err() == nil; pause(ctx, backoff.Step()) {
		var err error
		f.want, f.resourceVersion, err = f.list(ctx, want, f.emit)
		switch lasted := forbidden.note(apierrors.IsForbidden(err)); {
		case err == nil:
			f.listed, f.stale = true, false
			return true
		case !apierrors.IsForbidden(err):
			f.fail(err)
		case f.listed && lasted < doubtForbidden:
			f.doubt(err)
		default:
			f.fail(err)
			pause(ctx, retryForbidden)
		}
	}
	return false
}

func (f *follower) fail(err error) {
	f.stale = true
	f.emit(model.Event{Op: model.Failed, Err: f.explain(err)})
}

// doubt reports a 403 without its class, so that what was seen stays, as stale.
func (f *follower) doubt(err error) { f.fail(errors.New(err.Error())) }

// follow watches from where the last watch ended, and returns when only a new list will do: after any
// failure but a short busy spell. The next event may be one that cannot be decoded. Or the server may
// be back on a restored etcd, and would accept a watch from its future and send it nothing.
func (f *follower) follow(ctx context.Context) error {
	if f.resourceVersion == "" && f.want.Name == "" {
		// Such a watch would not say what has gone since the list.
		return errUnwatched
	}
	for busy := (spell{}); ctx.Err() == nil; {
		err := f.stream(ctx)
		lasted := busy.note(isBusy(err))
		if err == nil {
			continue
		}
		delay := max(retryAfter(err), f.gate.heldFor())
		// A type whose cache cannot be filled refuses every watch, and can still be listed.
		if !isBusy(err) || lasted > f.gate.timeout {
			return err
		}
		// One short refusal is routine, while the server fills that cache.
		if lasted+delay > time.Second {
			f.fail(err)
		}
		pause(ctx, wait.Jitter(delay, 0.5))
	}
	return ctx.Err()
}

// stream is one watch request. It returns nil when that ends in the ordinary way.
func (f *follower) stream(ctx context.Context) error {
	options := metav1.ListOptions{
		FieldSelector:       selector(f.want),
		ResourceVersion:     f.resourceVersion,
		AllowWatchBookmarks: true,
	}
	start := f.metadata.Resource(resourceOf(f.want.Type)).Namespace(f.want.Namespace).Watch
	if isEvents(f.want) {
		start = f.dynamic.Resource(events).Namespace(f.want.Namespace).Watch
	}
	watcher, err := start(ctx, options)
	if err != nil {
		return err
	}
	defer watcher.Stop()

	ending, holds, silent := errCut, time.After(holdsAfter), time.NewTimer(silence)
	for {
		select {
		case <-holds:
			ending, f.watched = nil, true
			if f.stale || f.unwatched {
				f.stale, f.unwatched = false, false
				f.emit(model.Event{Op: model.Unwatched})
				f.emit(model.Event{Op: model.Synced})
			}
		case <-silent.C:
			return nil
		case event, open := <-watcher.ResultChan():
			if !open {
				return ending
			}
			silent.Reset(silence)
			if err := f.deliver(event); err != nil {
				return err
			}
		}
	}
}

func (f *follower) deliver(event watch.Event) error {
	change := model.Event{Op: model.Put}
	if event.Type == watch.Deleted {
		change.Op = model.Removed
	}
	if event.Type == watch.Error {
		return watchError(apierrors.FromObject(event.Object))
	}
	switch o := event.Object.(type) {
	case *metav1.PartialObjectMetadata:
		f.resourceVersion, change.Objects = o.ResourceVersion, []*model.Object{f.recorder.Object(f.want.Type, &o.ObjectMeta)}
	case *unstructured.Unstructured:
		notice, err := record.Notice(o.Object)
		if err != nil {
			return err
		}
		f.resourceVersion, change.Notices = o.GetResourceVersion(), []model.Notice{notice}
	}
	if event.Type != watch.Bookmark {
		f.emit(change)
	}
	return nil
}

// watchError rewords a failure to read the stream, which client-go reports as an error on the server.
func watchError(err error) error {
	cause, unread := apierrors.StatusCause(err, "ClientWatchDecoding")
	switch {
	case !unread:
		return err
	case utilnet.IsHTTP2ConnectionLost(err):
		return errCut
	}
	return errors.New("the watch broke off: " + strings.TrimPrefix(cause.Message, "unable to decode an event from "+
		"the watch stream: "))
}
