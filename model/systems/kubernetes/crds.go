package kubernetes

import (
	"regexp"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

type crdBody struct {
	Spec struct {
		Group string `json:"group"`
		Names struct {
			Kind string `json:"kind"`
		} `json:"names"`
		Versions []struct {
			Name    string `json:"name"`
			Storage bool   `json:"storage,omitempty"`
		} `json:"versions"`
		Conversion struct {
			Webhook struct {
				ClientConfig clientConfig `json:"clientConfig,omitzero"`
			} `json:"webhook,omitzero"`
		} `json:"conversion,omitzero"`
	} `json:"spec"`
}

var crdShape = read.Declare[crdBody](read.Kinds(model.KindCRD))

func (b crdBody) kind() model.Kind { return model.Kind{Group: b.Spec.Group, Kind: b.Spec.Names.Kind} }

func (b crdBody) storedAs(version string) bool {
	for _, served := range b.Spec.Versions {
		if served.Storage {
			return served.Name == version
		}
	}
	return false
}

func instances(v model.View, crd *model.Object) []*model.Object {
	if body := crdShape.Assumed(v, crd); !body.kind().Empty() {
		return read.All(v, body.kind(), "")
	}
	return nil
}

// crdCleanup lists the instances, which the CRD's own condition does not name.
func crdCleanup(v model.View, crd *model.Object) model.Cleanup {
	left := instances(v, crd)
	cleanup := model.Cleanup{Deletes: left, Waits: model.WaitsOn(left), Done: len(left) == 0}
	terminating := read.Conditions(v, crd).Get("Terminating")
	if terminating.Reason != "InstanceDeletionFailed" {
		return cleanup
	}
	causes := quotedConversions(v, terminating.Message)
	// With instances in sight, the failure is only the server's timeout in waiting for them.
	if len(causes)+len(left) == 0 {
		causes = append(causes, controllers.Failure(crd, evidence.Condition{Condition: terminating}))
	}
	cleanup.Waits = append(cleanup.Waits, model.Because(causes...)...)
	return cleanup
}

// conversionCauses finds a dead conversion webhook. Requests through the stored version still
// work, so it is a certain cause only where the version that clients prefer is another.
func conversionCauses(v model.View, request admission) []model.Cause {
	o := request.object
	if o.Type.Group == "" || len(o.Type.Versions) == 1 {
		return nil
	}
	return read.Once(v, "kubernetes.conversion/"+o.Type.Name(), func() []model.Cause {
		crd := read.Lookup(v, model.KindCRD, "", o.Type.Name())
		if crd == nil {
			return nil
		}
		body := crdShape.Assumed(v, crd)
		backend, down := body.Spec.Conversion.Webhook.ClientConfig.fault(v)
		if !down {
			return nil
		}
		confidence := read.Absence(v)
		if len(o.Type.Versions) == 0 || body.storedAs(o.Type.Versions[0]) {
			confidence = model.Likely
		}
		return []model.Cause{conversionCause(v, crd, confidence, backend)}
	})
}

var conversionFailure = regexp.MustCompile(`conversion webhook for ([^/ ]+)/[^,]+, Kind=(\w+) failed`)

// quotedConversions finds the CRDs whose conversion a controller says has failed.
func quotedConversions(v model.View, message string) []model.Cause {
	var causes []model.Cause
	for _, match := range conversionFailure.FindAllStringSubmatch(message, -1) {
		t, _ := v.Type(model.Kind{Group: match[1], Kind: match[2]})
		if t == nil {
			continue
		}
		crd := read.Lookup(v, model.KindCRD, "", t.Name())
		if crd == nil {
			continue
		}
		body := crdShape.Assumed(v, crd)
		if config := body.Spec.Conversion.Webhook.ClientConfig; config != (clientConfig{}) {
			confidence := read.Absence(v)
			backend, down := config.fault(v)
			if !down {
				backend, confidence = config.callsFail(), model.Likely
			}
			cause := conversionCause(v, crd, confidence, backend)
			cause.Evidence = append(cause.Evidence, evidence.Message{Text: message})
			causes = append(causes, cause)
		}
	}
	return causes
}

func conversionCause(
	v model.View,
	crd *model.Object,
	confidence model.Confidence,
	backend evidence.Backend,
) model.Cause {
	disable := model.PatchStep(crd,
		model.NewField("None", "spec", "conversion", "strategy"),
		model.Removal("spec", "conversion", "webhook"),
	)
	return model.Cause{
		Reason:     model.ConversionWebhookDown,
		Subject:    crd.Ref(),
		Confidence: confidence,
		Evidence:   []model.Evidence{backend},
		Fixes:      append(restoreBackend(v, backend), model.NewFix(model.FixDisableConversion, disable)),
	}
}

// unlessBypassed drops what a rule finds against the DELETE of an instance whose CRD is being deleted.
// The server takes those straight out of storage, past all admission.
func unlessBypassed(rule obstacleRule) obstacleRule {
	return func(v model.View, request admission) []model.Cause {
		causes := rule(v, request)
		if len(causes) == 0 || request.operation != opDelete || request.object.Type.BuiltIn() {
			return causes
		}
		if crd := read.Lookup(v, model.KindCRD, "", request.object.Type.Name()); crd != nil && crd.Deleting() {
			return nil
		}
		return causes
	}
}

// collectsPastFailures is the first minor version whose garbage collector works while some type cannot be listed.
const collectsPastFailures = 32

// stalledCollector finds the dead conversion webhooks that may explain a collector which leaves an owner alone.
func stalledCollector(v model.View, owner *model.Object) []model.Wait {
	if v.MinorVersion() >= collectsPastFailures || !read.Overdue(v, owner, time.Minute) {
		return nil
	}
	var causes []model.Cause
	v.Optionally(func() {
		causes = read.Once(v, "kubernetes.unlistable", func() []model.Cause { return unlistableTypes(v) })
	})
	return model.Because(causes...)
}

func unlistableTypes(v model.View) []model.Cause {
	var causes []model.Cause
	for _, t := range v.Types() {
		if t.BuiltIn() || len(t.Versions) == 1 {
			continue
		}
		crd := read.Lookup(v, model.KindCRD, "", t.Name())
		if crd == nil {
			continue
		}
		body := crdShape.Assumed(v, crd)
		backend, down := body.Spec.Conversion.Webhook.ClientConfig.fault(v)
		converts := len(t.Versions) == 0 || !body.storedAs(t.Versions[0])
		if !down || !converts {
			continue
		}
		if stored, presence := v.List(model.Query{Kind: t.GroupKind()}); len(stored) > 0 || presence != model.Found {
			cause := conversionCause(v, crd, model.Likely, backend)
			cause.Evidence = append(cause.Evidence, evidence.CollectorStalls{})
			causes = append(causes, cause)
		}
	}
	return causes
}
