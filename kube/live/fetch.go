package live

import (
	"context"
	"errors"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

// Fetch implements model.Source. The right to list is enough for it, and for one object the right to get.
func (s *Source) Fetch(ctx context.Context, want model.Want) ([]model.Body, error) {
	ctx = urgent(ctx)
	if want.Name == "" {
		bodies, err := s.listBodies(ctx, want)
		return bodies, s.explain(err)
	}
	// Whichever verb was allowed the last time goes first, so that a viewer does not pay for a refusal each time.
	first, second := s.getBody, s.listBodies
	onlyLists := s.onlyLists.Load()
	if onlyLists {
		first, second = second, first
	}
	bodies, err := first(ctx, want)
	if !apierrors.IsForbidden(err) {
		return bodies, s.explain(err)
	}
	bodies, err = second(ctx, want)
	if err == nil {
		s.onlyLists.Store(!onlyLists)
	}
	return bodies, s.explain(err)
}

func (s *Source) getBody(ctx context.Context, want model.Want) ([]model.Body, error) {
	var o *unstructured.Unstructured
	err := s.read(ctx, func() (err error) {
		o, err = s.dynamic.Resource(resourceOf(want.Type)).Namespace(want.Namespace).Get(ctx, want.Name, metav1.GetOptions{})
		return err
	})
	// A 404 that is no Status is about the type, whose instances may well be in storage still.
	if apierrors.IsNotFound(err) && !apierrors.IsUnexpectedServerError(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	body, err := s.recorder.Body(want.Type, o.Object)
	if err != nil {
		return nil, err
	}
	return []model.Body{body}, nil
}

func (s *Source) listBodies(ctx context.Context, want model.Want) ([]model.Body, error) {
	var bodies []model.Body
	_, err := s.eachPage(ctx, selector(want), func(options *metav1.ListOptions) (metav1.ListInterface, error) {
		page, err := s.bodyPage(ctx, want, *options)
		if err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			body, err := s.recorder.Body(want.Type, item)
			if err != nil {
				return nil, err
			}
			bodies = append(bodies, body)
		}
		return page, nil
	})
	if err != nil {
		return nil, err
	}
	return bodies, nil
}

type bodyPage struct {
	metav1.ListMeta `json:"metadata"`
	Kind            string        `json:"kind"`
	Items           []record.Tree `json:"items"`
}

// bodyPage decodes a list once, where the dynamic client goes over it several times.
func (s *Source) bodyPage(ctx context.Context, want model.Want, options metav1.ListOptions) (*bodyPage, error) {
	result := s.listRequest(want, options).SetHeader("Accept", runtime.ContentTypeJSON).Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	text, _ := result.Raw()
	var page bodyPage
	if err := json.Unmarshal(text, &page); err != nil {
		return nil, err
	}
	// Any other answer would read as an empty list, and so as if the objects had gone.
	if page.Kind == "" || page.Kind == "Status" {
		return nil, errors.New("the server's answer is no list")
	}
	return &page, nil
}
