package preflight

import (
	"maps"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// Dependents finds the objects that stay, and whose deletion needs something that goes.
func (c *Check) Dependents() []Finding {
	reach := c.reach()
	var found []Finding
	for _, o := range reach.candidates(c.v) {
		if c.Leaves(o) {
			continue
		}
		var needs []model.Need
		if reach.machinery {
			needs = c.Needs(c.v, o)
		}
		if reach.mayBeNamedBy(o) {
			needs = append(needs, diagnose.References(c.v, o)...)
		}
		if need, lost := c.firstLost(needs, c.takes); lost {
			found = append(found, Finding{Object: o, Need: need})
		}
	}
	return found
}

// reach says where the objects can be that need something of a Plan's, so that no more than that is read.
type reach struct {
	// machinery says that something goes which a controller or a backend is made of.
	machinery bool
	// supplies and projects hold the namespaces that lose a Secret or a ConfigMap, and those that lose a custom object
	// of each project. The empty name stands for all.
	supplies map[string]bool
	projects map[string]map[string]bool
}

func (c *Check) reach() reach {
	r := reach{supplies: map[string]bool{}, projects: map[string]map[string]bool{}}
	for _, effect := range c.leaving {
		switch o := effect.Object; {
		case !c.takes(o) || o.MadeByKubernetes():
		case IsMachinery(o):
			r.machinery = true
		case o.Is(model.KindSecret), o.Is(model.KindConfigMap):
			r.supplies[o.Namespace] = true
		case !o.Type.BuiltIn():
			project := naming.Project(o.Type.Group)
			if r.projects[project] == nil {
				r.projects[project] = map[string]bool{}
			}
			r.projects[project][o.Namespace] = true
		}
	}
	return r
}

// namespaces returns those in which objects of a type may name something that goes.
func (r reach) namespaces(t *model.Type) []string {
	if t.BuiltIn() {
		return nil
	}
	all := slices.Concat(
		slices.Collect(maps.Keys(r.supplies)),
		slices.Collect(maps.Keys(r.projects[naming.Project(t.Group)])),
	)
	if len(all) > 0 && (!t.Namespaced || r.machinery || slices.Contains(all, "")) {
		return []string{""}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (r reach) mayBeNamedBy(o *model.Object) bool {
	return !o.Type.BuiltIn() && len(r.supplies)+len(r.projects[naming.Project(o.Type.Group)]) > 0
}

func (r reach) candidates(v model.View) []*model.Object {
	var objects []*model.Object
	if r.machinery {
		objects = read.List(v, model.Query{})
	} else {
		for _, t := range v.Types() {
			for _, namespace := range r.namespaces(t) {
				objects = append(objects, read.Visible(v, t.GroupKind(), namespace)...)
			}
		}
	}
	return model.Filter(objects, func(o *model.Object) bool { return o.HasCleanup() || o.Is(model.KindAPIService) })
}

// IsMachinery reports whether an object is of a kind that controllers and backends are made of.
func IsMachinery(o *model.Object) bool {
	return controllers.IsWorkload(o) || rights.IsRBAC(o) || o.Is(model.KindAccount) || o.Is(model.KindService)
}
