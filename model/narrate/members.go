package narrate

import (
	"fmt"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
)

var proofs = map[model.Ground]string{
	model.ByProxy:        "it is read through the hub's own proxy",
	model.ByClusterClaim: "its ClusterClaim id.k8s.io is the one that the hub has",
	model.ByKlusterlet:   "its Klusterlet has that name, and applies this hub's works",
	model.ByClusterID:    "the UID of its namespace kube-system is the Cluster's spec.id",
	model.ByWorkMarks:    "an object there has the permanent ID of one of its Works",
	model.ByNode:         "a Node there has the provider ID of one of its Machines",
}

var disproofs = map[model.Ground]string{
	model.ByClusterClaim: "its ClusterClaim id.k8s.io is another than the hub has",
	model.ByKlusterlet:   "its Klusterlet is registered under another name",
	model.ByClusterID:    "the UID of its namespace kube-system is the spec.id of another Cluster",
	model.ByWorkMarks:    "its objects are marked as those of another member",
	model.ByNode:         "its Nodes belong to other Machines",
}

// Identity says in a sentence whether a context is the member that it was taken for.
func Identity(member model.Member) string {
	switch member.Verdict {
	case model.Proven:
		return fmt.Sprintf("Context %s is member %s: %s.", member.Context, member.Name, proofs[member.Ground])
	case model.Disproved:
		return fmt.Sprintf("Context %s is not member %s: %s.", member.Context, member.Name, disproofs[member.Ground])
	}
	return fmt.Sprintf("limbo cannot prove that context %s is member %s.", member.Context, member.Name)
}

// doorText says how far limbo got with a member in which a chain does not go on.
func doorText(member model.Member) string {
	switch {
	case member.Error != "" && member.Way == model.WayProxy:
		return "member " + member.Name + " could not be read through the hub's proxy: " + member.Error
	case member.Error != "":
		return "member " + member.Name + " could not be read: " + member.Error
	case member.Verdict == model.Proven:
		return "limbo has looked on member " + member.Name + ", and sees nothing there that explains it"
	case member.Verdict != "":
		return Identity(member)
	case member.Way != "":
		return "limbo is reading member " + member.Name
	}
	return ""
}

// wayIn says how to go on, for a cause that stops at a member's door for lack of a way.
func wayIn(cause *model.Cause) string {
	member := leading[evidence.Door](cause).Member
	if member.Name == "" || member.Way != "" && (member.Way != model.WayProxy || member.Error == "") {
		return ""
	}
	return "To follow it into the member, add --member " + member.Name + "=CONTEXT."
}

// Place names a context as a chain does, by the member that it is. It is empty for no context.
func Place(r *model.Report, context string) string {
	member, isMember := r.MemberAt(context)
	if !isMember {
		return context
	}
	place := "member " + member.Name
	if context != member.Name {
		place += ", context " + context
	}
	if member.Verdict != model.Proven {
		place += ", unproven"
	}
	return place
}

// crossing marks where a chain leaves one cluster for another.
func crossing(r *model.Report, from, to string) []Span {
	if from == to || to == "" {
		return nil
	}
	return []Span{Accent.Say("⇒ " + Place(r, to) + "  ")}
}

// at returns a Report that speaks of another of its contexts.
func at(r *model.Report, context string) *model.Report {
	if context == r.Origin.Label {
		return r
	}
	there := *r
	there.Origin = r.OriginOf(context)
	return &there
}

// Cautions says what the user should know of the members that they named.
func Cautions(r *model.Report) []string {
	var cautions []string
	for _, member := range r.Members {
		if member.Way == model.WayNamed && member.Verdict != "" && member.Verdict != model.Proven {
			cautions = append(cautions, Identity(member))
		}
	}
	return cautions
}

// memberLine names the member that is written to, if any.
func memberLine(member *model.Member) []Line {
	if member == nil {
		return nil
	}
	verdict := Danger.Say("  " + string(member.Verdict))
	if member.Verdict == model.Proven {
		verdict = Dim.Say("  proven: " + proofs[member.Ground])
	}
	return []Line{Labelled(Dim.Say("Member"), Strong.Say(member.Name), verdict)}
}

// Destination is the cluster that a Plan writes to, as its confirmation names it.
func Destination(p *model.Plan) string {
	if p.Member == nil {
		return p.Context
	}
	return "member " + p.Member.Name
}
