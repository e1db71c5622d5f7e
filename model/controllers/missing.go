package controllers

import (
	"maps"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// notFound tells a controller that is missing from one that limbo cannot name.
func (s *search) notFound(v model.View, namespace string, found lineup, allowed rights.Holders) model.Cause {
	unknown := model.Cause{Reason: model.ControllerUnknown, Confidence: model.Unknown}
	listed := map[*model.Object]bool{}
	for _, c := range slices.Concat(found.best, found.doubtful) {
		match := c.matches[0]
		if c.level == rights.None && !found.isVacant() && s.lacksOnlyTheType(v, c.workload, allowed) {
			match = evidence.Match{Workload: c.workload.Ref(), Clue: evidence.HasOtherTypes, Value: s.held.Name()}
		}
		match.Tied = true
		if !listed[c.workload] {
			unknown.Evidence, listed[c.workload] = append(unknown.Evidence, match), true
		}
	}
	copyAddedIt := len(found.best) == 0 && slices.ContainsFunc(found.copies, s.resemblesItsManager)
	if copyAddedIt || len(unknown.Evidence) == 0 && len(found.copies) > 0 {
		unknown.Evidence = append(unknown.Evidence, evidence.OtherCopies{Workloads: model.Refs(found.copies)})
	}
	if len(unknown.Evidence) == 0 && s.driver != "" && s.sawEverything(v) {
		unknown.Evidence = []model.Evidence{evidence.NoSidecar{Driver: s.driver}}
	}
	if len(unknown.Evidence) == 0 && s.mayRunElsewhere(v) {
		if agent := s.agentOfAHub(v); agent != "" {
			unknown.Evidence = []model.Evidence{evidence.RemoteAgent{Manager: agent}}
		}
		return unknown
	}
	if len(unknown.Evidence) > 0 || !s.sawEverything(v) || allowed.Known && !allowed.Complete {
		return unknown
	}
	sought := evidence.NoMatch{Name: s.name()}
	if allowed.Known {
		unknown.Evidence = s.unseenHolders(v, allowed)
		if sought.Name == "" && !found.isVacant() {
			unknown.Evidence = append(unknown.Evidence, s.entitledSuspects(v, found)...)
		}
		if sought.Name == "" && found.vacancy.Workload == "" {
			unknown.Evidence = append(unknown.Evidence, s.powerlessStrangers(v, allowed.Scope)...)
		}
		if len(unknown.Evidence) == 0 {
			unknown.Evidence = slices.Concat(s.powerlessRunners(v, allowed.Scope), s.wordlessSuspects(v, allowed))
		}
		if len(unknown.Evidence) > 0 {
			return unknown
		}
		// With no name to look for, only rights can show that a type's own controller has gone.
		switch {
		case sought.Name != "":
		case found.vacancy.Workload != "" && len(found.allPowerful) == 0 && !s.words.native:
			sought.Name = found.vacancy.Workload
		case s.words.native:
			traces := found.vacancy.Workload != "" || s.leftTraces(v, allowed) || s.isLosingItsHome(v, namespace)
			if traces || len(found.allPowerful) == 0 {
				sought = evidence.NoMatch{Name: s.held.Group, NoTrace: !traces}
			} else {
				unknown.Evidence = []model.Evidence{evidence.AllPowerful{Workloads: model.Refs(found.allPowerful)}}
			}
		case s.isLosingItsHome(v, namespace) || s.leftTraces(v, allowed) && !s.runsBeyond(v, namespace):
			sought.Name, _, _ = strings.Cut(s.finalizer, "/")
		case s.wasAddedByAnOperator() && !s.runsBeyond(v, namespace):
			if len(found.allPowerful) == 0 {
				sought = evidence.NoMatch{Name: naming.Project(s.finalizer), NoTrace: true}
			} else {
				unknown.Evidence = []model.Evidence{evidence.AllPowerful{Workloads: model.Refs(found.allPowerful)}}
			}
		}
	}
	if sought.Name == "" {
		return unknown
	}
	cause := model.Cause{
		Reason:     model.NoControllerFound,
		Confidence: model.Likely,
		Evidence:   []model.Evidence{sought},
	}
	if allowed.Known {
		cause.Evidence = append(cause.Evidence, evidence.NoHolder{Resource: s.held.Name()})
	}
	if len(found.helpers) > 0 {
		cause.Evidence = append(cause.Evidence, evidence.HelpersRemain{Workloads: model.Refs(found.helpers)})
	}
	for _, home := range slices.Compact([]string{namespace, s.entry.Namespace}) {
		if read.Terminating(v, home) {
			isHome := home == s.entry.Namespace || len(s.words.in(home)) > 0
			cause.Evidence = append(cause.Evidence, evidence.NamespaceDeleting{Name: home, Home: isHome})
		}
	}
	return cause
}

// entitledSuspects is for a controller that has no name, and has left nothing behind. One program can be both a webhook
// and the controller, and a project that has been renamed keeps its old finalizers.
func (s *search) entitledSuspects(v model.View, found lineup) []model.Evidence {
	if !s.words.native && servedProjects(v)[naming.Project(s.finalizer)] {
		// The finalizer's project has types of its own, and so a controller of its own.
		return nil
	}
	var suspects []model.Evidence
	for _, c := range found.entitled {
		suspects = append(suspects,
			evidence.Match{Workload: c.workload.Ref(), Clue: evidence.MayUpdate, Value: s.held.Name(), Tied: true})
	}
	return suspects
}

// wasAddedByAnOperator reports whether a finalizer names a project, and its field manager is Kubebuilder's program.
// The domain example.com is nobody's.
func (s *search) wasAddedByAnOperator() bool {
	namesProject := naming.Project(s.finalizer) != "" && !strings.Contains(s.finalizer, "example.")
	return namesProject && slices.Contains(s.words.addedBy, "manager")
}

// sawEverything reports whether a controller in the cluster would have been found.
func (s *search) sawEverything(v model.View) bool {
	return takeInventory(v).complete && !slices.ContainsFunc(s.leases(v).own, func(lease *model.Object) bool {
		_, known := leaseShape.Of(v, lease)
		return !known
	})
}

type podAccount struct {
	Spec struct {
		Account string `json:"serviceAccountName,omitempty"`
	} `json:"spec"`
}

var podAccountShape = read.Declare[podAccount](read.Kinds(model.KindPod))

type cronJobAccount struct {
	Spec struct {
		Suspend bool `json:"suspend,omitempty"`
		Job     struct {
			Spec struct {
				Template podAccount `json:"template"`
			} `json:"spec"`
		} `json:"jobTemplate"`
	} `json:"spec"`
}

var (
	kindCronJob         = model.Kind{Group: "batch", Kind: "CronJob"}
	cronJobAccountShape = read.Declare[cronJobAccount](read.Kinds(kindCronJob))
)

// unseenHolders returns the signs of a controller that is no workload: a user with a controller's rights,
// a Pod of some other owner, a CronJob, or a Lease that somebody renews.
func (s *search) unseenHolders(v model.View, allowed rights.Holders) []model.Evidence {
	var signs []model.Evidence
	users := allowed.Users()
	for _, user := range slices.Sorted(maps.Keys(users)) {
		if users[user] == rights.Status && s.words.native || len(s.words.in(user)) > 0 {
			signs = append(signs, evidence.Holder{Name: "user " + user, Resource: s.held.Name()})
		}
	}
	for _, account := range s.ownAccounts(allowed) {
		for _, user := range otherUsers(v, account) {
			signs = append(signs, evidence.Holder{Name: user.String(), Resource: s.held.Name()})
		}
	}
	leases := slices.Concat(s.leases(v).ofProject, model.Filter(takeInventory(v).leases, s.hintsAt))
	accountedFor := slices.Collect(maps.Values(holders(v, leases)))
	for _, lease := range leases {
		if cause, _ := LeaseCause(v, lease); cause.Reason == model.LeaseRenewed && !slices.Contains(accountedFor, lease) {
			signs = append(signs, cause.Evidence...)
			accountedFor = append(accountedFor, lease)
		}
	}
	return signs
}

// otherUsers returns the bare Pods and the CronJobs that run as an account.
func otherUsers(v model.View, account rights.Account) []*model.Object {
	var users []*model.Object
	for _, pod := range model.Live(read.All(v, model.KindPod, account.Namespace)) {
		if !ofWorkload(v, pod) && podAccountShape.Assumed(v, pod).Spec.Account == account.Name {
			users = append(users, pod)
		}
	}
	for _, cronJob := range model.Live(read.Visible(v, kindCronJob, account.Namespace)) {
		spec := cronJobAccountShape.Assumed(v, cronJob).Spec
		if !spec.Suspend && spec.Job.Spec.Template.Spec.Account == account.Name {
			users = append(users, cronJob)
		}
	}
	return users
}

// ofWorkload reports whether a Pod was made for a Job, or for one of the workloads that were weighed.
func ofWorkload(v model.View, pod *model.Object) bool {
	if slices.ContainsFunc(pod.Owners, func(owner model.Owner) bool { return owner.Kind == "Job" }) {
		return true
	}
	return slices.ContainsFunc(takeInventory(v).workloads, func(workload *model.Object) bool {
		return workload.Namespace == pod.Namespace && strings.HasPrefix(pod.Name, workload.Name+"-")
	})
}

// ownAccounts returns the accounts that look as if they were made for the controller.
func (s *search) ownAccounts(allowed rights.Holders) []rights.Account {
	return slices.DeleteFunc(allowed.Accounts(), func(account rights.Account) bool {
		named := len(s.words.in(account.Namespace+"-"+account.Name)) > 0
		return !named && (!s.words.native || allowed.Of(account) < rights.Group)
	})
}

// reinstallFirst reports whether installing a missing controller again comes before force. Into its own
// namespace, while that is being deleted, nothing can be installed.
func (s *search) reinstallFirst(o *model.Object, cause model.Cause) bool {
	homeless := slices.ContainsFunc(cause.Evidence, func(piece model.Evidence) bool {
		deleting, found := piece.(evidence.NamespaceDeleting)
		return found && deleting.Home
	})
	_, isPartlyInstalled := evidence.First[evidence.HelpersRemain](&cause)
	isWorthIt := s.entry.CostsToForce() || isPartlyInstalled || s.mayLeak(o, cause)
	return isWorthIt && (!homeless || s.entry.Risk == model.RiskData)
}

// mayLeak reports whether an operator has worked on an object of its own type, at a cost that nobody has catalogued.
// A namespace that is being deleted mostly takes what the operator made with it.
func (s *search) mayLeak(o *model.Object, cause model.Cause) bool {
	_, goesWithNamespace := evidence.First[evidence.NamespaceDeleting](&cause)
	wasReportedOn := o.Deleting() && !o.Termination.StatusWritten.IsZero()
	return s.entry.Risk == "" && s.words.native && wasReportedOn && !goesWithNamespace
}

// wasNeverReconciled reports whether a finalizer came with the manifest of an object that has never had a status.
func wasNeverReconciled(o *model.Object, finalizer string) bool {
	return !o.Type.BuiltIn() && o.NoStatus && CameWithManifest(o, finalizer)
}
