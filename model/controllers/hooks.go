package controllers

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

// installation is where an object that stands for a chart or an application puts that, and under which name.
type installation struct {
	Spec struct {
		ReleaseName     string `json:"releaseName,omitempty"`
		TargetNamespace string `json:"targetNamespace,omitempty"`
		Destination     struct {
			Namespace string `json:"namespace,omitempty"`
		} `json:"destination,omitzero"`
	} `json:"spec,omitzero"`
}

var installationShape = read.Declare[installation](func(o *model.Object) bool { return o.Deleting() && installs(o) })

var installers = naming.NewSet("helm argocd")

// installs reports whether an object's API group or one of its finalizers is named for a tool that runs hooks.
func installs(o *model.Object) bool {
	return !o.Type.BuiltIn() && (installers.In(o.Type.Group) || slices.ContainsFunc(o.Finalizers, installers.In))
}

// deleteHook matches the hooks of a deletion, as Helm and Argo CD spell them.
var deleteHook = regexp.MustCompile(`(?i)\b(pre|post)-?delete\b`)

// SpeaksOfHook reports whether an error is about a hook of a deletion.
func SpeaksOfHook(text string) bool { return deleteHook.MatchString(text) }

// hookJobs returns the Jobs that Helm or Argo CD runs as the hooks of an object's deletion. They have no owner.
func hookJobs(v model.View, o *model.Object) []startedJob {
	if !installs(o) {
		// It may be named as the release that it is a part of, and waits for none of that one's hooks.
		return nil
	}
	spec := installationShape.Assumed(v, o).Spec
	namespace := cmp.Or(spec.TargetNamespace, spec.Destination.Namespace, o.Namespace)
	// Flux puts the target namespace before the name of a release, and Argo CD that of an Application.
	names := []string{o.Name, spec.ReleaseName, spec.TargetNamespace + "-" + o.Name, o.Namespace + "_" + o.Name}
	var jobs jobIndex
	v.Optionally(func() { jobs = indexJobs(v, namespace) })
	return slices.DeleteFunc(slices.Clone(jobs.hooks), func(hook startedJob) bool { return !isHookOf(hook.job, names) })
}

// UnfinishedHook returns the newest Job that is a delete hook of a release, unless that has completed, or nil.
// Neighbours are the releases whose names start with its own.
func UnfinishedHook(v model.View, namespace, release string, neighbours []string) *model.Object {
	var jobs jobIndex
	v.Optionally(func() { jobs = indexJobs(v, namespace) })
	return newestUnlessComplete(v, jobs.hooks, func(hook startedJob) bool {
		return isHookOf(hook.job, []string{release}) && !isHookOf(hook.job, neighbours)
	})
}

func isDeleteHook(job *model.Object) bool {
	return SpeaksOfHook(job.Annotations.Get("helm.sh/hook") + "," + job.Annotations.Get("argocd.argoproj.io/hook"))
}

// isHookOf goes by a Job's own name only where no mark says whose it is.
func isHookOf(job *model.Object, names []string) bool {
	application, _, _ := strings.Cut(job.Annotations.Get("argocd.argoproj.io/tracking-id"), ":")
	marked := cmp.Or(application, job.Labels.Get("argocd.argoproj.io/instance"),
		job.Labels.Get("app.kubernetes.io/instance"), job.Labels.Get("release"))
	if marked != "" {
		return slices.Contains(names, marked)
	}
	return slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(job.Name, name+"-") })
}
