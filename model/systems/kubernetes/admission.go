package kubernetes

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

type operation string

const (
	opUpdate operation = "UPDATE"
	opDelete operation = "DELETE"
)

// admission is a request that a controller has to get through, for a deletion to go on.
type admission struct {
	object      *model.Object
	operation   operation
	subresource string
}

// skipsAdmission is true of the writes that could mend a webhook, which the server sends to none.
func (a admission) skipsAdmission() bool { return a.object.Type.Group == admissionGroup }

// rule picks requests, in a webhook or a policy.
type rule struct {
	APIGroups     []string `json:"apiGroups"`
	APIVersions   []string `json:"apiVersions"`
	Resources     []string `json:"resources"`
	ResourceNames []string `json:"resourceNames,omitempty"`
	Operations    []string `json:"operations"`
	Scope         string   `json:"scope,omitempty"`
}

func (r rule) matches(a admission, exact bool) bool {
	t := a.object.Type
	isListed := func(version string) bool { return read.Lists(r.APIVersions, version) }
	version := isListed(t.Version) || !exact && slices.ContainsFunc(t.Versions, isListed)
	resource := slices.ContainsFunc(r.Resources, func(pattern string) bool {
		resource, subresource, _ := strings.Cut(pattern, "/")
		return (resource == "*" || resource == t.Resource) && (subresource == "*" || subresource == a.subresource)
	})
	outOfScope := r.Scope == "Namespaced" && !t.Namespaced || r.Scope == "Cluster" && t.Namespaced
	named := len(r.ResourceNames) == 0 || slices.Contains(r.ResourceNames, a.object.Name)
	return read.Lists(r.Operations, string(a.operation)) && read.Lists(r.APIGroups, t.Group) &&
		version && resource && named && !outOfScope
}

// filter is what a webhook and a policy have in common.
type filter struct {
	MatchPolicy       string                `json:"matchPolicy,omitempty"`
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	ObjectSelector    *metav1.LabelSelector `json:"objectSelector,omitempty"`
}

func (f filter) anyRule(rules []rule, a admission) bool {
	return slices.ContainsFunc(rules, func(r rule) bool { return r.matches(a, f.MatchPolicy == "Exact") })
}

// selects reports whether the selectors let the request in, and whether limbo could check that.
func (f filter) selects(v model.View, a admission) (selected, sure bool) {
	o := a.object
	switch {
	case !read.Selects(f.ObjectSelector, o.Labels):
		return false, true
	case o.Is(model.KindNamespace):
		return read.Selects(f.NamespaceSelector, o.Labels), true
	case o.Namespace == "" || f.NamespaceSelector == nil || f.NamespaceSelector.Size() == 0:
		return true, true
	}
	namespace, presence := v.Get(model.Key{Kind: model.KindNamespace, Name: o.Namespace})
	if namespace != nil {
		return read.Selects(f.NamespaceSelector, namespace.Labels), true
	}
	// In a namespace that is gone, a request fails before any selector is tried.
	return presence != model.Absent || v.Partial(), false
}

// refusals finds the webhooks and the policies that stand in a request's way.
func refusals(v model.View, request model.Request) []model.Cause {
	a := admission{object: request.Object, operation: opUpdate}
	if request.Verb == model.VerbDelete {
		a.operation = opDelete
	}
	return slices.Concat(
		read.Causes(v, func() []model.Cause { return webhookCauses(v, a) }),
		read.Causes(v, func() []model.Cause { return policyCauses(v, a) }),
	)
}
