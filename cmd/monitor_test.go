package cmd_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/changes"
)

// transcript is output that is read while it is being written.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *transcript) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

// running is the real binary, in a command that goes on until it is stopped.
type running struct {
	*testing.T
	process        *exec.Cmd
	stdout, stderr transcript
}

func (u user) start(line string) *running {
	u.Helper()
	r := &running{T: u.T, process: exec.Command(binary(), slices.Concat(u.flags, strings.Fields(line))...)}
	r.process.Stdout, r.process.Stderr = &r.stdout, &r.stderr
	if err := r.process.Start(); err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() {
		_ = r.process.Process.Kill()
		_ = r.process.Wait()
		if u.Failed() {
			u.Logf("limbo %s:\n%.1000s%s", line, &r.stdout, &r.stderr)
		}
	})
	return r
}

func (r *running) says(phrase string) {
	r.Helper()
	kubetest.Eventually(r.T, "limbo says "+phrase, func() bool {
		return strings.Contains(r.stdout.String()+r.stderr.String(), phrase)
	})
}

func (r *running) stopsOn(signal os.Signal, code int) {
	r.Helper()
	_ = r.process.Process.Signal(signal)
	_ = r.process.Wait()
	equal(r.T, "exit code", r.process.ProcessState.ExitCode(), code)
}

// events returns those of each object so far, from list --watch -o json.
func (r *running) events() map[string]string {
	r.Helper()
	events := map[string]string{}
	for line := range strings.Lines(r.stdout.String()) {
		var change changes.Change
		if err := json.Unmarshal([]byte(line), &change); err != nil && strings.HasSuffix(line, "\n") {
			r.Fatalf("%v in %s", err, line)
		}
		object := change.Object.String()
		events[object] = strings.TrimSpace(events[object] + " " + string(change.Event))
	}
	return events
}

func (r *running) tells(object, events string) {
	r.Helper()
	kubetest.Eventually(r.T, object+": "+events, func() bool { return r.events()[object] == events })
}

// serve returns the address that limbo has picked.
func (u user) serve() (*running, string) {
	u.Helper()
	server := u.start("serve --listen 127.0.0.1:0")
	server.says("/metrics")
	return server, regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(server.stderr.String())
}

func exports(t *testing.T, address, series string) {
	t.Helper()
	kubetest.Eventually(t, series, func() bool { return strings.Contains(kubetest.Page(address, "/metrics"), series) })
}

func document(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile("../docs/" + path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// stickWidget leaves Widget w behind an operator that is scaled to 0.
func stickWidget(c *kubetest.Client, namespace, operator string) {
	c.Deployment(namespace, operator+"-operator", 0)
	c.Create(namespace, widget("w", operator+".example.com/clean", operator+"-operator"))
	c.Delete("widget " + namespace + "/w")
}

func TestAWatchTellsOfADeletionAndNotOfAnOutage(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{})
	u, c := at(t, plane.Kubeconfig).with("--stuck-after", "0s"), plane.Client(t)
	stickWidget(c, "default", "loom")
	forJQ, forPeople := u.start("list --watch -o json"), u.start("list --watch")
	forJQ.tells("Widget default/w", "started stuck")
	forPeople.says("default/loom-operator is scaled to 0")

	plane.StopAPIServer()
	forJQ.says("changes are being missed")
	plane.StartAPIServer(t)
	forJQ.says("the view is current again")
	equal(t, "events", forJQ.events()["Widget default/w"], "started stuck")

	u.run("fix widget/w --yes").exits(0)
	forJQ.tells("Widget default/w", "started stuck unstuck")
	u.run("why widget/w").exits(0, "Began ", "Fix start ran")
	c.Release("widget default/w")
	forJQ.tells("Widget default/w", "started stuck unstuck gone")
	forJQ.stopsOn(os.Interrupt, 0)
}

func TestServeWaitsForAServerThatIsDownAndOnlyReads(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{Bare: true, Audit: true})
	c := plane.Client(t)
	c.Create("default", configMap("orders", held))
	c.Delete("configmap default/orders")
	plane.StopAPIServer()

	server, address := at(t, plane.Kubeconfig).with("--stuck-after", "0s").serve()
	server.says("limbo keeps trying")
	exports(t, address, `limbo_up{context="sandbox"} 0`)
	equal(t, "/healthz", kubetest.Page(address, "/healthz"), "ok\n")
	plane.StartAPIServer(t)
	exports(t, address, `kind="ConfigMap",namespace="default",state="stuck"} 1`)
	exports(t, address, `limbo_up{context="sandbox"} 1`)
	equal(t, "/readyz", kubetest.Page(address, "/readyz"), "ok\n")

	c.Release("configmap default/orders")
	exports(t, address, `limbo_deletion_duration_seconds_count{context="sandbox",group="",kind="ConfigMap"} 1`)
	server.stopsOn(syscall.SIGTERM, 0)
	reads := regexp.MustCompile(`"verb":"(get|list|watch)"`)
	for line := range strings.Lines(string(plane.AuditLog(t))) {
		if strings.Contains(line, `"userAgent":"limbo/`) && !reads.MatchString(line) {
			t.Errorf("serve sent %s", line)
		}
	}
}

