package index

import (
	"cmp"
	"maps"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
)

// multimap holds a set of values under each key, and no empty set.
type multimap[K, V comparable] map[K]map[V]struct{}

func (m multimap[K, V]) add(key K, value V) {
	if m[key] == nil {
		m[key] = map[V]struct{}{}
	}
	m[key][value] = struct{}{}
}

func (m multimap[K, V]) remove(key K, value V) {
	delete(m[key], value)
	if len(m[key]) == 0 {
		delete(m, key)
	}
}

// shelf holds the objects of one kind.
type shelf struct {
	byNamespace map[string]map[string]*model.Object
	// byLabel indexes only the label keys that a rule has asked for.
	byLabel map[string]multimap[string, *model.Object]
}

// objects holds every record, indexed so that a read costs what it returns.
type objects struct {
	shelves map[model.Kind]*shelf
	// byUID has one entry for all that share a UID.
	byUID      map[model.UID]*model.Object
	dependents multimap[model.UID, *model.Object]
	deleting   map[*model.Object]struct{}
	// population counts the objects in each namespace.
	population map[string]int
}

func newObjects() objects {
	return objects{
		shelves:    map[model.Kind]*shelf{},
		byUID:      map[model.UID]*model.Object{},
		dependents: multimap[model.UID, *model.Object]{},
		deleting:   map[*model.Object]struct{}{},
		population: map[string]int{},
	}
}

func (s *objects) get(key model.Key) *model.Object {
	if shelf := s.shelves[key.Kind]; shelf != nil {
		return shelf.byNamespace[key.Namespace][key.Name]
	}
	return nil
}

func (s *objects) shelfOf(t *model.Type) *shelf {
	found := s.shelves[t.GroupKind()]
	if found == nil {
		found = &shelf{
			byNamespace: map[string]map[string]*model.Object{},
			byLabel:     map[string]multimap[string, *model.Object]{},
		}
		s.shelves[t.GroupKind()] = found
	}
	return found
}

// expect makes room for objects of one kind, all of which are then added. A map that grows reads
// every key again, and in a large cluster each is a cache miss.
func (s *objects) expect(list []*model.Object) {
	sizes := map[string]int{}
	for _, o := range list {
		sizes[o.Namespace]++
	}
	for namespace, size := range sizes {
		if shelf := s.shelfOf(list[0].Type); shelf.byNamespace[namespace] == nil {
			shelf.byNamespace[namespace] = make(map[string]*model.Object, size)
		}
	}
	if len(list) > len(s.byUID) {
		byUID := make(map[model.UID]*model.Object, len(s.byUID)+len(list))
		maps.Copy(byUID, s.byUID)
		s.byUID = byUID
	}
}

// add stores an object whose name is free.
func (s *objects) add(o *model.Object) {
	shelf := s.shelfOf(o.Type)
	if shelf.byNamespace[o.Namespace] == nil {
		shelf.byNamespace[o.Namespace] = map[string]*model.Object{}
	}
	shelf.byNamespace[o.Namespace][o.Name] = o
	for key, byValue := range shelf.byLabel {
		if value, found := o.Labels.Lookup(key); found {
			byValue.add(value, o)
		}
	}
	if twin := s.byUID[o.UID]; twin == nil || standsFor(o, twin) {
		s.byUID[o.UID] = o
	}
	for _, owner := range o.Owners {
		s.dependents.add(owner.UID, o)
	}
	if o.Deleting() {
		s.deleting[o] = struct{}{}
	}
	s.population[o.Namespace]++
}

// remove drops an object that is stored.
func (s *objects) remove(o *model.Object) {
	shelf := s.shelves[o.Type.GroupKind()]
	delete(shelf.byNamespace[o.Namespace], o.Name)
	if len(shelf.byNamespace[o.Namespace]) == 0 {
		delete(shelf.byNamespace, o.Namespace)
	}
	for key, byValue := range shelf.byLabel {
		byValue.remove(o.Labels.Get(key), o)
	}
	if s.byUID[o.UID] == o {
		delete(s.byUID, o.UID)
	}
	for _, owner := range o.Owners {
		s.dependents.remove(owner.UID, o)
	}
	delete(s.deleting, o)
	if s.population[o.Namespace]--; s.population[o.Namespace] == 0 {
		delete(s.population, o.Namespace)
	}
}

// within returns the objects of a scope, in no order.
func (s *objects) within(scope model.Key) []*model.Object {
	shelf := s.shelves[scope.Kind]
	if shelf == nil {
		return nil
	}
	var found []*model.Object
	collect := func(byName map[string]*model.Object) {
		for _, o := range byName {
			if scope.Name == "" || scope.Name == o.Name {
				found = append(found, o)
			}
		}
	}
	if scope.Namespace != "" {
		collect(shelf.byNamespace[scope.Namespace])
		return found
	}
	for _, byName := range shelf.byNamespace {
		collect(byName)
	}
	return found
}

// count is for a scope with no name.
func (s *objects) count(scope model.Key) int {
	count := 0
	if shelf := s.shelves[scope.Kind]; shelf != nil {
		for namespace, byName := range shelf.byNamespace {
			if scope.Namespace == "" || scope.Namespace == namespace {
				count += len(byName)
			}
		}
	}
	return count
}

func (s *objects) labelled(kind model.Kind, label pairs.Pair) map[*model.Object]struct{} {
	shelf := s.shelves[kind]
	if shelf == nil {
		return nil
	}
	if shelf.byLabel[label.Key] == nil {
		byValue := multimap[string, *model.Object]{}
		for _, o := range s.within(model.Key{Kind: kind}) {
			if value, found := o.Labels.Lookup(label.Key); found {
				byValue.add(value, o)
			}
		}
		shelf.byLabel[label.Key] = byValue
	}
	return shelf.byLabel[label.Key][label.Value]
}

// query returns the objects that match, in key order.
func (s *objects) query(q model.Query) []*model.Object {
	var found []*model.Object
	collect := func(candidates map[*model.Object]struct{}) {
		for o := range candidates {
			found = append(found, o)
		}
	}
	switch {
	case q.Owner != "":
		collect(s.dependents[q.Owner])
	case q.Deleting:
		collect(s.deleting)
	case q.Kind.Empty():
		for kind := range s.shelves {
			found = append(found, s.within(model.Key{Kind: kind, Namespace: q.Namespace})...)
		}
	case q.Label.Key != "":
		collect(s.labelled(q.Kind, q.Label))
	default:
		found = s.within(model.Key{Kind: q.Kind, Namespace: q.Namespace})
	}
	found = slices.DeleteFunc(found, func(o *model.Object) bool {
		return !q.Matches(o) || q.Kind.Empty() && s.isTwin(o)
	})
	model.SortObjects(found)
	return found
}

func (s *objects) isTwin(o *model.Object) bool {
	first := s.byUID[o.UID]
	return first != nil && first != o
}

// standsFor reports whether a is listed in place of b, which has the same UID. That must not depend on which
// came first: a Namespace stands for its Project, an RBAC role for OpenShift's, and an ImageStream for its tags.
func standsFor(a, b *model.Object) bool {
	if a.Type.BuiltIn() != b.Type.BuiltIn() {
		return a.Type.BuiltIn()
	}
	return cmp.Or(cmp.Compare(a.Type.Group, b.Type.Group), cmp.Compare(a.Name, b.Name),
		cmp.Compare(a.Type.Kind, b.Type.Kind)) <= 0
}
