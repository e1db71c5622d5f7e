package plan

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/pairs"
)

// Rule gives a policy to the objects that match all that it names.
type Rule struct {
	Chart, Release, Kind, Namespace string
	// Selector may be nil.
	Selector labels.Selector
	Policy   model.Policy
}

func (r Rule) matches(o *model.Object, installed model.Package) bool {
	fits := func(want, have string) bool { return want == "" || want == have }
	return fits(r.Chart, installed.Chart) && fits(r.Release, installed.Release) && fits(r.Namespace, o.Namespace) &&
		(r.Kind == "" || strings.EqualFold(r.Kind, o.Type.Kind) || strings.EqualFold(r.Kind, o.Type.GroupKind().String())) &&
		(r.Selector == nil || r.Selector.Matches(o.Labels))
}

func (r Rule) String() string {
	var parts []string
	named := pairs.List{
		{Key: "chart", Value: r.Chart},
		{Key: "release", Value: r.Release},
		{Key: "kind", Value: r.Kind},
		{Key: "namespace", Value: r.Namespace},
	}
	for _, part := range named {
		if part.Value != "" {
			parts = append(parts, part.Key+" "+part.Value)
		}
	}
	if r.Selector != nil {
		parts = append(parts, "selector "+r.Selector.String())
	}
	if len(parts) == 0 {
		return "any object"
	}
	return strings.Join(parts, ", ")
}

// policyFor always names a policy, since the server's own default orphans a Job's Pods.
func (d *draft) policyFor(o *model.Object) (policy model.Policy, source string) {
	if d.Intent.Policy != "" {
		return d.Intent.Policy, "your choice"
	}
	if o.Policy() != model.Background {
		return o.Policy(), "a finalizer that is already on the object"
	}
	installed := d.Systems.Package(o)
	for i, rule := range d.Rules {
		if rule.matches(o, installed) {
			return rule.Policy, fmt.Sprintf("config rule %d (%s)", i+1, rule)
		}
	}
	return model.Background, "the default"
}
