package ocm

import (
	"maps"
	"slices"
	"strconv"

	"github.com/limbo/limbo/model"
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
	return slices.Concat(waves("addons", model.All(v, kindAddon, cluster)), waves("works", model.All(v, kindWork, cluster)))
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
	return model.Lookup(v, kindCluster, "", o.Namespace)
}

// Progress implements model.Fleet. The condition is False for as long as cleanup goes on.
func (System) Progress(v model.View, cluster *model.Object) (model.Condition, []model.Stage) {
	if cleanupOff(v, cluster) {
		return model.Condition{}, nil
	}
	return model.ConditionsOf(v, cluster).Get("Deleting"), queue(v, cluster.Name)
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
	return []model.Step{model.PatchStep(o, model.NewField(strconv.Itoa(value), "metadata", "annotations", priorityAnnotation))}, notes
}

// Simulate implements model.Simulator: it plays the hub. What the spoke's agent does is left waiting.
func (System) Simulate(w model.World, o *model.Object, gone bool) {
	switch {
	case o.Is(kindAddon) || o.Is(kindWork):
		w.Revisit(model.Lookup(w, kindCluster, "", o.Namespace))
		access, _ := w.Get(workAccess(o.Namespace))
		w.Revisit(access)
	case o.Is(kindCluster) && gone:
		for _, stage := range queue(w, o.Name) {
			for _, left := range stage.Objects {
				w.Strand(left)
			}
		}
	case gone || !o.Deleting():
	case o.Is(kindCluster):
		simulateHub(w, o)
	case o.Is(kindRoleBinding) && o.Has(workCleanup):
		cluster := model.Lookup(w, kindCluster, "", o.Namespace)
		if (cluster == nil || cluster.Deleting()) && len(model.All(w, kindWork, o.Namespace)) == 0 {
			w.Release(o, model.Hold{Finalizer: workCleanup})
		}
	case o.Is(kindReplicaSet) && w.Began(o):
		for _, work := range replicas(w, o) {
			w.Delete(work, model.Background)
		}
	}
}

func simulateHub(w model.World, cluster *model.Object) {
	if w.Obstructed(cluster, model.Hold{Finalizer: apiResourceCleanup}) {
		return
	}
	if access, _ := w.Get(workAccess(cluster.Name)); access != nil {
		w.Delete(access, model.Background)
	}
	wave := currentWave(w, cluster.Name)
	if !cleanupOff(w, cluster) {
		for _, o := range model.Live(wave) {
			w.Delete(o, model.Background)
		}
	}
	if len(wave) == 0 {
		w.Release(cluster, model.Hold{Finalizer: resourceCleanup})
	}
	if len(model.All(w, kindWork, cluster.Name)) == 0 {
		w.Release(cluster, model.Hold{Finalizer: apiResourceCleanup})
	}
}
