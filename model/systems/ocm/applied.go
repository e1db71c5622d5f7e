package ocm

import (
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
)

// The rules in this file look at a spoke, where the agent keeps an AppliedManifestWork for each work.

type appliedWorkBody struct {
	Spec struct {
		WorkName string    `json:"manifestWorkName"`
		AgentID  model.UID `json:"agentID,omitempty"`
	} `json:"spec"`
	Status struct {
		Applied       []resourceRef `json:"appliedResources,omitempty"`
		EvictionStart time.Time     `json:"evictionStartTime,omitzero"`
	} `json:"status"`
}

// appliedWork finds the agent's own record of a work, which shows where hub and spoke are one cluster.
func appliedWork(v model.View, work *model.Object, body workBody) *model.Object {
	for _, applied := range read.All(v, kindAppliedWork, "") {
		if !applied.Deleting() || !strings.HasSuffix(applied.Name, "-"+work.Name) {
			continue
		}
		// Works for other clusters can have the same name.
		record := appliedWorkShape.Assumed(v, applied)
		if record.Spec.WorkName == work.Name &&
			slices.ContainsFunc(body.remaining(),
				func(r resourceRef) bool { return slices.Contains(record.Status.Applied, r) }) {
			return applied
		}
	}
	return nil
}

// promptly is how long a healthy agent may take to send its deletes.
const promptly = 10 * time.Second

// appliedCleanup waits for what the work applied, and never for the dependents of that.
func appliedCleanup(v model.View, applied *model.Object) model.Cleanup {
	var cleanup model.Cleanup
	for _, o := range appliedObjects(v, applied) {
		_, owned := o.OwnedBy(applied.UID)
		switch {
		case o.Deleting():
			cleanup.Waits = append(cleanup.Waits, model.Wait{On: o})
		case owned && len(appliers(v, o)) == 1 && read.Overdue(v, applied, promptly):
			cleanup.Sends = append(cleanup.Sends, model.Request{Object: o, Verb: model.VerbDelete})
		}
	}
	cleanup.AskController = len(cleanup.Waits) == 0
	return cleanup
}

func appliedObjects(v model.View, applied *model.Object) []*model.Object {
	body := appliedWorkShape.Assumed(v, applied)
	var objects []*model.Object
	for _, ref := range body.Status.Applied {
		for _, t := range v.Types() {
			if t.Group != ref.Group || t.Resource != ref.Resource {
				continue
			}
			if o := read.Lookup(v, t.GroupKind(), ref.Namespace, ref.Name); o != nil {
				objects = append(objects, o)
			}
		}
	}
	return objects
}

type klusterletBody struct {
	Spec struct {
		ClusterName string `json:"clusterName,omitempty"`
		Deploy      struct {
			Mode string `json:"mode,omitempty"`
		} `json:"deployOption,omitzero"`
		Work struct {
			EvictionGrace string `json:"appliedManifestWorkEvictionGracePeriod,omitempty"`
		} `json:"workConfiguration,omitzero"`
	} `json:"spec"`
}

var (
	appliedWorkShape = read.Declare[appliedWorkBody](read.Kinds(kindAppliedWork))
	klusterletShape  = read.Declare[klusterletBody](read.Kinds(kindKlusterlet))
)

// evictionGrace is how long the agent waits for a missing work to come back.
func evictionGrace(v model.View) time.Duration {
	for _, klusterlet := range read.All(v, kindKlusterlet, "") {
		if grace, err := time.ParseDuration(klusterletShape.Assumed(v, klusterlet).Spec.Work.EvictionGrace); err == nil {
			return grace
		}
	}
	return time.Hour
}

// eviction reports what the agent is going to delete, because the hub no longer has its work.
func eviction(v model.View, applied *model.Object) (evidence.Eviction, bool) {
	const never = 100 * 365 * 24 * time.Hour
	if applied.Deleting() || applied.NoStatus {
		return evidence.Eviction{}, false
	}
	body, _ := appliedWorkShape.Of(v, applied)
	if body.Status.EvictionStart.IsZero() {
		return evidence.Eviction{}, false
	}
	grace := evictionGrace(v)
	pending := evidence.Eviction{Work: body.Spec.WorkName, At: body.Status.EvictionStart.Add(grace)}
	for _, ref := range body.Status.Applied {
		pending.Objects = append(pending.Objects, ref.String())
	}
	return pending, grace < never
}

