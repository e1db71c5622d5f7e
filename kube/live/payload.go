package live

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
)

// deleteOptions has to hold dryRun itself: given a body, the server ignores the query and really deletes.
func deleteOptions(step model.Step, options model.WriteOptions) []byte {
	body := metav1.DeleteOptions{
		TypeMeta:           metav1.TypeMeta{APIVersion: "v1", Kind: "DeleteOptions"},
		PropagationPolicy:  new(metav1.DeletionPropagation(step.Policy)),
		GracePeriodSeconds: step.GraceSeconds,
		Preconditions:      &metav1.Preconditions{UID: &step.Ref.UID},
	}
	if step.Unchanged {
		body.Preconditions.ResourceVersion = &step.Object.ResourceVersion
	}
	if options.DryRun {
		body.DryRun = []string{metav1.DryRunAll}
	}
	return model.JSON(body)
}

// finalizedNamespace starts from the whole object, since /finalize writes its metadata too.
func (s *Source) finalizedNamespace(ctx context.Context, step model.Step) ([]byte, error) {
	namespace, err := s.unmasked(ctx, step.Object)
	if err != nil {
		return nil, err
	}
	// With the pinned UID in it, the server refuses this for a namespace that was created again.
	namespace.SetUID(step.Ref.UID)
	finalizers, _, _ := unstructured.NestedStringSlice(namespace.Object, "spec", "finalizers")
	finalizers = slices.DeleteFunc(finalizers, func(name string) bool { return slices.Contains(step.Finalizers, name) })
	if err := unstructured.SetNestedStringSlice(namespace.Object, finalizers, "spec", "finalizers"); err != nil {
		return nil, err
	}
	return namespace.MarshalJSON()
}

// mergePatch is pinned to the UID. One that depends on what the object holds is pinned to the version that held it.
func (s *Source) mergePatch(ctx context.Context, step model.Step) ([]byte, error) {
	fields := append(step.Fields(), model.NewField(string(step.Ref.UID), "metadata", "uid"))
	if !patch.NeedsObject(fields) {
		return patch.Merge(nil, fields...), nil
	}
	current, err := s.unmasked(ctx, step.Object)
	if err != nil {
		return nil, err
	}
	if current.GetUID() != step.Ref.UID {
		return nil, model.ErrReplaced
	}
	document := model.JSON(current.Object)
	if err := patch.Check(document, fields); err != nil {
		return nil, err
	}
	version := model.NewField(current.GetResourceVersion(), "metadata", "resourceVersion")
	return patch.Merge(document, append(fields, version)...), nil
}

// unmasked reads an object for a request that sends parts of it back. The right to list is enough.
func (s *Source) unmasked(ctx context.Context, o *model.Object) (*unstructured.Unstructured, error) {
	resource := s.dynamic.Resource(resourceOf(o.Type)).Namespace(o.Namespace)
	current, err := resource.Get(ctx, o.Name, metav1.GetOptions{})
	if !apierrors.IsForbidden(err) {
		return current, err
	}
	list, err := resource.List(ctx, metav1.ListOptions{FieldSelector: selector(model.WantOf(o))})
	if err != nil {
		return nil, err
	}
	if len(list.Items) == 0 {
		return nil, apierrors.NewNotFound(resourceOf(o.Type).GroupResource(), o.Name)
	}
	return &list.Items[0], nil
}
