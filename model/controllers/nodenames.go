package controllers

import (
	"regexp"
	"strings"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
)

// nodeInFinalizer returns the node that a finalizer is named for, if any. An agent on each may add one of its own.
func nodeInFinalizer(v model.View, t *model.Type, finalizer string) string {
	name := nodeIn(v, finalizer[strings.Index(finalizer, "/")+1:])
	if naming.HasWhole(t.Group, name) || strings.EqualFold(t.Kind, name) {
		return ""
	}
	return name
}

// nodeIn returns the part of a text that is formed as the names of the cluster's nodes are, if there is one.
func nodeIn(v model.View, text string) string {
	if !mayNameANode.MatchString(text) {
		return ""
	}
	return read.Kept(v, "controllers.node in "+text, func() string {
		var longest string
		for _, form := range nodeForms(v) {
			if match := form.FindStringSubmatch(text); match != nil && len(match[1]) > len(longest) {
				longest = match[1]
			}
		}
		return longest
	})
}

var (
	// mayNameANode spares most texts a list of the Nodes.
	mayNameANode = regexp.MustCompile(`-[a-z0-9]*\d|[a-z]\d+\b|-[a-z]\b`)
	number       = regexp.MustCompile(`\d+`)
	// serial is a letter or a random suffix at the end of a name, and not a word with a number.
	serial = regexp.MustCompile(`-([a-z]|[a-z0-9]*\d[a-z][a-z0-9]*)$`)
)

// nodeForms returns a pattern for each way in which nodes are named: any numbers, and any serial of the same length.
func nodeForms(v model.View) []*regexp.Regexp {
	return read.Kept(v, "controllers.node forms", func() []*regexp.Regexp {
		var forms []*regexp.Regexp
		seen := naming.Set{}
		for _, node := range read.Visible(v, model.KindNode, "") {
			stem := serial.ReplaceAllString(node.Name, "-")
			form := number.ReplaceAllLiteralString(regexp.QuoteMeta(stem), `\d+`)
			form += strings.Repeat("[a-z0-9]", len(node.Name)-len(stem))
			if !seen[form] {
				seen[form] = true
				forms = append(forms, regexp.MustCompile(`(?:^|[-./_])(`+form+`)(?:$|[-./_])`))
			}
		}
		return forms
	})
}
