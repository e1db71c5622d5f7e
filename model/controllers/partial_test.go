package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/narrate"
)

func TestAControllerWhoseRolesLackOneOfItsTypesIsASuspect(t *testing.T) {
	manifests := pot("manager", "") + "\n---\n" +
		installed("kiln-operator", "{apiGroups: [kiln.io], resources: [lids], verbs: [update]}", 1)
	for _, project := range []string{"kiln", "net"} {
		report := modeltest.New(t, systems, strings.ReplaceAll(manifests, "kiln", project)).Report()
		want := "its controller may be sys/" + project + "-operator, which seems to have lost its rights"
		if got := narrate.Summary(report, report.Causes[0]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
