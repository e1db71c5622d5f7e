// Package evidence has the types of what a rule can observe. They hold data, and no sentences of limbo's own.
package evidence

import "github.com/limbo/limbo/model"

// First returns the first piece of a cause's evidence that has the type T.
func First[T model.Evidence](cause *model.Cause) (T, bool) {
	for _, item := range cause.Evidence {
		if found, ok := item.(T); ok {
			return found, true
		}
	}
	var none T
	return none, false
}

// piece makes a type that embeds it a model.Evidence.
type piece struct{}

func (piece) IsEvidence() {}

// Condition is an entry of an object's status.conditions.
type Condition struct {
	piece
	model.Condition
}

// Event is a Warning event.
type Event struct {
	piece
	Reason, Message string
}

// Message is what the server or a controller said.
type Message struct {
	piece
	Text string
}

// Field is what an object holds in one place.
type Field struct {
	piece
	Name, Value string
}

// Said returns the words of a controller that a piece of evidence holds, if any.
func Said(item model.Evidence) string {
	switch e := item.(type) {
	case Condition:
		return e.String()
	case Event:
		return e.Reason + ": " + e.Message
	case Message:
		return e.Text
	case Field:
		return e.Name + ": " + e.Value
	}
	return ""
}

// Unread is a kind that the rule needed and could not read. An empty Kind stands for any.
type Unread struct {
	piece
	Kind model.Kind
}

// Stale says that the rule read objects whose changes are being missed.
type Stale struct{ piece }

// Recent says that the rule rests on a change of a moment ago, which the reads of other types may not show yet.
type Recent struct{ piece }
