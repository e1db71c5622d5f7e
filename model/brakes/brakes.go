// Package brakes finds the settings by which an object tells its controller to leave it alone, or not to delete it.
// No API defines those, so it goes by the words that operators use.
package brakes

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

// Brake is a field of the spec, or an annotation, that is set.
type Brake struct {
	// Reason is MarkedPaused or MarkedProtected.
	Reason         model.Reason
	Setting, Value string
}

// signs match "name=value", with the name in dashed words.
var signs = []struct {
	reason  model.Reason
	pattern *regexp.Regexp
}{
	{model.MarkedPaused, anyOf(
		`(paused?|suspend(ed)?|unmanaged)=true`,
		`(pause|skip|stop|disable|ignore|suspend)-reconcil\w+=(true)?`,
		`reconcil\w+-(paused|disabled|suspended)=(true)?`,
		`reconcil(e|iation)(-loop)?=(false|[Dd]isabled|[Pp]aused|off)`,
		`management-state=Unmanaged`,
	)},
	{model.MarkedProtected, anyOf(
		`(enable-)?(delete|deletion|termination)-protect(ion|ed)(-enabled)?=(true|[Ee]nabled|ENABLED)`,
		`(prevent|block|do-not)-(delete|deletion|destroy)=true`,
		`termination-policy=DoNotTerminate`,
	)},
}

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile("^(" + strings.Join(patterns, "|") + ")$")
}

// tree is a spec whose schema limbo does not know.
type tree = map[string]any

type body struct {
	Metadata struct {
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"metadata,omitzero"`
	Spec tree `json:"spec,omitempty"`
}

var shape = read.DeclareCut(func(o *model.Object) bool { return o.Deleting() && !o.Type.BuiltIn() }, onlyBrakes)

// Of returns the brakes that the controller of a finalizer may heed. An annotation has to be of its project.
func Of(v model.View, o *model.Object, finalizer string) []Brake {
	if !v.Origin().Has(model.FacetReferences) {
		return nil
	}
	whole, _ := shape.Of(v, o)
	var found []Brake
	for _, field := range slices.Sorted(maps.Keys(whole.Spec)) {
		if brake, isSet := ofField(o, field, whole.Spec[field]); isSet {
			found = append(found, brake)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(whole.Metadata.Annotations)) {
		brake, isSet := ofAnnotation(key, whole.Metadata.Annotations[key])
		if isSet && len(naming.Among(finalizer+"."+o.Type.Group, []string{naming.Project(key)})) > 0 {
			found = append(found, brake)
		}
	}
	return found
}

// works are what runs to an end. To suspend one stops its Pods, and not its controller.
var works = naming.NewSet("job workflow run schedule scheduled cron")

func ofField(o *model.Object, field string, value any) (Brake, bool) {
	switch value.(type) {
	case bool, string:
	default:
		return Brake{}, false
	}
	text := fmt.Sprint(value)
	reason := reasonOf(field, text)
	stopsPods := reason == model.MarkedPaused && strings.HasPrefix(field, "suspend") && works.In(o.Type.Kind)
	return Brake{reason, "spec." + field, text}, reason != "" && text != "" && !stopsPods
}

func ofAnnotation(key, value string) (Brake, bool) {
	_, name, hasDomain := strings.Cut(key, "/")
	reason := reasonOf(name, value)
	return Brake{reason, "annotation " + key, value}, reason != "" && hasDomain && naming.Project(key) != ""
}

func reasonOf(name, value string) model.Reason {
	setting := naming.Dashed(name) + "=" + value
	for _, sign := range signs {
		if sign.pattern.MatchString(setting) {
			return sign.reason
		}
	}
	return ""
}

func onlyBrakes(_ model.View, o *model.Object, whole body) body {
	kept := body{Spec: maps.Clone(whole.Spec)}
	maps.DeleteFunc(kept.Spec, func(field string, value any) bool {
		_, isSet := ofField(o, field, value)
		return !isSet
	})
	kept.Metadata.Annotations = maps.Clone(whole.Metadata.Annotations)
	maps.DeleteFunc(kept.Metadata.Annotations, func(key, value string) bool {
		_, isSet := ofAnnotation(key, value)
		return !isSet
	})
	return kept
}
