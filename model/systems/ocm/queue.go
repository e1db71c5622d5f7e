package ocm

import (
	"maps"
	"slices"
	"strconv"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// priority reads the annotation as the hub does, not as its API documents it: a value that is
// absent, is no integer or is outside 0..100 is 0, with no tier of its own.
func priority(o *model.Object) (value int, misread bool) {
	text, present := o.Annotations.Lookup(priorityAnnotation)
	value, err := strconv.Atoi(text)
	if err != nil || value < 0 || value > 100 {
		return 0, present
	}
	return value, false
}

// queue returns what is left of a cluster: addons, then works, each in waves from the lowest
// priority. A wave lasts until its objects are gone.
func queue(v model.View, cluster string) []model.Stage {
	return slices.Concat(waves("addons", read.All(v, kindAddon, cluster)), waves("works", read.All(v, kindWork, cluster)))
}

func waves(name string, objects []*model.Object) []model.Stage {
	byPriority := map[int][]*model.Object{}
	for _, o := range objects {
		value, _ := priority(o)
		byPriority[value] = append(byPriority[value], o)
	}
	var stages []model.Stage
	for _, value := range slices.Sorted(maps.Keys(byPriority)) {
		stages = append(stages, model.Stage{Name: name, Priority: &value, Objects: byPriority[value]})
	}
	return stages
}

func currentWave(v model.View, cluster string) []*model.Object {
	if stages := queue(v, cluster); len(stages) > 0 {
		return stages[0].Objects
	}
	return nil
}

// IsCluster implements model.Fleet.
func (System) IsCluster(o *model.Object) bool { return o.Is(kindCluster) }

// ClusterOf implements model.Fleet.
func (System) ClusterOf(v model.View, o *model.Object) *model.Object {
	if !o.Is(kindAddon) && !o.Is(kindWork) && o.Key() != workAccess(o.Namespace) {
		return nil
	}
	return read.Lookup(v, kindCluster, "", o.Namespace)
}

// Progress implements model.Fleet. The condition is False for as long as cleanup goes on.
func (System) Progress(v model.View, cluster *model.Object) (model.Condition, []model.Stage) {
	if cleanupOff(v, cluster) {
		return model.Condition{}, nil
	}
	return condition(v, cluster, "Deleting"), queue(v, cluster.Name)
}

// HasPriority implements model.Prioritizer.
func (System) HasPriority(kind model.Kind) bool { return kind == kindAddon || kind == kindWork }

// Prioritize implements model.Prioritizer. The forecast shows what the new order deletes.
func (System) Prioritize(_ model.View, o *model.Object, value int) ([]model.Step, []model.Note) {
	if current, misread := priority(o); current == value && !misread {
		return nil, nil
	}
	var notes []model.Note
	if len(o.Owners) > 0 {
		notes = append(notes, model.Note{Text: o.String() + " is also deleted when its owner goes, whatever its priority."})
	}
	return []model.Step{model.PatchStep(o, model.SetAnnotation(priorityAnnotation, strconv.Itoa(value)))}, notes
}

// React implements model.System: the hub looks at a cluster again whenever one of its addons or works changes.
func (System) React(w model.World, o *model.Object, gone bool) {
	switch {
	case o.Is(kindAddon) || o.Is(kindWork):
		w.Revisit(read.Lookup(w, kindCluster, "", o.Namespace))
		access, _ := w.Get(workAccess(o.Namespace))
		w.Revisit(access)
	case o.Is(kindCluster) && gone:
		for _, stage := range queue(w, o.Name) {
			w.Strand(stage.Objects...)
		}
	}
}
