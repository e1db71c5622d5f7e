package live

import (
	"context"
	"errors"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

// Pages are sized by bytes, since metadata can carry a copy of the object. Small ones cost the server more.
const (
	firstPage = 500
	lastPage  = 2500
	pageBytes = 2 << 20
)

func resourceOf(t *model.Type) schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: t.Group, Version: t.Version, Resource: t.Resource}
}

func isEvents(want model.Want) bool { return want.Type.GroupKind() == model.KindEvent }

func selector(want model.Want) string {
	switch {
	case isEvents(want):
		return "type=Warning"
	case want.Name != "":
		return fields.OneTermEqualSelector("metadata.name", want.Name).String()
	}
	return ""
}

// List implements model.Source.
func (s *Source) List(ctx context.Context, want model.Want, emit func(model.Event)) {
	if _, _, err := s.list(ctx, want, emit); err != nil {
		emit(model.Event{Op: model.Failed, Err: s.explain(err)})
	}
}

// list reads a scope through the first version that works, since only the stored one does while
// a conversion webhook is down. It returns the scope at that version, and where to watch from.
func (s *Source) list(ctx context.Context, want model.Want, emit func(model.Event)) (model.Want, string, error) {
	var first error
	for _, version := range want.Type.Versions {
		at := model.Want{Type: want.Type.At(version), Namespace: want.Namespace, Name: want.Name}
		resourceVersion, err := s.listPages(ctx, at, emit)
		if apierrors.IsResourceExpired(err) {
			resourceVersion, err = s.listPages(ctx, at, emit)
		}
		if apierrors.IsForbidden(err) && want.Name != "" {
			err = s.getInstead(ctx, at, emit)
		}
		if err == nil {
			emit(model.Event{Op: model.Synced})
			return at, resourceVersion, nil
		}
		if first == nil {
			first = err
		}
		if !failsConversion(err) && !apierrors.IsNotFound(err) {
			break
		}
	}
	return want, "", first
}

func failsConversion(err error) bool {
	return err != nil && strings.Contains(err.Error(), "conversion webhook")
}

// listPages asks for no resourceVersion: "0" would be stale, and would turn paging off.
func (s *Source) listPages(ctx context.Context, want model.Want, emit func(model.Event)) (string, error) {
	emit(model.Event{Op: model.Listing})
	options := metav1.ListOptions{FieldSelector: selector(want), Limit: firstPage}
	for {
		var page metav1.ListInterface
		event := model.Event{Op: model.Put}
		err := retry(ctx, func() (err error) {
			if isEvents(want) {
				page, event.Notices, err = s.noticePage(ctx, want.Namespace, options)
				return err
			}
			list, err := s.metadata.Resource(resourceOf(want.Type)).Namespace(want.Namespace).List(ctx, options)
			if err != nil {
				return err
			}
			event.Objects = s.recorder.Objects(want.Type, list.Items)
			page, options.Limit = list, int64(min(max(pageBytes*len(list.Items)/max(list.Size(), 1), firstPage), lastPage))
			return nil
		})
		if err != nil {
			return "", err
		}
		emit(event)
		if options.Continue = page.GetContinue(); options.Continue == "" {
			return page.GetResourceVersion(), nil
		}
	}
}

// getInstead serves a Role that grants get on one object, as on its own Namespace, and no list.
func (s *Source) getInstead(ctx context.Context, want model.Want, emit func(model.Event)) error {
	o, err := s.metadata.Resource(resourceOf(want.Type)).Namespace(want.Namespace).Get(ctx, want.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err == nil {
		emit(model.Event{Op: model.Put, Objects: []*model.Object{s.recorder.Object(want.Type, &o.ObjectMeta)}})
	}
	return err
}

var events = schema.GroupVersionResource{Version: "v1", Resource: "events"}

func (s *Source) noticePage(ctx context.Context, namespace string, options metav1.ListOptions) (*unstructured.UnstructuredList, []model.Notice, error) {
	list, err := s.dynamic.Resource(events).Namespace(namespace).List(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	notices := make([]model.Notice, len(list.Items))
	for i, item := range list.Items {
		if notices[i], err = record.Notice(item.Object); err != nil {
			return nil, nil, err
		}
	}
	return list, notices, nil
}

// Events implements model.Source.
func (s *Source) Events(ctx context.Context, o *model.Object) ([]model.Notice, error) {
	about := fields.OneTermEqualSelector("involvedObject.uid", string(o.UID)).String()
	_, notices, err := s.noticePage(ctx, o.Namespace, metav1.ListOptions{FieldSelector: about, Limit: firstPage})
	return notices, s.explain(err)
}

// retry sees a read through a short burst of server errors. client-go retries only those with a Retry-After.
func retry(ctx context.Context, read func() error) error {
	const attempts = 5
	for attempt := 1; ; attempt++ {
		err := read()
		var status apierrors.APIStatus
		passing := errors.As(err, &status) && (status.Status().Code >= 500 || apierrors.IsTooManyRequests(err)) && !apierrors.IsTimeout(err)
		if !passing || failsConversion(err) || attempt == attempts || !pause(ctx, 50*time.Millisecond<<attempt) {
			return err
		}
	}
}
