package karmada

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/members"
	"github.com/limbo/limbo/model/read"
)

// hub implements model.Hub.
type hub struct{}

func (hub) HasMember(v model.View, name string) bool {
	return read.Lookup(v, kindCluster, "", name) != nil
}

func (hub) ProxyPath(name string) string {
	return "/apis/cluster.karmada.io/v1alpha1/clusters/" + name + "/proxy"
}

func (hub) Manages(o *model.Object) bool {
	_, managed := workOf(o)
	return managed
}

// Released leaves out a ReplicaSet, which inherits the annotation.
func (hub) Released(o *model.Object) bool {
	return o.Annotations.Has(conflictAnnotation) && !o.Labels.Has(managedLabel) && len(o.Owners) == 0
}

// Holders lists every member: a Work goes as soon as its member has accepted the delete.
func (hub) Holders(v model.View) []string {
	var names []string
	v.Optionally(func() {
		for _, cluster := range read.Visible(v, kindCluster, "") {
			names = append(names, cluster.Name)
		}
	})
	return names
}

// Identify takes another spec.id alone for no disproof, since that field can be edited to anything.
func (hub) Identify(v, member model.View, name string) model.Identity {
	var id model.UID
	if cluster := read.Lookup(v, kindCluster, "", name); cluster != nil {
		id = model.UID(specOf(v, cluster).ID)
	}
	system := read.Lookup(member, model.KindNamespace, "", metav1.NamespaceSystem)
	if system != nil && system.UID == id {
		return model.Identity{Verdict: model.Proven, Ground: model.ByClusterID}
	}
	if system != nil && registeredAsOther(v, system.UID) {
		return model.Identity{Verdict: model.Disproved, Ground: model.ByClusterID}
	}
	return identifyByMarks(v, member, name)
}

func registeredAsOther(v model.View, id model.UID) bool {
	return slices.ContainsFunc(read.All(v, kindCluster, ""), func(cluster *model.Object) bool {
		return model.UID(specOf(v, cluster).ID) == id
	})
}

// identifyByMarks looks at the copies of a few Works. Each names the Work, and so the member, that it is from.
func identifyByMarks(v, member model.View, name string) model.Identity {
	const fewWorks = 5
	identity := model.Identity{Verdict: model.Unproven}
	works := read.All(v, kindWork, executionPrefix+name)
	for _, work := range works[:min(len(works), fewWorks)] {
		o, _ := member.Get(carries(v, work).Object.Key())
		if o == nil {
			continue
		}
		from, managed := workOf(o)
		switch id := permanentID(work); {
		case id.Value != "" && slices.Contains(o.Labels, id):
			return model.Identity{Verdict: model.Proven, Ground: model.ByWorkMarks}
		case managed && from.Namespace != work.Namespace:
			identity = model.Identity{Verdict: model.Disproved, Ground: model.ByWorkMarks}
		}
	}
	return identity
}

// preservingCleanup explains a Work that has not taken Karmada's marks off its copy. That fails both when the copy
// is missing and when its update is refused, and the fix for the one destroys it in the other.
func preservingCleanup(v model.View, work *model.Object, carried evidence.Carries) model.Cleanup {
	var cleanup model.Cleanup
	guess := model.Cause{
		Reason:     model.PreservedObjectMissing,
		Subject:    carried.Object,
		Confidence: model.Likely,
		Evidence:   []model.Evidence{carried},
		Fixes:      []model.Fix{wake(v, work), stopPreserving(work)},
	}
	look := func(there model.View, member model.Member) []model.Wait {
		cause := guess
		switch o, presence := there.Get(carried.Object.Key()); {
		case o != nil:
			cause.Reason, cause.Subject, cause.Fixes = model.CopyNotReleased, o.Ref(), []model.Fix{wake(v, work)}
			cause.Confidence = model.Unknown
			cleanup.Sends = []model.Request{{Object: o, Verb: model.VerbPatch, Afterwards: cause.Fixes}}
		case presence == model.Absent && member.Verdict == model.Proven:
			cause.Reason, cause.Confidence = model.CopyMissing, read.Absence(there)
			cause.Fixes = []model.Fix{stopPreserving(work)}
			cause.Fixes[0].Checked = cause.Confidence == model.Certain
		case presence == model.Unreadable && !there.Partial():
			there.Assume(carried.Object.Key().Kind)
			return nil
		default:
			return nil
		}
		return model.Because(cause)
	}
	waits := members.Follow(v, hub{}, carried.Member, guess, look)
	waits[0].Link = model.Link{Relation: model.CarriesObject, Through: carried.Object}
	cleanup.Waits = waits
	return cleanup
}

// pendingDelete returns the delete of a Work's copy, if the member is in reach and has not taken it.
func pendingDelete(v model.View, work *model.Object, carried evidence.Carries) (requests []model.Request) {
	there, _ := members.Reach(v, hub{}, carried.Member)
	if there == nil {
		return nil
	}
	v.Meanwhile(func() {
		if o, _ := there.Get(carried.Object.Key()); o != nil && !o.Deleting() && (hub{}).Manages(o) {
			requests = []model.Request{{Object: o, Verb: model.VerbDelete, Afterwards: []model.Fix{wake(v, work)}}}
		}
	})
	return requests
}

// copyIsMissing reports whether a Work's member is proven, and is seen not to have its copy.
func copyIsMissing(v model.View, work *model.Object) bool {
	there, member := members.Reach(v, hub{}, memberOf(work))
	if member.Verdict != model.Proven || there.Partial() {
		return false
	}
	_, presence := there.Get(carries(v, work).Object.Key())
	return presence == model.Absent
}
