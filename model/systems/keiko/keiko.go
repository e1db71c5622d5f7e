// Package keiko knows keikoproj's instance-manager, whose InstanceGroups stand for scaling
// groups, node groups and Fargate profiles in AWS.
package keiko

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/read"
)

// family is the name since 0.8.0. Nothing migrates the earlier ones, so an object may have both.
const family = "finalizer.instancegroups.keikoproj.io"

// System is instance-manager.
type System struct{ model.Passive }

var finalizers = []model.FinalizerEntry{{
	Names:  []string{family, "finalizers.*.instancegroups.keikoproj.io", "finalizers.*.instancegroups.orkaproj.io"},
	Family: family, Owner: "instance-manager", Workload: "instance-manager", Risk: model.RiskExternal,
	Cleanup: "deletes the group in AWS without draining it, and then removes every finalizer, other parties' too",
	Leak:    "the group and its instances run on in AWS",
}}

// Profile implements model.System.
func (System) Profile() model.Profile { return model.Profile{Name: "keiko", Finalizers: finalizers} }

func isGroup(o *model.Object) bool {
	return o.Type.Kind == "InstanceGroup" &&
		(o.Type.Group == "instancemgr.keikoproj.io" || o.Type.Group == "instancemgr.orkaproj.io")
}

func inFamily(finalizer string) bool {
	return strings.HasPrefix(finalizer, "finalizer") && strings.Contains(finalizer, ".instancegroups.")
}

type body struct {
	Spec struct {
		Provisioner string `json:"provisioner,omitempty"`
	} `json:"spec"`
	Status struct {
		State               string `json:"currentState,omitempty"`
		ScalingGroup        string `json:"activeScalingGroupName,omitempty"`
		LaunchTemplate      string `json:"activeLaunchTemplateName,omitempty"`
		LaunchConfiguration string `json:"activeLaunchConfigurationName,omitempty"`
		Role                string `json:"nodesInstanceRoleArn,omitempty"`
	} `json:"status"`
}

// cloudResources returns the cluster's only record of what the group has in AWS.
func (b body) cloudResources() pairs.List {
	return slices.DeleteFunc(pairs.List{
		{Key: "scaling group", Value: b.Status.ScalingGroup},
		{Key: "launch template", Value: b.Status.LaunchTemplate},
		{Key: "launch configuration", Value: b.Status.LaunchConfiguration},
		{Key: "role", Value: b.Status.Role},
	}, func(resource pairs.Pair) bool { return resource.Value == "" })
}

// leaks says what else stays behind, by provisioner.
var leaks = map[string]string{
	"eks":         "its running instances and its entry in kube-system/aws-auth",
	"eks-managed": "the EKS node group with its instances",
	"eks-fargate": "the Fargate profile with its default pod execution role",
}

// meanings explains status.currentState while a group is being deleted.
var meanings = map[string]string{
	"InitDelete": "the delete is about to be sent to AWS",
	"Deleting":   "AWS is deleting it",
	"Deleted":    "AWS no longer has the group, which does not prove that its role and template are gone",
	"Error":      "the spec, discovery or the delete failed",
}

var bodyShape = read.Declare[body](isGroup)

// Cleanup implements model.System. Unless the group shows a failure, its controller's health is the answer.
func (System) Cleanup(v model.View, o *model.Object, hold model.Hold) (model.Cleanup, bool) {
	if !isGroup(o) || !inFamily(hold.Finalizer) {
		return model.Cleanup{}, false
	}
	b := bodyShape.Assumed(v, o)
	var cause model.Cause
	switch provisioner := strings.ToLower(b.Spec.Provisioner); {
	case b.Status.State == "Error":
		cause = controllers.Failure(o, evidence.Field{Name: "currentState", Value: b.Status.State})
		cause.Reason = model.InstanceGroupError
	case provisioner != "" && leaks[provisioner] == "" && meanings[b.Status.State] == "":
		cause = controllers.Failure(o, evidence.Field{Name: "provisioner", Value: b.Spec.Provisioner})
		cause.Reason = model.UnknownProvisioner
		cause.Confidence = model.Likely
	default:
		return model.Cleanup{}, false
	}
	cause.Finalizer = family
	return model.Cleanup{Waits: model.Because(cause), NextBy: hold.Finalizer}, true
}

// Facts implements model.System.
func (System) Facts(v model.View, o *model.Object) []model.Fact {
	if !isGroup(o) {
		return nil
	}
	b := bodyShape.Assumed(v, o)
	state := model.Fact{Ref: o.Ref(), Name: "currentState", Value: cmp.Or(b.Status.State, "none")}
	if o.Deleting() {
		state.Source = cmp.Or(meanings[b.Status.State], "the deletion has not been processed: the controller is down, "+
			"or its defaults ConfigMap is broken")
	}
	facts := []model.Fact{state}
	for _, resource := range b.cloudResources() {
		facts = append(facts, model.Fact{Ref: o.Ref(), Name: resource.Key, Value: resource.Value})
	}
	return facts
}

// Advise implements model.System.
func (System) Advise(v model.View, plan *model.Plan) []model.Note {
	var notes []model.Note
	for _, step := range plan.Steps() {
		switch {
		case !isGroup(step.Object):
		case slices.ContainsFunc(step.Finalizers, inFamily):
			b := bodyShape.Assumed(v, step.Object)
			var left []string
			for _, resource := range b.cloudResources() {
				left = append(left, resource.Key+" "+resource.Value)
			}
			left = append(left, cmp.Or(leaks[strings.ToLower(b.Spec.Provisioner)], "whatever else its provisioner created"))
			notes = append(notes, model.Note{
				Level: model.Wide,
				Text:  step.Ref.String() + " leaks in AWS: " + strings.Join(left, ", ") + ".",
			})
		case step.Verb == model.VerbDelete && step.Policy != model.Background:
			notes = append(notes, model.Note{
				Text: string(step.Policy) + " cannot be relied on: instance-manager removes every finalizer when it is done.",
			})
		}
	}
	if groups := model.Filter(plan.Forecast.Doomed(), isGroup); len(groups) > 0 {
		notes = append(notes, model.Note{
			Level: model.Wide,
			Text:  "The instances of " + phrase.Names(groups) + " are ended, and may not be drained first.",
		})
	}
	return notes
}
