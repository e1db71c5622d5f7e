package forecast

import (
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
)

// world plays the API server, and gives the systems' controllers their turns.
type world struct {
	overlay
	diagnoser *diagnose.Diagnoser
	// due holds the objects for the next round, each once.
	due    []*model.Object
	isDue  map[model.ID]bool
	acting model.UID
	// eventually assumes that every obstacle is mended in the end.
	eventually bool
	// tick counts the changes so far.
	tick int
}

// Revisit implements model.World.
func (w *world) Revisit(o *model.Object) {
	if o != nil && !w.isDue[o.ID()] {
		w.isDue[o.ID()] = true
		w.due = append(w.due, o)
	}
}

// RevisitBlockedBy implements model.World. Other deletions go on with or without the Plan, and are no effect of it.
func (w *world) RevisitBlockedBy(obstacle *model.Object) {
	blocks := func(o *model.Object, hold model.Hold) bool {
		causes := w.diagnoser.Obstacles(w.View, o, hold)
		return slices.ContainsFunc(causes, func(cause model.Cause) bool { return cause.Subject.UID == obstacle.UID })
	}
	refusesDelete := func(o *model.Object) bool { return blocks(o, model.Hold{}) }
	deleting, _ := w.List(model.Query{Deleting: true})
	for _, o := range deleting {
		isBlocked := func(hold model.Hold) bool {
			return blocks(o, hold) || slices.ContainsFunc(w.diagnoser.Systems.Cleanup(w, o, hold).Deletes, refusesDelete)
		}
		if w.states[o.ID()] != nil || slices.ContainsFunc(read.Holds(w, o), isBlocked) {
			w.Revisit(o)
		}
	}
}

func (w *world) touch(o *model.Object) *state {
	if w.states[o.ID()] == nil {
		s := &state{before: o, Change: model.Change{Object: o}, via: w.acting}
		if s.via == o.UID {
			s.via = ""
		}
		w.states[o.ID()] = s
		w.order = append(w.order, s)
	}
	return w.states[o.ID()]
}

// change edits a copy of an object, and removes it if it is deleting and nothing holds it.
func (w *world) change(o *model.Object, edit func(*model.Object)) {
	s := w.touch(o)
	if s.Gone {
		return
	}
	changed := s.Object.Clone()
	edit(changed)
	s.Object = changed
	s.Gone = changed.Deleting() && len(read.Holds(w, changed)) == 0
	w.tick++
	if s.begins == 0 && changed.Deleting() {
		s.begins = w.tick
	}
	if s.Gone {
		s.ends = w.tick
	}
	w.Revisit(s.Object)
}

// Delete implements model.World.
func (w *world) Delete(o *model.Object, policy model.Policy) {
	if o = w.Current(o); o == nil || o.Deleting() && o.Policy() == policy {
		return
	}
	if len(w.obstacles(o, model.Hold{})) == 0 {
		w.request(o, policy, nil)
	}
}

// EndPod implements model.World.
func (w *world) EndPod(pod *model.Object) {
	if pod = w.Current(pod); pod == nil {
		return
	}
	if body := read.Pod.Assumed(w, pod); !body.Ended() && !w.touch(pod).ended {
		w.touch(pod).ended = true
		w.set(pod, model.NewField("Failed", "status", "phase"))
	}
	if pod = w.Current(pod); pod != nil && (!pod.Deleting() || pod.Termination.Grace > 0) {
		w.request(pod, pod.Policy(), new(int64(0)))
	}
}

// request is a DELETE that passed admission.
func (w *world) request(o *model.Object, policy model.Policy, graceSeconds *int64) {
	if o.Deleting() && read.IgnoresDelete(w, o, graceSeconds) {
		return
	}
	w.change(o, func(o *model.Object) {
		if o.Is(model.KindCRD) && !o.Deleting() {
			o.Finalizers = append(slices.Clone(o.Finalizers), model.FinalizerCRD)
		} else {
			o.Finalizers = withPolicy(o.Finalizers, policy)
		}
		if !o.Deleting() && o.Generation > 0 {
			o.Generation++
		}
		if !o.Deleting() || o.Termination.Grace > 0 {
			grace := w.grace(o, graceSeconds)
			o.Termination = &model.Termination{Deadline: w.Now().Add(grace), Grace: grace}
		}
	})
}

func withPolicy(finalizers []string, policy model.Policy) []string {
	finalizers = without(finalizers, model.FinalizerForeground, model.FinalizerOrphan)
	switch policy {
	case model.Foreground:
		return append(finalizers, model.FinalizerForeground)
	case model.Orphaning:
		return append(finalizers, model.FinalizerOrphan)
	default:
		return finalizers
	}
}

// grace is zero for all but a Pod that a kubelet may be running.
func (w *world) grace(o *model.Object, asked *int64) time.Duration {
	if !o.Is(model.KindPod) {
		return 0
	}
	pod := read.Pod.Assumed(w, o)
	switch {
	case pod.Spec.NodeName == "" || pod.Ended():
		return 0
	case asked != nil:
		return time.Duration(*asked) * time.Second
	case pod.Spec.GraceSeconds != nil:
		return time.Duration(*pod.Spec.GraceSeconds) * time.Second
	}
	return 30 * time.Second
}

func (w *world) remove(o *model.Object, hold model.Hold) {
	if hold.InSpec {
		w.set(o, model.NewField(without(read.SpecFinalizers(w, o), hold.Finalizer), "spec", "finalizers"))
		return
	}
	w.change(o, func(o *model.Object) {
		if hold.Grace {
			o.Termination = &model.Termination{Deadline: w.Now()}
		}
		o.Finalizers = without(o.Finalizers, hold.Finalizer)
	})
}

func without(list []string, names ...string) []string {
	return slices.DeleteFunc(append([]string{}, list...), func(name string) bool { return slices.Contains(names, name) })
}

func (w *world) set(o *model.Object, field model.Field) {
	s := w.touch(o)
	s.Fields = append(s.Fields, field)
	if field.Is("metadata", "ownerReferences") {
		removed := func(owner model.Owner) bool { return string(owner.UID) == field.Entry.Name }
		w.SetOwners(s.Object, slices.DeleteFunc(slices.Clone(s.Object.Owners), removed))
		return
	}
	w.change(o, func(o *model.Object) {
		if key, found := field.Under("metadata", "annotations"); found {
			o.Annotations = withPair(o.Annotations, key, field)
		}
		if field.Is("spec", "replicas") {
			// A generation that its controller has not seen yet shows that a workload is starting.
			o.Generation++
		}
		if key, found := field.Under("metadata", "labels"); found {
			o.Labels = withPair(o.Labels, key, field)
		}
	})
}

func withPair(list pairs.List, key string, field model.Field) pairs.List {
	list = slices.DeleteFunc(slices.Clone(list), func(pair pairs.Pair) bool { return pair.Key == key })
	if field.Removes() {
		return list
	}
	return append(list, pairs.Pair{Key: key, Value: field.Text()})
}

// SetOwners implements model.World.
func (w *world) SetOwners(o *model.Object, owners []model.Owner) {
	for _, former := range o.Owners {
		w.Revisit(read.Lookup(w, read.OwnerKind(w, former), o.Namespace, former.Name))
	}
	w.change(o, func(o *model.Object) { o.Owners = owners })
}

// Strand implements model.World.
func (w *world) Strand(objects ...*model.Object) {
	for _, o := range objects {
		w.touch(o).stranded = true
	}
}

// Race implements model.World.
func (w *world) Race(o *model.Object) {
	s := w.touch(o)
	s.racing = s.racing || !w.eventually
}
