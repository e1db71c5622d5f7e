package kubernetes

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/limbo/limbo/model"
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

// webhook is an entry of a configuration.
type webhook struct {
	webhookSpec
	configuration *model.Object
	index         int
}

func webhooks(v model.View) []webhook {
	return model.Once(v, "kubernetes.webhooks", func() []webhook {
		var all []webhook
		for _, configuration := range slices.Concat(model.All(v, kindMutating, ""), model.All(v, kindValidating, "")) {
			body, _ := model.Read[webhooksBody](v, configuration)
			for i, spec := range body.Webhooks {
				all = append(all, webhook{spec, configuration, i})
			}
		}
		return all
	})
}

// webhookCauses finds what refuses a request: a webhook that fails closed with no backend,
// or whatever a refusal that was already seen names.
func webhookCauses(v model.View, a admission) []model.Cause {
	// The server sends no webhook the writes that could mend one.
	if a.object.Type.Group == admissionGroup {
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
		outage := model.Once(v, fmt.Sprint("kubernetes.webhook/", hook.configuration.UID, "/", hook.index), func() *model.Cause {
			fault, confidence := hook.ClientConfig.fault(v)
			if fault == "" {
				return nil
			}
			return new(hook.down(v, confidence, fault))
		})
		if outage != nil {
			cause := *outage
			cause.Evidence = []string{fmt.Sprintf("webhook %s fails closed on %s of %s", hook.Name, a.operation, a.object.Type.Name())}
			if !sure || len(hook.MatchConditions) > 0 {
				cause.Confidence = model.Likely
			}
			causes = append(causes, cause)
		}
	}
	if a.object.Deleting() {
		for _, warning := range v.Warnings(a.object) {
			if !warning.Last.Before(a.object.Termination.Requested()) {
				causes = append(causes, quotedRefusals(v, warning.Message, a.operation)...)
			}
		}
	}
	return append(causes, policyCauses(v, a)...)
}

func (hook webhook) down(v model.View, confidence model.Confidence, fault string) model.Cause {
	path := fmt.Sprintf("/webhooks/%d", hook.index)
	patch := model.JSON([]model.PatchOp{
		{Op: "test", Path: path + "/name", Value: hook.Name}, {Op: "replace", Path: path + "/failurePolicy", Value: "Ignore"},
	})
	return model.Cause{
		Class: model.Webhook, Subject: hook.configuration.Ref(), Confidence: confidence,
		Summary: "refuses the cleanup: " + fault,
		Remedy: model.Remedy{
			Text:    "Restore the webhook's backend. Failing that, let it fail open: requests then pass unchecked until you set it back.",
			Command: v.Shell().On(hook.configuration, "patch", "--type=json", "-p", string(patch)),
		},
	}
}

var refusal = regexp.MustCompile(`failed calling webhook "([^"]+)"|admission webhook "([^"]+)" denied|ValidatingAdmissionPolicy '([^']+)'`)

// quotedRefusals finds the configurations that a server's error names. An error outlasts its
// reason, so one counts only while the configuration would still refuse.
func quotedRefusals(v model.View, message string, op operation) []model.Cause {
	var causes []model.Cause
	for _, match := range refusal.FindAllStringSubmatch(message, -1) {
		unreachable, denier, policy := match[1], match[2], match[3]
		for _, hook := range webhooks(v) {
			covers := slices.ContainsFunc(hook.Rules, func(r rule) bool {
				return slices.Contains(r.Operations, "*") || slices.Contains(r.Operations, string(op))
			})
			if covers && hook.Name == unreachable && hook.FailurePolicy != "Ignore" {
				fault, confidence := hook.ClientConfig.fault(v)
				if fault == "" && hook.ClientConfig.URL {
					confidence = model.Certain
				} else if fault == "" {
					confidence = model.Likely
				}
				causes = append(causes, hook.down(v, confidence, cmp.Or(fault, "calls to it fail")))
			} else if covers && hook.Name == denier {
				causes = append(causes, denial(v, hook.configuration, model.Certain, "denies the cleanup"))
			}
		}
		for _, p := range policies(v) {
			if p.object.Name == policy {
				causes = append(causes, denial(v, p.object, model.Certain, "denies the cleanup"))
			}
		}
	}
	for i := range causes {
		causes[i].Evidence = []string{message}
	}
	return causes
}

// Refuser implements model.RefusalReader.
func (System) Refuser(v model.View, message string) (model.Ref, bool) {
	causes := slices.Concat(quotedRefusals(v, message, opUpdate), quotedRefusals(v, message, opDelete))
	if len(causes) == 0 {
		return model.Ref{}, false
	}
	return causes[0].Subject, true
}

func denial(v model.View, configuration *model.Object, confidence model.Confidence, summary string) model.Cause {
	return model.Cause{
		Class: model.Webhook, Subject: configuration.Ref(), Confidence: confidence, Summary: summary,
		Remedy: model.Remedy{
			Text:    "Someone set this rule on purpose. Meet its condition, or have its owner exempt the object; the cleanup then runs.",
			Command: v.Shell().On(configuration, "get", "-o", "yaml"),
		},
	}
}
