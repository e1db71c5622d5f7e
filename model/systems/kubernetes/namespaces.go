package kubernetes

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// deletesPodsFirst is the minor version from which nothing else in a namespace is deleted while a Pod is left.
const deletesPodsFirst = 33

// onlyPodsRemain is how earlier versions report a Pod that has outlasted its grace period.
var onlyPodsRemain = regexp.MustCompile(
	`, 1 remaining: unexpected items still remain in namespace: \S+ for gvr: /v1, Resource=pods$`)

// namespaceCleanup lists the real contents. The conditions miss live Pods and types that
// fail to delete, and lag behind, so they serve only for what a list cannot show.
func namespaceCleanup(v model.View, namespace *model.Object) model.Cleanup {
	contents, presence := v.List(model.Query{Namespace: namespace.Name})
	cleanup := model.Cleanup{Deletes: contents, Waits: model.WaitsOn(contents), Done: len(contents) == 0}
	pods := model.Filter(contents, read.Kinds(model.KindPod))
	if len(pods) > 0 && v.MinorVersion() >= deletesPodsFirst {
		cleanup.Deletes = pods
	}
	if cleanup.Done && presence == model.Found && !v.Partial() {
		return cleanup
	}

	conditions := read.Conditions(v, namespace)
	failure := conditions.Get("NamespaceDeletionContentFailure")
	if onlyPodsRemain.MatchString(failure.Message) {
		// The Pods themselves say more, if they can be seen.
		if len(pods) > 0 {
			return cleanup
		}
		v.Assume(model.KindPod)
	}
	if failure.True() {
		causes := slices.Concat(quotedRefusals(v, failure.Message, opDelete), quotedConversions(v, failure.Message))
		if len(causes) == 0 {
			causes = append(causes, controllers.Failure(namespace, evidence.Message{Text: failure.Message}))
		}
		if cleanup.Done && presence == model.Unreadable && !v.Partial() {
			// The condition may be out of date, and no list shows whether it is.
			v.Assume(model.Kind{})
		}
		cleanup.Waits = append(cleanup.Waits, model.Because(causes...)...)
	}
	remaining := conditions.Get("NamespaceContentRemaining")
	if remaining.True() && len(cleanup.Waits) == 0 && hidesContents(v) {
		cleanup.Waits = model.Because(model.Cause{
			Reason:     model.HiddenContents,
			Finalizer:  model.FinalizerNamespace,
			Confidence: model.Unknown,
			Evidence: []model.Evidence{
				evidence.Message{Text: remaining.Message},
				evidence.Message{Text: conditions.Get("NamespaceFinalizersRemaining").Message},
			},
			Fixes: []model.Fix{model.Advice(model.FixInspect, model.Describe, namespace.Ref())},
		})
	}
	return cleanup
}

func hidesContents(v model.View) bool {
	return v.Partial() || slices.ContainsFunc(v.Gaps(), model.Gap.OfType)
}

// missingNamespace reports whether a namespace is known not to exist. The server never deletes its own.
func missingNamespace(v model.View, name string) bool {
	if slices.Contains([]string{"", "default", "kube-system", "kube-public"}, name) {
		return false
	}
	_, presence := v.Get(model.Key{Kind: model.KindNamespace, Name: name})
	return presence == model.Absent
}

func createNamespace(v model.View, name string) []model.Fix {
	t := &model.Type{Version: "v1", Kind: model.KindNamespace.Kind, Resource: "namespaces", Context: v.Origin().Label}
	manifest := fmt.Appendf(nil, `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":%s}}`, model.JSON(name))
	step := model.CreateStep(t, model.Key{Name: name}, manifest)
	return []model.Fix{model.NewFix(model.FixCreateNamespace, step)}
}

// strandedCauses finds a namespace that is gone, in which an object can be deleted but not updated.
func strandedCauses(v model.View, request admission) []model.Cause {
	name := request.object.Namespace
	if request.operation != opUpdate || !missingNamespace(v, name) {
		return nil
	}
	return []model.Cause{{
		Reason:     model.NamespaceMissing,
		Subject:    model.RefTo(model.Key{Kind: model.KindNamespace, Name: name}, "v1"),
		Confidence: read.Absence(v),
		Fixes:      createNamespace(v, name),
	}}
}

// Orphans implements model.System, for what a forced Namespace left behind.
func (System) Orphans(v model.View, namespace string) []model.Orphan {
	var orphans []model.Orphan
	for _, name := range v.Namespaces() {
		if namespace != "" && name != namespace || !missingNamespace(v, name) {
			continue
		}
		cause := model.Cause{Reason: model.NamespaceGone, Confidence: read.Absence(v), Fixes: createNamespace(v, name)}
		stranded, _ := v.List(model.Query{Namespace: name})
		for _, o := range stranded {
			cause.Subject = o.Ref()
			orphans = append(orphans, model.Orphan{Cause: cause})
		}
	}
	return orphans
}
