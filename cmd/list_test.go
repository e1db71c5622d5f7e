package cmd_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func onDemo(t *testing.T) user { return user{T: t, flags: []string{"--demo"}} }

func TestTheListIsShortAndTheMostUrgentComesFirst(t *testing.T) {
	listed := onDemo(t).run("list").exits(0, "and 197 more", "fix database.db.example.com/orders -n shop --fix start")
	listed.lacks(`"op":"test"`)
	lines := strings.Split(listed.stdout, "\n")
	contains(t, lines[0], " deleting, ", " stuck, ", " causes")
	if len(lines) > 150 {
		t.Errorf("there are %d lines", len(lines))
	}
	for _, line := range lines {
		if utf8.RuneCountInString(line) > 160 {
			t.Errorf("this is too long: %s", line)
		}
	}
	oldest, notStuck := strings.Index(listed.stdout, "(api-unavailable)"), strings.Index(listed.stdout, "(in-use)")
	if middle := strings.Index(listed.stdout, "(webhook)"); oldest > middle || middle > notStuck {
		t.Errorf("the order is wrong:\n%s", listed.stdout)
	}
	onDemo(t).run("list -o wide").exits(0, "dns/host-200", `"op":"test"`)
}

func TestDeletionsAreChosenByAgeAndLabel(t *testing.T) {
	u := onDemo(t)
	equal(t, "old", u.run("list --older-than 2d -o name").exits(0).stdout, "namespace/reports\n")
	equal(t, "causes", fmt.Sprint(briefs(u.report("list --older-than 2d"))),
		"[api-unavailable APIService v1beta1.stats.example.com]")
	equal(t, "labelled", len(u.report("list -l zone=old").Deletions), 200)
	u.run("list --older-than 30d --exit-code").exits(1, "No deletion matches.", "incomplete")
	const finalize = "finalize --all -n dns --finalizer dns.example.com/legacy --dry-run "
	u.run(finalize+"--older-than 1h -l zone=old").exits(0, "from 200 Records")
	u.run(finalize+"--older-than 1d").exits(0, "Nothing matches")
	u.run(finalize+"-l zone=current").exits(0, "Nothing matches")
	u.run("finalize record/host-001 --finalizer a --older-than 1h").fails("go with --all")
}

func TestATypoIsNotSuccess(t *testing.T) {
	for _, test := range []struct {
		line, says string
		code       int
	}{
		{"list -n shpo", "Namespace shpo does not exist. Did you mean shop?", 0},
		{"orphans -n dat", "Did you mean data?", 0},
		{"why database/order -n shop", "does not exist. Did you mean orders?", 1},
		{"why database/orders -n web", "It is in namespace shop.", 1},
		{"why database/ledger -n shpo", "Namespace shpo does not exist", 1},
		{"why databse/orders", "Did you mean database?", 1},
		{"teardown ns/shopp --dry-run", "Did you mean shop?", 0},
		{"delete records -l zone=old -n dnss --dry-run", "Did you mean dns?", 0},
		{"finalize --all -A --finalizer dns.example.com/legcy --dry-run", "Did you mean dns.example.com/legacy?", 0},
	} {
		contains(t, onDemo(t).run(test.line).exits(test.code).stderr, test.says)
	}
	onDemo(t).run("list -n db-system").exits(0).lacks("does not exist")
}

func TestWhyOnALiveObject(t *testing.T) {
	onDemo(t).run("why record/host-220 -n dns").exits(0,
		"finalizer backup.example.com/snapshot: ", "removed by Deployment backup-system/backup-controller, which is running",
		"finalizer dns.example.com/legacy: no controller found for dns-operator")
	owned := user{T: t, stdin: strings.ReplaceAll(childYAML, "deletionTimestamp", "creationTimestamp")}
	live := owned.report("why cm/child --from -").Live
	equal(t, "owners", fmt.Sprint(live.Owners), "[ConfigMap owner]")
	equal(t, "finalizer", live.Finalizers[0].Name, "example.com/hold")
}

func TestWaitTakesSeveralObjectsAndASelector(t *testing.T) {
	u, c := inNamespace(t, "wait-many")
	c.Create("wait-many", configMap("one", held, "labels: {a: b}")+configMap("two", held, "labels: {a: b}"))
	c.Delete("configmap wait-many/one", "configmap wait-many/two")
	u.run("wait cm -l a=b --timeout 1s").exits(2, "wait-many/one is deleting", "wait-many/two is deleting")
	u.run("wait cm -l a=c").exits(0, "Nothing matches")
	waiting := u.start("wait cm one two tow")
	waiting.says("Did you mean two?")
	waiting.says("2 objects left")
	c.Release("configmap wait-many/one")
	waiting.says("1 object left")
	c.Release("configmap wait-many/two")
	waiting.says("wait-many/two  is gone")
}

func TestABulkWriteListsOnlyWhatDidNotGoWell(t *testing.T) {
	u, c := inNamespace(t, "bulk-text")
	c.Create("bulk-text", configMap("free", held)+configMap("kept", "finalizers: [example.com/hold, b.io/b]"))
	c.Create("bulk-text", configMap("live", held))
	c.Delete("configmap bulk-text/free", "configmap bulk-text/kept")
	u.run("finalize cm free kept live --finalizer example.com/hold --yes").
		exits(3, "✗ ConfigMap bulk-text/live", "1 gone", "kept: still held by b.io/b").
		lacks("✓")
}
