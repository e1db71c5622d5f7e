package model

import (
	"slices"
	"testing"
	"time"
)

func TestARefusalComesBeforeAnOlderCauseOfTheSameObject(t *testing.T) {
	old, shared, apart := &Deletion{State: Stuck}, &Deletion{State: Stuck}, &Deletion{State: Stuck}
	cause := func(reason Reason, hour int, direct ...*Deletion) *Cause {
		return &Cause{Reason: reason, Direct: direct, Held: Held{Since: time.Date(2026, 1, 1, hour, 0, 0, 0, time.UTC)}}
	}
	missing := cause(NoControllerFound, 1, old, shared)
	inTheWay, unrelated := cause(WebhookUnreachable, 3, shared), cause(WebhookUnreachable, 2, apart)
	got := MostUrgentFirst([]*Cause{missing, unrelated, inTheWay})
	if want := []*Cause{inTheWay, missing, unrelated}; !slices.Equal(got, want) {
		t.Errorf("the order is %v, want %v", got, want)
	}
}
