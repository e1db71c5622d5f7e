// Package record turns what a Source reads into what limbo keeps: compact Objects, and Bodies
// with their secrets masked. Nothing reaches the rest of limbo by another way.
package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
)

// Recorder makes records.
type Recorder struct {
	// Annotations lists the prefixes of those to keep.
	Annotations []string
}

// Object cuts metadata down to what diagnosis reads.
func (r Recorder) Object(t *model.Type, meta *metav1.ObjectMeta) *model.Object {
	o := &model.Object{
		Traits: &model.Traits{
			Type:        t,
			Namespace:   meta.Namespace,
			Labels:      keptPairs(meta.Labels, func(string) bool { return true }),
			Annotations: keptPairs(meta.Annotations, r.keeps),
			Finalizers:  meta.Finalizers,
			Managers:    managers(meta),
			NoStatus:    len(meta.ManagedFields) > 0 && !slices.ContainsFunc(meta.ManagedFields, writesStatus),
		},
		Name:            meta.Name,
		UID:             meta.UID,
		ResourceVersion: meta.ResourceVersion,
		Generation:      meta.Generation,
		Created:         meta.CreationTimestamp.UTC(),
	}
	if o.UID == "" {
		// Hand-written dumps and some aggregated APIs have none.
		o.UID = model.UID(t.GroupKind().String() + "/" + o.Namespace + "/" + o.Name)
	}
	if decidesAccess(t) {
		o.Edited = lastWrite(meta, func(metav1.ManagedFieldsEntry) bool { return true })
	}
	for _, owner := range meta.OwnerReferences {
		o.Owners = append(o.Owners, ownerOf(owner))
	}
	if meta.DeletionTimestamp != nil {
		o.Termination = &model.Termination{Deadline: meta.DeletionTimestamp.UTC()}
		if grace := meta.DeletionGracePeriodSeconds; grace != nil {
			o.Termination.Grace = time.Duration(*grace) * time.Second
		}
		if o.Is(model.KindNamespace) || !t.BuiltIn() {
			o.Termination.StatusWritten = lastWrite(meta, isStatusByAController)
		}
	}
	return o
}

// ownerOf drops whether the owner is the controller, which deletion does not depend on.
func ownerOf(owner metav1.OwnerReference) model.Owner {
	return model.Owner{
		Ref:    model.Ref{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.UID},
		Blocks: owner.BlockOwnerDeletion != nil && *owner.BlockOwnerDeletion,
	}
}

func (r Recorder) keeps(annotation string) bool {
	return slices.ContainsFunc(r.Annotations, func(prefix string) bool { return strings.HasPrefix(annotation, prefix) })
}

func keptPairs(values map[string]string, keep func(key string) bool) pairs.List {
	var kept pairs.List
	for key, value := range values {
		if keep(key) {
			kept = append(slices.Grow(kept, len(values)-len(kept)), pairs.Pair{Key: key, Value: value})
		}
	}
	return sorted(kept)
}

func sorted(list pairs.List) pairs.List {
	slices.SortFunc(list, func(a, b pairs.Pair) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value))
	})
	return slices.Compact(list)
}

// fieldSet is the part of a managedFields entry that says who added a finalizer or a status.
type fieldSet struct {
	Metadata struct {
		Finalizers map[string]struct{} `json:"f:finalizers,omitempty"`
	} `json:"f:metadata,omitzero"`
	Status *struct{} `json:"f:status,omitempty"`
}

func finalizerField(name string) string { return `v:"` + name + `"` }

func managers(meta *metav1.ObjectMeta) pairs.List {
	if len(meta.Finalizers) == 0 {
		return nil
	}
	byField := map[string]string{}
	for _, finalizer := range meta.Finalizers {
		byField[finalizerField(finalizer)] = finalizer
	}
	var found pairs.List
	for _, entry := range meta.ManagedFields {
		var fields fieldSet
		if !mentions(entry, `"f:finalizers"`) || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &fields) != nil {
			continue
		}
		for field := range fields.Metadata.Finalizers {
			if finalizer, present := byField[field]; present && entry.Manager != "" {
				found = append(found, pairs.Pair{Key: finalizer, Value: entry.Manager})
			}
		}
	}
	return sorted(found)
}

