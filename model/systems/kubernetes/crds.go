package kubernetes

import (
	"regexp"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/controllers"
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
	if body, _ := model.Read[crdBody](v, crd); !body.kind().Empty() {
		return model.All(v, body.kind(), "")
	}
	return nil
}

// crdWaits lists the instances, which the CRD's own condition does not name.
func crdWaits(v model.View, crd *model.Object) []model.Wait {
	waits := model.WaitsOn(instances(v, crd))
	terminating := model.ConditionsOf(v, crd).Get("Terminating")
	if terminating.Reason != "InstanceDeletionFailed" {
		return waits
	}
	causes := slices.Concat(quotedConversions(v, terminating.Message), quotedRefusals(v, terminating.Message, opDelete))
	// With instances in sight, the failure is only the server's timeout in waiting for them.
	if len(causes)+len(waits) == 0 {
		causes = append(causes, controllers.Failure(v, crd, terminating.String()))
	}
	waits = append(waits, model.Because(causes...)...)
	return waits
}

// conversionCauses finds a dead conversion webhook. Requests through the stored version still
// work, so it is a certain cause only where the version that clients prefer is another.
func conversionCauses(v model.View, o *model.Object) []model.Cause {
	if o.Type.Group == "" || len(o.Type.Versions) == 1 {
		return nil
	}
	return model.Once(v, "kubernetes.conversion/"+o.Type.Name(), func() []model.Cause {
		crd := model.Lookup(v, model.KindCRD, "", o.Type.Name())
		if crd == nil {
			return nil
		}
		body, _ := model.Read[crdBody](v, crd)
		fault, confidence := body.Spec.Conversion.Webhook.ClientConfig.fault(v)
		if fault == "" {
			return nil
		}
		if len(o.Type.Versions) == 0 || body.storedAs(o.Type.Versions[0]) {
			confidence = model.Likely
		}
		return []model.Cause{conversionCause(v, crd, confidence, fault)}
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
		crd := model.Lookup(v, model.KindCRD, "", t.Name())
		if crd == nil {
			continue
		}
		body, _ := model.Read[crdBody](v, crd)
		if config := body.Spec.Conversion.Webhook.ClientConfig; config != (clientConfig{}) {
			fault, confidence := config.fault(v)
			if fault == "" {
				fault, confidence = "calls to it have failed", model.Likely
			}
			cause := conversionCause(v, crd, confidence, fault)
			cause.Evidence = append(cause.Evidence, message)
			causes = append(causes, cause)
		}
	}
	return causes
}

func conversionCause(v model.View, crd *model.Object, confidence model.Confidence, fault string) model.Cause {
	return model.Cause{
		Class: model.APIUnavailable, Subject: crd.Ref(), Confidence: confidence,
		Summary:  "its conversion webhook is down: " + fault,
		Evidence: []string{"any request through a version other than the stored one fails"},
		Remedy: model.Remedy{
			Text: "Restore the webhook. If it is gone for good, switch conversion off: " +
				"objects are then served unconverted, and a write through another version can drop their fields.",
			Command: v.Shell().On(crd, "patch", "--type=merge", "-p", `{"spec":{"conversion":{"strategy":"None","webhook":null}}}`),
		},
	}
}
