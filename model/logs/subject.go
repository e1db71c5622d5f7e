package logs

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
)

// subject is the object that a line says it is about. Any part may be unknown.
type subject struct {
	kind, namespace, name string
	// mayBeShort says that the kind is a logger's name, which may be only its start or its end.
	mayBeShort bool
}

var (
	// objectReference is how client-go logs what an Event is about.
	objectReference = regexp.MustCompile(`ObjectReference\{Kind:"(\w+)", Namespace:"([^"]*)", Name:"([^"]+)"`)
	// kindsLogger is what Kubebuilder used to call the logger of a kind, which then has a field of that name.
	kindsLogger = regexp.MustCompile(`\bcontrollers\.([A-Z]\w+)`)
	// namedForTheirKind are the controllers that have their kind's name, and log no other sign of it.
	namedForTheirKind = naming.NewSet("service ingress pod node namespace secret configmap")
)

// subject is empty for a line with the kind that is being reconciled. There, another kind is that of a dependent.
func (e entry) subject() subject {
	if e.reconciledKind() != "" {
		return subject{}
	}
	if match := objectReference.FindStringSubmatch(e.Text); match != nil {
		return subject{kind: match[1], namespace: match[2], name: match[3]}
	}
	if match := kindsLogger.FindStringSubmatch(e.Text); match != nil && e.field(match[1]) != "" {
		logged := subjectAt(match[1], e.field(match[1]))
		logged.mayBeShort = true
		return logged
	}
	if name := e.fields["object.name"]; name != "" {
		return subject{kind: e.fields["object.kind"], namespace: e.fields["object.namespace"], name: name}
	}
	kind := e.field("kind", "resource_kind", "resource.kind")
	if whole, found := e.wholeObject(); found && kind == "" && e.reconciledName() == "" {
		return whole
	}
	if kind == "" && namedForTheirKind[e.fields["controller"]] {
		kind = e.fields["controller"]
	}
	return subjectAt(kind, cmp.Or(e.fields["name"], e.fields["resource_name"], e.fields["resource.name"],
		e.fields["object"]))
}

// wholeObject returns the one object that a line has as the value of a field, whatever that is called.
func (e entry) wholeObject() (subject, bool) {
	var found []subject
	for key, name := range e.fields {
		if field, isName := strings.CutSuffix(key, ".metadata.name"); isName {
			found = append(found,
				subject{kind: e.fields[field+".kind"], namespace: e.fields[field+".metadata.namespace"], name: name})
		}
	}
	if len(found) != 1 {
		return subject{}, false
	}
	return found[0], true
}

// subjectAt takes a name that may have its namespace before it.
func subjectAt(kind, key string) subject {
	if namespace, name, isQualified := strings.Cut(key, "/"); isQualified {
		return subject{kind: kind, namespace: namespace, name: name}
	}
	return subject{kind: kind, name: key}
}

// isNamesakeOf reports whether it has an object's name, and another kind or namespace.
func (s subject) isNamesakeOf(object model.Ref) bool {
	isShort := s.mayBeShort && (strings.HasPrefix(object.Kind, s.kind) || strings.HasSuffix(object.Kind, s.kind))
	isOtherKind := s.kind != "" && !strings.EqualFold(s.kind, object.Kind) && !isShort
	// What comes before a slash may be the kind, as kubectl writes it.
	isNamespace := s.namespace != "" && !strings.HasPrefix(s.namespace, strings.ToLower(object.Kind))
	isElsewhere := isNamespace && object.Namespace != "" && s.namespace != object.Namespace
	return s.name == object.Name && (isOtherKind || isElsewhere)
}
