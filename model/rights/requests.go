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

// forbidden matches the API server's refusal. The last part is the reason, which RBAC gives only for a missing role.
var forbidden = regexp.MustCompile(`User "` + accountPrefix + `([^:"]+):([^"]+)" cannot (\w+) resource "([^"]+)" ` +
	`in API group "([^"]*)" (?:at the cluster scope|in the namespace "([^"]+)")(: \w+)?`)

// Refused returns the requests that an error says RBAC has refused. It returns none if the error has any other refusal.
func Refused(message string) []Request {
	message = strings.ReplaceAll(message, `\`, "")
	var requests []Request
	for _, match := range forbidden.FindAllStringSubmatch(message, -1) {
		if reason := match[7]; reason == "" || reason == ": RBAC" {
			requests = append(requests, Request{
				Account: Account{Namespace: match[1], Name: match[2]},
				Verb:    match[3], Resource: match[4], Group: match[5], Namespace: match[6],
			})
		}
	}
	if len(requests) < strings.Count(message, "is forbidden") {
		return nil
	}
	return requests
}

// GrantedSince returns the binding that allows a request which was refused at some time, or nil. Nothing says when a
// role was edited. A rule for every API group seldom comes of an edit, so that one has to be new.
func GrantedSince(v model.View, request Request, refused time.Time) *model.Object {
	if v.Partial() || !v.Origin().Has(model.FacetRights) {
		return nil
	}
	bindings := bindingsTo(v, request.Account, kindClusterRoleBinding, "")
	if request.Namespace != "" {
		bindings = append(bindings, bindingsTo(v, request.Account, kindRoleBinding, request.Namespace)...)
	}
	for _, binding := range bindings {
		bound := lookUpRole(v, bindingShape.Assumed(v, binding).RoleRef, binding.Namespace)
		for _, role := range withAggregated(v, bound) {
			isNew := binding.Created.After(refused) || role.Created.After(refused)
			grants := func(r rule) bool {
				return r.allows(request) && (isNew || slices.Contains(r.APIGroups, request.Group))
			}
			if slices.ContainsFunc(roleShape.Assumed(v, role).Rules, grants) {
				return binding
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
