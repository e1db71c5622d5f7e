package logs_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/logs"
)

func TestAFieldMayPutANamesakeElsewhere(t *testing.T) {
	pot := model.Ref{Kind: "Pot", Namespace: "shop", Name: "orders"}
	for line, neighbours := range map[string][2]string{
		`{"level":"ERROR","message":"no","resource.name":"orders","resource.namespace":"?"}`:         {"shop", "yard"},
		`{"level":"ERROR","message":"no","mdc":{"resource.name":"orders","resource.namespace":"?"}}`: {"shop", "yard"},
		`{"level":"ERROR","message":"no","resource.name":"orders","resource.kind":"?"}`:              {"Pot", "Lid"},
		`level=error msg=no ns=? pot=orders`:                                                         {"shop", "yard"},
		`level=error msg=no pot_namespace=? pot_name=orders`:                                         {"shop", "yard"},
	} {
		for i, value := range neighbours {
			text := strings.Replace(line, "?", value, 1)
			if got, isOwn := logs.Parse(text).About(pot), i == 0; (len(got) == 1) != isOwn {
				t.Errorf("%s: got %v", text, got)
			}
		}
	}
}

func TestAWarningOfAKnownKindIsAnError(t *testing.T) {
	const header = "2026-01-01T00:00:00Z W0101 00:00:00.000001 1 pot.go:5] "
	for message, want := range map[string]bool{"failed to delete: 429 Too Many Requests": true, "failed to look": false} {
		if got := logs.Parse(header + message).All()[0]; (got.Error != "") != want {
			t.Errorf("%s: got %+v", message, got)
		}
	}
}
