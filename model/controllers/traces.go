package controllers

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// leftTraces reports whether something shows that the project once ran a controller of its own here.
func (s *search) leftTraces(v model.View, allowed rights.Holders) bool {
	named := func(account rights.Account) bool { return len(s.words.in(account.Name)) > 0 }
	return s.crd != nil && releaseOf(s.crd) != "" ||
		s.leftALease(v) ||
		slices.ContainsFunc(allowed.Accounts(), named) ||
		s.leftAWebhook(v)
}

// leftALease reports whether one of the project's has expired.
func (s *search) leftALease(v model.View) bool {
	return slices.ContainsFunc(s.leases(v).ofProject, func(lease *model.Object) bool { return hasExpired(v, lease) })
}

type webhookBackends struct {
	Webhooks []struct {
		ClientConfig struct {
			Service struct {
				Namespace string `json:"namespace,omitempty"`
				Name      string `json:"name,omitempty"`
			} `json:"service,omitzero"`
		} `json:"clientConfig"`
	} `json:"webhooks,omitempty"`
}

var webhookBackendsShape = read.Declare[webhookBackends](
	read.Kinds(model.KindValidatingWebhooks, model.KindMutatingWebhooks))

// leftAWebhook reports whether a webhook that is named for the project has outlived its Service.
func (s *search) leftAWebhook(v model.View) bool {
	configurations := slices.Concat(
		read.Visible(v, model.KindValidatingWebhooks, ""), read.Visible(v, model.KindMutatingWebhooks, ""))
	for _, configuration := range configurations {
		if len(s.words.in(configuration.Name)) == 0 {
			continue
		}
		body, _ := webhookBackendsShape.Of(v, configuration)
		for _, webhook := range body.Webhooks {
			service := webhook.ClientConfig.Service
			key := model.Key{Kind: model.KindService, Namespace: service.Namespace, Name: service.Name}
			if service.Name != "" && read.KnownAbsent(v, key) {
				return true
			}
		}
	}
	return false
}

// isLosingItsHome reports whether a namespace that is being deleted is named for the project, and the project
// runs nothing in any other.
func (s *search) isLosingItsHome(v model.View, namespace string) bool {
	return len(s.words.in(namespace)) > 0 && read.Terminating(v, namespace) && !s.runsBeyond(v, namespace)
}

// runsBeyond reports whether a workload is named for the project, apart from those that go with a namespace.
func (s *search) runsBeyond(v model.View, namespace string) bool {
	isGoing := read.Terminating(v, namespace)
	return slices.ContainsFunc(takeInventory(v).workloads, func(workload *model.Object) bool {
		stays := !isGoing || workload.Namespace != namespace
		return stays && len(s.words.in(workload.Namespace+"-"+workload.Name)) > 0
	})
}

// rulesOutWildcard reports whether a workload that may update every type is only a neighbour of the controller,
// as a platform is of its add-ons.
func (s *search) rulesOutWildcard(v model.View, c candidate, body workloadBody) bool {
	if c.has(evidence.SharesOwner, evidence.SharesRelease) || !s.words.native {
		return false
	}
	// The API group and the field manager agree on a part of the project.
	parts := slices.DeleteFunc(frontLabels(s.held.Group), func(label string) bool { return fieldWords[label] })
	part := naming.Among(strings.Join(s.managers, "-"), parts)
	about := strings.Join(append(body.images(), c.workload.Name, c.workload.Namespace), "-")
	isOfOtherPart := len(part) > 0 && len(naming.Among(about, part)) == 0
	return isOfOtherPart || s.hasLostItsPackage(v)
}

// hasOtherTypesOfTheGroup reports whether the roles of a workload that reaches the type only by a wildcard name its
// API group. Then they list the types that it looks after, and several operators of one vendor share the group.
func (w *weighing) hasOtherTypesOfTheGroup(v model.View, c candidate) bool {
	isTied := c.has(evidence.SharesOwner, evidence.SharesRelease, evidence.NamedInFinalizer)
	if c.level != rights.Wildcard || !w.words.native || isTied {
		return false
	}
	account := serviceAccountOf(v, c.workload)
	hasItAtHome := rights.Over(v, w.held, c.workload.Namespace).Of(account) > rights.Wildcard
	return !hasItAtHome && slices.Contains(rights.GroupsOf(v, account, w.held, w.allowed.Scope), w.held.Group)
}

// hasLostItsPackage reports whether the CRD is being deleted since its owner has gone. That owned the controller too.
func (s *search) hasLostItsPackage(v model.View) bool {
	return s.crd != nil && s.crd.Deleting() && len(s.crd.Owners) > 0 &&
		!slices.ContainsFunc(s.crd.Owners, func(reference model.Owner) bool {
			presence := model.Unreadable
			v.Optionally(func() { _, presence = read.Owner(v, s.crd, reference) })
			return presence != model.Absent
		})
}
