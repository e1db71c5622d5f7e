package live

import (
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

// A list starts with a small page, which shows how large its items are and how many are left.
const (
	firstPage = 500
	lastPage  = 5000
	pageBytes = 4 << 20
)

// A server from cachesListsFrom on answers the first page of a list from its cache, however large. It often goes to
// etcd for later pages, and decodes every object there. So a list that fits these limits is read again as one page.
const (
	cachesListsFrom = 33
	wholeListItems  = 100_000
	wholeListBytes  = 64 << 20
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

func (s *Source) listPages(ctx context.Context, want model.Want, emit func(model.Event)) (string, error) {
	emit(model.Event{Op: model.Listing})
	// The largest types are built in, and so are those in which controllers are looked for.
	if want.Type.BuiltIn() {
		ctx = urgent(ctx)
	}
	return s.eachPage(ctx, selector(want), func(options *metav1.ListOptions) (metav1.ListInterface, error) {
		if isEvents(want) {
			page, notices, err := s.noticePage(ctx, want.Namespace, *options)
			emit(model.Event{Op: model.Put, Notices: notices})
			return page, err
		}
		page, err := s.metadataPage(ctx, want, *options)
		if err != nil {
			return nil, err
		}
		// What is left of a long list comes one page after another.
		ctx = urgent(ctx)
		if limit := s.wholeListLimit(page); options.Continue == "" && limit > 0 {
			// The dashboard need not wait for the rest to show these.
			emit(model.Event{Op: model.Put, Objects: model.Filter(page.objects, (*model.Object).Deleting)})
			// If this fails, as it may over a slow link, the pages still can be read.
			if whole, err := s.metadataPage(ctx, want, metav1.ListOptions{Limit: limit}); err == nil {
				emit(model.Event{Op: model.Listing})
				page = whole
			}
		}
		emit(model.Event{Op: model.Put, Objects: page.objects})
		options.Limit = int64(min(max(pageBytes/page.itemBytes(), firstPage), lastPage))
		return page, nil
	})
}

// wholeListLimit is the size of a page that would hold the whole list, with room for it to grow. It is 0 where
// that should not be asked for. A list with a selector does not say how many items are left.
func (s *Source) wholeListLimit(first *metadataPage) int64 {
	if first.RemainingItemCount == nil || s.minor.Load() < cachesListsFrom {
		return 0
	}
	limit := *first.RemainingItemCount + 2*firstPage
	if limit > wholeListItems || limit*int64(first.itemBytes()) > wholeListBytes {
		return 0
	}
	return limit
}

// eachPage reads a list to its end, which an empty page need not be, and returns its resourceVersion.
// It asks for none: "0" would be stale, and would turn paging off. A page may set the size of the next.
func (s *Source) eachPage(
	ctx context.Context,
	fieldSelector string,
	take func(*metav1.ListOptions) (metav1.ListInterface, error),
) (string, error) {
	for options := (metav1.ListOptions{FieldSelector: fieldSelector, Limit: firstPage}); ; {
		var page metav1.ListInterface
		err := s.read(ctx, func() (err error) {
			page, err = take(&options)
			return err
		})
		if err != nil {
			return "", err
		}
		if options.Continue = page.GetContinue(); options.Continue == "" {
			return page.GetResourceVersion(), nil
		}
	}
}

// getInstead serves a Role that grants get on one object, as on its own Namespace, and no list.
func (s *Source) getInstead(ctx context.Context, want model.Want, emit func(model.Event)) error {
	var o *metav1.PartialObjectMetadata
	err := s.read(ctx, func() (err error) {
		o, err = s.metadata.Resource(resourceOf(want.Type)).Namespace(want.Namespace).Get(ctx, want.Name, metav1.GetOptions{})
		return err
	})
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err == nil {
		emit(model.Event{Op: model.Put, Objects: []*model.Object{s.recorder.Object(want.Type, &o.ObjectMeta)}})
	}
	return err
}

var events = schema.GroupVersionResource{Version: "v1", Resource: "events"}

func (s *Source) noticePage(
	ctx context.Context,
	namespace string,
	options metav1.ListOptions,
) (*unstructured.UnstructuredList, []model.Notice, error) {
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
	var all []model.Notice
	_, err := s.eachPage(ctx, about, func(options *metav1.ListOptions) (metav1.ListInterface, error) {
		page, notices, err := s.noticePage(ctx, o.Namespace, *options)
		all = append(all, notices...)
		return page, err
	})
	return all, s.explain(err)
}
