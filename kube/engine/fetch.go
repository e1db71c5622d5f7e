package engine

import (
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
)

// One request costs about as much as listCost objects in a list.
const listCost = 20

// startFetches reads bodies, by one list wherever that is cheaper than a request for each.
func (r *reader) startFetches(objects []*model.Object) {
	objects = model.Filter(objects, r.ix.BeginFetch)
	wider := []func(*model.Object) model.Want{
		func(o *model.Object) model.Want { return model.Want{Type: o.Type} },
		func(o *model.Object) model.Want { return model.Want{Type: o.Type, Namespace: o.Namespace} },
	}
	for _, scopeOf := range wider {
		groups := map[model.Want][]*model.Object{}
		for _, o := range objects {
			groups[scopeOf(o)] = append(groups[scopeOf(o)], o)
		}
		objects = nil
		for want, group := range groups {
			if len(group) > 2 && r.ix.Listed(want.Scope()) && len(group)*listCost >= r.ix.Count(want.Scope()) {
				r.fetch(want, group)
			} else {
				objects = append(objects, group...)
			}
		}
	}
	for _, o := range objects {
		r.fetch(model.WantOf(o), []*model.Object{o})
	}
}

func (r *reader) fetch(want model.Want, objects []*model.Object) {
	r.began()
	r.workers.start(func() {
		bodies, err := r.source.Fetch(r.ctx, want)
		r.update(func(ix *index.Index) bool {
			for _, gone := range ix.EndFetch(objects, bodies, err, r.source.Now()) {
				// With no watch to say so, this is the only news that it has gone.
				if r.mode == listOnce {
					ix.Remove(gone, r.now())
				}
			}
			r.answered()
			return true
		})
	})
}
