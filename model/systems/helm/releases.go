package helm

import (
	"cmp"
	"maps"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/record"
)

type recordBody struct {
	Summary *record.ReleaseSummary `json:"summaryByLimbo,omitempty"`
}

var recordShape = read.Declare[recordBody](func(o *model.Object) bool {
	return isRecord(o) && o.Labels.Get("status") != "superseded"
})

// Releases implements model.Installer. One that was uninstalled with --keep-history is finished.
func (System) Releases(objects []*model.Object) map[model.Ref]*model.Object {
	newest := map[model.Ref]*model.Object{}
	for _, o := range objects {
		if !isRecord(o) {
			continue
		}
		ref := model.ReleaseRef(o.Namespace, o.Labels.Get("name"))
		ref.Context = o.Context()
		if newest[ref] == nil || revision(o) > revision(newest[ref]) {
			newest[ref] = o
		}
	}
	maps.DeleteFunc(newest, func(_ model.Ref, o *model.Object) bool { return o.Labels.Get("status") == "uninstalled" })
	return newest
}

// Release implements model.Installer. It goes by the stored manifest, as an uninstall does. Without one it goes by
// the marks on the objects: Helm drops its record while they are still being deleted.
func (s System) Release(v model.View, ref model.Ref) model.Release {
	ref.Context = v.Origin().Label
	found := model.Release{Record: s.Releases(read.Labelled(v, model.KindSecret, ref.Namespace, "name", ref.Name))[ref]}
	add := func(o *model.Object, kept bool) {
		if kept {
			found.Kept = append(found.Kept, o)
		} else {
			found.Objects = append(found.Objects, o)
		}
	}
	if found.Record != nil {
		if summary := recordShape.Assumed(v, found.Record).Summary; summary != nil {
			for _, listed := range summary.Objects {
				if o := read.Lookup(v, listed.Key().Kind, cmp.Or(listed.Namespace, ref.Namespace), listed.Name); o != nil {
					add(o, listed.Kept)
				}
			}
			found.PreDeleteHooks, found.HooksKnown = summary.PreDeleteHooks, true
			return found
		}
	}
	for _, o := range marked(v, ref) {
		add(o, o.Annotations.Has(policyAnnotation) && !o.Deleting())
	}
	return found
}

// marked returns the objects that carry a release's marks, but for those that only inherit them from an owner.
func marked(v model.View, ref model.Ref) []*model.Object {
	byHelm := pairs.Pair{Key: managedByLabel, Value: "Helm"}
	// A user with a Role sees the release's own namespace alone.
	v.List(model.Query{Namespace: ref.Namespace, Label: byHelm})
	return model.Filter(read.List(v, model.Query{Label: byHelm}), func(o *model.Object) bool {
		inherited := o.Type.Kind == "ReplicaSet" && len(o.Owners) > 0
		return release(o) == ref.Name && o.Annotations.Get(namespaceAnnotation) == ref.Namespace && !inherited
	})
}
