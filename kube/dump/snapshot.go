package dump

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/limbo/limbo/model"
)

var errMixed = errors.New("a snapshot has to be read by itself, not with other objects")

func (b *builder) addSnapshot(document []byte) error {
	var version struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(document, &version); err != nil || version.Version != model.SnapshotVersion {
		return fmt.Errorf("this snapshot is not of version %d, which is the one that this limbo reads", model.SnapshotVersion)
	}
	if b.snapshot != nil || len(b.types) > 0 {
		return errMixed
	}
	var snapshot model.Snapshot
	if err := json.Unmarshal(document, &snapshot); err != nil {
		return err
	}
	return b.useSnapshot(snapshot)
}

func (b *builder) useSnapshot(snapshot model.Snapshot) error {
	b.snapshot, b.recognised = &snapshot, true
	if slices.Contains(b.snapshot.Types, nil) {
		return errors.New("the snapshot's list of types has an empty entry")
	}
	for _, t := range b.snapshot.Types {
		t.Context = b.origin.Label
		for _, version := range append(slices.Clone(t.Versions), t.Version) {
			b.types[t.GroupKind().WithVersion(version)] = t.At(version)
		}
	}
	for i, item := range b.snapshot.Items {
		var object unstructured.Unstructured
		if json.Unmarshal(item, &object.Object) != nil || b.types[object.GroupVersionKind()] == nil {
			return fmt.Errorf("item %d is not of a type that the snapshot lists", i+1)
		}
		body, err := b.recorder.Body(b.types[object.GroupVersionKind()], object.Object)
		if err != nil {
			return fmt.Errorf("item %d: %w", i+1, err)
		}
		b.objects.put(body)
	}
	b.notices, b.snapshot.Items = b.snapshot.Warnings, nil
	return nil
}
