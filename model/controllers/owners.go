package controllers

import (
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// owners returns the workloads that may own the finalizer of an object in a namespace. Names come first,
// and rights decide where names do not.
func (s *search) owners(v model.View, namespace string) (lineup, rights.Holders) {
	allowed, terminating := rights.Over(v, s.held, namespace), read.Terminating(v, namespace)
	byName := slices.DeleteFunc(slices.Clone(s.byName(v)), func(c candidate) bool {
		return s.servesAnother(v, c.workload, allowed, terminating)
	})
	isNamed := func(c candidate) bool { return c.isNamed() && !s.onlySharesAName(v, c, allowed) }
	named := slices.DeleteFunc(slices.Clone(byName), func(c candidate) bool { return !isNamed(c) })
	switch {
	case !allowed.Complete:
		return lineup{best: byName}, allowed
	case len(named) > 0:
		best := s.amongNamed(v, named, allowed)
		return lineup{best: slices.Concat(best, s.centralRivals(v, best[0], allowed))}, allowed
	case slices.ContainsFunc(s.byName(v), isNamed):
		return lineup{copies: workloadsOf(s.byName(v))}, allowed
	case s.entry.Outside && len(byName) > 0 && !byName[0].isNamed():
		return lineup{best: byName}, allowed
	case s.entry.Outside && (!s.words.native || s.driver != ""):
		return s.heedVacancies(v, lineup{}, allowed.Scope, terminating), allowed
	}
	found := s.heedPowerless(v, s.byStructure(v, allowed.Scope, terminating), allowed)
	if len(found.best) == 0 {
		found.doubtful = slices.Concat(found.doubtful, s.unweighed(byName, found.doubtful))
	}
	return s.heedVacancies(v, found, allowed.Scope, terminating), allowed
}

// amongNamed lets rights decide between the workloads that have the owner's name.
func (s *search) amongNamed(v model.View, named []candidate, allowed rights.Holders) []candidate {
	levelOf := func(c candidate) rights.Level {
		return allowed.Of(serviceAccountOf(v, c.workload))
	}
	entitled := slices.DeleteFunc(slices.Clone(named), func(c candidate) bool { return levelOf(c) == rights.None })
	if len(entitled) == 0 {
		entitled = slices.DeleteFunc(s.namesakes(v, named[0]), func(c candidate) bool {
			return levelOf(c) <= rights.Wildcard
		})
	}
	if len(entitled) == 0 {
		return named
	}
	return entitled
}

// centralRivals returns the project's controllers that may update Nodes, where a Node's own agent has added the
// finalizer. That agent mostly goes with its Node, and leaves the cleanup to them.
func (s *search) centralRivals(v model.View, agent candidate, allowed rights.Holders) []candidate {
	if s.held.GroupKind() != model.KindNode || !agent.workload.Is(kindDaemonSet) || agent.has(evidence.CatalogueName) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.fitting(v)), func(c candidate) bool {
		return c.workload.Is(kindDaemonSet) || allowed.Of(serviceAccountOf(v, c.workload)) == rights.None
	})
}

// namesakes returns the others that the field manager may mean, since two projects can call their programs alike.
func (s *search) namesakes(v model.View, named candidate) []candidate {
	if named.has(evidence.ProviderLabel, evidence.CatalogueName) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.fitting(v)), func(c candidate) bool {
		return c.workload.Name == named.workload.Name || !c.has(evidence.ManagerName)
	})
}

// unweighed returns the controllers whose names fit, and that their rights have ruled out as the owner.
// They are still reason enough not to call it missing.
func (s *search) unweighed(byName, weighed []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(byName), func(c candidate) bool {
		listed := slices.ContainsFunc(weighed, func(other candidate) bool { return other.workload == c.workload })
		isAlike := c.has(evidence.ManagerLikeness) && roleWords.In(c.workload.Name)
		fits := isAlike || c.has(evidence.HoldsLease) || c.isNamed()
		return listed || !fits || s.words.isSideline(c.workload.Name)
	})
}

// onlySharesAName reports whether a workload that is named as the owner, and may not update the type, has other work
// to do: it has the label that all of a provider has, or is another project's program of the field manager's name.
func (s *search) onlySharesAName(v model.View, c candidate, allowed rights.Holders) bool {
	if !allowed.Complete || c.has(evidence.CatalogueName) {
		return false
	}
	if allowed.Of(serviceAccountOf(v, c.workload)) > rights.None {
		return false
	}
	hasOtherWork := s.standingOf(v, c.workload, allowed.Scope) == elsewhere
	if !c.has(evidence.ManagerName) {
		return hasOtherWork || !roleWords.In(c.workload.Name)
	}
	project := naming.Project(s.finalizer)
	hasProjectsWord := project == "" || naming.Has(profileOf(v, c).about, project)
	return hasOtherWork && !hasProjectsWord && s.isOfOtherProject(v, c.workload)
}
