package cmd_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

// TestScenarios has all seven at once, and then mends them. Its parts run in order.
func TestScenarios(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{Audit: true})
	plane.Client(t).Scenarios()
	for _, part := range []struct {
		name string
		run  func(user, *kubetest.Plane)
	}{
		{"each has its true root cause", rootCauses},
		{"exit codes", exitCodes},
		{"a snapshot gives the same report", snapshotGivesTheSameReport},
		{"one object needs only its own scope", whyReadsLittle},
		{"looking and read-only write nothing", nothingIsWritten},
		{"previews change nothing", previewsChangeNothing},
		{"guards", guardsRefuse},
		{"the printed remedies finish them", remediesWork},
	} {
		t.Run(part.name, func(t *testing.T) { part.run(at(t, plane.Kubeconfig), plane) })
	}
}

var scenarioCauses = map[string]int{
	"controller-down Deployment db-system/db-operator":              2,
	"api-unavailable APIService v1beta1.stats.example.com":          2,
	"controller-missing mesh.example.com/drain":                     3,
	"in-use Pod data/uploader":                                      1,
	"controller-missing queue.example.com/purge":                    4,
	"webhook ValidatingWebhookConfiguration tls-admission":          1,
	"controller-missing tls.example.com/revoke":                     1,
	"controller-missing dns.example.com/legacy":                     200,
	"controller-running Deployment backup-system/backup-controller": 200,
}

func rootCauses(u user, _ *kubetest.Plane) {
	report := u.findsCauses("list", slices.Collect(maps.Keys(scenarioCauses))...)
	for name, holds := range scenarioCauses {
		cause := causeOf(u.T, report, name)
		equal(u.T, name+" holds", cause.Holds, holds)
		if cause.Remedy.Text == "" || cause.Remedy.Command == "" {
			u.Errorf("%s has no remedy", name)
		}
	}
	// Only a certain cause that never passes makes something stuck before its time.
	for object, state := range map[string]model.State{
		"Namespace reports": model.Stuck, "Certificate edge/www": model.Stuck, "Record dns/host-001": model.Deleting,
	} {
		equal(u.T, object, stateOf(u.report("list --stuck-after 1h"), object), state)
	}
	u.run("why ns shop").exits(0, "Database shop/orders", "is scaled to 0", "APIService v1beta1.stats.example.com")
	u.run("why deploy/frontend -n web").
		exits(0, "╰─ ReplicaSet web/frontend-", "   ╰─ Pod web/frontend-", "added by mesh-agent")
	u.run("why pvc/uploads -n data").exits(0, "first set volume data-disk to Retain")
}

func exitCodes(u user, _ *kubetest.Plane) {
	u.run("list --exit-code").exits(2)
	u.run("list --exit-code -n data --stuck-after 1h").exits(1, "cannot read stats.example.com/v1beta1")
	u.run("wait ns/reports --timeout 1s").exits(2, "its Service is missing", "timed out")
	u.run("wait cm/never-was").exits(0)
	equal(u.T, "names", u.run("list --stuck -n edge -o name").exits(0).stdout, "certificate.tls.example.com/www\n")
}

func snapshotGivesTheSameReport(u user, _ *kubetest.Plane) {
	timeless := func(report *narrate.Document) string {
		report.Now = report.Deletions[0].Since
		for i := range report.Causes {
			cause := &report.Causes[i]
			cause.Remedy.Command = ""
			for j := range cause.Fixes {
				cause.Fixes[j].Command = ""
			}
		}
		return string(model.JSON(report))
	}
	for _, flags := range []string{"", "-n shop", "-o yaml"} {
		snapshot := file(u.T, "snapshot", u.run("snapshot "+flags).exits(0).stdout)
		live := u.report("list --stuck-after 1h " + strings.TrimPrefix(flags, "-o yaml"))
		equal(u.T, "report of snapshot "+flags, timeless(from(u.T, snapshot).report("list --stuck-after 1h")), timeless(live))
	}
	u.run("snapshot").exits(0).lacks("example.invalid", "20Gi", "volumeHandle")
}

type auditEvent struct {
	Verb, RequestURI, UserAgent string
}

