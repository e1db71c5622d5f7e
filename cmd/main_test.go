package cmd_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/limbo/limbo/cmd"
	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

var (
	program kubetest.Program
	// healthy is shared by the tests that keep to namespaces of their own.
	healthy = program.Shared(kubetest.Options{})
	scratch string
)

func TestMain(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "limbo-test-")
	program.Check(err)
	program.Cleanup(func() { _ = os.RemoveAll(scratch) })
	for _, variable := range []string{"XDG_STATE_HOME", "XDG_CONFIG_HOME", "KUBECONFIG", "KUBECACHEDIR"} {
		program.Check(os.Setenv(variable, filepath.Join(scratch, variable)))
	}
	// The first run replaces klog's logger, which must not happen while a test's own client is at work.
	cmd.Run(context.Background(), []string{"limbo", "version"}, cmd.Streams{Out: io.Discard, Err: io.Discard})
	program.Exit(m.Run())
}

// binary is limbo as a user has it.
var binary = sync.OnceValue(func() string {
	path := filepath.Join(scratch, "bin", "limbo")
	if output, err := exec.Command("go", "build", "-o", path, "./limbo").CombinedOutput(); err != nil {
		program.Fatalf("%s", output)
	}
	return path
})

// user runs limbo, always with some flags.
type user struct {
	*testing.T
	flags []string
	stdin string
}

func at(t *testing.T, kubeconfig string) user {
	return user{T: t, flags: []string{"--kubeconfig", kubeconfig}}
}

func from(t *testing.T, dump string) user { return user{T: t, flags: []string{"--from", dump}} }

func (u user) with(flags ...string) user {
	u.flags = slices.Concat(u.flags, flags)
	return u
}

// inNamespace gives a parallel test a namespace of its own on the healthy control plane.
func inNamespace(t *testing.T, namespace string) (user, *kubetest.Client) {
	t.Helper()
	t.Parallel()
	plane := healthy(t)
	client := plane.Client(t)
	client.Namespaces(namespace)
	return at(t, plane.Kubeconfig).with("-n", namespace), client
}

type result struct {
	*testing.T
	line           string
	code           int
	stdout, stderr string
}

// run splits the line at spaces. Further arguments are passed as they are.
func (u user) run(line string, args ...string) result {
	var stdout, stderr bytes.Buffer
	argv := slices.Concat([]string{"limbo"}, u.flags, strings.Fields(line), args)
	code := cmd.Run(u.Context(), argv, cmd.Streams{In: strings.NewReader(u.stdin), Out: &stdout, Err: &stderr})
	return result{u.T, line, code, stdout.String(), stderr.String()}
}

// exits checks the exit code, and that each phrase is in the output.
func (r result) exits(code int, phrases ...string) result {
	r.Helper()
	if r.code != code {
		r.Fatalf("limbo %s: exit %d, want %d\n%s%s", r.line, r.code, code, r.stdout, r.stderr)
	}
	for _, phrase := range phrases {
		if !strings.Contains(r.stdout+r.stderr, phrase) {
			r.Fatalf("limbo %s does not say %q:\n%s%s", r.line, phrase, r.stdout, r.stderr)
		}
	}
	return r
}

func (r result) lacks(phrases ...string) result {
	r.Helper()
	for _, phrase := range phrases {
		if strings.Contains(r.stdout+r.stderr, phrase) {
			r.Fatalf("limbo %s says %q:\n%s%s", r.line, phrase, r.stdout, r.stderr)
		}
	}
	return r
}

func decode[T any](r result) T {
	r.Helper()
	var value T
	if err := json.Unmarshal([]byte(r.stdout), &value); err != nil {
		r.Fatalf("limbo %s: %v\n%s%s", r.line, err, r.stdout, r.stderr)
	}
	return value
}

func (u user) report(line string) *narrate.Document {
	u.Helper()
	return decode[*narrate.Document](u.run(line + " -o json").exits(0))
}

// brief is a cause as the tests name it: its class, then its subject or else its finalizer.
func brief(cause narrate.CauseDocument) string {
	if cause.Subject.Name != "" {
		return fmt.Sprint(cause.Class, " ", cause.Subject)
	}
	return strings.TrimSpace(fmt.Sprint(cause.Class, " ", cause.Finalizer))
}

func briefs(report *narrate.Document) []string {
	var names []string
	for _, cause := range report.Causes {
		names = append(names, brief(cause))
	}
	slices.Sort(names)
	return names
}

// findsCauses waits until a command reports exactly these causes, since controllers take their time.
func (u user) findsCauses(line string, want ...string) *narrate.Document {
	u.Helper()
	slices.Sort(want)
	var report *narrate.Document
	defer func() {
		if u.Failed() && report != nil {
			u.Logf("it reports %q", briefs(report))
		}
	}()
	kubetest.Eventually(u.T, fmt.Sprintf("limbo %s reports %q", line, want), func() bool {
		report = u.report(line)
		return slices.Equal(briefs(report), want)
	})
	return report
}

func causeOf(t *testing.T, report *narrate.Document, name string) narrate.CauseDocument {
	t.Helper()
	i := slices.IndexFunc(report.Causes, func(cause narrate.CauseDocument) bool { return brief(cause) == name })
	if i < 0 {
		t.Fatalf("no cause %q among %q", name, briefs(report))
	}
	return report.Causes[i]
}

func fixOf(t *testing.T, cause narrate.CauseDocument, id model.FixID) narrate.Remedy {
	t.Helper()
	i := slices.IndexFunc(cause.Fixes, func(fix narrate.Remedy) bool { return fix.ID == id })
	if i < 0 {
		t.Fatalf("%s has no fix %s among %v", cause.ID, id, cause.Fixes)
	}
	return cause.Fixes[i]
}

func stateOf(report *narrate.Document, object string) model.State {
	for _, d := range report.Deletions {
		if d.Ref.String() == object {
			return d.State
		}
	}
	return ""
}

// paste runs a command as a user would, in a shell, with a "yes" for limbo's own question.
func paste(t *testing.T, command string) {
	t.Helper()
	if strings.HasPrefix(command, "limbo ") {
		command = binary() + strings.TrimPrefix(command, "limbo")
	}
	if strings.Contains(command, " --fix ") {
		command += " --yes"
	}
	shell := exec.Command("sh", "-c", command)
	shell.Env = append(os.Environ(), "PATH="+kubetest.Bin(t)+":"+os.Getenv("PATH"), "HOME="+scratch)
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
}

// needsShared skips a test whose input is kept beside the project, and is not there.
func needsShared(t *testing.T, path string) {
	t.Helper()
	if _, err := os.Stat(path); err != nil {
		t.Skipf("this needs %s", path)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in %q", phrase, text)
		}
	}
}

func file(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// configMap is a manifest, with more keys for its metadata.
func configMap(name string, metadata ...string) string {
	return fmt.Sprintf("\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {%s}}",
		strings.Join(append([]string{"name: " + name}, metadata...), ", "))
}

const held = "finalizers: [example.com/hold]"

func blocking(owners ...string) string {
	for i, owner := range owners {
		owners[i] = "{apiVersion: v1, kind: ConfigMap, blockOwnerDeletion: true, name: " + owner + "}"
	}
	return "ownerReferences: [" + strings.Join(owners, ", ") + "]"
}
