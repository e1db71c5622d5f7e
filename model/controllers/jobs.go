package controllers

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

var (
	kindJob  = model.Kind{Group: "batch", Kind: "Job"}
	jobShape = read.Declare[read.Status](read.Kinds(kindJob))
	// cleanupWords are in the name of a Job that a finalizer runs.
	cleanupWords = naming.NewSet("clean cleanup delete deletion uninstall deprovision destroy finalize finalizer teardown")
)

// CleanupJobs returns the Jobs that were started for an object after its deletion, and have not completed.
// Such a Job is owned by the object, at one remove at most, or is named for it and for a cleanup.
func CleanupJobs(v model.View, o *model.Object) []*model.Object {
	if o.Type.BuiltIn() || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	var jobs []*model.Object
	v.Optionally(func() { jobs = read.Visible(v, kindJob, o.Namespace) })
	return model.Filter(jobs, func(job *model.Object) bool {
		if job.Deleting() || job.Created.Before(o.Termination.Requested()) {
			return false
		}
		isNamed := naming.HasWhole(job.Name, o.Name) && cleanupWords.In(job.Name)
		if !isNamed && !descendsFrom(v, job, o) {
			return false
		}
		return !jobShape.Assumed(v, job).Status.Conditions.Get("Complete").True()
	})
}

func descendsFrom(v model.View, job, o *model.Object) bool {
	return slices.ContainsFunc(job.Owners, func(owner model.Owner) bool {
		if owner.UID == o.UID {
			return true
		}
		parent := read.Lookup(v, read.OwnerKind(v, owner), job.Namespace, owner.Name)
		// A schedule starts its Jobs whether or not its owner is being deleted.
		if parent == nil || parent.Created.Before(o.Termination.Requested()) {
			return false
		}
		_, owned := parent.OwnedBy(o.UID)
		return owned
	})
}

// JobTroubles says why a Job does not complete, if its status or its newest Pod shows that.
func JobTroubles(v model.View, job *model.Object) []model.Evidence {
	body, _ := jobShape.Of(v, job)
	if failed := body.Status.Conditions.Get("Failed"); failed.True() {
		return []model.Evidence{evidence.Trouble{Of: job.Ref(), Reason: failed.Reason, Message: failed.Message}}
	}
	if pod := newestPodOf(v, job); pod != nil {
		health, _ := podHealthShape.Of(v, pod)
		if trouble, found := health.trouble(pod); found {
			return []model.Evidence{trouble}
		}
	}
	return nil
}

// JobSpeakers returns the logs of a Job's newest Pod.
func JobSpeakers(v model.View, job *model.Object) []model.LogWant {
	pod := newestPodOf(v, job)
	if pod == nil {
		return nil
	}
	var wants []model.LogWant
	for _, c := range podHealthShape.Assumed(v, pod).Status.Containers {
		if !sidecars[c.Name] {
			wants = append(wants, model.LogWant{Pod: pod.Ref(), Container: c.Name})
		}
	}
	return wants
}

func newestPodOf(v model.View, job *model.Object) *model.Object {
	var pods []*model.Object
	v.Optionally(func() { pods, _ = v.List(model.Query{Kind: model.KindPod, Namespace: job.Namespace, Owner: job.UID}) })
	if len(pods) == 0 {
		return nil
	}
	return slices.MaxFunc(pods, func(a, b *model.Object) int { return a.Created.Compare(b.Created) })
}