// requestsDuring returns what limbo asked of the server, by the server's own log.
func requestsDuring(t *testing.T, plane *kubetest.Plane, do func()) []auditEvent {
	t.Helper()
	before := bytes.LastIndexByte(plane.AuditLog(t), '\n') + 1
	do()
	var events []auditEvent
	for line := range bytes.Lines(plane.AuditLog(t)[before:]) {
		var event auditEvent
		if json.Unmarshal(line, &event) == nil && strings.HasPrefix(event.UserAgent, "limbo/") {
			events = append(events, event)
		}
	}
	if len(events) == 0 {
		t.Fatal("the audit log has no request from limbo")
	}
	return events
}

func whyReadsLittle(u user, plane *kubetest.Plane) {
	requests := requestsDuring(u.T, plane, func() {
		u.run("why database/orders -n shop").exits(0)
		u.run("list -n edge").exits(0)
	})
	for _, request := range requests {
		if strings.HasPrefix(request.RequestURI, "/api/v1/secrets") ||
			strings.Contains(request.RequestURI, "/namespaces/dns/") {
			u.Errorf("it read %s", request.RequestURI)
		}
		if request.Verb == "list" && !strings.Contains(request.RequestURI, "limit=") {
			u.Errorf("%s is not paged", request.RequestURI)
		}
	}
}

func nothingIsWritten(u user, plane *kubetest.Plane) {
	for _, request := range requestsDuring(u.T, plane, func() {
		for _, line := range []string{
			"list", "why certificate/www -n edge", "orphans", "snapshot", "delete ns/data --dry-run --readonly",
		} {
			u.run(line).exits(0)
		}
		u.run("finalize --all -A --finalizer dns.example.com/legacy --yes --readonly").exits(3, "--readonly")

		screen := openDashboard(u.T, u.with("--readonly").flags...)
		screen.press("/legacy\r").shows("Record dns/host-").press("f").shows("f: limbo was started with --readonly")
		screen.press("y").shows("kind: Record")
		screen.press("q")
		screen.press("q").exits(0)
	}) {
		if !slices.Contains([]string{"get", "list", "watch"}, request.Verb) {
			u.Errorf("limbo sent %s %s", request.Verb, request.RequestURI)
		}
	}
}

func previewsChangeNothing(u user, plane *kubetest.Plane) {
	client := plane.Client(u.T)
	for object, line := range map[string]string{
		"record dns/host-220":                "delete record/host-220 -n dns --cascade foreground",
		"namespace db-system":                "delete ns/db-system",
		"pod data/uploader":                  "delete pod/uploader -n data --grace-period 0",
		"deployment web/frontend":            "policy deploy/frontend -n web background",
		"database shop/orders":               "finalize database/orders -n shop --all-finalizers",
		"namespace reports":                  "finalize ns/reports --finalizer kubernetes",
		"persistentvolumeclaim data/uploads": "finalize pvc/uploads -n data --all-finalizers",
	} {
		before := client.Get(object).GetResourceVersion()
		u.run(line+" --dry-run").exits(0, "dry run accepted")
		// A write that is refused for lack of --yes has been previewed too.
		u.run(line).exits(3)
		equal(u.T, object, client.Get(object).GetResourceVersion(), before)
	}
}

func guardsRefuse(u user, _ *kubetest.Plane) {
	u.run("finalize pvc/uploads -n data --all-finalizers --yes").
		exits(3, "harmful", "The data on PersistentVolume data-disk is destroyed", "--allow-harm")
	u.run("finalize ns/shop --finalizer kubernetes --yes").
		exits(3, "still has contents", "The real blocker is db.example.com/deprovision on Database "+
			"shop/orders", "Stranded 1 Database")
	u.run("finalize crd/topics.queue.example.com --all-finalizers --yes").
		exits(3, "queue.example.com/purge on 3 Topics", "Stranded 3 Topics")
	u.run("finalize deploy/frontend -n web --all-finalizers --dry-run").
		exits(0, "The real blocker is mesh.example.com/drain on Pod")
	u.run("delete ns/data --yes").exits(3, "data-disk is destroyed")
	u.run("finalize record/host-220 -n dns --all-finalizers --yes").exits(3, "it is not being deleted")
	u.run("policy record/host-220 -n dns orphan --yes").exits(3, "never starts a deletion")
	u.run("finalize record/host-001 -n dns --finalizer dns.example.com/legazy --yes").
		exits(1, "has no finalizer dns.example.com/legazy")
	u.run("finalize certificate/www -n edge --all-finalizers --yes").
		exits(1, "dry run refused", "ValidatingWebhookConfiguration tls-admission: ")
}

