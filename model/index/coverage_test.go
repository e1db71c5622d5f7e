package index_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/index"
)

var (
	pods      = types[0].GroupKind()
	errOutage = errors.New("the server is down")
)

// play gives a scope some events. An error stands for a failure.
func play(ix *index.Index, scope model.Key, events ...model.Event) {
	ix.Begin(scope)
	for _, event := range events {
		ix.Apply(scope, event, time.Time{})
	}
}

func failed(err error) model.Event { return model.Event{Op: model.Failed, Err: err} }

var listed = model.Event{Op: model.Synced}

func TestWhenAReadIsAGap(t *testing.T) {
	forbidden := failed(model.ErrForbidden)
	for name, test := range map[string]struct {
		everywhere, inNamespace []model.Event
		want                    model.Presence
		gaps                    int
		stale                   bool
	}{
		"not asked for yet":             {want: model.Pending},
		"listed everywhere":             {everywhere: []model.Event{listed}, want: model.Found},
		"forbidden everywhere":          {everywhere: []model.Event{forbidden}, want: model.Pending},
		"granted by a Role":             {everywhere: []model.Event{forbidden}, inNamespace: []model.Event{listed}},
		"forbidden in the namespace":    {inNamespace: []model.Event{forbidden}, want: model.Unreadable, gaps: 1},
		"failing everywhere":            {everywhere: []model.Event{failed(errOutage)}, want: model.Unreadable, gaps: 1},
		"listed, and then out of reach": {everywhere: []model.Event{listed, failed(errOutage)}, stale: true},
	} {
		ix := index.New(model.Origin{})
		ix.SetDiscovery(model.Discovery{Types: types})
		if test.everywhere != nil {
			play(ix, model.Key{Kind: pods}, test.everywhere...)
		}
		if test.inNamespace != nil {
			play(ix, model.Key{Kind: pods, Namespace: "a"}, test.inNamespace...)
		}
		v := ix.View(time.Time{})
		var got model.Presence
		doubts := model.Track(v, func() { _, got = v.List(model.Query{Kind: pods, Namespace: "a"}) })
		if got != test.want || len(v.Gaps()) != test.gaps || doubts.Stale != test.stale {
			t.Errorf("%s: got %v, with %v and %+v", name, got, v.Gaps(), doubts)
		}
	}
}

func TestEventsOutliveAListThatFails(t *testing.T) {
	events := &model.Type{Version: "v1", Kind: "Event", Resource: "events", Namespaced: true}
	scope, listing := model.Key{Kind: model.KindEvent}, model.Event{Op: model.Listing}
	seen := model.Event{Op: model.Put, Notices: []model.Notice{{ID: "e", About: "o"}}}
	for name, test := range map[string]struct {
		then []model.Event
		want int
	}{
		"the list is under way":   {[]model.Event{listing}, 1},
		"the list fails":          {[]model.Event{listing, failed(errOutage)}, 1},
		"the list has it again":   {[]model.Event{listing, seen, listed}, 1},
		"the list lacks it":       {[]model.Event{listing, listed}, 0},
		"the right to it is lost": {[]model.Event{failed(model.ErrForbidden)}, 0},
	} {
		ix := index.New(model.Origin{})
		ix.SetDiscovery(model.Discovery{Types: []*model.Type{events}})
		play(ix, scope, append([]model.Event{listing, seen, listed}, test.then...)...)
		about := &model.Object{Traits: &model.Traits{}, UID: "o"}
		if got, _ := ix.View(time.Time{}).Warnings(about); len(got) != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestABodyThatCannotBeRefreshedIsNotKept(t *testing.T) {
	ix := synced()
	version := func(resourceVersion string) []*model.Object {
		o := &model.Object{
			Traits:          &model.Traits{Type: types[0], Namespace: "a"},
			Name:            "p",
			UID:             "p",
			ResourceVersion: resourceVersion,
		}
		apply(ix, model.Put, o)
		ix.BeginFetch(o)
		return []*model.Object{o}
	}
	first := version("1")
	ix.EndFetch(first, []model.Body{{Object: first[0], JSON: []byte("{}")}}, nil, time.Time{})
	second := version("2")
	if _, presence := ix.View(time.Time{}).Raw(second[0]); presence != model.Found {
		t.Errorf("while it is being refreshed: %v", presence)
	}
	ix.EndFetch(second, nil, errOutage, time.Time{})
	v := ix.View(time.Time{})
	if _, presence := v.Raw(second[0]); presence != model.Unreadable || len(v.Gaps()) != 1 {
		t.Errorf("after that has failed: %v, with %v", presence, v.Gaps())
	}
}

func TestAMemoBringsItsDoubtsToEachUse(t *testing.T) {
	v := synced().View(time.Time{})
	use := func() { v.Memo("key", func() any { v.Assume(pods); return nil }) }
	for i := range 2 {
		if doubts := model.Track(v, use); len(doubts.Assumed) != 1 {
			t.Errorf("use %d: %+v", i+1, doubts)
		}
	}
}

func TestTheEventsOfManyNamespacesAreReadTogether(t *testing.T) {
	events := &model.Type{Version: "v1", Kind: "Event", Resource: "events", Namespaced: true}
	for name, test := range map[string]struct {
		namespaces int
		everywhere []model.Event
		requests   int
	}{
		"a few":                  {namespaces: 3, requests: 3},
		"many":                   {namespaces: 40, requests: 1},
		"many, and all are read": {namespaces: 40, everywhere: []model.Event{listed}},
		"many, with only Roles":  {namespaces: 40, everywhere: []model.Event{failed(model.ErrForbidden)}, requests: 40},
		"too many for one list":  {namespaces: 40, everywhere: []model.Event{failed(errOutage)}, requests: 40},
	} {
		ix := index.New(model.Origin{})
		ix.SetDiscovery(model.Discovery{Types: []*model.Type{events}})
		if test.everywhere != nil {
			play(ix, model.Key{Kind: model.KindEvent}, test.everywhere...)
		}
		v := ix.View(time.Time{})
		for i := range test.namespaces {
			v.Warnings(&model.Object{Traits: &model.Traits{Namespace: strconv.Itoa(i)}})
		}
		if scopes, _ := v.Wants(); len(scopes) != test.requests || len(v.Gaps()) > 0 {
			t.Errorf("%s: %d requests, and the gaps %v", name, len(scopes), v.Gaps())
		}
	}
}

func TestATypeKeepsItsAddressWhileDiscoveryFindsItUnchanged(t *testing.T) {
	ix := synced()
	again := *types[0]
	ix.SetDiscovery(model.Discovery{Types: []*model.Type{&again, {Group: "kiln.io", Kind: "Pot"}}})
	v := ix.View(time.Time{})
	if got, _ := v.Type(again.GroupKind()); got != types[0] || !slices.Contains(v.Types(), types[0]) {
		t.Error("the type is no longer the one that its objects have")
	}
}
