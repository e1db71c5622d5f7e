package model

import (
	"encoding/json"
	"slices"
	"time"
)

// Body is a whole object, with its secrets already masked.
type Body struct {
	Object *Object
	JSON   json.RawMessage
	// Sensitive says that Secret values were masked, so the server's errors may quote them.
	Sensitive bool
	// Hidden holds the env values that were masked, only to keep them out of what others say of the object.
	Hidden []string
}

// Finalizers returns every finalizer of the object, a Namespace's spec.finalizers included.
func (b Body) Finalizers() []string {
	var namespace struct {
		Spec struct {
			Finalizers []string `json:"finalizers"`
		} `json:"spec"`
	}
	isNamespace := b.Object.Is(KindNamespace) || b.Object.Is(KindProject)
	if !isNamespace || json.Unmarshal(b.JSON, &namespace) != nil {
		return b.Object.Finalizers
	}
	return slices.Concat(namespace.Spec.Finalizers, b.Object.Finalizers)
}

// Conditions returns those of the object's conditions that have the usual form.
func (b Body) Conditions() Conditions {
	var body struct {
		Status struct {
			Conditions Conditions `json:"conditions"`
		} `json:"status"`
	}
	_ = json.Unmarshal(b.JSON, &body)
	return body.Status.Conditions
}

// Condition is an entry of status.conditions.
type Condition struct {
	Type               string    `json:"type,omitempty"`
	Status             string    `json:"status"`
	Reason             string    `json:"reason,omitempty"`
	Message            string    `json:"message,omitempty"`
	ObservedGeneration int64     `json:"observedGeneration,omitempty"`
	LastTransitionTime time.Time `json:"lastTransitionTime,omitzero"`
}

// True reports whether the condition holds.
func (c Condition) True() bool { return c.Status == "True" }

func (c Condition) String() string {
	text := c.Type
	if c.Status != "" {
		text += "=" + c.Status
	}
	if c.Reason != "" {
		text += " (" + c.Reason + ")"
	}
	if c.Message != "" {
		text += ": " + c.Message
	}
	return text
}

// Conditions is status.conditions.
type Conditions []Condition

// Get returns the condition of that type, or one with no status.
func (c Conditions) Get(conditionType string) Condition {
	for _, condition := range c {
		if condition.Type == conditionType {
			return condition
		}
	}
	return Condition{}
}

// Notice is a Kubernetes Event, or a refusal that limbo's own request met.
type Notice struct {
	// ID is the Event's own UID.
	ID       UID       `json:"id"`
	About    UID       `json:"about"`
	Warning  bool      `json:"warning,omitempty"`
	Reporter string    `json:"reporter,omitempty"`
	Reason   string    `json:"reason,omitempty"`
	Message  string    `json:"message,omitempty"`
	Last     time.Time `json:"last"`
}

// ReporterSelf is the Reporter of a refusal that limbo met.
const ReporterSelf = "limbo"

func (n Notice) String() string { return n.Reason + ": " + n.Message }
