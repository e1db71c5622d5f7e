package rights

import (
	"cmp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/read"
)

// Binding gives an account a role.
type Binding struct {
	*model.Object
	// Roles holds the role that it names, and then those that are aggregated into that.
	Roles []*model.Object
	// Updates says that it lets the account update the type that was asked about.
	Updates bool
}

// BindingsOf returns those that name an account: cluster-wide, in its own namespace, and in that of a type's objects.
func BindingsOf(v model.View, account Account, t *model.Type, namespace string) []Binding {
	if !v.Origin().Has(model.FacetRights) {
		return nil
	}
	objects := bindingsTo(v, account, kindClusterRoleBinding, "")
	for _, home := range slices.Compact([]string{account.Namespace, cmp.Or(namespace, account.Namespace)}) {
		objects = append(objects, bindingsTo(v, account, kindRoleBinding, home)...)
	}
	bindings := make([]Binding, len(objects))
	for i, o := range objects {
		role := bindingShape.Assumed(v, o).RoleRef
		applies := o.Namespace == "" || o.Namespace == namespace
		bindings[i] = Binding{
			Object:  o,
			Roles:   withAggregated(v, lookUpRole(v, role, o.Namespace)),
			Updates: applies && roleGrant(v, t, role, o.Namespace).level() > None,
		}
	}
	return bindings
}

// IsBound reports whether any binding, in whichever namespace, gives an account a role that exists. One for all the
// accounts of a namespace has to allow an update, since OpenShift lets them all pull images.
func IsBound(v model.View, account Account) bool {
	bindings := append(bindingsTo(v, account, kindClusterRoleBinding, ""), bindingsTo(v, account, kindRoleBinding, "")...)
	return slices.ContainsFunc(bindings, func(binding *model.Object) bool {
		body := bindingShape.Assumed(v, binding)
		isIt := func(subject named) bool {
			other, _ := accountOf(subject, binding.Namespace)
			return other == account
		}
		if slices.ContainsFunc(body.Subjects, isIt) {
			return lookUpRole(v, body.RoleRef, binding.Namespace) != nil
		}
		return len(rulesOf(v, body.RoleRef, binding.Namespace)) > 0
	})
}

// bindingsTo returns those of one kind that name an account, or all the accounts of its namespace.
func bindingsTo(v model.View, account Account, kind model.Kind, namespace string) []*model.Object {
	byAccount := naming(v, kind, namespace)
	return slices.Concat(byAccount[account], byAccount[Account{Namespace: account.Namespace}])
}

// naming indexes the bindings of one kind by the accounts that they name. One with no name is a namespace's group.
func naming(v model.View, kind model.Kind, namespace string) map[Account][]*model.Object {
	return read.Kept(v, "rights.naming/"+kind.Kind+"/"+namespace, func() map[Account][]*model.Object {
		byAccount := map[Account][]*model.Object{}
		for _, binding := range read.All(v, kind, namespace) {
			for _, subject := range bindingShape.Assumed(v, binding).Subjects {
				if account, isOne := accountOf(subject, binding.Namespace); isOne {
					byAccount[account] = append(byAccount[account], binding)
				}
			}
		}
		return byAccount
	})
}

func accountOf(subject named, bindingNamespace string) (Account, bool) {
	switch subject.Kind {
	case model.KindAccount.Kind:
		return Account{cmp.Or(subject.Namespace, bindingNamespace), subject.Name}, true
	case "Group":
		namespace, found := strings.CutPrefix(subject.Name, allAccounts+":")
		return Account{Namespace: namespace}, found
	default:
		path, found := strings.CutPrefix(subject.Name, accountPrefix)
		namespace, name, _ := strings.Cut(path, ":")
		return Account{namespace, name}, found && name != ""
	}
}

// IsRBAC reports whether an object is a role or a binding.
func IsRBAC(o *model.Object) bool { return o.Type.Group == model.GroupRBAC }

// boundRule is a rule that allows updates, with those whom a binding gives it to.
type boundRule struct {
	rule
	subjects []named
}

// boundRules indexes what the bindings of one kind grant by API group, so that a type costs only the rules about it.
func boundRules(v model.View, kind model.Kind, namespace string) map[string][]boundRule {
	return read.Kept(v, "rights.bound/"+kind.Kind+"/"+namespace, func() map[string][]boundRule {
		byGroup := map[string][]boundRule{}
		for _, binding := range read.All(v, kind, namespace) {
			body := bindingShape.Assumed(v, binding)
			for _, r := range rulesOf(v, body.RoleRef, namespace) {
				for _, group := range r.APIGroups {
					byGroup[group] = append(byGroup[group], boundRule{r, body.Subjects})
				}
			}
		}
		return byGroup
	})
}

var (
	// forElection are what a controller writes to lead and to report. Those rights mostly have a binding of their own.
	forElection = []string{"leases", "events"}
	// formerLocks were used in place of a Lease, in the controller's own namespace.
	formerLocks = []string{"configmaps", "configmaps/status", "endpoints"}
)

// GroupsOf returns the API groups in which an account may update anything that a controller could look after.
func GroupsOf(v model.View, account Account, t *model.Type, namespace string) []string {
	var groups []string
	for _, binding := range BindingsOf(v, account, t, namespace) {
		isLookedAfter := func(resource string) bool {
			isLock := binding.Namespace == account.Namespace && slices.Contains(formerLocks, resource)
			return !isLock && !slices.Contains(forElection, resource)
		}
		for _, r := range rulesOf(v, bindingShape.Assumed(v, binding.Object).RoleRef, binding.Namespace) {
			if slices.ContainsFunc(r.Resources, isLookedAfter) {
				groups = append(groups, r.APIGroups...)
			}
		}
	}
	return groups
}
