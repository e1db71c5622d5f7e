package controllers_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
)

func heldService(status string) string {
	return `{apiVersion: v1, kind: Service, status: {` + status + `},
  metadata: {name: a/web, deleted: 1h, finalizers: [kiln.io/cool], manager: kiln}}`
}

func warningBy(reporter, reason, message string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: a/%[2]s}, type: Warning, reason: %[2]s,
  message: %[3]q, lastTimestamp: 1m, involvedObject: {uid: web}, source: {component: %[1]s}}`,
		reporter, reason, message)
}

func TestOnATypeThatManyReportOnAWarningHasToBeTheControllers(t *testing.T) {
	const inUse = "certain still-in-use Service a/web: inspect force"
	const mayBeInUse = "likely still-in-use Service a/web: inspect force"
	const mayBeThrottled = "likely throttled Service a/web: inspect force"
	stranger := warningBy("allocator", "SyncFailed", "Rate exceeded")
	var cases []modeltest.Case
	for name, test := range map[string]struct{ warnings, want string }{
		"by the project's word":       {warningBy("kiln-events", "Amiss", "in use"), inUse},
		"only the kind":               {warningBy("service", "Amiss", "no subnet"), noFailure},
		"by its reason":               {warningBy("potter", "DeleteFailed", "in use"), inUse},
		"by its message":              {warningBy("potter", "Amiss", "failed to delete it: in use"), mayBeInUse},
		"under a bystander's name":    {warningBy("node-controller", "CleanupFailed", "in use"), inUse},
		"a stranger's":                {stranger, noFailure},
		"the kind's controller":       {warningBy("service-controller", "Amiss", "Rate exceeded"), mayBeThrottled},
		"by the finalizer's name":     {warningBy("cool-controller", "Amiss", "in use"), inUse},
		"by its kind of error":        {warningBy("potter", "SYNC", "it is being used by a lid"), mayBeInUse},
		"a word of deletion":          {warningBy("scheduler", "FailedScheduling", "skip schedule deleting pod"), noFailure},
		"an audit":                    {warningBy("kiln", "AuditViolation", "it lacks a label"), noFailure},
		"a scan":                      {warningBy("warden-scan", "PolicyViolation", "cannot delete it"), noFailure},
		"why it was deleted":          {warningBy("kiln", "SpotInterrupted", "a warning was triggered"), noFailure},
		"a stranger's beside its own": {stranger + "\n---\n" + warningBy("kiln", "Amiss", "in use"), inUse},
	} {
		manifests := []string{heldService(""), running, test.warnings}
		cases = append(cases, modeltest.Case{Name: name, Manifests: manifests, Want: []string{test.want}})
	}
	modeltest.Check(t, systems, cases)
}

func TestOnSuchATypeAConditionHasToBeItsOwnToo(t *testing.T) {
	var cases []modeltest.Case
	for conditionType, want := range map[string]string{
		"kiln.io/Failure":  "certain cleanup-failed Service a/web: inspect force",
		"glaze.io/Failure": noFailure,
		"ReplicaFailure":   noFailure,
	} {
		status := `conditions: [{type: ` + conditionType + `, status: "True", reason: FailedDelete, lastTransitionTime: 1m}]`
		manifests := []string{heldService(status), running}
		cases = append(cases, modeltest.Case{Name: conditionType, Manifests: manifests, Want: []string{want}})
	}
	modeltest.Check(t, systems, cases)
}

func TestAControllerGoesByWhatItsFinalizerIsNamedFor(t *testing.T) {
	for signed, want := range map[[2]string]bool{
		{"service.k8s.aws/cool", "service.k8s.aws/cool"}:     true,
		{"kopf.zalando.org/KopfFinalizerMarker", "kopf"}:     true,
		{"service.kiln.io/cool", "service"}:                  true,
		{"service.kiln.io/cool", "service-controller"}:       false,
		{"service.kubernetes.io/cool", "service-controller"}: true,
		{"service.kubernetes.io/cool", "service"}:            false,
	} {
		service := strings.Replace(heldService(""), "kiln.io/cool", signed[0], 1)
		report := modeltest.New(t, systems, service, running, warningBy(signed[1], "Amiss", "Throttled")).Report()
		if got := modeltest.Brief(report.Causes[0]); strings.HasPrefix(got, "certain throttled") != want {
			t.Errorf("%s gives %s", signed, got)
		}
	}
}

func TestTheCloudsServiceControllerSpeaksOnlyForItsOwnFinalizer(t *testing.T) {
	const theClouds = "service.kubernetes.io/load-balancer-cleanup"
	service := strings.Replace(heldService(""), "kiln.io/cool", "kiln.io/cool, "+theClouds, 1)
	modeltest.Check(t, systems, []modeltest.Case{{
		Name:      "beside another",
		Manifests: []string{service, running, warningBy("service-controller", "Amiss", "failed to delete it: in use")},
		Want:      []string{noFailure, "likely still-in-use Service a/web: inspect force"},
	}})
}

func TestAControllerOutOfSightMayHaveAnyNameBeforeTheKind(t *testing.T) {
	service := strings.Replace(heldService(""), "manager: kiln", "manager: manager", 1)
	warning := warningBy("hosted-service-controller", "SYNC", "403 Forbidden")
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name: "none is found", Manifests: []string{service, warning},
			Want: []string{"likely credentials-refused Service a/web: inspect force"},
		},
		{Name: "one is", Manifests: []string{heldService(""), running, warning}, Want: []string{noFailure}},
	})
}
