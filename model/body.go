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
}

// Finalizers returns every finalizer of the object, a Namespace's spec.finalizers included.
func (b Body) Finalizers() []string {
	var namespace NamespaceBody
	if !b.Object.Is(KindNamespace) || json.Unmarshal(b.JSON, &namespace) != nil {
		return b.Object.Finalizers
	}
	return slices.Concat(namespace.Spec.Finalizers, b.Object.Finalizers)
}

// Conditions returns those of the object's conditions that have the usual form.
func (b Body) Conditions() Conditions {
	var body StatusBody
	_ = json.Unmarshal(b.JSON, &body)
	return body.Status.Conditions
}

// NamespaceBody holds the finalizer list that metadata does not show.
type NamespaceBody struct {
	Spec struct {
		Finalizers []string `json:"finalizers,omitempty"`
	} `json:"spec"`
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
	text := c.Type + "=" + c.Status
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

// StatusBody is the part of any object that says how it is doing.
type StatusBody struct {
	Status struct {
		Conditions Conditions `json:"conditions,omitempty"`
	} `json:"status,omitzero"`
}

// ConditionsOf reads an object's conditions, if it can have any.
func ConditionsOf(v View, o *Object) Conditions {
	if o.NoStatus {
		return nil
	}
	body, _ := Read[StatusBody](v, o)
	return body.Status.Conditions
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

// PodBody holds what decides whether a Pod gets a grace period.
type PodBody struct {
	Spec struct {
		NodeName     string `json:"nodeName,omitempty"`
		GraceSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty"`
	} `json:"spec"`
	Status struct {
		Phase string `json:"phase,omitempty"`
	} `json:"status"`
}
