package tui_test

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func TestCauseAndFixAreInSightOnEveryRowOfTheSmallestScreen(t *testing.T) {
	t.Parallel()
	s := demo(t).resize(80, 24)
	for range 17 {
		s.sees("│ Cause ", "│ Fix ").press("j")
	}
	long := strings.Repeat("the remote system says no. ", 40)
	dumped(t, `{apiVersion: a.io/v1, kind: Thing,
		metadata: {name: t, namespace: a, deletionTimestamp: "2020-01-01T00:00:00Z", finalizers: [a.io/a]},
		status: {conditions: [{type: Ready, status: "False", reason: DeleteFailed, message: `+long+`,
			lastTransitionTime: "2020-01-02T00:00:00Z"}]}}`).resize(80, 24).sees("says no", "│ Fix ")
}

func TestColumnsKeepWhatTells(t *testing.T) {
	t.Parallel()
	s := demo(t).resize(80, 24)
	s.press("/tls-admission", "enter").isOn("webhook tls-admission")
	s.press("2/host-001", "enter").isOn(" +1")
	s.resize(200, 50).press("1", "esc").sees("the provider's credentials have expired  stuck", "Cluster API")
}

func TestTheFooterHasTheKeysOfTheRow(t *testing.T) {
	t.Parallel()
	s := demo(t).resize(80, 24).sees("x fix").seesNo("r priority")
	s.press("4").sees("r priority", "x fix", "? help")
}

func TestAMessageGoesWithTheNextKey(t *testing.T) {
	t.Parallel()
	s := demo(t).press("c").sees("copied").press("j").seesNo("copied")
	s.press(":podz", "enter").sees("Unknown command or type: podz").press("j").seesNo(":podz")
}

func TestATypeAfterAColonOpensBrowse(t *testing.T) {
	t.Parallel()
	s := demo(t).press(":deploy db-system", "enter").sees("[6 Browse]").isOn("db-system/db-operator")
	s.seesNo("backup-controller").press(":pods", "enter").sees("data/uploader").seesNo("Deployment ")
}

func TestSearchInYAML(t *testing.T) {
	t.Parallel()
	s := demo(t).resize(80, 24).press("2/Namespace shop", "enter").isOn("shop").press("y").sees("apiVersion")
	s.seesNo("NamespaceFinalizersRemaining")
	s.press("/finalizersREM", "enter").sees("NamespaceFinalizersRemaining", "match 1 of")
	s.press("/type:", "enter", "n").sees("match 2 of").press("NN").sees("match 5 of 5")
	s.press("/zzz").sees("no match").press("esc", "esc").sees("STATE")
}

func TestTheWheelMoves(t *testing.T) {
	t.Parallel()
	s := demo(t).press("2/kind:record", "enter").isOn("host-001")
	s.send(tea.MouseMsg{Button: tea.MouseButtonWheelDown}).isOn("host-002")
}

func TestTheFilterTakesQualifiers(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ filter, shows, hides string }{
		{"ns:team-b", "team-b/audit", "team-a/clicks"},
		{"ns:team-* orders", "team-a/orders", "shop/orders"},
		{"kind:pvc", "data/uploads", "reports"},
		{"class:webhook", "edge/www", "reports"},
		{"age>2d", "reports", "team-a/clicks"},
		{"age<10m", "data/uploads", "reports"},
		{"zone=old", "dns/host-001", "reports"},
	} {
		demo(t).press("2/"+test.filter, "enter").sees(test.shows).seesNo(test.hides)
	}
}

func TestAQualifierThatIsMistypedKeepsNoRow(t *testing.T) {
	t.Parallel()
	for _, filter := range []string{"age>1hr", "age<5", "zone=old=", "!"} {
		demo(t).press("2").sees("reports").press("/"+filter, "enter").sees("Nothing matches").seesNo("reports")
	}
}

func TestTheHarmIsInSightWhereItIsConfirmed(t *testing.T) {
	s := demo(t).resize(80, 24).press("6", "/kind:namespace data", "enter").isOn("data").press("ctrl-d")
	s.sees("Type data and press enter", "The data on PersistentVolume data-disk is destroyed")
}

func TestTheCostOfForcingIsInSightOnANarrowScreen(t *testing.T) {
	demo(t).resize(80, 24).press("3").sees("IF FORCED", "leaves objects")
}

func TestADeleteSaysThatTheOwnerMayCreateTheObjectAgain(t *testing.T) {
	s := demo(t).press("6", "/kind:pod backup-controller", "enter").isOn("backup-controller").press("ctrl-d")
	s.sees("Its owner, ReplicaSet backup-controller-", "may create it again")
}
