package narrate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

func TestAForceIsPrecededOnlyByTheErrorsOfItsOwnFinalizers(t *testing.T) {
	pot := model.Ref{Kind: "Pot", Name: "pot", UID: "pot"}
	logged := func(finalizer, failure string) model.Log {
		return model.Log{About: pot, Finalizers: []string{finalizer}, Lines: []model.LogLine{{Text: failure, Error: failure}}}
	}
	read := []model.Log{logged("kiln.io/fire", "too hot"), logged("glaze.io/coat", "too wet")}
	for _, test := range []struct {
		removed  []string
		hot, wet bool
	}{
		{[]string{"kiln.io/fire"}, true, false},
		{[]string{"kiln.io/fire", "glaze.io/coat"}, true, true},
		{[]string{"shelf.io/place"}, false, false},
	} {
		plan := &model.Plan{Tasks: []model.Task{{Ref: pot, Steps: []model.Step{{Ref: pot, Finalizers: test.removed}}}}}
		text := fmt.Sprint(narrate.BeforeForce(plan, read))
		if strings.Contains(text, "too hot") != test.hot || strings.Contains(text, "too wet") != test.wet {
			t.Errorf("before removing %v: %s", test.removed, text)
		}
	}
}