func TestAnAlertFiresInPrometheusAndResolvesAfterTheFix(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{})
	c := plane.Client(t)
	c.Create("", document(t, "rbac/viewer.yaml")+`
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: monitor}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: limbo-viewer}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: user}]`)
	viewer := at(t, plane.KubeconfigFor(t, kubetest.User, plane.Address, "default"))
	_, address := viewer.with("--stuck-after", "0s").serve()
	impatient := regexp.MustCompile(`for: \w+`).ReplaceAllString(document(t, "monitoring/alerts.yaml"), "for: 1s")
	prometheus := plane.Prometheus(t, address, impatient)
	fire := func(want map[string]string) {
		t.Helper()
		kubetest.Eventually(t, fmt.Sprint("the alerts are ", want), func() bool {
			firing := prometheus.Firing()
			return firing != nil && maps.Equal(firing, want)
		})
	}

	stickWidget(c, "default", "loom")
	fire(map[string]string{
		"LimboDeletionStuck":  "limbo list --stuck -n default --context 'sandbox'",
		"LimboCauseNeedsAFix": "limbo list --context 'sandbox'",
	})
	c.StandInOperator("default", "loom-operator", "widget", "default")
	at(t, plane.Kubeconfig).run("fix widget/w --yes --wait").exits(0, "is gone")
	fire(map[string]string{})
}

func TestTheAlertRulesPassTheirUnitTests(t *testing.T) {
	t.Parallel()
	promtool := exec.Command(kubetest.Promtool(t), "test", "rules", "../docs/monitoring/alerts_test.yaml")
	if output, err := promtool.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheManifestsPassAServerDryRun(t *testing.T) {
	_, c := inNamespace(t, "limbo")
	c.Patch("namespace limbo", "metadata: {labels: {pod-security.kubernetes.io/warn: restricted}}")
	kubectl := exec.Command(filepath.Join(kubetest.Bin(t), "kubectl"), "apply", "--dry-run=server", "--warnings-as-errors",
		"--kubeconfig", healthy(t).Kubeconfig, "-f", "../docs/rbac/viewer.yaml", "-f", "../docs/monitoring/deployment.yaml")
	if output, err := kubectl.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheRecordOfAnIncident(t *testing.T) {
	u, c, cause := heldByWebhook(t, "record")
	id := u.fixes("cm/owner", cause, model.FixFailOpen)
	c.AwaitGone("configmap record/owner")
	u.run("journal --since 2h -o markdown").exits(0, "- Journal ID: `"+id+"`")
	u.run("journal -o markdown", id).exits(0,
		"- User: `admin`",
		"- Cause: `ValidatingWebhookConfiguration record: refuses the cleanup",
		"- `ConfigMap record/owner`: not written to; now `gone`",
		"- `ValidatingWebhookConfiguration record` fails open. To put it back: `limbo undo "+id)
	u.run("undo --yes", id).exits(0)
	u.run("journal -o markdown", id).exits(0).lacks("To put it back")
	u.run("journal --since 0s").exits(0).lacks(id)
}