func remediesWork(u user, plane *kubetest.Plane) {
	client := plane.Client(u.T)
	client.StandInKubelet("data")
	client.StandInOperator("db-system", "db-operator", "database", "shop")
	report := u.report("list")
	paste(u.T, causeOf(u.T, report, "webhook ValidatingWebhookConfiguration tls-admission").Remedy.Command)
	kubetest.Eventually(u.T, "the server has taken up the change", func() bool {
		return u.run("finalize certificate/www -n edge --all-finalizers --dry-run").code == 0
	})
	for _, cause := range report.Causes {
		if cause.Class != model.Webhook {
			paste(u.T, cause.Remedy.Command)
		}
	}
	client.AwaitGone("deployment web/frontend", "persistentvolumeclaim data/uploads", "certificate edge/www",
		"customresourcedefinition topics.queue.example.com", "namespace shop", "namespace reports")
	equal(u.T, "the volume's reclaim policy",
		kubetest.Field(client.Get("persistentvolume data-disk"), "spec.persistentVolumeReclaimPolicy"), any("Retain"))
	equal(u.T, "what holds the Records", fmt.Sprint(briefs(u.report("list"))), "[controller-running Deployment "+
		"backup-system/backup-controller]")
}

// TestTheScenariosAreFinishedFromTheDashboard presses only keys, while stand-ins play the operator and the kubelet.
func TestTheScenariosAreFinishedFromTheDashboard(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{})
	c := plane.Client(t)
	c.Scenarios()
	c.StandInKubelet("data")
	c.StandInOperator("db-system", "db-operator", "database", "shop")
	screen := openDashboard(t, "--kubeconfig", plane.Kubeconfig, "--stuck-after", "0s")

	// fix filters the Overview down to one cause, and runs its first fix.
	fix := func(filter, id, passphrase, result string) {
		t.Helper()
		screen.press("/" + filter + "\r").shows("x fix")
		screen.press("x").shows("▸ " + id)
		screen.press("\r")
		if passphrase == "" {
			screen.shows("Press Y").press("Y")
		} else {
			screen.shows("Type " + passphrase + " and").press(passphrase + "\r")
		}
		screen.shows(result)
	}
	fix("APIService", "delete-apiservice", "v1beta1.stats.example.com", "gone  Delete APIService")
	fix("deprovision", "start", "", "spec.replicas=1  Start")
	fix("mesh.example", "force", "", "gone  Remove mesh.example.com/drain")
	fix("uploader", "stop-user", "uploader", "gone  Delete Pod data/uploader")
	fix("tls-admission", "fail-open", "tls-admission", "1 loosened")
	kubetest.Eventually(t, "the server has taken up the change", func() bool {
		return at(t, plane.Kubeconfig).run("finalize certificate/www -n edge --all-finalizers --dry-run").code == 0
	})
	fix("revoke", "force", "", "gone  Remove tls.example.com/revoke")
	fix("purge", "force", "3", "3 gone")
	screen.press("q")
	fix("legacy", "force", "200", "200 held")
	c.AwaitGone("deployment web/frontend", "persistentvolumeclaim data/uploads", "certificate edge/www",
		"customresourcedefinition topics.queue.example.com", "namespace shop", "namespace reports")

	screen.press("q")
	screen.press("7/tls-admission open\r").shows("Let ValidatingWebhookConfiguration tls-admission")
	screen.press("u").shows("Press Y")
	screen.press("Y")
	screen.shows(`failurePolicy="Fail"  Undo`).press("q").exits(0)
	equal(t, "annotations", len(c.Get("validatingwebhookconfiguration tls-admission").GetAnnotations()), 0)
}
