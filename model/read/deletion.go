package read

import (
	"slices"
	"time"

	"github.com/limbo/limbo/model"
)

// Status is the part of any object that says how it is doing.
type Status struct {
	Status struct {
		Conditions model.Conditions `json:"conditions,omitempty"`
	} `json:"status,omitzero"`
}

// Settings is what a user has set on an object whose schema limbo does not know.
type Settings struct {
	Metadata struct {
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"metadata,omitzero"`
	Spec map[string]any `json:"spec,omitempty"`
}

// NamespaceBody holds the finalizer list that metadata does not show.
type NamespaceBody struct {
	Spec struct {
		Finalizers []string `json:"finalizers,omitempty"`
	} `json:"spec"`
}

// PodBody holds what decides whether a Pod gets a grace period.
type PodBody struct {
	Spec struct {
		NodeName     string `json:"nodeName,omitempty"`
		GraceSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty"`
	} `json:"spec"`
	Status struct {
		Phase string `json:"phase,omitempty"`
	} `json:"status"`
}

// Ended reports whether the Pod's phase is final.
func (b PodBody) Ended() bool { return b.Status.Phase == "Succeeded" || b.Status.Phase == "Failed" }

// The shapes that the API server's own handling of a deletion depends on.
var (
	Namespace = Declare[NamespaceBody](Kinds(model.KindNamespace))
	Pod       = Declare[PodBody](Kinds(model.KindPod))
)

var deletingStatus = Declare[Status]((*model.Object).Deleting)

// Conditions returns those of a deleting object.
func Conditions(v model.View, o *model.Object) model.Conditions {
	if o.NoStatus {
		return nil
	}
	return deletingStatus.Assumed(v, o).Status.Conditions
}

// Holds returns what keeps an object from going once it is deleted, each once.
func Holds(v model.View, o *model.Object) []model.Hold {
	var holds []model.Hold
	if o.Deleting() && o.Termination.Grace > 0 {
		holds = append(holds, model.Hold{Grace: true})
	}
	seen := map[model.Hold]bool{}
	add := func(finalizers []string, inSpec bool) {
		for _, finalizer := range finalizers {
			if hold := (model.Hold{Finalizer: finalizer, InSpec: inSpec}); !seen[hold] {
				seen[hold] = true
				holds = append(holds, hold)
			}
		}
	}
	if o.Is(model.KindNamespace) {
		add(SpecFinalizers(v, o), true)
	}
	add(o.Finalizers, false)
	return holds
}

// SpecFinalizers returns a Namespace's. One that cannot be read is taken to have the finalizer that
// the server gives to all, so that its contents are not taken to be safe.
func SpecFinalizers(v model.View, namespace *model.Object) []string {
	body, known := Namespace.Of(v, namespace)
	if !known {
		v.Assume(model.KindNamespace)
		return []string{model.FinalizerNamespace}
	}
	return body.Spec.Finalizers
}

// IgnoresDelete reports whether the server answers another DELETE of a deleting object with
// 200 and no change, whatever its policy.
func IgnoresDelete(v model.View, o *model.Object, graceSeconds *int64) bool {
	shortens := graceSeconds != nil && time.Duration(*graceSeconds)*time.Second < o.Termination.Grace
	return slices.ContainsFunc(Holds(v, o), func(hold model.Hold) bool { return hold.InSpec || hold.Grace && !shortens })
}

// Overdue reports whether an object has been deleting for longer than allowed.
func Overdue(v model.View, o *model.Object, allowed time.Duration) bool {
	return o.Deleting() && v.Past(o.Termination.Deadline.Add(allowed))
}

// Terminating reports whether a namespace is being deleted.
func Terminating(v model.View, namespace string) bool {
	o := Lookup(v, model.KindNamespace, "", namespace)
	return o != nil && o.Deleting()
}
