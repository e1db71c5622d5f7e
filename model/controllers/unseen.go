package controllers

import (
	"maps"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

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
