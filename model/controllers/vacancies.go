package controllers

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// vacancy is what a workload has left behind. A project's other workloads share its words and often its rights,
// so that without this the next best of them would pass for the owner.
type vacancy struct {
	evidence.Vacancy
	profile
}

// suffixChar matches a character of the suffixes that Kubernetes generates.
const suffixChar = `[bcdfghj-np-tv-xz2-9]`

var (
	// podSuffix is what a Deployment, a DaemonSet or a StatefulSet adds to its name for a Pod.
	podSuffix = regexp.MustCompile(`(-` + suffixChar + `{6,10})?-(` + suffixChar + `{5}|\d{1,2})$`)
	// ofDeployment matches the name of a Deployment's Pod, which no host has.
	ofDeployment = regexp.MustCompile(`-` + suffixChar + `{6,10}-` + suffixChar + `{5}$`)
	leaseSuffix  = regexp.MustCompile(`(-(leader|election|elect|lock|lease))+$`)
)

// vacancies returns those that may be the controller's. One that has the controller's name comes first.
func (s *search) vacancies(v model.View, scope string) []vacancy {
	return read.Kept(v, s.key+"vacancies in "+scope, func() []vacancy {
		allowed := rights.Over(v, s.held, scope)
		if !allowed.Complete || !takeInventory(v).complete {
			return nil
		}
		found := slices.Concat(s.abandonedLeases(v), s.unusedAccounts(v, allowed))
		if first := slices.IndexFunc(found, func(left vacancy) bool { return s.isCalled(left.name) }); first > 0 {
			found[0], found[first] = found[first], found[0]
		}
		return found
	})
}

// abandonedLeases returns the project's Leases that have expired, and whose last holder no workload has made.
func (s *search) abandonedLeases(v model.View) []vacancy {
	var found []vacancy
	for _, lease := range s.nearLeases(v) {
		body, _ := leaseShape.Of(v, lease)
		if body.Spec.RenewTime.IsZero() || !hasExpired(v, lease) {
			continue
		}
		pod := body.holder()
		name := podSuffix.ReplaceAllString(pod, "")
		// A host's name can end as a Pod's does.
		isOfPod := name != pod && (roleWords.In(name) || len(s.words.telling(name)) > 0)
		if !isOfPod {
			// It was released, or held in the name of a node or of a machine outside.
			name = leaseSuffix.ReplaceAllString(lease.Name, "")
		}
		leads := roleWords.In(name) || slices.Contains(s.leases(v).ofProject, lease)
		fits := s.isCalled(name) || isOfPod && leads && !s.isHelper(name)
		if fits && !hasWorkload(v, name) {
			found = append(found, vacancy{
				evidence.Vacancy{Workload: name, Left: lease.Ref(), Renewed: body.Spec.RenewTime},
				profile{name: name, about: name + "-" + lease.Namespace + "-" + lease.Name, seen: body.Spec.RenewTime},
			})
		}
	}
	return found
}

// nearLeases returns the project's Leases, and those in a namespace that is named for it.
func (s *search) nearLeases(v model.View) []*model.Object {
	ofProject := s.leases(v).ofProject
	return model.Filter(takeInventory(v).leases, func(lease *model.Object) bool {
		return slices.Contains(ofProject, lease) || len(s.words.telling(lease.Namespace)) > 0
	})
}

func hasWorkload(v model.View, name string) bool {
	return slices.ContainsFunc(takeInventory(v).workloads, func(workload *model.Object) bool {
		return workload.Name == name
	})
}

// unusedAccounts returns the controllers' accounts that may update the type, and that nothing runs as.
func (s *search) unusedAccounts(v model.View, allowed rights.Holders) []vacancy {
	if s.mayRunElsewhere(v) {
		// It may use an account's token from there.
		return nil
	}
	var found []vacancy
	for _, account := range s.ownAccounts(allowed) {
		level := allowed.Of(account)
		isOwn := s.words.native && level == rights.Status
		isNamedAsOne := roleWords.In(account.Name) && len(s.words.telling(account.Namespace+"-"+account.Name)) > 0
		fits := s.isCalled(account.Name) || (isOwn || isNamedAsOne) && !s.isHelper(account.Name)
		// The controllers of the control plane and of a cloud have accounts there, and no workloads.
		if fits && account.Namespace != metav1.NamespaceSystem && isUnused(v, account) {
			found = append(found, vacancy{
				evidence.Vacancy{Left: account.Ref(), Resource: s.held.Name()},
				profile{name: account.Name, about: account.Namespace + "-" + account.Name, level: level},
			})
		}
	}
	return found
}

