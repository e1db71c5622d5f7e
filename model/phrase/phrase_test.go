package phrase_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
)

func TestPhrases(t *testing.T) {
	pod, secret := model.Ref{Kind: "Pod", Namespace: "a", Name: "b"}, model.Ref{Kind: "Secret", Name: "c"}
	for _, test := range []struct{ got, want string }{
		{phrase.Plural(1, "Pod"), "1 Pod"},
		{phrase.Plural(2, "Ingress"), "2 Ingresses"},
		{phrase.Plural(2, "NetworkPolicy"), "2 NetworkPolicies"},
		{phrase.Plural(2, "Gateway"), "2 Gateways"},
		{phrase.Plural(2, "Endpoints"), "2 Endpoints"},
		{phrase.Few(strings.Fields("a b c d e")), "a, b, c, d, e"},
		{phrase.Few(strings.Fields("a b c d e f")), "a, b, c, d and 2 more"},
		{phrase.Tally([]model.Ref{pod}), "Pod a/b"},
		{phrase.Tally([]model.Ref{pod, pod}), "2 Pods"},
		{phrase.Tally([]model.Ref{pod, secret}), "2 objects"},
		{phrase.Sentences("One.", "", " Two."), "One. Two."},
		{phrase.Clean("a\r\nb\x1b\u202e"), `a b\u001b\u202e`},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}