const (
	statusSubresource = "status"
	statusField       = `"f:status"`
)

// decidesAccess is true of the types by which the server lets a request through.
func decidesAccess(t *model.Type) bool {
	return t.Group == model.GroupRBAC || t.Group == model.KindValidatingWebhooks.Group
}

func lastWrite(meta *metav1.ObjectMeta, counts func(metav1.ManagedFieldsEntry) bool) time.Time {
	var last time.Time
	for _, entry := range meta.ManagedFields {
		if entry.Time != nil && entry.Time.After(last) && counts(entry) {
			last = entry.Time.UTC()
		}
	}
	return last
}

func isStatusByAController(entry metav1.ManagedFieldsEntry) bool {
	return !model.ByKubectl(entry.Manager) && ownsStatus(entry)
}

// ownsStatus is false of an entry with only a label or an inner field of that name.
func ownsStatus(entry metav1.ManagedFieldsEntry) bool {
	if entry.Subresource == statusSubresource {
		return true
	}
	var fields fieldSet
	return mentions(entry, statusField) && json.Unmarshal(entry.FieldsV1.GetRawBytes(), &fields) == nil &&
		fields.Status != nil
}

func writesStatus(entry metav1.ManagedFieldsEntry) bool {
	// An entry that was trimmed from a dump proves nothing.
	return entry.FieldsV1 == nil || mentions(entry, statusField)
}

func mentions(entry metav1.ManagedFieldsEntry, field string) bool {
	return entry.FieldsV1 != nil && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(field))
}

// Metadata is the inverse of Recorder.Object: the least metadata that gives the same record.
func Metadata(o *model.Object) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Namespace:         o.Namespace,
		Name:              o.Name,
		UID:               o.UID,
		ResourceVersion:   o.ResourceVersion,
		Generation:        o.Generation,
		CreationTimestamp: metav1.NewTime(o.Created),
		Labels:            o.Labels.Map(),
		Annotations:       o.Annotations.Map(),
		Finalizers:        o.Finalizers,
	}
	for _, owner := range o.Owners {
		meta.OwnerReferences = append(meta.OwnerReferences, metav1.OwnerReference{
			APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name, UID: owner.UID, BlockOwnerDeletion: &owner.Blocks,
		})
	}
	if o.Deleting() {
		meta.DeletionTimestamp = new(metav1.NewTime(o.Termination.Deadline))
		meta.DeletionGracePeriodSeconds = new(int64(o.Termination.Grace / time.Second))
	}
	if o.Deleting() && !o.Termination.StatusWritten.IsZero() {
		written := metav1.NewTime(o.Termination.StatusWritten)
		meta.ManagedFields = []metav1.ManagedFieldsEntry{{Subresource: statusSubresource, Time: &written}}
	}
	if !o.Edited.IsZero() {
		meta.ManagedFields = append(meta.ManagedFields, metav1.ManagedFieldsEntry{Time: new(metav1.NewTime(o.Edited))})
	}
	for _, pair := range o.Managers {
		var fields fieldSet
		fields.Metadata.Finalizers = map[string]struct{}{finalizerField(pair.Key): {}}
		if !o.NoStatus {
			fields.Status = &struct{}{}
		}
		meta.ManagedFields = append(meta.ManagedFields, metav1.ManagedFieldsEntry{
			Manager: pair.Value, FieldsV1: metav1.NewFieldsV1(string(model.JSON(fields))),
		})
	}
	return meta
}

// Skeleton is the JSON of an object that has nothing but its record.
func Skeleton(o *model.Object) json.RawMessage {
	return model.JSON(metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: o.Type.APIVersion(), Kind: o.Type.Kind},
		ObjectMeta: Metadata(o),
	})
}
