package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
)

// writeAttempts bounds how often a write is sent again after its object has changed under it.
const writeAttempts = 25

// Write implements model.Source.
func (s *Source) Write(ctx context.Context, step model.Step, options model.WriteOptions) (*model.Body, error) {
	var answer *model.Body
	var err error
	for range writeAttempts {
		err = s.whileBusy(ctx, func() (err error) {
			answer, err = s.send(ctx, step, options)
			return err
		})
		if step.Verb == model.VerbCreate || !apierrors.IsConflict(err) && !apierrors.IsInvalid(err) {
			break
		}
		// A pin that does not hold gives a 409 or a 422, and neither says which pin.
		bodies, readErr := s.Fetch(ctx, model.WantOf(step.Object))
		switch {
		case readErr != nil:
			return nil, s.explain(err)
		case len(bodies) == 0:
			return nil, model.ErrNotFound
		case bodies[0].Object.UID != step.Ref.UID:
			return nil, model.ErrReplaced
		case step.Unchanged || bodies[0].Object.ResourceVersion == step.Object.ResourceVersion || isValidation(err):
			return nil, s.explain(err)
		}
		step.Object = bodies[0].Object
	}
	// A webhook fails before the write. Any other error of the server's own, such as a timeout in etcd, may come after it.
	if isServerError(err) && !strings.Contains(err.Error(), "webhook") {
		return nil, model.Classify(model.ErrNoAnswer, err.Error())
	}
	return answer, s.explain(err)
}

// isValidation tells a refusal from a failed test in a JSON patch, which has no causes.
func isValidation(err error) bool {
	var status apierrors.APIStatus
	return errors.As(err, &status) && apierrors.IsInvalid(err) && status.Status().Details != nil &&
		len(status.Status().Details.Causes) > 0
}

func (s *Source) send(ctx context.Context, step model.Step, options model.WriteOptions) (*model.Body, error) {
	o := step.Object
	var body []byte
	var err error
	var request *rest.Request
	switch step.Verb {
	case model.VerbDelete:
		request, body = s.request(http.MethodDelete, o, options), deleteOptions(step, options)
	case model.VerbRemoveFinalizer:
		request = s.request(http.MethodPatch, o, options).SetHeader("Content-Type", string(types.JSONPatchType))
		body = patch.Finalizers(o, step.Finalizers...)
	case model.VerbFinalizeNamespace:
		request = s.request(http.MethodPut, o, options).SubResource("finalize")
		body, err = s.finalizedNamespace(ctx, step)
	case model.VerbCreate:
		request, body = s.request(http.MethodPost, o, options), step.Manifest
	case model.VerbPatch, model.VerbRestart:
		request = s.request(http.MethodPatch, o, options).SetHeader("Content-Type", string(types.MergePatchType))
		body, err = s.mergePatch(ctx, step)
	default:
		err = fmt.Errorf("%s is not a write", step.Verb)
	}
	if err != nil {
		return nil, err
	}
	result := request.Body(body).Do(ctx)
	if err := result.Error(); err != nil {
		return nil, err
	}
	raw, _ := result.Raw()
	var answer unstructured.Unstructured
	if err := json.Unmarshal(raw, &answer.Object); err != nil {
		return nil, errors.New("the server's answer is not JSON")
	}
	if answer.GetUID() != o.UID && step.Verb != model.VerbCreate {
		return nil, nil
	}
	recorded, err := s.recorder.Body(o.Type, answer.Object)
	return &recorded, err
}

// request is never retried by client-go: a write whose answer was lost is read back instead.
func (s *Source) request(method string, o *model.Object, options model.WriteOptions) *rest.Request {
	client := s.writes
	if options.DryRun {
		client = s.previews
	}
	request := client.Verb(method).AbsPath(pathOf(o.Type)).NamespaceIfScoped(o.Namespace, o.Type.Namespaced).
		Resource(o.Type.Resource).SetHeader("Content-Type", "application/json").MaxRetries(0)
	if method != http.MethodPost {
		request.Name(o.Name)
	}
	if method != http.MethodDelete {
		request.Param("fieldManager", "limbo")
	}
	if options.DryRun {
		request.Param("dryRun", metav1.DryRunAll)
	}
	return request
}

// User implements model.Source. The review is a POST, stores nothing, and is served from Kubernetes 1.28 on.
func (s *Source) User(ctx context.Context) (string, error) {
	answer, err := s.writes.Post().
		AbsPath("/apis/authentication.k8s.io/v1/selfsubjectreviews").
		SetHeader("Content-Type", "application/json").
		Body([]byte(`{"apiVersion":"authentication.k8s.io/v1","kind":"SelfSubjectReview"}`)).
		MaxRetries(0).
		DoRaw(ctx)
	if err != nil {
		return "", s.explain(err)
	}
	var review struct {
		Status struct{ UserInfo struct{ Username string } }
	}
	err = json.Unmarshal(answer, &review)
	return review.Status.UserInfo.Username, err
}
