package dump

import (
	"strconv"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
	"github.com/limbo/limbo/model/record"
)

// Rehearse implements model.Rehearser.
func (s *Source) Rehearse(changes []model.Change) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, change := range changes {
		key := change.Object.Key()
		body, found := s.objects.get(key)
		if !found && change.Manifest == nil {
			continue
		}
		event := model.Event{Op: model.Removed, Objects: []*model.Object{body.Object}}
		if change.Gone {
			s.objects.remove(key)
		} else {
			body = s.edited(body, change)
			s.objects.put(body)
			event = model.Event{Op: model.Put, Objects: []*model.Object{body.Object}}
		}
		for w := range s.watchers {
			if w.scope.Covers(key) {
				w.emit(event)
			}
		}
	}
}

func (s *Source) edited(body model.Body, change model.Change) model.Body {
	s.edits++
	o := change.Object.Clone()
	o.ResourceVersion = "rehearsal-" + strconv.Itoa(s.edits)
	if change.Manifest != nil {
		o.UID, o.Created = model.UID(o.ResourceVersion), s.now
		body.JSON = change.Manifest
	}
	meta := record.Metadata(o)
	meta.ManagedFields = nil
	// A merge patch has to name what it takes away.
	body.JSON = patch.Apply(body.JSON, change.Fields...)
	body.JSON = patch.Apply(body.JSON, model.Removal("metadata", "finalizers"),
		model.Removal("metadata", "ownerReferences"))
	body.JSON = patch.Apply(body.JSON, model.Field{Path: []string{"metadata"}, Value: model.JSON(meta)})
	body.Object = o
	return body
}
