package kubernetes

import (
	"fmt"
	"slices"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

type webhooksBody struct {
	Webhooks []webhookSpec `json:"webhooks"`
}

type webhookSpec struct {
	filter
	Name            string       `json:"name"`
	FailurePolicy   string       `json:"failurePolicy,omitempty"`
	ClientConfig    clientConfig `json:"clientConfig"`
	Rules           []rule       `json:"rules"`
	MatchConditions []struct{}   `json:"matchConditions,omitempty"`
}

var (
	webhookKinds  = []model.Kind{model.KindMutatingWebhooks, model.KindValidatingWebhooks}
	webhooksShape = read.Declare[webhooksBody](read.Kinds(webhookKinds...))
)

// webhook is an entry of a configuration.
type webhook struct {
	webhookSpec
	configuration *model.Object
	index         int
}

func webhooksOf(v model.View, configuration *model.Object) []webhook {
	var hooks []webhook
	for i, spec := range webhooksShape.Assumed(v, configuration).Webhooks {
		hooks = append(hooks, webhook{spec, configuration, i})
	}
	return hooks
}

func webhooks(v model.View) []webhook {
	return read.Once(v, "kubernetes.webhooks", func() []webhook {
		var all []webhook
		for _, kind := range webhookKinds {
			for _, configuration := range read.All(v, kind, "") {
				all = append(all, webhooksOf(v, configuration)...)
			}
		}
		return all
	})
}

// webhookCauses finds what refuses a request: a webhook that fails closed with no backend,
// or whatever a refusal that was already seen names.
func webhookCauses(v model.View, a admission) []model.Cause {
	if a.skipsAdmission() {
		return nil
	}
	var causes []model.Cause
	for _, hook := range webhooks(v) {
		if hook.FailurePolicy == "Ignore" || !hook.anyRule(hook.Rules, a) {
			continue
		}
		selected, sure := hook.selects(v, a)
		if !selected {
			continue
		}
		cause, down := hook.outage(v)
		if !down {
			continue
		}
		failsClosed := evidence.FailsClosed{
			Webhook:   hook.Name,
			Operation: string(a.operation),
			Resource:  a.object.Type.Name(),
			IfMatched: len(hook.MatchConditions) > 0,
		}
		cause.Evidence = append(slices.Clip(cause.Evidence), failsClosed)
		if !sure || failsClosed.IfMatched {
			cause.Confidence = model.Likely
		}
		causes = append(causes, cause)
	}
	if !a.object.Deleting() {
		return causes
	}
	// An Event that cannot be read hides a cause, and makes none of the others less true.
	warnings, _ := v.Warnings(a.object)
	for _, warning := range warnings {
		if !warning.Last.Before(a.object.Termination.Requested()) {
			causes = append(causes, quotedRefusals(v, warning.Message, a.operation)...)
		}
	}
	return causes
}

// untestedWebhooks finds those that the removal of a finalizer has to pass, and of which only a request can tell:
// one at a URL, and one that may add to a Pod or a Job's template, which cannot be changed. Any other counts too
// for the garbage collector and the Job controller, which report no refusal.
func untestedWebhooks(v model.View, o *model.Object) []model.Evidence {
	if !o.Deleting() {
		return judgesOfDeletion(v, o)
	}
	update := admission{object: o, operation: opUpdate}
	var found []model.Evidence
	for _, hook := range webhooks(v) {
		mayNotAnswer := bool(hook.ClientConfig.URL) && hook.FailurePolicy != "Ignore"
		mayInject := (o.Is(model.KindPod) || o.Is(kindJob)) && hook.configuration.Is(model.KindMutatingWebhooks)
		mayDeny := (inForeground(o) || o.Has(jobTracking)) && len(o.Finalizers) == 1
		if !mayNotAnswer && !mayInject && !mayDeny || !hook.anyRule(hook.Rules, update) {
			continue
		}
		if selected, _ := hook.selects(v, update); selected {
			found = append(found, evidence.UntestedWebhook{Webhook: hook.Name, AtURL: mayNotAnswer, MutatesPod: mayInject})
		}
	}
	return found
}

// judgesOfDeletion finds the webhooks that may refuse to let a live object be deleted.
func judgesOfDeletion(v model.View, o *model.Object) []model.Evidence {
	request := admission{object: o, operation: opDelete}
	var found []model.Evidence
	for _, hook := range webhooks(v) {
		if !hook.anyRule(hook.Rules, request) {
			continue
		}
		if selected, _ := hook.selects(v, request); selected {
			found = append(found, evidence.JudgesDeletion{Webhook: hook.Name, Object: o.Ref()})
		}
	}
	return found
}

// outage reports a webhook whose Service cannot answer.
func (hook webhook) outage(v model.View) (model.Cause, bool) {
	key := fmt.Sprint("kubernetes.webhook/", hook.configuration.UID, "/", hook.index)
	cause := read.Once(v, key, func() model.Cause {
		if backend, down := hook.ClientConfig.fault(v); down {
			return hook.unreachable(v, backend, read.Absence(v))
		}
		return model.Cause{}
	})
	return cause, cause.Reason != ""
}

func (hook webhook) unreachable(v model.View, backend evidence.Backend, confidence model.Confidence) model.Cause {
	configuration := hook.configuration
	remove := model.NewFix(model.FixDeleteWebhook, model.DeleteStep(configuration, configuration.Policy()))
	return model.Cause{
		Reason:     model.WebhookUnreachable,
		Subject:    configuration.Ref(),
		Confidence: confidence,
		Evidence:   []model.Evidence{backend},
		Fixes:      append(restoreBackend(v, backend), hook.failOpen(), remove),
	}
}
