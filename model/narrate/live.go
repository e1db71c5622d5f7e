package narrate

import (
	"cmp"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/phrase"
)

// LiveDocument is what why says of an object that is not being deleted, in JSON.
type LiveDocument struct {
	Ref        model.Ref           `json:"object"`
	Finalizers []FinalizerDocument `json:"finalizers"`
	Owners     []model.Ref         `json:"owners"`
}

// FinalizerDocument says who removes one finalizer.
type FinalizerDocument struct {
	Name       string      `json:"name"`
	Controller model.Ref   `json:"controller,omitzero"`
	Class      model.Class `json:"class,omitempty"`
	Summary    string      `json:"summary"`
}

// NewLiveDocument words a live object's finalizers.
func NewLiveDocument(r *model.Report, o *model.Object, releasers []model.Releaser) *LiveDocument {
	live := &LiveDocument{Ref: o.Ref(), Finalizers: []FinalizerDocument{}, Owners: []model.Ref{}}
	for _, owner := range o.Owners {
		live.Owners = append(live.Owners, owner.Ref)
	}
	for _, releaser := range releasers {
		finalizer := FinalizerDocument{Name: releaser.Finalizer, Summary: removedBy(r, releaser)}
		if controller := releaser.Controller; controller != nil {
			finalizer.Controller, finalizer.Class = controller.Subject, controller.Class()
		}
		live.Finalizers = append(live.Finalizers, finalizer)
	}
	return live
}

func removedBy(r *model.Report, releaser model.Releaser) string {
	controller := releaser.Controller
	if controller == nil {
		return "removed by " + cmp.Or(releaser.Entry.Owner, "the control plane")
	}
	sure := "removed by "
	if controller.Confidence != model.Certain {
		sure = "likely removed by "
	}
	switch {
	case controller.Reason == model.PodsReady:
		return sure + controller.Subject.String() + ", which is running"
	case controller.Reason == model.LeaseRenewed:
		return sure + "the holder of " + leading[evidence.Lease](controller).Lease.String() + ", which is running"
	case controller.Subject.Name != "":
		return sure + controller.Subject.String() + ": " + strings.TrimPrefix(Summary(r, controller),
			controller.Subject.Path()+" ")
	}
	return Summary(r, controller)
}

// Lines lists the finalizers and the owners.
func (live *LiveDocument) Lines() []Line {
	const most = 10
	var finalizers []string
	for _, finalizer := range live.Finalizers {
		finalizers = append(finalizers, "finalizer "+finalizer.Name+": "+finalizer.Summary)
	}
	if len(finalizers) == 0 {
		finalizers = []string{"no finalizer"}
	}
	owners := Labelled(Dim.Say("Owners"), Plain.Say(cmp.Or(phrase.Names(live.Owners), "none")))
	return append(list(Dim.Say("Held by"), Plain, first(finalizers, most)), owners)
}
