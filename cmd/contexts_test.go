package cmd_test

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/limbo/limbo/kube/kubetest"
)

// twice is a kubeconfig whose contexts prod-a and prod/b both lead to the healthy control plane.
func twice(t *testing.T) string {
	plane := healthy(t)
	return kubetest.Kubeconfig(t,
		kubetest.Context{Name: "prod-a", Plane: plane},
		kubetest.Context{Name: "prod/b", Plane: plane},
		kubetest.Context{Name: "test", Plane: plane, Address: kubetest.ClosedAddress(t)},
	)
}

func TestListOverSeveralContexts(t *testing.T) {
	_, client := inNamespace(t, "fleet-list")
	client.Create("fleet-list", configMap("orders", held))
	client.Delete("configmap fleet-list/orders")
	u := at(t, twice(t)).with("-n", "fleet-list")

	report := u.report("list --contexts prod*")
	equal(t, "deletions", len(report.Deletions), 2)
	equal(t, "contexts", report.Deletions[0].Ref.Context+" "+report.Deletions[1].Ref.Context, "prod-a prod/b")
	equal(t, "causes", len(report.Causes), 2)
	equal(t, "gaps", len(report.Gaps), 0)
	equal(t, "names", u.run("list --contexts prod* -o name").stdout, "prod-a configmap/orders\nprod/b configmap/orders\n")
	u.run("list --all-contexts --exit-code").exits(1, "incomplete", "test", "CONTEXT")
	u.run("list --contexts test").exits(1, "no context could be read")
	u.run("list --contexts staging*").exits(1, `no context "staging*"`)
	u.run("list --all-contexts --token t").exits(1, "--token does not combine")
	u.run("orphans --all-contexts --delete --yes").exits(1, "one plan writes to one cluster")
	u.run("list -o json").exits(0).lacks(`"context"`)

	u.run("fix --context prod/b --fix force --yes --cause", report.Causes[1].ID).exits(0)
	client.AwaitGone("configmap fleet-list/orders")
}

func TestTheDashboardOverSeveralContexts(t *testing.T) {
	_, client := inNamespace(t, "fleet-screen")
	client.Create("fleet-screen", configMap("orders", held)+configMap("invoices", held))
	client.Delete("configmap fleet-screen/orders", "configmap fleet-screen/invoices")
	kubeconfig := twice(t)
	script := file(t, "plugin", fmt.Sprintf(`printf 'Enter your code: ' >&2; read -r code || exit 1
echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"%s"}}'`,
		healthy(t).Token(kubetest.Admin)))
	editKubeconfig(t, kubeconfig, func(config *api.Config) {
		config.AuthInfos["prod/b"] = &api.AuthInfo{Exec: &api.ExecConfig{
			APIVersion:      "client.authentication.k8s.io/v1",
			Command:         "sh",
			Args:            []string{script},
			InteractiveMode: api.IfAvailableExecInteractiveMode,
		}}
	})

	screen := openDashboard(t, "--kubeconfig", kubeconfig, "-n", "fleet-screen", "--all-contexts")
	screen.shows("2 deleting").shows("1 live, 1 down, 1 login needed")
	equal(t, "the plugin wrote on the screen", strings.Contains(screen.text(), "Enter your code"), false)
	screen.press("/ctx:prod/b\r").shows("Press enter to log in").press("\r").shows("Enter your code").answer("1234\n")
	screen.shows("2 live, 1 down").shows("4 deleting")

	screen.press("2/orders\r\x01").shows("2 marked").press("f").shows("leaves 1 marked object")
	screen.shows("Press Y to do this in prod-a").press("Y").shows("2 deleting")
	client.AwaitGone("configmap fleet-screen/orders")

	screen.press(":ctx\r").shows("mark all").press("  ").shows("open 2 contexts").press("\r")
	screen.shows("2 contexts  all namespaces").shows("· 2 live").press("q").exits(0)
}
