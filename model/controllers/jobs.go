package controllers

import (
	"slices"
	"strings"
	"time"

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

// CleanupJob returns the Job or the bare Pod that runs an object's cleanup and has not completed, or nil.
func CleanupJob(v model.View, o *model.Object) *model.Object {
	if o.Type.BuiltIn() || !o.Deleting() || !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	if job := unfinishedJob(v, o); job != nil {
		return job
	}
	if pod := unfinishedPod(v, o); pod != nil {
		return pod
	}
	return stalledTask(v, o)
}

// unfinishedPod returns the newest Pod that an object has started since its deletion, that is named for a cleanup,
// and that has not succeeded. A later one that has is taken for a retry.
func unfinishedPod(v model.View, o *model.Object) *model.Object {
	pods := model.Filter(model.Live(podsOwnedBy(v, o)), func(pod *model.Object) bool {
		return !pod.Created.Before(o.Termination.Requested()) && cleanupWords.In(pod.Name)
	})
	var unfinished *model.Object
	for _, pod := range slices.SortedStableFunc(slices.Values(pods), byCreation) {
		if read.Pod.Assumed(v, pod).Status.Phase != "Succeeded" {
			unfinished = pod
		} else if unfinished != nil && pod.Created.After(unfinished.Created) {
			unfinished = nil
		}
	}
	return unfinished
}

// unfinishedJob returns the newest Job that was started for an object after its deletion, unless that has completed.
// Such a Job is owned by the object, at one remove at most; is beside it and named for it and for a cleanup;
// or is one of its hooks.
func unfinishedJob(v model.View, o *model.Object) *model.Object {
	var jobs jobIndex
	v.Optionally(func() { jobs = indexJobs(v, o.Namespace) })
	isSinceIt := func(started startedJob) bool { return !started.at.Before(o.Termination.Requested()) }
	return newestUnlessComplete(v, slices.Concat(jobs.byOwner[o.UID], jobs.byName[o.Name], hookJobs(v, o)), isSinceIt)
}

// newestUnlessComplete returns the newest of the Jobs that count, or nil if there is none or that has completed.
func newestUnlessComplete(v model.View, jobs []startedJob, counts func(startedJob) bool) *model.Object {
	var newest *model.Object
	for _, started := range jobs {
		if counts(started) && (newest == nil || started.job.Created.After(newest.Created)) {
			newest = started.job
		}
	}
	if newest == nil || jobShape.Assumed(v, newest).Status.Conditions.Get("Complete").True() {
		return nil
	}
	return newest
}

// startedJob is a Job, with the time at which it or its parent was created. A schedule is older than its Jobs.
type startedJob struct {
	job *model.Object
	at  time.Time
}

// jobIndex holds the Jobs of a namespace, or of all, under what they may have been started for.
type jobIndex struct {
	byOwner map[model.UID][]startedJob
	byName  map[string][]startedJob
	hooks   []startedJob
}

func indexJobs(v model.View, namespace string) jobIndex {
	return read.Once(v, "controllers.jobs in "+namespace, func() jobIndex {
		jobs := jobIndex{byOwner: map[model.UID][]startedJob{}, byName: map[string][]startedJob{}}
		for _, job := range model.Live(read.Visible(v, kindJob, namespace)) {
			for _, owner := range job.Owners {
				jobs.byOwner[owner.UID] = append(jobs.byOwner[owner.UID], startedJob{job, job.Created})
				parent, _ := v.Get(model.Key{Kind: read.OwnerKind(v, owner), Namespace: job.Namespace, Name: owner.Name})
				if parent == nil {
					continue
				}
				for _, above := range parent.Owners {
					jobs.byOwner[above.UID] = append(jobs.byOwner[above.UID], startedJob{job, parent.Created})
				}
			}
			if isDeleteHook(job) {
				jobs.hooks = append(jobs.hooks, startedJob{job, job.Created})
			}
			if namespace != "" && len(job.Owners) == 0 && cleanupWords.In(job.Name) {
				for _, name := range runsOfWords(job.Name) {
					jobs.byName[name] = append(jobs.byName[name], startedJob{job, job.Created})
				}
			}
		}
		return jobs
	})
}

// runsOfWords returns each part of a name that starts and ends at a dash.
func runsOfWords(name string) []string {
	words := strings.Split(name, "-")
	var runs []string
	for start := range words {
		for end := start + 1; end <= len(words); end++ {
			runs = append(runs, strings.Join(words[start:end], "-"))
		}
	}
	return runs
}

// JobTroubles says why a Job does not complete, if its status or its newest Pod shows that.
func JobTroubles(v model.View, job *model.Object) []model.Evidence {
	body, _ := jobShape.Of(v, job)
	for _, name := range []string{"Failed", "Suspended"} {
		if held := body.Status.Conditions.Get(name); held.True() {
			return []model.Evidence{evidence.Trouble{Of: job.Ref(), Reason: held.Reason, Message: held.Message}}
		}
	}
	pod := newestPodOf(v, job)
	if pod == nil {
		return nil
	}
	health, _ := podHealthShape.Of(v, pod)
	if trouble, found := health.trouble(pod); found {
		return []model.Evidence{trouble}
	}
	if state, _ := read.Pod.Of(v, pod); state.Status.Phase == "Failed" {
		return []model.Evidence{evidence.Trouble{Of: pod.Ref(), Reason: state.Status.Phase}}
	}
	return nil
}

// StalledJobs returns those of an object's dependents that are Jobs which have not ended, and whose Pod cannot run.
func StalledJobs(v model.View, o *model.Object, dependents []*model.Object) []model.Evidence {
	jobs := model.Filter(dependents, func(dependent *model.Object) bool { return dependent.Is(kindJob) })
	var found []model.Evidence
	v.Optionally(func() {
		for _, job := range jobs[:min(len(jobs), fewPods)] {
			conditions := jobShape.Assumed(v, job).Status.Conditions
			if conditions.Get("Complete").True() || conditions.Get("Failed").True() {
				continue
			}
			if pod := newestPodOf(v, job); pod != nil {
				found = append(found, DownOperands(v, o, []*model.Object{pod})...)
			}
		}
	})
	return found
}

// JobSpeakers returns the logs of a Job's newest Pod.
func JobSpeakers(v model.View, job *model.Object) []model.LogWant {
	pod := newestPodOf(v, job)
	if pod == nil {
		return nil
	}
	return podSpeakers(v, pod)
}

func newestPodOf(v model.View, job *model.Object) *model.Object {
	if job.Is(model.KindPod) {
		return job
	}
	pods := podsOwnedBy(v, job)
	if len(pods) == 0 {
		return nil
	}
	return slices.MaxFunc(pods, byCreation)
}

func podsOwnedBy(v model.View, owner *model.Object) []*model.Object {
	if owner.Namespace == "" {
		return nil
	}
	var pods []*model.Object
	query := model.Query{Kind: model.KindPod, Namespace: owner.Namespace, Owner: owner.UID}
	v.Optionally(func() { pods, _ = v.List(query) })
	return pods
}

func byCreation(a, b *model.Object) int { return a.Created.Compare(b.Created) }
