package dump

import (
	"iter"

	"github.com/limbo/limbo/model"
)

// store holds a dump's objects, by kind.
type store map[model.Kind]*shelf

// shelf keeps the order of reading, which is that of memory: a map's order would miss the cache at every object.
type shelf struct {
	// bodies has an empty place for each object that a rehearsal has removed.
	bodies []model.Body
	places map[model.Key]int
}

func (s store) get(key model.Key) (model.Body, bool) {
	if shelf := s[key.Kind]; shelf != nil {
		if place, found := shelf.places[key]; found {
			return shelf.bodies[place], true
		}
	}
	return model.Body{}, false
}

func (s store) put(body model.Body) {
	key := body.Object.Key()
	if s[key.Kind] == nil {
		s[key.Kind] = &shelf{places: map[model.Key]int{}}
	}
	shelf := s[key.Kind]
	if place, found := shelf.places[key]; found {
		shelf.bodies[place] = body
	} else {
		shelf.places[key], shelf.bodies = len(shelf.bodies), append(shelf.bodies, body)
	}
}

func (s store) remove(key model.Key) {
	if _, found := s.get(key); found {
		shelf := s[key.Kind]
		shelf.bodies[shelf.places[key]] = model.Body{}
		delete(shelf.places, key)
	}
}

func (s store) within(scope model.Key) iter.Seq[model.Body] {
	return func(yield func(model.Body) bool) {
		if scope.Name != "" {
			if body, found := s.get(scope); found {
				yield(body)
			}
		} else if shelf := s[scope.Kind]; shelf != nil {
			for _, body := range shelf.bodies {
				if body.Object != nil && scope.Covers(body.Object.Key()) && !yield(body) {
					return
				}
			}
		}
	}
}
