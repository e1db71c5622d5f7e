package kubernetes

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
)

// namespaceWaits lists the real contents. The conditions miss live Pods and types that
// fail to delete, and lag behind, so they serve only for what a list cannot show.
func namespaceWaits(v model.View, namespace *model.Object) []model.Wait {
	contents, presence := v.List(model.Query{Namespace: namespace.Name})
	waits := model.WaitsOn(contents)
	if len(contents) == 0 && presence == model.Found && !v.Partial() {
		return nil
	}
	conditions := model.ConditionsOf(v, namespace)
	if failure := conditions.Get("NamespaceDeletionContentFailure"); failure.True() {
		causes := slices.Concat(quotedRefusals(v, failure.Message, opDelete), quotedConversions(v, failure.Message))
		if len(causes) == 0 {
			causes = append(causes, controllers.Failure(v, namespace, failure.Message))
		}
		waits = append(waits, model.Because(causes...)...)
	}
	if remaining := conditions.Get("NamespaceContentRemaining"); remaining.True() && len(waits) == 0 && hidesContents(v) {
		return model.Because(model.Cause{
			Class: model.Unexplained, Confidence: model.Unknown, Finalizer: model.FinalizerNamespace,
			Summary:  "the namespace holds objects that limbo cannot see",
			Evidence: []string{remaining.Message, conditions.Get("NamespaceFinalizersRemaining").Message},
			Remedy: model.Remedy{
				Text:    "Look at the types that its conditions name, with the right to list them.",
				Command: v.Shell().On(namespace, "describe"),
			},
		})
	}
	return waits
}

func hidesContents(v model.View) bool {
	return v.Partial() || slices.ContainsFunc(v.Gaps(), model.Gap.OfType)
}

type apiServiceBody struct {
	Spec struct {
		Service *serviceRef `json:"service,omitempty"`
	} `json:"spec"`
	model.StatusBody
}

var staleGroupVersion = regexp.MustCompile(`([a-z0-9.-]+)/(v[a-z0-9]+): `)

// unavailableAPIs finds the APIs that keep every Namespace from finishing, even an empty one.
func unavailableAPIs(v model.View, namespace *model.Object) []model.Cause {
	causes := model.Once(v, "kubernetes.apis", func() []model.Cause {
		var causes []model.Cause
		for _, api := range model.All(v, model.KindAPIService, "") {
			if api.Labels.Has("kube-aggregator.kubernetes.io/automanaged") {
				continue
			}
			body, _ := model.Read[apiServiceBody](v, api)
			if available := body.Status.Conditions.Get("Available"); available.Status == "False" {
				causes = append(causes, apiCause(v, api.Ref(), model.Certain, available))
			}
		}
		return causes
	})
	// The namespace controller's word stands in for an APIService that cannot be read, or that hangs.
	failure := model.ConditionsOf(v, namespace).Get("NamespaceDeletionDiscoveryFailure")
	if len(causes) > 0 || !failure.True() {
		return causes
	}
	for _, match := range staleGroupVersion.FindAllStringSubmatch(failure.Message, -1) {
		key := model.Key{Kind: model.KindAPIService, Name: match[2] + "." + match[1]}
		if api, presence := v.Get(key); api != nil {
			causes = append(causes, apiCause(v, api.Ref(), model.Likely, failure))
		} else if presence != model.Absent || v.Partial() {
			causes = append(causes, apiCause(v, model.RefTo(key, "v1"), model.Likely, failure))
		}
	}
	return causes
}

func apiCause(v model.View, api model.Ref, confidence model.Confidence, witness model.Condition) model.Cause {
	reasons := map[string]string{
		"ServiceNotFound":   "its Service is missing",
		"EndpointsNotFound": "its Service has no endpoints",
		"MissingEndpoints":  "its Service has no endpoints",
	}
	return model.Cause{
		Class: model.APIUnavailable, Subject: api, Confidence: confidence,
		Summary:  cmp.Or(reasons[witness.Reason], "it does not answer") + "; no namespace can finish",
		Evidence: []string{witness.String()},
		Remedy: model.Remedy{
			Text: "Restore the server behind it. If that is gone for good, delete the APIService: " +
				"every waiting namespace then finishes, and what that API stored is not cleaned up.",
			Command: v.Shell().Kubectl("delete", "apiservice/"+api.Name),
		},
	}
}

// missingNamespace reports whether a namespace is known not to exist. The server never deletes its own.
func missingNamespace(v model.View, name string) bool {
	if slices.Contains([]string{"", "default", "kube-system", "kube-public"}, name) {
		return false
	}
	_, presence := v.Get(model.Key{Kind: model.KindNamespace, Name: name})
	return presence == model.Absent
}

func recreateNamespace(v model.View, name string) model.Remedy {
	return model.Remedy{
		Text:    "Create the namespace again, which makes its objects writable. Let them finish, then delete it.",
		Command: v.Shell().Kubectl("create", "namespace", name),
	}
}

func strandedCauses(v model.View, o *model.Object) []model.Cause {
	if !missingNamespace(v, o.Namespace) {
		return nil
	}
	confidence, absence := model.Absence(v)
	return []model.Cause{{
		Class: model.MissingDependency, Confidence: confidence,
		Subject:  model.RefTo(model.Key{Kind: model.KindNamespace, Name: o.Namespace}, "v1"),
		Summary:  absence + ", so no finalizer in it can be removed",
		Evidence: []string{"the server answers 404 to any update in a namespace that is gone"},
		Remedy:   recreateNamespace(v, o.Namespace),
	}}
}

// Orphans implements model.OrphanFinder, for what a forced Namespace left behind.
func (System) Orphans(v model.View, namespace string) []model.Orphan {
	confidence, absence := model.Absence(v)
	var orphans []model.Orphan
	for _, name := range v.Namespaces() {
		if namespace != "" && name != namespace || !missingNamespace(v, name) {
			continue
		}
		stranded, _ := v.List(model.Query{Namespace: name})
		for _, o := range stranded {
			orphans = append(orphans, model.Orphan{
				Ref: o.Ref(), Confidence: confidence, Reason: "its namespace " + absence, Remedy: recreateNamespace(v, name),
			})
		}
	}
	return orphans
}
