package rights_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/rights"
)

func rbac(kind, name, rest string) string {
	return "{apiVersion: rbac.authorization.k8s.io/v1, kind: " + kind + ", metadata: {name: " + name + "}, " + rest + "}"
}

func TestLevels(t *testing.T) {
	const account = "subjects: [{kind: ServiceAccount, namespace: sys, name: kiln}], "
	const toRole = "roleRef: {kind: ClusterRole, name: role}"
	role := func(groups, resources, verbs string) string {
		return rbac("ClusterRole", "role",
			"rules: [{apiGroups: ["+groups+"], resources: ["+resources+"], verbs: ["+verbs+"]}]")
	}
	bound, onType := rbac("ClusterRoleBinding", "all", account+toRole), role("x.io", "things", "patch")
	other := rbac("ClusterRoleBinding", "other", "roleRef: {kind: ClusterRole, name: none}")
	for name, test := range map[string]struct {
		manifests []string
		want      rights.Level
	}{
		"the type":         {[]string{bound, onType}, rights.Type},
		"with its status":  {[]string{bound, role("x.io", "things, things/status", "update")}, rights.Status},
		"its status alone": {[]string{bound, role("x.io", "things/status", "update")}, rights.None},
		"the group":        {[]string{bound, role("x.io", "'*'", "'*'")}, rights.Group},
		"everything":       {[]string{bound, role("'*'", "'*'", "'*'")}, rights.Wildcard},
		"reading":          {[]string{bound, role("x.io", "things", "get, list, delete")}, rights.None},
		"in the namespace": {[]string{other, onType, rbac("RoleBinding", "a/here", account+toRole)}, rights.Type},
		"in another":       {[]string{other, onType, rbac("RoleBinding", "b/there", account+toRole)}, rights.None},
		"through a group": {
			[]string{
				onType, rbac("ClusterRoleBinding", "all", "subjects: [{kind: Group, name: 'system:serviceaccounts:sys'}], "+toRole),
			},
			rights.Type,
		},
		"aggregated": {
			[]string{
				bound, rbac("ClusterRole", "role", "aggregationRule: {clusterRoleSelectors: [{matchLabels: {to: role}}]}"),
				rbac("ClusterRole", "part, labels: {to: role}",
					"rules: [{apiGroups: [x.io], resources: [things], verbs: [patch]}]"),
			},
			rights.Type,
		},
	} {
		var got rights.Level
		modeltest.New(t, nil, test.manifests...).Run(modeltest.Fault{}, func(v model.View) {
			things := &model.Type{Group: "x.io", Resource: "things"}
			got = rights.Over(v, things, "a").Of(rights.Account{Namespace: "sys", Name: "kiln"})
		})
		if got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}
