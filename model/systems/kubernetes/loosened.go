package kubernetes

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

// A fix that loosens a guard annotates the object in the same write, for whoever is on call next.
const (
	loosenedPrefix = "limbo/loosened-"
	// failsOpenPrefix is followed by a digest of a webhook's name, which is too long for a key. The name is the value.
	failsOpenPrefix  = loosenedPrefix + "fail-open-"
	outOfServiceMark = loosenedPrefix + "out-of-service"

	outOfServiceTaint = "node.kubernetes.io/out-of-service"
)

func (hook webhook) failsOpenMark() string {
	digest := sha256.Sum256([]byte(hook.Name))
	return failsOpenPrefix + hex.EncodeToString(digest[:4])
}

func (hook webhook) setFailurePolicy(policy string, mark model.Field) model.Step {
	field := model.NewField(policy, "webhooks")
	field.Entry = &model.Entry{Key: "name", Name: hook.Name, Member: "failurePolicy", Index: hook.index}
	return model.PatchStep(hook.configuration, field, mark)
}

func (hook webhook) failOpen() model.Fix {
	return model.NewFix(model.FixFailOpen,
		hook.setFailurePolicy("Ignore", model.SetAnnotation(hook.failsOpenMark(), hook.Name)))
}

func (hook webhook) failClosed() model.Step {
	return hook.setFailurePolicy("Fail", model.RemoveAnnotation(hook.failsOpenMark()))
}

func taintField(value json.RawMessage) model.Field {
	return model.Field{
		Path:  []string{"spec", "taints"},
		Entry: &model.Entry{Key: "key", Name: outOfServiceTaint},
		Value: value,
	}
}

func taintOutOfService(node *model.Object) model.Step {
	taint := model.JSON(map[string]string{"key": outOfServiceTaint, "value": "nodeshutdown", "effect": "NoExecute"})
	return model.PatchStep(node, taintField(taint), model.SetAnnotation(outOfServiceMark, outOfServiceTaint))
}

// loosenedGuards goes by the annotations, and believes one unless the guard is seen to be back in place.
func loosenedGuards(v model.View) []model.Cause {
	var guards []model.Cause
	for _, kind := range webhookKinds {
		for _, configuration := range read.Visible(v, kind, "") {
			if len(configuration.Annotations.WithPrefix(failsOpenPrefix)) > 0 {
				guards = append(guards, failingOpen(v, configuration)...)
			}
		}
	}
	for _, node := range read.Visible(v, model.KindNode, "") {
		if node.Annotations.Has(outOfServiceMark) {
			guards = append(guards, tainted(v, node)...)
		}
	}
	return guards
}

// annotatedOnly is a guard of which only the annotation could be read.
func annotatedOnly(reason model.Reason, o *model.Object) []model.Cause {
	return []model.Cause{{
		Reason:     reason,
		Subject:    o.Ref(),
		Confidence: model.Likely,
		Evidence:   []model.Evidence{evidence.Unread{Kind: o.Type.GroupKind()}},
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.LookAtManifest, o.Ref())},
	}}
}

func tainted(v model.View, node *model.Object) []model.Cause {
	body, known := nodeShape.Of(v, node)
	if !known {
		return annotatedOnly(model.NodeOutOfService, node)
	}
	if !body.outOfService() {
		return nil
	}
	step := model.PatchStep(node, taintField(model.Null), model.RemoveAnnotation(outOfServiceMark))
	return []model.Cause{{
		Reason:     model.NodeOutOfService,
		Subject:    node.Ref(),
		Confidence: model.Certain,
		Fixes:      []model.Fix{model.NewFix(model.FixInService, step)},
	}}
}

func failingOpen(v model.View, configuration *model.Object) []model.Cause {
	if _, known := webhooksShape.Of(v, configuration); !known {
		return annotatedOnly(model.WebhookFailsOpen, configuration)
	}
	guard := model.Cause{Reason: model.WebhookFailsOpen, Subject: configuration.Ref(), Confidence: model.Certain}
	var steps []model.Step
	for _, hook := range webhooksOf(v, configuration) {
		if hook.FailurePolicy == "Ignore" && configuration.Annotations.Has(hook.failsOpenMark()) {
			guard.Evidence = append(guard.Evidence, evidence.FailsOpen{Webhook: hook.Name})
			steps = append(steps, hook.failClosed())
		}
	}
	if len(steps) == 0 {
		return nil
	}
	guard.Fixes = []model.Fix{model.NewFix(model.FixFailClosed, steps...)}
	return []model.Cause{guard}
}
