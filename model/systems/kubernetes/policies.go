package kubernetes

import (
	"regexp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

type matchResources struct {
	filter
	ResourceRules        []rule `json:"resourceRules,omitempty"`
	ExcludeResourceRules []rule `json:"excludeResourceRules,omitempty"`
}

func (m matchResources) matches(v model.View, a admission) bool {
	if len(m.ResourceRules) > 0 && !m.anyRule(m.ResourceRules, a) || m.anyRule(m.ExcludeResourceRules, a) {
		return false
	}
	selected, _ := m.selects(v, a)
	return selected
}

// policyBody fits both a ValidatingAdmissionPolicy and its binding.
type policyBody struct {
	Spec struct {
		MatchConstraints  matchResources `json:"matchConstraints,omitzero"`
		Validations       []validation   `json:"validations,omitempty"`
		PolicyName        string         `json:"policyName,omitempty"`
		ValidationActions []string       `json:"validationActions,omitempty"`
		MatchResources    matchResources `json:"matchResources,omitzero"`
	} `json:"spec"`
}

var policyShape = read.Declare[policyBody](read.Kinds(kindPolicy, kindPolicyBinding))

type validation struct {
	Expression aimedAtDeletion `json:"expression,omitempty"`
}

// aimedAtDeletion is all that is kept of an expression: whether it speaks of deleting, or denies everything.
type aimedAtDeletion bool

var aboutDeletion = regexp.MustCompile(`finalizers|deletionTimestamp|^"\s*false\s*"$|^true$`)

// UnmarshalJSON also takes the bare true that a snapshot has in the expression's place.
func (a *aimedAtDeletion) UnmarshalJSON(expression []byte) error {
	*a = aimedAtDeletion(aboutDeletion.Match(expression))
	return nil
}

// enforcedPolicy is a policy with a binding that denies.
type enforcedPolicy struct {
	object             *model.Object
	constraints, bound matchResources
	aimed              bool
}

func policies(v model.View) []enforcedPolicy {
	return read.Once(v, "kubernetes.policies", func() []enforcedPolicy {
		var enforced []enforcedPolicy
		for _, binding := range read.All(v, kindPolicyBinding, "") {
			bound := policyShape.Assumed(v, binding)
			policy := read.Lookup(v, kindPolicy, "", bound.Spec.PolicyName)
			if policy == nil || !slices.Contains(bound.Spec.ValidationActions, "Deny") {
				continue
			}
			if body := policyShape.Assumed(v, policy); len(body.Spec.MatchConstraints.ResourceRules) > 0 {
				aimed := slices.Contains(body.Spec.Validations, validation{true})
				enforced = append(enforced, enforcedPolicy{policy, body.Spec.MatchConstraints, bound.Spec.MatchResources, aimed})
			}
		}
		return enforced
	})
}

// policyCauses finds the policies that judge a request, for a controller that reports no refusal.
// limbo does not evaluate their expressions, so they are likely at best. Many policies judge
// every update, so for one of a deleting object only those that speak of deleting count.
func policyCauses(v model.View, a admission) []model.Cause {
	if a.skipsAdmission() {
		return nil
	}
	var causes []model.Cause
	for _, p := range policies(v) {
		if (p.aimed || !a.object.Deleting()) && p.constraints.matches(v, a) && p.bound.matches(v, a) {
			cause := denial(p.object, model.PolicyMayDeny, model.Likely)
			cause.Evidence = []model.Evidence{evidence.Judges{Operation: string(a.operation), Object: a.object.Ref()}}
			causes = append(causes, cause)
		}
	}
	return causes
}

// quotedPolicy finds a policy that a refusal names, if it is still enforced.
func quotedPolicy(v model.View, name string) []model.Cause {
	for _, p := range policies(v) {
		if p.object.Name == name {
			return []model.Cause{denial(p.object, model.RequestDenied, model.Certain)}
		}
	}
	return nil
}
