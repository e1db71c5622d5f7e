package kubernetes

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/limbo/limbo/model"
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
	return model.Once(v, "kubernetes.policies", func() []enforcedPolicy {
		var enforced []enforcedPolicy
		for _, binding := range model.All(v, kindPolicyBinding, "") {
			bound, _ := model.Read[policyBody](v, binding)
			policy := model.Lookup(v, kindPolicy, "", bound.Spec.PolicyName)
			if policy == nil || !slices.Contains(bound.Spec.ValidationActions, "Deny") {
				continue
			}
			if body, known := model.Read[policyBody](v, policy); known {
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
	var causes []model.Cause
	for _, p := range policies(v) {
		if (p.aimed || !a.object.Deleting()) && p.constraints.matches(v, a) && p.bound.matches(v, a) {
			cause := denial(v, p.object, model.Likely, "may deny the cleanup")
			cause.Evidence = []string{fmt.Sprintf("it can deny %s of %s, which has not happened", a.operation, a.object)}
			causes = append(causes, cause)
		}
	}
	return causes
}
