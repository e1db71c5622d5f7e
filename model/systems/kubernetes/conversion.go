package kubernetes

import (
	"regexp"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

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

var conversionFailure = regexp.MustCompile(`conversion webhook for ([^/ ]+)/[^,]+, Kind=([\w-]+) failed`)

// quotedConversions finds the CRDs whose conversion a controller says has failed.
func quotedConversions(v model.View, message string) []model.Cause {
	var causes []model.Cause
	for _, crd := range failedToConvert(v, message) {
		config := crdShape.Assumed(v, crd).Spec.Conversion.Webhook.ClientConfig
		confidence := read.Absence(v)
		backend, down := config.fault(v)
		if !down {
			backend, confidence = config.callsFail(), model.Likely
		}
		causes = append(causes, conversionCause(v, crd, confidence, backend))
	}
	return quoting(message, causes)
}

// conversionOutages returns only those of the quotedConversions whose Service is still down.
func conversionOutages(v model.View, message string) []model.Cause {
	var causes []model.Cause
	for _, crd := range failedToConvert(v, message) {
		if backend, down := crdShape.Assumed(v, crd).Spec.Conversion.Webhook.ClientConfig.fault(v); down {
			causes = append(causes, conversionCause(v, crd, read.Absence(v), backend))
		}
	}
	return causes
}

// failedToConvert returns the CRDs that an error names, and that still have a conversion webhook.
func failedToConvert(v model.View, message string) []*model.Object {
	var crds []*model.Object
	for _, match := range conversionFailure.FindAllStringSubmatch(message, -1) {
		t, _ := v.Type(model.Kind{Group: match[1], Kind: match[2]})
		if t == nil {
			continue
		}
		crd := read.Lookup(v, model.KindCRD, "", t.Name())
		if crd != nil && crdShape.Assumed(v, crd).Spec.Conversion.Webhook.ClientConfig != (clientConfig{}) {
			crds = append(crds, crd)
		}
	}
	return crds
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
