// Package helm knows which release, chart or ONAP instance an object came with, and what
// an unfinished uninstall leaves. Helm has no controller, so it holds nothing itself.
package helm

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
)

const (
	releaseAnnotation   = "meta.helm.sh/release-name"
	namespaceAnnotation = "meta.helm.sh/release-namespace"
	policyAnnotation    = "helm.sh/resource-policy"
	hookAnnotation      = "helm.sh/hook"
	managedByLabel      = "app.kubernetes.io/managed-by"
	chartLabel          = "helm.sh/chart"
	// ONAP renders charts without Helm's own marks, and labels the objects with its instance.
	instanceLabel = "k8splugin.io/rb-instance-id"
)

// System is Helm, and ONAP's use of it.
type System struct{ model.Passive }

var annotations = []string{releaseAnnotation, namespaceAnnotation, policyAnnotation, hookAnnotation}

// Profile implements model.System.
func (s System) Profile() model.Profile {
	return model.Profile{Name: "helm", Annotations: annotations, Package: packageOf, Installer: s}
}

// release needs the label too, since ReplicaSets inherit the annotations from their Deployment.
func release(o *model.Object) string {
	if o.Labels.Get(managedByLabel) != "Helm" {
		return ""
	}
	return o.Annotations.Get(releaseAnnotation)
}

// chartVersion finds where the version starts. Both halves may hold dashes, and the label is cut at 63.
var chartVersion = regexp.MustCompile(`-v?\d+(\.\d+\.\d+([-_].*)?|(\.\d*)*)$`)

func packageOf(o *model.Object) model.Package {
	installed := model.Package{Release: cmp.Or(release(o), o.Labels.Get(instanceLabel))}
	if chart := o.Labels.Get(chartLabel); chart != "" {
		installed.Chart = chartVersion.ReplaceAllString(chart, "")
	}
	return installed
}

// Facts implements model.System.
func (System) Facts(_ model.View, o *model.Object) []model.Fact {
	var facts []model.Fact
	add := func(name, value, source string) {
		if value != "" {
			facts = append(facts, model.Fact{Ref: o.Ref(), Name: name, Value: value, Source: source})
		}
	}
	add("release", release(o), "in namespace "+o.Annotations.Get(namespaceAnnotation))
	add("chart", o.Labels.Get(chartLabel), "")
	add("ONAP instance", o.Labels.Get(instanceLabel), "")
	add("resource policy", o.Annotations.Get(policyAnnotation), "advice to Helm alone")
	return facts
}

func isRecord(o *model.Object) bool {
	return o.Is(model.KindSecret) && o.Labels.Get("owner") == "helm"
}

func revision(record *model.Object) int {
	number, _ := strconv.Atoi(record.Labels.Get("version"))
	return number
}

// Orphans implements model.System, for releases whose uninstall has stopped. It goes by
// the labels of the release records, whose data is never read.
func (System) Orphans(v model.View, namespace string) []model.Orphan {
	var orphans []model.Orphan
	uninstalling := read.Labelled(v, model.KindSecret, namespace, "status", "uninstalling")
	for _, record := range model.Filter(uninstalling, isRecord) {
		name := record.Labels.Get("name")
		superseded := slices.ContainsFunc(
			read.Labelled(v, model.KindSecret, record.Namespace, "name", name),
			func(other *model.Object) bool {
				return isRecord(other) && revision(other) > revision(record)
			},
		)
		if superseded {
			continue
		}
		left := evidence.Release{Name: name}
		if seconds, err := strconv.ParseInt(record.Labels.Get("modifiedAt"), 10, 64); err == nil {
			left.Since = time.Unix(seconds, 0)
		}
		var troubles []model.Evidence
		if hook := pendingHook(v, record, left); hook != nil {
			left.Hook, troubles = hook.Ref(), controllers.JobTroubles(v, hook)
		}
		orphans = append(orphans, model.Orphan{Cause: model.Cause{
			Reason:  model.UninstallUnfinished,
			Subject: record.Ref(),
			// The same state shows while a helm uninstall --wait is running.
			Confidence: model.Likely,
			Evidence:   append([]model.Evidence{left}, troubles...),
			Fixes: []model.Fix{
				model.Advice(model.FixUninstall, model.HelmUninstall, model.Ref{Namespace: record.Namespace, Name: name}),
			},
		}})
	}
	return orphans
}

// pendingHook returns the Job that an uninstall has stopped at, or nil. Helm writes the record as it starts a hook.
func pendingHook(v model.View, record *model.Object, left evidence.Release) *model.Object {
	if !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	names := read.Once(v, "helm.releases in "+record.Namespace, func() []string {
		var names []string
		for _, other := range read.Labelled(v, model.KindSecret, record.Namespace, "owner", "helm") {
			names = append(names, other.Labels.Get("name"))
		}
		return slices.Sorted(slices.Values(names))
	})
	// Those that start with the name and a dash sort before the name and a dot.
	from, _ := slices.BinarySearch(names, left.Name+"-")
	to, _ := slices.BinarySearch(names, left.Name+".")
	hook := controllers.UnfinishedHook(v, record.Namespace, left.Name, names[from:to])
	if hook == nil || hook.Created.Before(left.Since.Add(-time.Hour)) {
		return nil
	}
	return hook
}

// Advise implements model.System.
func (System) Advise(_ model.View, plan *model.Plan) []model.Note {
	var notes []model.Note
	// Helm takes any value of the annotation for "keep".
	kept := model.Filter(plan.Forecast.Doomed(), func(o *model.Object) bool { return o.Annotations.Has(policyAnnotation) })
	if len(kept) > 0 {
		notes = append(notes, model.Note{
			Text: phrase.Names(kept) + ": marked " + policyAnnotation + ": keep, which only Helm honours. " +
				"This deletes it all the same.",
		})
	}
	for step := range plan.StepsOf(model.VerbDelete) {
		if isRecord(step.Object) {
			notes = append(notes, model.Note{
				Level: model.Wide,
				Text: "This is Helm's record of release " + step.Object.Labels.Get("name") +
					": without it, the release's objects are abandoned.",
			})
		}
	}
	return notes
}
