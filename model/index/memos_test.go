package index_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
	"github.com/limbo/limbo/model/read"
)

// spellOut reads the objects of a kind in one namespace, with their bodies.
func spellOut(v model.View, key model.Key) string {
	var text string
	for _, o := range read.All(v, key.Kind, key.Namespace) {
		var body struct{ Data string }
		presence := v.Body(o, &body)
		text += fmt.Sprintln(o.UID, o.Labels, presence, body.Data)
	}
	return text
}

func fetchWanted(ix *index.Index, v *index.View) {
	_, objects := v.Wants()
	for _, o := range objects {
		body := model.Body{Object: o, JSON: fmt.Appendf(nil, `{"Data": %q}`, o.ResourceVersion)}
		ix.BeginFetch(o)
		ix.EndFetch([]*model.Object{o}, []model.Body{body}, nil, time.Time{})
	}
}

func TestAKeptAnswerIsTheOneThatWouldBeWorkedOutNow(t *testing.T) {
	const rounds = 20_000
	d, ix := dice{rand.New(rand.NewPCG(3, 4))}, synced()
	workedOut := 0
	for round := range rounds {
		if o := d.object(); d.IntN(20) == 0 {
			o.ResourceVersion = fmt.Sprint(round)
			apply(ix, pick(d, model.Put, model.Put, model.Removed), o)
		}
		key := d.object().Key()
		name := fmt.Sprint(key.Kind, key.Namespace)
		v := ix.View(time.Time{})
		kept := read.Kept(v, "outer "+name, func() string {
			workedOut++
			return read.Once(v, "inner "+name, func() string { return spellOut(v, key) })
		})
		fresh := ix.View(time.Time{})
		if want := spellOut(fresh, key); kept != want || v.Settled() != fresh.Settled() {
			t.Fatalf("round %d: kept %q, and it is %q", round, kept, want)
		}
		fetchWanted(ix, v)
	}
	if workedOut > rounds/2 {
		t.Errorf("%d of %d answers were worked out anew", workedOut, rounds)
	}
}

func TestAChangeToWhatAKeptAnswerReadStillMatters(t *testing.T) {
	ix := synced()
	pod := &model.Object{Traits: &model.Traits{Type: types[0], Namespace: "a"}, Name: "web", UID: "1"}
	apply(ix, model.Put, &model.Object{
		Traits: &model.Traits{Type: types[1], Namespace: "a"},
		Name:   "token",
		UID:    "2",
	})
	for range 2 {
		ix.ForgetReads()
		v := ix.View(time.Time{})
		read.Kept(v, "pods", func() int { return len(read.All(v, model.KindPod, "a")) })
	}
	if !apply(ix, model.Put, pod) {
		t.Error("a new Pod does not wake the rule that counts them")
	}
}

func TestAnAnswerThatRestsOnTheTimeIsNotKept(t *testing.T) {
	ix, expiry := synced(), time.Unix(100, 0)
	for _, now := range []time.Time{expiry.Add(-time.Second), expiry.Add(time.Second)} {
		v := ix.View(now)
		if expired := read.Kept(v, "expired", func() bool { return v.Past(expiry) }); expired != now.After(expiry) {
			t.Errorf("at %v, expired is %v", now, expired)
		}
	}
}
