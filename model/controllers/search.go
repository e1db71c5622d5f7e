package controllers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

var (
	kindDaemonSet   = model.Kind{Group: "apps", Kind: "DaemonSet"}
	kindStatefulSet = model.Kind{Group: "apps", Kind: "StatefulSet"}
	workloadKinds   = []model.Kind{{Group: "apps", Kind: "Deployment"}, kindStatefulSet, kindDaemonSet}
)

// What each clue in a name is worth. A workload needs enough to be named at all, and conclusive to be certain.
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
	// level is that of its rights, where those were weighed.
	level   rights.Level
	matches []evidence.Match
}

func (c *candidate) add(score int, clue evidence.Clue, value string) {
	c.score += score
	c.matches = append(c.matches, evidence.Match{Workload: c.workload.Ref(), Clue: clue, Value: value})
}

func (c *candidate) has(clues ...evidence.Clue) bool {
	return slices.ContainsFunc(c.matches, func(match evidence.Match) bool { return slices.Contains(clues, match.Clue) })
}

// hasMoreThan reports whether anything speaks for a workload besides some words.
func (c *candidate) hasMoreThan(words naming.Set) bool {
	return slices.ContainsFunc(c.matches, func(match evidence.Match) bool { return !words[match.Value] })
}

// leaders returns the candidates that come within a margin of the best score.
func leaders(candidates []candidate, margin int) []candidate {
	best := 0
	for _, c := range candidates {
		best = max(best, c.score)
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.score < best-margin })
}

func workloadsOf(candidates []candidate) []*model.Object {
	var workloads []*model.Object
	for _, c := range candidates {
		workloads = append(workloads, c.workload)
	}
	return workloads
}

// inventory is every place where a controller can show.
type inventory struct {
	workloads, leases []*model.Object
	// complete says that a controller in the cluster would be among them.
	complete bool
}

func takeInventory(v model.View) inventory {
	return read.Kept(v, "controllers.inventory", func() inventory {
		found := inventory{complete: !v.Partial()}
		list := func(kind model.Kind) []*model.Object {
			_, presence := v.List(model.Query{Kind: kind})
			found.complete = found.complete && presence <= model.Absent
			return read.All(v, kind, "")
		}
		for _, kind := range workloadKinds {
			found.workloads = append(found.workloads, list(kind)...)
		}
		found.leases = model.Filter(list(model.KindLease), func(lease *model.Object) bool {
			return lease.Namespace != "kube-node-lease"
		})
		return found
	})
}

// search holds all that a finalizer on one type gives away about its controller. It is immutable.
type search struct {
	finalizer string
	entry     model.FinalizerEntry
	held      *model.Type
	// managers are the field managers that added it and that name a program.
	managers []string
	words    vocabulary
	// finder holds what is the same for every search.
	finder Finder
	// driver is the CSI driver that the object names, for a finalizer of a sidecar.
	driver string
	// crd is that of the type, where the finalizer is native to it.
	crd *model.Object
	// provider is a label that the CRD shares with its controller.
	provider pairs.Pair
	// definer is the label of a provider that only defines the type, for others to implement.
	definer pairs.Pair
	// guest says that the type has a provider, and the finalizer is another's.
	guest bool
	// key is the same for every search with the same clues, the CRD among them.
	key string
	// clues is the same for every search that names alone cannot tell apart, as those of many types are.
	clues string
}

func (f Finder) newSearch(v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry) *search {
	addedBy, driver := o.Managers.All(finalizer), driverOf(v, o, finalizer, entry)
	key := strings.Join(slices.Concat([]string{"controllers", finalizer, o.Type.Name(), driver}, addedBy), "\x00")
	return read.Kept(v, key, func() *search {
		s := &search{finalizer: finalizer, entry: entry, held: o.Type, driver: driver, finder: f}
		s.key = key + "\x00\x00"
		for _, manager := range addedBy {
			// A controller with finalizers of its own may add one that a sidecar removes.
			if namesAController(manager, finalizer) && (driver == "" || len(f.Known[manager]) == 0) {
				s.managers = append(s.managers, manager)
			}
		}
		if entry.Framework {
			// The type is all that tells of the operator.
			s.words = newVocabulary(o.Type, "", s.managers)
		} else {
			s.words = newVocabulary(o.Type, finalizer, s.managers)
		}
		s.words.addedBy = addedBy
		// The kind's own controller answers only for finalizers in the kind's own group.
		inGroup := o.Type.Group != "" && strings.Contains(finalizer, o.Type.Group)
		if inGroup || s.words.native && v.Origin().Has(model.FacetRights) {
			s.crd = read.Lookup(v, model.KindCRD, "", o.Type.Name())
		}
		if s.crd != nil {
			s.key += string(s.crd.UID) + "@" + s.crd.ResourceVersion + "\x00"
		}
		switch {
		case s.crd == nil:
		case inGroup && entry.Framework:
			s.definer = f.providerOf(s.crd)
		case inGroup || f.isBorrowed(o.Type, finalizer, entry):
			s.provider = f.providerOf(s.crd)
		}
		if s.guest = s.provider.Key != "" && isOfSubgroup(o.Type, finalizer); s.guest {
			s.words, s.provider, s.crd = s.words.ofGuest(o.Type), pairs.Pair{}, nil
		}
		s.clues = fmt.Sprintln(finalizer, addedBy, driver, s.words.terms, s.provider,
			entry.Workload, entry.Lease, entry.Namespace, entry.Outside)
		return s
	})
}

// name is what the controller is called, if anything says so.
func (s *search) name() string {
	return cmp.Or(s.entry.Workload, strings.Join(s.managers, ", "), s.provider.Value)
}

