package controllers

import (
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// startingFor is how long a new Pod gets to become ready, win its election and reach an object.
const startingFor = 2 * time.Minute

// moment is how long a workload's controller takes to create a Pod.
const moment = 10 * time.Second

func mayBeStarting(reason model.Reason) bool {
	return reason == model.NoReadyPod || reason == model.PodsReady || reason == model.LeaseExpired
}

// isStarting reports whether a workload was started a moment ago, and has had no time to release an object.
func isStarting(v model.View, workload, held *model.Object) bool {
	body, _ := workloadShape.Of(v, workload)
	var began time.Time
	readStart := func() { began = startOf(v, workload) }
	afterDeletion := func(moment time.Time) bool { return held.Deleting() && moment.After(held.Termination.Requested()) }
	if body.readyPods() > 0 {
		// It runs either way, so Pods that cannot be read are no gap.
		v.Optionally(readStart)
		return afterDeletion(began)
	}
	readStart()
	// A workload that was there before the deletion, and has never been ready, is broken and not starting.
	edited := workload.Generation > 1
	replaced := began.Sub(workload.Created) > moment
	return !began.IsZero() &&
		(edited || replaced || afterDeletion(workload.Created) || !beingReplaced(v, workload, body).IsZero())
}

// startOf is recentStart, worked out once for all that a workload holds.
func startOf(v model.View, workload *model.Object) time.Time {
	return read.Once(v, "controllers.began/"+string(workload.UID), func() time.Time {
		body, _ := workloadShape.Of(v, workload)
		return recentStart(v, workload, body)
	})
}

// recentStart returns when a workload's newest Pod was created. It is zero if that is long ago,
// or if the Pod is failing.
func recentStart(v model.View, workload *model.Object, body workloadBody) time.Time {
	if body.Spec.Selector == nil || v.Partial() {
		return time.Time{}
	}
	pods := podsOf(v, workload, body)
	if len(pods) == 0 {
		return aboutToCreatePods(v, workload, body)
	}
	newest := slices.MaxFunc(pods, func(a, b *model.Object) int { return a.Created.Compare(b.Created) })
	if v.Past(newest.Created.Add(startingFor)) {
		return time.Time{}
	}
	health, known := podHealthShape.Of(v, newest)
	if !known {
		v.Assume(model.KindPod)
	}
	if !known || health.failing() {
		return time.Time{}
	}
	return newest.Created
}

// aboutToCreatePods covers the moment between an edit of a workload and its first Pod.
func aboutToCreatePods(v model.View, workload *model.Object, body workloadBody) time.Time {
	unavailableSince := body.Status.Conditions.Get("Available").LastTransitionTime
	switch observed := body.Status.ObservedGeneration; {
	case body.Status.Conditions.Get("ReplicaFailure").True():
		return time.Time{}
	case observed > 0 && observed < workload.Generation:
		return v.Now()
	case !v.Past(unavailableSince.Add(moment)):
		return unavailableSince
	case workload.Generation > 1 && !v.Past(unavailableSince.Add(startingFor)):
		// Under the Recreate strategy, the new Pod comes only once the old one has gone.
		return unavailableSince
	}
	return beingReplaced(v, workload, body)
}

// beingReplaced returns when one of a workload's Pods began to shut down, or left a moment ago. It is zero if none has.
func beingReplaced(v model.View, workload *model.Object, body workloadBody) time.Time {
	if left := v.LastShrank(workload, ""); !v.Past(left.Add(moment)) {
		return left
	}
	pods := read.Once(v, "controllers.leaving/"+workload.Namespace, func() []*model.Object {
		return model.Filter(read.All(v, model.KindPod, workload.Namespace), (*model.Object).Deleting)
	})
	for _, pod := range pods {
		if read.Selects(body.Spec.Selector, pod.Labels) && !read.Overdue(v, pod, moment) {
			return pod.Termination.Requested()
		}
	}
	return time.Time{}
}
