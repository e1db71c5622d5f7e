package kubernetes

import (
	"regexp"
	"slices"
	"time"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/read"
)

var refusal = regexp.MustCompile(
	`failed calling webhook "([^"]+)"|admission webhook "([^"]+)" denied|ValidatingAdmissionPolicy '([^']+)'`,
)

// quotedRefusals finds the configurations that a server's error names. An error outlasts its
// reason, so one counts only while the configuration would still refuse.
func quotedRefusals(v model.View, message string, op operation) []model.Cause {
	var causes []model.Cause
	for _, match := range refusal.FindAllStringSubmatch(message, -1) {
		unreachable, denier, policy := match[1], match[2], match[3]
		if policy != "" {
			causes = append(causes, quotedPolicy(v, policy)...)
			continue
		}
		for _, hook := range webhooks(v) {
			switch {
			case !slices.ContainsFunc(hook.Rules, func(r rule) bool { return read.Lists(r.Operations, string(op)) }):
			case hook.Name == unreachable && hook.FailurePolicy != "Ignore":
				causes = append(causes, hook.failedCall(v))
			case hook.Name == denier:
				causes = append(causes, denial(hook.configuration, model.RequestDenied, model.Certain))
			}
		}
	}
	return quoting(message, causes)
}

// quoting adds the error that led to some causes to their evidence.
func quoting(message string, causes []model.Cause) []model.Cause {
	for i := range causes {
		causes[i].Evidence = append(slices.Clip(causes[i].Evidence), evidence.Message{Text: message})
	}
	return causes
}

// failedCall is the cause for a webhook that the server could not call. One whose Service is up may have recovered.
func (hook webhook) failedCall(v model.View) model.Cause {
	if cause, down := hook.outage(v); down {
		return cause
	}
	confidence := model.Likely
	if hook.ClientConfig.URL {
		confidence = model.Certain
	}
	return hook.unreachable(v, hook.ClientConfig.callsFail(), confidence)
}

// quotedOutages finds the webhooks that an error could not call and whose Service is still down, whatever the request
// was. A cleanup also reads, creates, updates and deletes other objects than its own.
func quotedOutages(v model.View, message string) []model.Cause {
	causes := conversionOutages(v, message)
	for _, match := range refusal.FindAllStringSubmatch(message, -1) {
		if match[1] == "" {
			continue
		}
		for _, hook := range webhooks(v) {
			if hook.Name != match[1] || hook.FailurePolicy == "Ignore" {
				continue
			}
			if cause, down := hook.outage(v); down {
				causes = append(causes, cause)
			}
		}
	}
	return quoting(message, causes)
}

// mendedWebhook finds that the one webhook which an error could not call has been made to fail open since. That its
// Service has an endpoint proves less: the call may fail for another reason, or be that of another cluster.
func mendedWebhook(v model.View, message string, reported time.Time) model.Evidence {
	matches := refusal.FindAllStringSubmatch(message, -1)
	if len(matches) != 1 || v.Partial() {
		return nil
	}
	var found model.Evidence
	// A mutating and a validating webhook can have one name.
	for _, hook := range webhooks(v) {
		if hook.Name != matches[0][1] {
			continue
		}
		changed := hook.configuration.LastChanged()
		if hook.FailurePolicy != "Ignore" || !changed.After(reported) {
			return nil
		}
		found = evidence.Mended{Error: message, How: evidence.WebhookFailsOpen, By: hook.configuration.Ref(), At: changed}
	}
	return found
}

// refuser finds the configuration behind a refusal.
func refuser(v model.View, message string) (model.Ref, bool) {
	causes := slices.Concat(quotedRefusals(v, message, opUpdate), quotedRefusals(v, message, opDelete))
	if len(causes) == 0 {
		return model.Ref{}, false
	}
	return causes[0].Subject, true
}

func denial(configuration *model.Object, reason model.Reason, confidence model.Confidence) model.Cause {
	return model.Cause{
		Reason:     reason,
		Subject:    configuration.Ref(),
		Confidence: confidence,
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.LookAtManifest, configuration.Ref())},
	}
}
