package controllers

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/evidence"
	"github.com/limbo/limbo/model/naming"
	"github.com/limbo/limbo/model/read"
	"github.com/limbo/limbo/model/rights"
)

// nodeBound holds the fields in which a custom resource names the node that it lives on.
type nodeBound struct {
	Spec struct {
		NodeName    string `json:"nodeName,omitempty"`
		OwnerNodeID string `json:"ownerNodeID,omitempty"`
	} `json:"spec,omitzero"`
}

var nodeBoundShape = read.Declare[nodeBound](func(o *model.Object) bool { return !o.Type.BuiltIn() })

// nodeAgent returns the DaemonSet of the project that may update the type, or nil.
func (l lineup) nodeAgent() *model.Object {
	for _, c := range slices.Concat(l.best, l.doubtful) {
		if c.workload.Is(kindDaemonSet) && (c.level >= rights.Wildcard || c.isNamed()) {
			return c.workload
		}
	}
	return nil
}

// lostNode returns the cause for an object whose node has gone, and with it the Pod that would release it.
func lostNode(v model.View, o, agent *model.Object, finalizer string) (model.Cause, bool) {
	if v.Partial() || !v.Origin().Has(model.FacetReferences) || o.Type.BuiltIn() {
		return model.Cause{}, false
	}
	node, onNode := model.Key{Kind: model.KindNode}, evidence.OnNode{Object: o.Ref()}
	if agent != nil {
		spec := nodeBoundShape.Assumed(v, o).Spec
		node.Name, onNode.DaemonSet = cmp.Or(spec.NodeName, spec.OwnerNodeID), agent.Ref()
	}
	if node.Name == "" {
		node.Name, onNode.Finalizer = nodeIn(v, finalizer), finalizer
	}
	if len(validation.IsDNS1123Subdomain(node.Name)) > 0 {
		return model.Cause{}, false
	}
	_, presence := v.Get(node)
	return model.Cause{
		Reason:     model.NodeAgentMissing,
		Subject:    model.RefTo(node, "v1"),
		Confidence: model.Likely,
		Evidence:   []model.Evidence{onNode},
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.LookAtManifest, o.Ref())},
	}, presence == model.Absent
}

// nodeIn returns the part of a finalizer that is formed as the names of the cluster's nodes are, if there is one.
// An agent on each node may add a finalizer of its own.
func nodeIn(v model.View, finalizer string) string {
	if !mayNameANode.MatchString(finalizer) {
		return ""
	}
	return read.Kept(v, "controllers.node in "+finalizer, func() string {
		var longest string
		for _, form := range nodeForms(v) {
			if match := form.FindStringSubmatch(finalizer); match != nil && len(match[1]) > len(longest) {
				longest = match[1]
			}
		}
		return longest
	})
}

var (
	// mayNameANode spares most finalizers a list of the Nodes.
	mayNameANode = regexp.MustCompile(`-[a-z0-9]*\d|[a-z]\d+\b|-[a-z]\b`)
	number       = regexp.MustCompile(`\d+`)
	// serial is a letter or a random suffix at the end of a name.
	serial = regexp.MustCompile(`-([a-z]|[a-z0-9]*\d[a-z][a-z0-9]*|[a-z]+\d[a-z0-9]*)$`)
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
