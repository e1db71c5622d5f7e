package controllers

import (
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
)

var workloadKinds = []model.Kind{
	{Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "StatefulSet"}, {Group: "apps", Kind: "DaemonSet"},
}

// What each clue is worth. A workload needs enough to be named at all, and conclusive to be certain.
const (
	weak       = 1
	enough     = 2
	strong     = 4
	conclusive = 100
)

// candidate is a workload that may be a finalizer's controller.
type candidate struct {
	workload *model.Object
	score    int
	matches  []evidence.Match
}

func (c *candidate) add(score int, clue evidence.Clue, value string) {
	c.score += score
	c.matches = append(c.matches, evidence.Match{Workload: c.workload.Ref(), Clue: clue, Value: value})
}

// inventory is every place where a controller can show.
type inventory struct {
	workloads, leases []*model.Object
	// complete says that a controller in the cluster would be among them.
	complete bool
}

func takeInventory(v model.View) inventory {
	return read.Once(v, "controllers.inventory", func() inventory {
		found := inventory{complete: !v.Partial()}
		list := func(kind model.Kind) []*model.Object {
			_, presence := v.List(model.Query{Kind: kind})
			found.complete = found.complete && presence <= model.Absent
			return read.All(v, kind, "")
		}
		for _, kind := range workloadKinds {
			found.workloads = append(found.workloads, list(kind)...)
		}
		found.leases = list(model.KindLease)
		return found
	})
}

// search holds all that a finalizer gives away about its controller.
type search struct {
	finalizer string
	entry     model.FinalizerEntry
	// managers are the field managers that added it and that name a program.
	managers []string
	// provider is a label that the object's CRD shares with its controller.
	provider pairs.Pair
}

// leases returns those that the controller may hold. The catalogue's comes first, and alone.
func (s search) leases(all []*model.Object) (found []*model.Object, catalogued bool) {
	if s.entry.Lease == "" {
		return model.Filter(all, s.mayHold), false
	}
	found = model.Filter(all, func(lease *model.Object) bool { return lease.Name == s.entry.Lease })
	usual := model.Filter(found, func(lease *model.Object) bool { return lease.Namespace == s.entry.Namespace })
	if len(usual) > 0 {
		return usual, true
	}
	return found, len(found) == 1
}

// mayHold reports whether a Lease is named for a field manager, or for the finalizer's domain.
func (s search) mayHold(lease *model.Object) bool {
	if lease.Namespace == "kube-node-lease" {
		return false
	}
	if slices.ContainsFunc(s.managers, func(manager string) bool { return hasWords(lease.Name, manager) }) {
		return true
	}
	domain, _, _ := strings.Cut(s.finalizer, "/")
	// Kubebuilder names a Lease with one more label before the project's domain.
	_, leaseDomain, _ := strings.Cut(lease.Name, ".")
	return strings.Contains(domain, ".") && (lease.Name == domain || leaseDomain == domain)
}

// candidates returns the workloads that have the best score, if any has enough.
func (s search) candidates(v model.View) []candidate {
	inventory := takeInventory(v)
	leases, _ := s.leases(inventory.leases)
	words := projectWords(s.finalizer)
	var best []candidate
	for _, workload := range inventory.workloads {
		c := candidate{workload: workload}
		s.matchCatalogue(&c)
		s.matchManagers(&c)
		matchLeases(v, &c, leases)
		// A known owner that matched nothing is not to be guessed from a word.
		if c.score > 0 || s.entry.Workload == "" && !s.entry.Outside {
			matchWords(&c, words)
		}
		switch {
		case c.score < enough:
		case len(best) == 0 || c.score > best[0].score:
			best = []candidate{c}
		case c.score == best[0].score:
			best = append(best, c)
		}
	}
	return best
}

func (s search) matchCatalogue(c *candidate) {
	workload, name := c.workload, s.entry.Workload
	if s.provider.Key != "" && slices.Contains(workload.Labels, s.provider) {
		c.add(conclusive, evidence.ProviderLabel, s.provider.Key+"="+s.provider.Value)
	}
	inItsPlace := workload.Namespace == s.entry.Namespace || s.entry.Namespace == "" && !genericWords[name]
	switch {
	case name == "":
	case workload.Name == name && inItsPlace:
		c.add(conclusive, evidence.CatalogueName, name)
	case !genericWords[name] && strings.HasSuffix("-"+workload.Name, "-"+name):
		c.add(strong, evidence.CatalogueName, name)
	}
}

func (s search) matchManagers(c *candidate) {
	name, labels := c.workload.Name, c.workload.Labels
	for _, manager := range s.managers {
		switch {
		case name == manager:
			c.add(strong, evidence.ManagerName, manager)
		case labels.Get("app.kubernetes.io/name") == manager, labels.Get("app") == manager, hasWords(name, manager):
			c.add(enough, evidence.ManagerLikeness, manager)
		}
	}
}

func matchLeases(v model.View, c *candidate, leases []*model.Object) {
	for _, lease := range leases {
		if lease.Namespace != c.workload.Namespace {
			continue
		}
		// The holder's identity starts with the name of its Pod.
		if strings.HasPrefix(leaseShape.Assumed(v, lease).Spec.HolderIdentity, c.workload.Name+"-") {
			c.add(enough, evidence.HoldsLease, lease.Ref().Path())
		}
	}
}

// matchWords needs a controller's name too: an application is often called after its operator's domain.
func matchWords(c *candidate, words []string) {
	name, namespace := c.workload.Name, c.workload.Namespace
	if !hasWords(name, "operator") && !hasWords(name, "controller") {
		return
	}
	for _, word := range words {
		switch {
		case hasWords(name, word):
			c.add(enough, evidence.WordInName, word)
			return
		case hasWords(namespace, word):
			c.add(weak, evidence.WordInNamespace, word)
			return
		}
	}
}
