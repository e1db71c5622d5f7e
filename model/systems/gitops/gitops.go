// Package gitops knows when Argo CD or Flux will undo a deletion or a fix, and when a sync holds a deletion up.
package gitops

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
)

var (
	kindApplication   = model.Kind{Group: "argoproj.io", Kind: "Application"}
	kindKustomization = model.Kind{Group: "kustomize.toolkit.fluxcd.io", Kind: "Kustomization"}
	kindHelmRelease   = model.Kind{Group: "helm.toolkit.fluxcd.io", Kind: "HelmRelease"}
)

const (
	trackingAnnotation = "argocd.argoproj.io/tracking-id"
	hookAnnotation     = "argocd.argoproj.io/hook"
)

// System is Argo CD and Flux. Their finalizers are in the catalogue.
type System struct{ model.Passive }

// Profile implements model.System.
func (System) Profile() model.Profile {
	return model.Profile{Name: "gitops", Annotations: []string{trackingAnnotation, hookAnnotation}, Awaits: runningSync}
}

type syncBody struct {
	Spec struct {
		Suspend bool `json:"suspend,omitempty"`
		Drift   struct {
			Mode string `json:"mode,omitempty"`
		} `json:"driftDetection,omitzero"`
		Sync struct {
			Automated *struct {
				Enabled  *bool `json:"enabled,omitempty"`
				SelfHeal bool  `json:"selfHeal,omitempty"`
			} `json:"automated,omitempty"`
		} `json:"syncPolicy,omitzero"`
	} `json:"spec"`
}

var syncShape = read.Declare[syncBody](read.Kinds(kindApplication, kindKustomization, kindHelmRelease))

// applier names what applies an object. Its namespace is empty where the marks do not say.
// Argo CD's older mark is a label that Helm charts set too, which counts only if such an Application exists.
func applier(o *model.Object) (key model.Key, sure bool) {
	for _, kind := range []model.Kind{kindKustomization, kindHelmRelease} {
		if name := o.Labels.Get(kind.Group + "/name"); name != "" {
			return model.Key{Kind: kind, Namespace: o.Labels.Get(kind.Group + "/namespace"), Name: name}, true
		}
	}
	// The annotation names its own object, so that a copy of it means nothing.
	application, tracked, _ := strings.Cut(o.Annotations.Get(trackingAnnotation), ":")
	if !strings.HasPrefix(tracked, o.Type.Group+"/"+o.Type.Kind+":") || !strings.HasSuffix(tracked, "/"+o.Name) {
		application = o.Labels.Get("argocd.argoproj.io/instance")
	}
	key = model.Key{Kind: kindApplication, Name: cmp.Or(application, o.Labels.Get("app.kubernetes.io/instance"))}
	if namespace, name, qualified := strings.Cut(key.Name, "_"); qualified {
		key.Namespace, key.Name = namespace, name
	}
	return key, application != ""
}

// Advise implements model.System.
func (System) Advise(v model.View, plan *model.Plan) []model.Note {
	return append(comebackNotes(v, plan), undoingNotes(plan)...)
}

// undoingNotes warns that a change lasts only until its object is applied again, if the manifest has that field.
func undoingNotes(plan *model.Plan) []model.Note {
	var notes []model.Note
	for _, o := range plan.Reconfigured() {
		if key, sure := applier(o); sure && !o.Deleting() && len(o.Owners) == 0 {
			notes = append(notes, model.Note{
				Level: model.Ordinary,
				Text: toolOf(key) + " may undo this: " + key.Kind.Kind + " " + key.Name + " applies " + o.String() +
					". Change its source too.",
			})
		}
	}
	return notes
}

func toolOf(applier model.Key) string {
	if applier.Kind == kindApplication {
		return "Argo CD"
	}
	return "Flux"
}

func comebackNotes(v model.View, plan *model.Plan) []model.Note {
	type mark struct {
		model.Key
		sure bool
	}
	var marks []mark
	applied := map[mark][]model.Ref{}
	leaving := map[model.UID]bool{}
	for _, o := range plan.Forecast.Doomed() {
		leaving[o.UID] = true
		key, sure := applier(o)
		if m := (mark{key, sure}); key.Name != "" && len(o.Owners) == 0 {
			if applied[m] = append(applied[m], o.Ref()); len(applied[m]) == 1 {
				marks = append(marks, m)
			}
		}
	}
	var notes []model.Note
	for _, m := range marks {
		v.Optionally(func() {
			if text := comeback(v, m.Key, m.sure, leaving); text != "" {
				notes = append(notes, model.Note{Level: model.Wide, Text: fmt.Sprintf(text, phrase.Tally(applied[m]))})
			}
		})
	}
	return notes
}

// comeback says when the objects, for which %s stands, come back. It is empty if they do not.
func comeback(v model.View, key model.Key, sure bool, leaving map[model.UID]bool) string {
	tool := toolOf(key)
	all, _ := v.List(model.Query{Kind: key.Kind, Namespace: key.Namespace})
	found := model.Filter(all, func(o *model.Object) bool { return o.Name == key.Name })
	if len(found) == 0 {
		if !sure {
			return ""
		}
		return tool + " may put %s back: limbo cannot see " + key.Kind.Kind + " " + strings.ReplaceAll(key.Name, "%", "%%") +
			", which may be on another cluster."
	}
	manager := found[0]
	body, known := syncShape.Of(v, manager)
	spec, automated := body.Spec, body.Spec.Sync.Automated
	heals := automated != nil && automated.SelfHeal && (automated.Enabled == nil || *automated.Enabled)
	switch {
	case manager.Deleting() || leaving[manager.UID]:
		return ""
	case !known:
		return tool + " may put %s back, from " + manager.String() + "."
	case spec.Suspend:
		return tool + " will put %s back when " + manager.String() + " is resumed."
	case heals, manager.Is(kindKustomization), spec.Drift.Mode == "enabled":
		return tool + " will put %s back. Take that out of " + manager.String() + " first, or suspend it."
	}
	return tool + " will put %s back when " + manager.String() + " next syncs or upgrades."
}
