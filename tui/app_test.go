package tui_test

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/model"
)

func TestFromACauseToItsFixAndAlongItsChain(t *testing.T) {
	t.Parallel()
	s := demo(t).sees("Clusters deleting", "ResourceRemaining")
	s.press("/deprovision", "enter").isOn("db.example.com/deprovision")
	s.sees("Namespace shop", "╰─ Database shop/orders", "Start the controller", "other fixes: force")
	if s.press("c"); !strings.HasSuffix(s.copied, "fix database.db.example.com/orders -n shop --fix start") {
		t.Errorf("copied %q", s.copied)
	}
	s.press("enter").sees("Held by db.example.com/deprovision").isOn("shop/orders")
	s.press("y").sees("kind: Database")
	s.press("esc")
	s.press("j", "d").sees("NamespaceFinalizersRemaining=True")
	s.press("esc", "enter").sees("Namespace shop waits for").isOn("shop/orders")
	s.press("esc", "esc").sees("WAITING ON", "/deprovision").press("esc").sees("Clusters deleting")
}

func TestStuckOnlyAndTheFilterNarrowTheList(t *testing.T) {
	t.Parallel()
	s := demo(t).press("2/uploads", "enter").isOn("data/uploads").press("s").seesNo("data/uploads")
	s.press("esc", "/zzz", "enter").sees("Nothing matches /zzz")
	s.press("6", "/billing-api", "enter").isOn("apps/billing-rates").sees("release: billing")
}

func TestOneActionOnACauseRowTakesOneFinalizerFromAllOfItsObjects(t *testing.T) {
	t.Parallel()
	s := demo(t)
	s.press("/legacy", "enter").isOn("dns.example.com/legacy")
	s.press("f").sees("Targets  200 Records in dns", "Waits    200 Records")
	s.press("Y", "enter").sees("That is not 200. Nothing was sent.")
	s.press("esc", "f").confirm("200").sees("200 held")
	s.press("esc", "esc")
	s.press("3").sees("backup.example.com/snapshot").seesNo("dns.example.com/legacy  ")
}

func TestADeletionIsSeenToFinishAndTheCursorDoesNotActOnItsNeighbour(t *testing.T) {
	t.Parallel()
	s := demo(t)
	s.press("2/topic", "enter", "/clicks", "enter")
	s.press("/Topic team", "enter").isOn("team-")
	s.stopTime().press("f").confirm("Y")
	s.sees("✓ Topic", "done", "✓ Finished").press("f").sees("f: this has finished")
	s.resumeTime().seesNo("✓ Topic")
	s.press("f").sees("the row that you were on has gone").press("f").sees("Press Y")
}

func TestMarksFollowObjectsAndAHiddenOneIsFlagged(t *testing.T) {
	t.Parallel()
	s := demo(t).press("2/purge", "enter", "ctrl-a").sees("3 marked").press("oo", "/clicks", "enter", "f")
	s.sees("2 marked rows that the filter hides", "2 Topics in team-a, 1 Topic in team-b", "Finishes 3 Topics, "+
		"1 CustomResourceDefinition")
	s.press("esc", "6").sees("AGE").press("ctrl-a").sees("marked one by one")
}

func TestADialogTakesNoKeyBeforeItsPlanIsOnScreen(t *testing.T) {
	t.Parallel()
	s := demo(t).press("2/clicks", "enter").isOn("team-a/clicks").press("fYYY").sees("Press Y")
	s.resize(60, 20).press("Y").resize(120, 30).sees("Press Y").press("esc").isOn("stuck")
}

func TestTheForecastFollowsTheChoiceOfPolicy(t *testing.T) {
	t.Parallel()
	s := demo(t).press("6/Deployment backup-controller", "enter").isOn("Deployment").press("ctrl-d")
	s.sees("[Background]", "from the default", "Deleted  1 Deployment, 1 ReplicaSet, 1 Pod", "Type backup-controller")
	s.press("left").sees("[Orphan]", "Orphaned 1 ReplicaSet").confirm("Y").sees("gone")
}

func TestForcingANamespaceOffersTheLeafFirst(t *testing.T) {
	t.Parallel()
	s := demo(t)
	s.press("2/Namespace shop", "enter").isOn("shop")
	s.press("f").sees("Better   The real blocker is db.example.com/deprovision", "harmful", "Type shop")
	s.press("ctrl-o").sees("Start Deployment db-system/db-operator").press("esc")
	s.press("/Database", "enter", "f").sees("Remove db.example.com/deprovision from Database shop/orders").confirm("Y")

	s.press("1/APIService", "enter", "enter", "G").isOn("v1beta1.stats.example.com")
	s.press("ctrl-d").sees("Finishes 2 Namespaces")
}

func TestTheQueueAdvancesWaveByWave(t *testing.T) {
	t.Parallel()
	s := demo(t).press("4").sees("▸ addons 0", `"high" is no`).isOn("policy").press("f").confirm("policy")
	// The work at 90 has been terminating all along, and holds no earlier wave up.
	s.sees("▸ works 0").seesNo("addons")
	s.press("/ManifestWork", "enter", "/typo", "enter", "space", "/edge-7/web", "enter", "space", "/policy-deploy",
		"enter", "space", "f")
	s.confirm("3").sees("3 gone").press("esc", "esc").sees("▸ works 10", "· works 90", "· works 100")
	s.press("/database", "enter", "space", "/storage", "enter", "space", "f").confirm("2").sees("2 gone")
	s.press("esc", "esc").sees("▸ works 90")
	s.press("/metrics", "enter", "f").confirm("addon-metrics-deploy-0").sees("gone").press("esc").sees("▸ works 100")
	s.press("/crds", "enter").isOn("stuck")
	s.press("f").sees("Finishes 1 ManifestWork, 1 ManagedCluster, 1 RoleBinding").confirm("crds")
	s.press("1").sees("fleet/build-3").seesNo("ResourceRemaining")
}

