package rights

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

var (
	kindRole               = model.Kind{Group: model.GroupRBAC, Kind: "Role"}
	kindClusterRole        = model.Kind{Group: model.GroupRBAC, Kind: "ClusterRole"}
	kindRoleBinding        = model.Kind{Group: model.GroupRBAC, Kind: "RoleBinding"}
	kindClusterRoleBinding = model.Kind{Group: model.GroupRBAC, Kind: "ClusterRoleBinding"}
)

type bindingBody struct {
	RoleRef  named   `json:"roleRef"`
	Subjects []named `json:"subjects,omitempty"`
}

type named struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

type roleBody struct {
	Rules       []rule `json:"rules,omitempty"`
	Aggregation struct {
		Selectors []metav1.LabelSelector `json:"clusterRoleSelectors"`
	} `json:"aggregationRule,omitzero"`
}

type rule struct {
	Verbs     []string `json:"verbs"`
	APIGroups []string `json:"apiGroups,omitempty"`
	Resources []string `json:"resources,omitempty"`
	Names     []string `json:"resourceNames,omitempty"`
}

var (
	bindingShape = read.Declare[bindingBody](read.Kinds(kindRoleBinding, kindClusterRoleBinding))
	roleShape    = read.Declare[roleBody](read.Kinds(kindRole, kindClusterRole))
)

func (r rule) updates() bool { return read.Lists(r.Verbs, "update") || read.Lists(r.Verbs, "patch") }

// grant is what some rules allow on one type.
type grant struct {
	// object is the level for the resource itself, which is what removing a finalizer writes.
	object      Level
	subresource bool
	// status is narrower than subresource: whoever sets blockOwnerDeletion asks for an owner's finalizers too.
	status bool
}

func (g grant) and(other grant) grant {
	return grant{max(g.object, other.object), g.subresource || other.subresource, g.status || other.status}
}

func (g grant) level() Level {
	if g.subresource && g.object > None {
		return Status
	}
	return g.object
}

func (r rule) grant(t *model.Type) grant {
	namesGroup := slices.Contains(r.APIGroups, t.Group)
	if !r.updates() || !namesGroup && !slices.Contains(r.APIGroups, "*") {
		return grant{}
	}
	var granted grant
	for _, pattern := range r.Resources {
		resource, subresource, _ := strings.Cut(pattern, "/")
		switch {
		case resource != t.Resource && resource != "*":
		case subresource != "":
			telling := subresource == "status" || subresource == "finalizers"
			if telling && namesGroup && len(r.Names) == 0 {
				granted.subresource, granted.status = true, granted.status || subresource == "status"
			}
		case len(r.Names) > 0 || !namesGroup && resource == "*":
			granted.object = max(granted.object, Wildcard)
		case resource == "*":
			granted.object = max(granted.object, Group)
		default:
			granted.object = Type
		}
	}
	return granted
}

// roleGrant returns what the role that a binding names allows.
func roleGrant(v model.View, t *model.Type, ref named, namespace string) grant {
	var granted grant
	for _, r := range rulesOf(v, ref, namespace) {
		granted = granted.and(r.grant(t))
	}
	return granted
}

// rulesOf returns those that allow updates, of the role that a binding names.
func rulesOf(v model.View, ref named, namespace string) []rule {
	if ref.Kind == kindClusterRole.Kind {
		namespace = ""
	}
	return read.Kept(v, "rights.rules/"+namespace+"/"+ref.Name, func() []rule {
		var rules []rule
		for _, role := range withAggregated(v, lookUpRole(v, ref, namespace)) {
			rules = append(rules, roleShape.Assumed(v, role).Rules...)
		}
		return slices.DeleteFunc(rules, func(r rule) bool { return !r.updates() })
	})
}

func lookUpRole(v model.View, ref named, namespace string) *model.Object {
	if ref.Kind == kindClusterRole.Kind {
		return read.Lookup(v, kindClusterRole, "", ref.Name)
	}
	return read.Lookup(v, kindRole, namespace, ref.Name)
}

// withAggregated returns a role and those that it takes its rules from. A controller copies those
// rules in, but may be behind or switched off.
func withAggregated(v model.View, role *model.Object) []*model.Object {
	if role == nil {
		return nil
	}
	roles := []*model.Object{role}
	for i := 0; i < len(roles); i++ {
		for _, written := range roleShape.Assumed(v, roles[i]).Aggregation.Selectors {
			selector, err := metav1.LabelSelectorAsSelector(&written)
			if err != nil {
				continue
			}
			for _, other := range read.All(v, kindClusterRole, "") {
				if selector.Matches(other.Labels) && !slices.Contains(roles, other) {
					roles = append(roles, other)
				}
			}
		}
	}
	return roles
}
