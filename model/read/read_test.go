package read_test

import (
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/read"
)

func TestDoubt(t *testing.T) {
	assumed := []model.Kind{model.KindPod}
	for name, test := range map[string]struct {
		doubts   model.Doubts
		want     model.Confidence
		blocks   bool
		evidence int
	}{
		"none":    {model.Doubts{}, model.Certain, true, 0},
		"assumed": {model.Doubts{Assumed: assumed}, model.Likely, false, 1},
		// An outage must not make a stuck deletion look as if it had moved.
		"stale": {model.Doubts{Stale: true}, model.Likely, true, 1},
		"both":  {model.Doubts{Assumed: assumed, Stale: true}, model.Likely, false, 2},
	} {
		cause := model.Cause{Reason: model.ScaledToZero, Confidence: model.Certain}
		read.Doubt(&cause, test.doubts)
		if cause.Confidence != test.want || cause.Blocks() != test.blocks || len(cause.Evidence) != test.evidence {
			t.Errorf("%s: got %+v", name, cause)
		}
	}
}

func TestAReadThatDropsItsFailureOwnsUpToIt(t *testing.T) {
	cluster := modeltest.New(t, nil, `{apiVersion: v1, kind: Pod, metadata: {name: a/p}}`)
	pod := cluster.Body("Pod a/p").Object
	scope, body := modeltest.Fault{Kind: model.KindPod}, modeltest.Fault{Kind: model.KindPod, Body: pod.Ref()}
	withPod := func(rule func(model.View)) func(model.View) {
		return func(v model.View) {
			v.Get(pod.Key())
			rule(v)
		}
	}
	for name, test := range map[string]struct {
		fault modeltest.Fault
		rule  func(model.View)
		want  int
	}{
		"Lookup":  {scope, func(v model.View) { read.Lookup(v, model.KindPod, "a", "p") }, 1},
		"All":     {scope, func(v model.View) { read.All(v, model.KindPod, "a") }, 1},
		"Visible": {scope, func(v model.View) { read.Visible(v, model.KindPod, "a") }, 0},
		"Assumed": {body, withPod(func(v model.View) { read.Pod.Assumed(v, pod) }), 1},
		"Of":      {body, withPod(func(v model.View) { read.Pod.Of(v, pod) }), 0},
	} {
		var doubts model.Doubts
		cluster.Run(test.fault, func(v model.View) { doubts = model.Track(v, func() { test.rule(v) }) })
		if len(doubts.Assumed) != test.want {
			t.Errorf("%s: got %+v", name, doubts)
		}
	}
}

func TestAShapeReadsOnlyWhatASnapshotWouldKeep(t *testing.T) {
	cluster := modeltest.New(t, nil, `{apiVersion: v1, kind: ConfigMap, metadata: {name: a/c}, spec: {nodeName: one}}`)
	other := cluster.Body("ConfigMap a/c").Object
	var known bool
	cluster.Run(modeltest.Fault{}, func(v model.View) {
		v.Get(other.Key())
		_, known = read.Pod.Of(v, other)
	})
	if known || read.Shaped(other) {
		t.Errorf("known: %t, shaped: %t", known, read.Shaped(other))
	}
}
