package rights

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// Request is what an account has asked of the API server. Its Resource may end in a subresource.
type Request struct {
	Account                          Account
	Verb, Group, Resource, Namespace string
}

// forbidden matches an error that ends in a refusal by RBAC, which gives a reason only for a missing role.
var forbidden = regexp.MustCompile(`User "` + accountPrefix + `([^:"]+):([^"]+)" cannot (\w+) resource "([^"]+)" ` +
	`in API group "([^"]*)" (?:at the cluster scope|in the namespace "([^"]+)")(?:: RBAC: [^:]+)?$`)

// Refused returns the request that an error says RBAC has refused, if there is just one.
func Refused(message string) (Request, bool) {
	match := forbidden.FindStringSubmatch(strings.ReplaceAll(message, `\`, ""))
	if match == nil || strings.Count(message, " is forbidden: ") > 1 {
		return Request{}, false
	}
	account := Account{Namespace: match[1], Name: match[2]}
	return Request{Account: account, Verb: match[3], Resource: match[4], Group: match[5], Namespace: match[6]}, true
}

// GrantedSince returns the binding or the role that has been written since some time and allows a request, or nil.
func GrantedSince(v model.View, request Request, refused time.Time) *model.Object {
	if v.Partial() || !v.Origin().Has(model.FacetRights) {
		return nil
	}
	bindings := bindingsTo(v, request.Account, kindClusterRoleBinding, "")
	if request.Namespace != "" {
		bindings = append(bindings, bindingsTo(v, request.Account, kindRoleBinding, request.Namespace)...)
	}
	allows := func(r rule) bool { return r.allows(request) }
	for _, binding := range bindings {
		bound := lookUpRole(v, bindingShape.Assumed(v, binding).RoleRef, binding.Namespace)
		for _, role := range withAggregated(v, bound) {
			switch {
			case !slices.ContainsFunc(roleShape.Assumed(v, role).Rules, allows):
			case binding.LastChanged().After(refused):
				return binding
			case role.LastChanged().After(refused):
				return role
			}
		}
	}
	return nil
}

// allows is false of a rule for objects by name.
func (r rule) allows(request Request) bool {
	return len(r.Names) == 0 && read.Lists(r.Verbs, request.Verb) &&
		read.Lists(r.APIGroups, request.Group) && read.Lists(r.Resources, request.Resource)
}
