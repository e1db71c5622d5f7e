package tui_test

import (
	"strings"
	"testing"
)

func (s *story) copies(phrase string) {
	s.Helper()
	if s.press("c"); !strings.Contains(s.copied, phrase) {
		s.Errorf("copied %q, want %q in it", s.copied, phrase)
	}
}

func TestXListsTheFixesAndPreviewsTheChosenOne(t *testing.T) {
	t.Parallel()
	s := demo(t).press("/deprovision", "enter", "x")
	s.sees("▸ start", "force  last resort")
	s.press("j").sees("▸ force").copies("db.example.com/deprovision' --fix force")
	s.press("k", "enter").sees("Start Deployment db-system/db-operator", "Other causes remain after this: APIService")
	s.confirm("Y").sees("1 changed  Start")
}

func TestAfterAFixTheCursorFollowsTheDeletionAsItMoves(t *testing.T) {
	t.Parallel()
	s := demo(t).press("/deprovision", "enter", "x", "enter").confirm("Y")
	s.isOn("db-system/db-operator is starting").isOn("moving")
	s.sees("Namespace shop also waits on APIService")
	s.press("x").sees("▸ wait")
}

func TestAGuardThatWasLoosenedStaysInSightUntilItIsPutBack(t *testing.T) {
	t.Parallel()
	s := demo(t).press("/tls-admission", "enter", "x").sees("▸ fail-open  wide")
	s.press("enter").confirm("tls-admission").sees("1 loosened").isOn("fails open")
	s.press("g", "x").sees("▸ fail-closed")
	s.press("enter").confirm("Y").seesNo("loosened")
}

func TestAdviceShowsWhatItSaysToLookAt(t *testing.T) {
	t.Parallel()
	s := demo(t).press("/store-member", "enter").isOn("is not Ready")
	s.sees("conditions and events of Cluster store-member")
	s.press("x").sees("▸ restore  advice")
	s.press("enter").sees("Conditions", "ClusterNotReachable")
}

func TestKeysUnderACauseActOnThatCausesFinalizer(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ finalizer, command string }{
		{"dns.example.com/legacy", "||dns.example.com/legacy' --fix force"},
		{"backup.example.com/snapshot", "logs record.dns.example.com/host-"},
	} {
		for _, tab := range []string{"1", "3"} {
			s := demo(t).press(tab, "/"+test.finalizer, "enter").isOn(test.finalizer)
			s.press("enter").isOn("dns/host-").copies(test.command)
			s.press("f").sees("Remove " + test.finalizer + " from Record dns/host-")
		}
	}
}

func TestDeleteOnACausesRowGoesToWhatTheRowNames(t *testing.T) {
	t.Parallel()
	s := demo(t).press("/uploader", "enter").isOn("Pod data/uploader")
	s.press("ctrl-d").sees("Delete Pod data/uploader")
	s.press("esc", "/purge", "enter").isOn("queue.example.com/purge")
	s.press("ctrl-d").sees("ctrl-d: this row names a finalizer")
	s.press("3", "p").sees("p: this row names a finalizer")
}

func TestAKeyWorksOnARowThatTheUserHasGoneTo(t *testing.T) {
	t.Parallel()
	s := demo(t).press("2/Topic team", "enter").isOn("team-")
	s.stopTime().press("f").confirm("Y").sees("✓ Topic")
	s.resumeTime().seesNo("✓ Topic")
	s.press("1", "2", "f").sees("Press Y")
}

func TestARefusalGoesWithTheNextKey(t *testing.T) {
	t.Parallel()
	s := demo(t).press("u").sees("u: press 7 for the Journal")
	s.press("j").seesNo("u: press 7")
}

func TestAReleaseIsTornDownFromBrowse(t *testing.T) {
	s := demo(t).press("6", "/Helm release cache", "enter").isOn("cache-system/cache")
	s.press("ctrl-d").sees("press T to tear it down")
	s.press("T").sees("Tear down Helm release cache-system/cache", "Stage 1", "takes the rest")
	s.press("cache", "enter").sees("[4 Queues]", "stages gone")
}

func TestAPreviewThatSticksOffersTheTeardown(t *testing.T) {
	s := demo(t).press("6", "/Namespace cache-system", "enter").isOn("cache-system")
	s.press("ctrl-d").sees("Sticks", "Cache cache-system/pages")
	s.press("ctrl-o").sees("Tear down Namespace cache-system", "Stage 1")
}
