package cmd_test

import (
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model/shell"
)

func TestAPlantedSecretAppearsNowhere(t *testing.T) {
	u, c := inNamespace(t, "secrets")
	const planted = "hunter2-planted"
	encoded := base64.StdEncoding.EncodeToString([]byte(planted))
	log := filepath.Join(t.TempDir(), "log")
	u = u.with("--log-file", log)
	for _, name := range []string{"owner", "quoted"} {
		c.Create("secrets", fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata:
  name: %[1]s
  finalizers: [example.com/hold]
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"stringData":{"password":"%[2]s"}}'
    backup.example.com/copy: %[2]s
stringData: {password: %[2]s}`, name, planted))
	}
	c.Create("secrets", fmt.Sprintf(`
apiVersion: work.open-cluster-management.io/v1
kind: ManifestWork
metadata: {name: carrier}
spec: {workload: {manifests: [{apiVersion: v1, kind: Secret, metadata: {name: inner}, data: {password: %s}}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: reader}
spec: {containers: [{name: app, image: example.invalid/app, env: [{name: PASSWORD, value: %s}]}]}`, encoded, planted))
	c.Delete("secret secrets/owner", "secret secrets/quoted")
	denyingPolicy(t, c, "secrets", "UPDATE", "has(object.data) ? 'it holds ' + string(object.data['password']) : 'no'")

	u.run("finalize secret/quoted --all-finalizers --yes").
		exits(1, "ValidatingAdmissionPolicy secrets", "withheld").lacks(planted, encoded)
	screen := openDashboard(t, u.flags...).shows("2 deleting").press("2y").shows("masked by limbo")
	result{T: t, line: "y", stdout: screen.text()}.lacks(planted, encoded)
	u.run("finalize secret/owner --all-finalizers --yes").exits(0, "Secret values are not saved").lacks(planted, encoded)
	for _, line := range []string{"list -o json", "why secret/quoted", "snapshot", "delete manifestwork/carrier " +
		"pod/reader --yes -o json"} {
		u.run(line).exits(0).lacks(planted, encoded)
	}

	saved, _ := filepath.Glob(filepath.Join(os.Getenv("XDG_STATE_HOME"), "limbo", "journal", "*"))
	equal(t, "there is a journal to search", len(saved) >= 2, true)
	for _, path := range append(saved, log) {
		content, _ := os.ReadFile(path)
		result{T: t, line: path, stdout: string(content)}.lacks(planted, encoded)
		if info, err := os.Stat(path); err == nil {
			equal(t, "mode of "+path, info.Mode().Perm(), fs.FileMode(0o600))
		}
	}
}

func TestTextFromTheClusterStaysText(t *testing.T) {
	u, c := inNamespace(t, "hostile")
	canary := filepath.Join(t.TempDir(), "canary")
	// RBAC objects may have nearly any name.
	const name = "a'; $(touch canary) `touch canary` \"b"
	c.Create("hostile", fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: %q, finalizers: [example.com/hold], annotations: {manager: gone-operator}}
---
apiVersion: test.example.com/v1
kind: Widget
metadata:
  name: loud
  finalizers: [example.com/hold]
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations: {meta.helm.sh/release-name: "\e]0;owned\a"}`, name))
	c.Delete("role hostile/"+name, "widget hostile/loud")
	c.SetStatus("widget hostile/loud",
		`conditions: [{type: Ready, status: "False", reason: DeleteFailed, message: "\e[2J\u009b31m\u202egone\r"}]`)

	for _, line := range []string{
		"list -o wide", "list -o json", "list -o yaml", "why widget/loud", "finalize widget/loud --all-finalizers --dry-run",
	} {
		u.run(line).exits(0).lacks("\x1b", "\a", "\r", "\u009b", "\u202e")
	}
	openDashboard(t, u.flags...).press("2/loud\r").shows(`\u001b[2J\u009b31m\u202egone`).shows(`\u001b]0;owned`)

	command := causeOf(t, u.report("list"), "controller-missing example.com/hold").Remedy.Command
	paste(t, shell.Then(shell.Quote("cd", filepath.Dir(canary)), command))
	c.AwaitGone("role hostile/" + name)
	_, err := os.Stat(canary)
	equal(t, "the name was run", err == nil, false)
}

func TestNothingIsSentIfTheJournalCannotBeWritten(t *testing.T) {
	u, c := inNamespace(t, "unrecorded")
	c.Create("unrecorded", configMap("settings"))
	process := exec.Command(binary(), append(u.flags, "delete", "cm/settings", "--yes")...)
	process.Env = append(os.Environ(), "XDG_STATE_HOME="+file(t, "not-a-folder", ""))
	output, _ := process.CombinedOutput()
	equal(t, "exit code", process.ProcessState.ExitCode(), 1)
	contains(t, string(output), "nothing was sent, since the journal could not be written")
	equal(t, "it is still there", c.Get("configmap unrecorded/settings") != nil, true)
}

// TestRights binds the one unprivileged user in turn, so it has a server to itself.
func TestRights(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{Bare: true})
	c := plane.Client(t)
	c.Namespaces("mine", "theirs")
	for _, namespace := range []string{"mine", "theirs"} {
		c.Create(namespace, configMap("orders", held))
		c.Delete("configmap " + namespace + "/orders")
	}
	kubeconfig := plane.KubeconfigFor(t, kubetest.User, plane.Address, "mine")
	u := at(t, kubeconfig)
	bind := func(binding, roleKind, role string) {
		c.Create("mine", fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: %s
metadata: {name: %s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: %s, name: %[2]s}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: user}]`, binding, role, roleKind))
	}
	sees := func(count int) {
		t.Helper()
		kubetest.Eventually(t, fmt.Sprint("the user sees ", count), func() bool {
			return len(u.report("list").Deletions) == count
		})
	}

	c.Create(
		"mine",
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: lister},
  rules: [{apiGroups: [""], resources: [configmaps], verbs: [get, list]}]}`,
	)
	bind("RoleBinding", "Role", "lister")
	sees(1)
	listed := u.run("list --exit-code").exits(1, "mine/orders", "showing namespace mine", "not allowed to list or watch")
	equal(t, "lines about gaps", strings.Count(listed.stderr, "\n"), 1)
	u.run("wait cm/elsewhere -A").exits(1, "cannot read configmaps")
	u.run("finalize cm/orders --all-finalizers --yes").exits(1, "dry run refused", "cannot patch")
	screen := openDashboard(t, u.flags...).shows("1 deleting").shows("namespace mine").shows("Incomplete").press("2f")
	screen.shows("cannot patch").shows("There is nothing to send")

	for _, name := range []string{"viewer", "operator"} {
		manifest, err := os.ReadFile("../docs/rbac/" + name + ".yaml")
		if err != nil {
			t.Fatal(err)
		}
		c.Create("", string(manifest))
	}
	bind("ClusterRoleBinding", "ClusterRole", "limbo-viewer")
	sees(2)
	equal(t, "a viewer's gaps", len(u.report("list").Gaps), 0)
	u.run("delete ns/theirs --yes").exits(1, "cannot delete")

	c.Delete("clusterrolebinding limbo-viewer")
	bind("ClusterRoleBinding", "ClusterRole", "limbo-operator")
	kubetest.Eventually(t, "the user may write", func() bool {
		return u.run("finalize cm/orders -n theirs --all-finalizers --yes").code == 0
	})
	u.run("delete ns/theirs --yes").exits(0)
	u.run("finalize ns/theirs --all-finalizers --yes").exits(0, "gone")
}

func TestAPreviewLeavesTheDiagnosisAsItWas(t *testing.T) {
	u, c := inNamespace(t, "previewed")
	c.Create("previewed", configMap("held", held))
	c.Delete("configmap previewed/held")
	// A rule that judges who asks says nothing of the object's controller.
	denyingPolicy(t, c, "previewed", "UPDATE", "'only its controller may'")
	const row = "limbo cannot tell which controller removes it"
	screen := openDashboard(t, u.flags...).shows(row).press("\rf").shows("only its controller may").press("\x1b")
	screen.shows("Held by example.com/hold")

	c.Create("previewed", configMap("later", held))
	c.Delete("configmap previewed/later")
	screen.shows("2 deleting · 0 stuck").shows(row)
}
