package kubernetes

import (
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
