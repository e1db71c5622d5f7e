package live

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
)

var errCut = errors.New("the connection to the server was cut")

// follower keeps one scope current. client-go's Reflector would do, but it buffers a whole
// list unpaged, and retries some failures for ever without reporting them.
type follower struct {
	*Source
	emit func(model.Event)
	// want is at the version that could be listed.
	want             model.Want
	resourceVersion  string
	stale, unwatched bool
	backoff          wait.Backoff
}

func newBackoff() wait.Backoff {
	return wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: 10, Cap: 8 * time.Second}
}

// Watch implements model.Source.
func (s *Source) Watch(ctx context.Context, want model.Want, emit func(model.Event)) {
	f := &follower{Source: s, emit: emit, backoff: newBackoff()}
	for listed := false; ctx.Err() == nil; pause(ctx, f.backoff.Step()) {
		var err error
		if f.want, f.resourceVersion, err = s.list(ctx, want, emit); err != nil {
			f.fail(err)
			// A right that was there may be back at once: a server that starts refuses all until it has read its RBAC.
			if apierrors.IsForbidden(err) && (!listed || f.backoff.Steps == 0) {
				pause(ctx, retryForbidden)
			}
			continue
		}
		listed, f.stale = true, false
		switch err := f.follow(ctx); {
		case apierrors.IsForbidden(err) && f.stale:
		case apierrors.IsForbidden(err) || apierrors.IsMethodNotSupported(err):
			f.unwatched = true
			emit(model.Event{Op: model.Unwatched, Err: model.Classify(model.ErrForbidden, "it cannot be watched, and is listed every 30 s")})
			pause(ctx, relistUnwatched)
		default:
			f.fail(err)
		}
	}
}

func (f *follower) fail(err error) {
	f.stale = true
	f.emit(model.Event{Op: model.Failed, Err: f.explain(err)})
}

// follow watches from where the last watch ended, and returns when only a new list will do.
func (f *follower) follow(ctx context.Context) error {
	for {
		err := f.stream(ctx)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil:
		case isVerdict(err):
			return err
		default:
			f.fail(err)
			pause(ctx, f.backoff.Step())
		}
	}
}

// stream is one watch request. It returns nil when that ends in the ordinary way.
func (f *follower) stream(ctx context.Context) error {
	options := metav1.ListOptions{FieldSelector: selector(f.want), ResourceVersion: f.resourceVersion, AllowWatchBookmarks: true}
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
			ending, f.backoff = nil, newBackoff()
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
		return apierrors.FromObject(event.Object)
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
