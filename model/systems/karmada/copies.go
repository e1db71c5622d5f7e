package karmada

import "github.com/limbo/limbo/model"

// The rules in this file look at a member, where each Work has a copy.

// workOf names the Work on the hub that manages a copy. A ReplicaSet inherits the annotations, so the label decides.
func workOf(o *model.Object) (model.Ref, bool) {
	key, marked := marked(o, kindWork)
	return model.RefTo(key, "v1alpha1"), marked && o.Labels.Get(managedLabel) == "true" && !o.Is(kindWork)
}

func copyFacts(o *model.Object) []model.Fact {
	work, managed := workOf(o)
	if (hub{}).Released(o) {
		return []model.Fact{{
			Ref: o.Ref(), Name: "preserved by Karmada", Value: "no longer managed", Source: "to be rid of it, delete it here",
		}}
	}
	if !managed {
		return nil
	}
	return []model.Fact{{Ref: o.Ref(), Name: "propagated by Karmada", Value: work.String(), Source: "on the hub"}}
}

// comebackNotes warns that a copy which is deleted on its member is made again.
func comebackNotes(o *model.Object) []model.Note {
	work, managed := workOf(o)
	if !managed || o.Deleting() {
		return nil
	}
	return []model.Note{{
		Level: model.Wide,
		Text: "The hub will put " + o.String() + " back within a second: Karmada creates it again from " + work.String() +
			". Delete its template on the hub.",
	}}
}

// undoingNotes warns that a copy which is changed on its member is written again. A field may be set to be retained.
func undoingNotes(o *model.Object) []model.Note {
	work, managed := workOf(o)
	if !managed || o.Deleting() {
		return nil
	}
	return []model.Note{{
		Level: model.Ordinary,
		Text: "The hub may undo this: Karmada applies " + o.String() + " from " + work.String() +
			". Change its template on the hub.",
	}}
}