func TestPriorityAndPreserve(t *testing.T) {
	t.Parallel()
	s := demo(t)
	s.press("4/proxy", "enter").isOn("proxy")
	s.press("r", "101", "enter").sees("a cleanup priority is a whole number")
	s.press("j").seesNo("a cleanup priority is a whole number")
	s.press("r", "0", "enter").sees("the hub deletes it at once")
	s.press("esc")
	s.press("/database", "enter", "p").sees("[Preserve]", "wait until ManifestWork edge-7/database is Applied")
	s.press("esc")
	s.press("ctrl-d").sees("[Background]")
	s.press("right").sees("[Foreground]")
	s.press("right").sees("keeps nothing safe")
	s.press("ctrl-o").sees("[Preserve]", "On cluster edge-7, kept")
	s.press("esc", "2/clicks", "enter", "r").sees("r: objects of this kind have no cleanup priority")
}

func TestSweepingMarkedOrphansSparesWhatIsNotSafe(t *testing.T) {
	t.Parallel()
	s := demo(t)
	s.press("5").sees("uninstalling")
	s.press("ctrl-a", "ctrl-d").sees("Sweep 3 objects", "spared").confirm("2").sees("2 gone")
	s.press("esc").seesNo("LabMachineTemplate").sees("uninstalling").press("7").sees("The journal is empty")
}

func TestAnOverduePodCanBeDeletedWithNoGrace(t *testing.T) {
	t.Parallel()
	s := dumped(t, `
apiVersion: v1
kind: Pod
metadata: {name: slow, namespace: a, deletionTimestamp: "2020-01-01T00:00:00Z", deletionGracePeriodSeconds: 30}
spec: {nodeName: n}
status: {conditions: [{type: Ready, status: "False", lastTransitionTime: "2020-01-01T01:00:00Z"}]}`)
	s.sees("past its grace period")
	s.press("ctrl-d").sees("The server will ignore this")
	s.press("left").sees("[Grace period 0]", "harmful").confirm("slow").sees("0 deleting")
}

func TestSwitchingNamespaceDropsMarksAndLateAnswers(t *testing.T) {
	t.Parallel()
	s := demo(t)
	s.press("2", "space").sees("1 marked")
	s.press("f", "esc", ":ns", "enter").sees("(all namespaces)")
	s.press("tea", "b", "enter")
	s.sees("namespace team-b", "1 deleting").seesNo("marked").isOn("team-b/audit")
	s.press(":ctx", "enter").sees("A dump has no other context")
}

func TestReadOnlyKeysSayWhy(t *testing.T) {
	t.Parallel()
	readOnly := options
	readOnly.ReadOnly = true
	source, err := dump.Demo(readOnly)
	s := open(t, source, err).sees("WAITING ON", "read-only")
	for _, key := range []string{"f", "ctrl-d", "p", "r"} {
		s.press(key).sees(key + ": " + model.ErrReadOnly.Error())
	}
	s.press("?", "G").sees("Not here", "Could not be read")
}

func TestEveryScreenFitsEverySize(t *testing.T) {
	t.Parallel()
	long, wide := strings.Repeat("very-long-name.", 16)+"tell-me-apart", strings.Repeat("削除待ち", 30)+"終"
	var manifests string
	for _, name := range []string{long, wide} {
		manifests += fmt.Sprintf(`
---
{apiVersion: a.io/v1, kind: Thing, metadata: {name: %[1]s, namespace: a,
  deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: [a.io/%[1]s, b.io/b]},
 status: {conditions: [{type: Ready, status: "False", reason: DeleteFailed, message: %[1]s,
   lastTransitionTime: "2020-01-02T00:00:00Z"}]}}
---
{apiVersion: a.io/v1, kind: Thing, metadata: {name: %[1]s, namespace: live}}`, name)
	}
	for _, s := range []*story{demo(t), dumped(t, manifests).sees("2 stuck").press("2").sees("tell-me-apart", "終")} {
		fits := func() {
			t.Helper()
			for _, size := range [][2]int{{80, 24}, {81, 25}, {120, 30}, {200, 40}, {280, 24}, {320, 70}} {
				lines := strings.Split(s.resize(size[0], size[1]).app.View(), "\n")
				for _, line := range lines {
					if ansi.StringWidth(line) != size[0] || len(lines) != size[1] {
						t.Fatalf("at %v there are %d lines, and one is %d wide:\n%s", size, len(lines), ansi.StringWidth(line),
							s.screen())
					}
				}
			}
		}
		for _, tab := range "1234567" {
			s.press(string(tab)).sees("[" + string(tab))
			fits()
		}
		for keys, shown := range map[string]string{
			"f": "to do this in", "ctrl-d": "to do this in", "p": "to do this in",
			"y": "apiVersion", "d": "Conditions", "?": "Switch view", "/" + long: "▏",
		} {
			s.press("2", keys).sees(shown)
			fits()
			s.press("esc")
		}
		if screen := s.resize(79, 24).screen(); strings.TrimSpace(screen) != "limbo needs 80×24; this is 79×24" {
			t.Errorf("below the least size: %q", screen)
		}
	}
}

func TestAPasteIsNeverKeys(t *testing.T) {
	t.Parallel()
	s := demo(t).send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("2fY"), Paste: true})
	if screen := s.screen(); !strings.Contains(screen, "[1 Overview]") || strings.Contains(screen, "Working out") {
		t.Errorf("a paste was acted on:\n%s", screen)
	}
}