// isUnused reports whether nothing runs as an account, and all that could has been read.
func isUnused(v model.View, account rights.Account) bool {
	runsAsIt := func(workload *model.Object) bool {
		return workload.Namespace == account.Namespace && serviceAccountOf(v, workload) == account
	}
	if slices.ContainsFunc(takeInventory(v).workloads, runsAsIt) {
		return false
	}
	isRunningAsIt := func(pod *model.Object) bool {
		return podAccountShape.Assumed(v, pod).Spec.Account == account.Name && !read.Pod.Assumed(v, pod).Ended()
	}
	var isUsed bool
	doubts := model.Track(v, func() {
		read.All(v, kindCronJob, account.Namespace)
		pods := model.Live(read.All(v, model.KindPod, account.Namespace))
		isUsed = slices.ContainsFunc(pods, isRunningAsIt) || len(otherUsers(v, account)) > 0
	})
	for _, unread := range doubts.Assumed {
		v.Assume(unread)
	}
	return !isUsed && len(doubts.Assumed) == 0
}

func (s *search) isHelper(name string) bool { return s.words.isSideline(name) || chores.In(name) }

// isCalled reports whether the catalogue or a field manager gives the controller this name.
func (s *search) isCalled(name string) bool {
	names := append(slices.Clone(s.managers), s.entry.Workload)
	return slices.ContainsFunc(names, func(known string) bool {
		known = naming.Dashed(known)
		return known != "" && !commonNames[known] && (isSpeltAs(name, known) || isVariantOf(name, known))
	}) && !s.words.isSideline(name)
}

// heedVacancies doubts the workloads that fit no better than one that has gone. Where that had the very name of the
// owner, it forgets those that may not update the type and have other work.
func (s *search) heedVacancies(v model.View, found lineup, scope string, terminating bool) lineup {
	hasOtherWork := func(c candidate) bool {
		return c.level == rights.None && !terminating && s.standingOf(v, c.workload, scope) == elsewhere
	}
	hasUnseenHolder := sync.OnceValue(func() bool { return len(s.unseenHolders(v, rights.Over(v, s.held, scope))) > 0 })
	for _, left := range s.vacancies(v, scope) {
		found.doubtIfRivalled(v, s, left.profile)
		// Something that is no workload may do its work now.
		if len(found.best) > 0 || hasUnseenHolder() {
			continue
		}
		found.vacancy = cmp.Or(found.vacancy, left.Vacancy)
		if !s.isCalled(left.name) {
			continue
		}
		for _, c := range found.doubtful {
			if hasOtherWork(c) {
				found.helpers = append(found.helpers, c.workload)
			}
		}
		found.doubtful = slices.DeleteFunc(slices.Clone(found.doubtful), hasOtherWork)
	}
	return found
}

// HasProbablyGone reports whether a cause is a controller that limbo cannot find, and that has left something behind.
func HasProbablyGone(cause *model.Cause) bool {
	_, isVacant := evidence.First[evidence.Vacancy](cause)
	_, isLate := evidence.First[evidence.LateLease](cause)
	return (isVacant || isLate) && cause.Reason == model.ControllerUnknown
}

// hasGoneSince reports whether the controller that reported some failures has probably gone since.
func hasGoneSince(v model.View, o *model.Object, cause *model.Cause, failures []model.Evidence) bool {
	left, isVacant := evidence.First[evidence.Vacancy](cause)
	switch {
	case !isVacant || len(failures) == 0:
		return false
	case left.Renewed.IsZero():
		return areOld(v, o, failures)
	default:
		return LastReported(v, o, failures).Before(left.Renewed.Add(leaseSlack))
	}
}