// byName returns the workloads whose names, labels and Leases fit best, if any fits well enough.
func (s *search) byName(v model.View) []candidate {
	return read.Kept(v, "controllers.by name "+s.clues, func() []candidate { return leaders(s.fitting(v), 0) })
}

// fitting returns every workload whose name, labels or Leases fit well enough.
func (s *search) fitting(v model.View) []candidate {
	return read.Kept(v, "controllers.fitting "+s.clues, func() []candidate {
		if s.driver != "" {
			if sidecars := s.byDriver(v); len(sidecars) > 0 {
				return sidecars
			}
		}
		leaseOf := holders(v, s.leases(v).own)
		var fitting []candidate
		for _, workload := range takeInventory(v).workloads {
			c := candidate{workload: workload}
			s.matchCatalogue(&c)
			s.matchManagers(&c)
			if lease := leaseOf[workload]; lease != nil {
				c.add(enough, evidence.HoldsLease, lease.Ref().Path())
			}
			if c.score > 0 || s.entry.Workload == "" && !s.entry.Outside {
				s.matchWords(&c)
			} else if !s.entry.Outside {
				s.matchRenamed(&c)
			}
			if c.score >= enough && !s.isOfAnotherDriver(v, workload) {
				fitting = append(fitting, c)
			}
		}
		return fitting
	})
}

// isNamed reports whether the catalogue or a field manager names the workload, which no lack of rights undoes.
func (c candidate) isNamed() bool {
	return c.has(evidence.ProviderLabel, evidence.CatalogueName, evidence.ManagerName)
}

func (s *search) matchCatalogue(c *candidate) {
	workload, name := c.workload, s.entry.Workload
	if s.provider.Key != "" && slices.Contains(workload.Labels, s.provider) {
		c.add(conclusive, evidence.ProviderLabel, s.provider.Key+"="+s.provider.Value)
	}
	inItsPlace := workload.Namespace == s.entry.Namespace || s.entry.Namespace == "" && !commonNames[name]
	switch {
	case name == "":
	case workload.Name == name && inItsPlace:
		c.add(conclusive, evidence.CatalogueName, name)
	case !commonNames[name] && endsInWhole(workload.Name, name):
		c.add(strong, evidence.CatalogueName, name)
	}
}

func (s *search) matchManagers(c *candidate) {
	name, labels := c.workload.Name, c.workload.Labels
	for _, written := range s.managers {
		switch manager := naming.Dashed(written); {
		case name == written, isSpeltAs(name, manager):
			c.add(strong, evidence.ManagerName, written)
		case s.words.isSideline(name):
		case isVariantOf(name, manager):
			c.add(strong-weak, evidence.ManagerName, written)
		case labels.Get("app.kubernetes.io/name") == manager, labels.Get("app") == manager, naming.HasWhole(name, manager):
			c.add(enough, evidence.ManagerLikeness, written)
		}
	}
}

// isSpeltAs reports whether two names differ in no more than their dashes.
func isSpeltAs(name, program string) bool {
	return strings.ReplaceAll(name, "-", "") == strings.ReplaceAll(program, "-", "")
}

// isVariantOf reports whether a workload is called as its program is, but for a release's name or a role.
func isVariantOf(name, program string) bool {
	endsWith := func(longer, shorter string) bool {
		return strings.Contains(shorter, "-") && !commonNames[shorter] && strings.HasSuffix(longer, "-"+shorter)
	}
	addsRole := func(longer, shorter string) bool {
		role, found := strings.CutPrefix(longer, shorter+"-")
		return found && (role == "controller-manager" || roleWords[role])
	}
	return endsWith(name, program) || endsWith(program, name) || addsRole(name, program)
}

// matchWords needs a controller's name too: an application is often called after its operator's domain.
func (s *search) matchWords(c *candidate) {
	name, namespace := c.workload.Name, c.workload.Namespace
	if !naming.HasWhole(name, "operator") && !naming.HasWhole(name, "controller") {
		return
	}
	words := naming.Labels(s.finalizer)
	if s.guest {
		words = s.words.terms
	}
	for _, word := range words[:min(len(words), 2)] {
		switch {
		case naming.HasWhole(name, word):
			c.add(enough, evidence.WordInName, word)
			return
		case naming.HasWhole(namespace, word):
			c.add(weak, evidence.WordInNamespace, word)
			return
		}
	}
}

// matchRenamed finds a catalogued controller that its installer has named otherwise. Either its name and labels
// have all the words of the catalogue's name, or its name ends in a word of the project and the same role.
func (s *search) matchRenamed(c *candidate) {
	// In "controller-manager", the first word tells no more than the second.
	wordsOf := func(name string) []string {
		return naming.Words(strings.Replace(name, "controller-manager", "manager", 1))
	}
	wanted, words := wordsOf(s.entry.Workload), wordsOf(c.workload.Name)
	if len(wanted) < 2 || len(words) < 2 || words[len(words)-1] != wanted[len(wanted)-1] {
		return
	}
	beforeRole := words[len(words)-2]
	known := slices.Concat(words, naming.Words(c.workload.Labels.Get("app.kubernetes.io/part-of")))
	hasAll := !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(known, word) })
	switch {
	case hasAll && beforeRole == wanted[len(wanted)-2]:
		c.add(enough, evidence.CatalogueName, s.entry.Workload)
	case slices.Contains(s.words.terms, beforeRole) && roleWords[words[len(words)-1]] && !fieldWords[beforeRole]:
		c.add(enough, evidence.WordInName, beforeRole)
	}
}