func pendingEvictions(v model.View) []model.Orphan {
	var orphans []model.Orphan
	for _, applied := range read.Visible(v, kindAppliedWork, "") {
		if pending, found := eviction(v, applied); found {
			orphans = append(orphans, model.Orphan{Cause: model.Cause{
				Reason:     model.EvictionPending,
				Subject:    applied.Ref(),
				Confidence: model.Certain,
				Evidence:   []model.Evidence{pending},
				Fixes:      []model.Fix{model.Advice(model.FixRestore, model.LookAtManifest, applied.Ref())},
			}})
		}
	}
	return orphans
}

// appliers returns the agent's records that own an object, or the object if it is one.
func appliers(v model.View, o *model.Object) []*model.Object {
	if o.Is(kindAppliedWork) {
		return []*model.Object{o}
	}
	var found []*model.Object
	for _, owner := range o.Owners {
		if owner.Key().Kind != kindAppliedWork {
			continue
		}
		if applied := read.Lookup(v, kindAppliedWork, "", owner.Name); applied != nil {
			found = append(found, applied)
		}
	}
	return found
}

// spokeFacts says which work has put an object on this cluster, and whether it is about to be evicted.
func spokeFacts(v model.View, o *model.Object) []model.Fact {
	var facts []model.Fact
	for _, applied := range appliers(v, o) {
		work := "ManifestWork " + appliedWorkShape.Assumed(v, applied).Spec.WorkName
		facts = append(facts, model.Fact{Ref: o.Ref(), Name: "applied from", Value: work, Source: "on the hub"})
		if pending, found := eviction(v, applied); found {
			facts = append(facts, model.Fact{
				Ref:   o.Ref(),
				Name:  "evicted at",
				Value: pending.At.UTC().Format(time.RFC3339),
				Source: "the hub no longer has that work, so the agent then deletes " + phrase.Few(pending.Objects) +
					"; creating the work again stops that",
				Surprising: true,
			})
		}
	}
	return facts
}

// worksThatApply names those from which the agent applies an object again, for as long as the hub has them.
func worksThatApply(v model.View, o *model.Object) []string {
	var works []string
	for _, applied := range model.Live(appliers(v, o)) {
		if _, evicted := eviction(v, applied); !evicted {
			works = append(works, appliedWorkShape.Assumed(v, applied).Spec.WorkName)
		}
	}
	return works
}

func comebackNotes(v model.View, o *model.Object) []model.Note {
	var notes []model.Note
	for _, work := range worksThatApply(v, o) {
		notes = append(notes, model.Note{
			Level: model.Wide,
			Text: "The hub will put " + o.String() + " back: OCM's agent applies it from ManifestWork " + work +
				". Delete or edit that work, on the hub.",
		})
	}
	return notes
}

// undoingNotes is for a change, which a work with another update strategy leaves be.
func undoingNotes(v model.View, o *model.Object) []model.Note {
	var notes []model.Note
	for _, work := range worksThatApply(v, o) {
		notes = append(notes, model.Note{
			Level: model.Ordinary,
			Text: "The hub may undo this: OCM's agent applies " + o.String() + " from ManifestWork " + work +
				". Edit that work, on the hub.",
		})
	}
	return notes
}

// singletonAgent reports the one agent of a Klusterlet in Singleton mode, if that has stopped.
func singletonAgent(v model.View) []model.Cause {
	if lease := read.Lookup(v, model.KindLease, agentNamespace, "klusterlet-agent-lock"); lease != nil {
		if cause, _ := controllers.LeaseCause(v, lease); cause.Reason == model.LeaseExpired {
			cause.Finalizer = appliedWorkCleanup
			return []model.Cause{cause}
		}
	}
	return nil
}
