// Package rights works out from RBAC who may update a type, which whoever removes a finalizer has to.
package rights

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// Level is how closely the rule that lets somebody update a type names it.
type Level int

// The levels, from the least telling to the most.
const (
	None Level = iota
	// Wildcard is a rule for every API group, or for a few objects by name.
	Wildcard
	Group
	Type
	// Status adds the status or the finalizers subresource, which a type's own controller asks for.
	Status
)

// Account names a ServiceAccount.
type Account struct{ Namespace, Name string }

// Ref points at the account.
func (a Account) Ref() model.Ref {
	return model.RefTo(model.Key{Kind: model.KindAccount, Namespace: a.Namespace, Name: a.Name}, "v1")
}

const (
	accountPrefix = "system:serviceaccount:"
	allAccounts   = "system:serviceaccounts"
)

// Holders are those who may update one type in one namespace.
type Holders struct {
	// Known is false where the source has no RBAC at all. Complete says that all of it could be read.
	Known, Complete bool
	// Scope is the namespace, if a RoleBinding there adds anything.
	Scope         string
	users, groups map[string]grant
}

// Over returns the holders for the objects of a type in a namespace, which is empty for a cluster-scoped type.
func Over(v model.View, t *model.Type, namespace string) Holders {
	if v.Partial() || !v.Origin().Has(model.FacetRights) {
		return Holders{}
	}
	everywhere := read.Kept(v, "rights/"+t.Name(), func() Holders {
		if lacksRBAC(v) {
			return Holders{}
		}
		return Holders{Known: true, Complete: true}.with(v, t, kindClusterRoleBinding, "")
	})
	if namespace == "" || !everywhere.Known {
		return everywhere
	}
	return everywhere.with(v, t, kindRoleBinding, namespace)
}

// lacksRBAC goes by the dozens of bindings that a server which uses RBAC makes by itself.
func lacksRBAC(v model.View) bool {
	return read.Kept(v, "rights.unused", func() bool {
		bindings, presence := v.List(model.Query{Kind: kindClusterRoleBinding})
		return presence <= model.Absent && len(bindings) == 0
	})
}

// with adds what the bindings of one kind grant.
func (h Holders) with(v model.View, t *model.Type, kind model.Kind, namespace string) Holders {
	users, groups := map[string]grant{}, map[string]grant{}
	doubts := model.Track(v, func() {
		byGroup := boundRules(v, kind, namespace)
		for _, bound := range slices.Concat(byGroup[t.Group], byGroup["*"]) {
			granted := bound.grant(t)
			if granted == (grant{}) {
				continue
			}
			for _, subject := range bound.subjects {
				holders, name := users, subject.Name
				switch subject.Kind {
				case "Group":
					holders = groups
				case model.KindAccount.Kind:
					name = accountPrefix + cmp.Or(subject.Namespace, namespace) + ":" + name
				}
				holders[name] = holders[name].and(granted)
			}
		}
	})
	for _, unread := range doubts.Assumed {
		v.Assume(unread)
		h.Complete = false
	}
	if len(users)+len(groups) > 0 {
		h.Scope, h.users, h.groups = namespace, joined(users, h.users), joined(groups, h.groups)
	}
	return h
}

func joined(into, from map[string]grant) map[string]grant {
	for name, granted := range from {
		into[name] = into[name].and(granted)
	}
	return into
}

// Of returns an account's level. What every account has says nothing of one, and counts as a wildcard.
func (h Holders) Of(account Account) Level {
	own := h.users[accountPrefix+account.Namespace+":"+account.Name].and(h.groups[allAccounts+":"+account.Namespace])
	common := h.groups[allAccounts].and(h.groups["system:authenticated"])
	return max(own.level(), min(common.level(), Wildcard))
}

// OnlyReports reports whether an account may update the type's status, and not the type itself.
func (h Holders) OnlyReports(account Account) bool {
	return h.Of(account) == None && h.users[accountPrefix+account.Namespace+":"+account.Name].status
}

// Accounts returns those that a binding names and that may update the type, in order.
func (h Holders) Accounts() []Account {
	var accounts []Account
	for _, user := range slices.Sorted(maps.Keys(h.users)) {
		if path, isAccount := strings.CutPrefix(user, accountPrefix); isAccount && h.users[user].level() > None {
			namespace, name, _ := strings.Cut(path, ":")
			accounts = append(accounts, Account{namespace, name})
		}
	}
	return accounts
}

// Namespaces returns those in which some account has been given rights.
func (h Holders) Namespaces() map[string]bool {
	namespaces := map[string]bool{}
	for _, account := range h.Accounts() {
		namespaces[account.Namespace] = true
	}
	for group := range h.groups {
		if namespace, found := strings.CutPrefix(group, allAccounts+":"); found {
			namespaces[namespace] = true
		}
	}
	return namespaces
}

// Users returns the level of each holder that is neither an account nor a part of Kubernetes.
// A controller that runs outside the cluster is one of them.
func (h Holders) Users() map[string]Level {
	levels := map[string]Level{}
	for user, granted := range h.users {
		if !strings.HasPrefix(user, "system:") && granted.level() > None {
			levels[user] = granted.level()
		}
	}
	return levels
}
