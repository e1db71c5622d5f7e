package controllers

import (
	"fmt"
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

// nodeBound is a spec whose schema limbo does not know, and that may name the nodes that its object lives on.
type nodeBound struct {
	Spec map[string]any `json:"spec,omitempty"`
}

var (
	nodeField      = regexp.MustCompile(`^(node|[a-z]+Node)(Name|ID|Id)?$`)
	nodeBoundShape = read.DeclareCut(func(o *model.Object) bool { return !o.Type.BuiltIn() }, onlyNodes)
)

func onlyNodes(_ model.View, _ *model.Object, body nodeBound) nodeBound {
	kept := nodeBound{Spec: map[string]any{}}
	for field, value := range body.Spec {
		name, _ := value.(string)
		if nodeField.MatchString(field) && len(validation.IsDNS1123Subdomain(name)) == 0 {
			kept.Spec[field] = name
		}
	}
	return kept
}

// nodesOf returns the names of the nodes that an object lives on.
func nodesOf(v model.View, o *model.Object) []string {
	if o.Is(model.KindPod) {
		return []string{read.Pod.Assumed(v, o).Spec.NodeName}
	}
	var names []string
	for field, value := range onlyNodes(v, o, nodeBoundShape.Assumed(v, o)).Spec {
		// Other fields may name a node of the operator's own system.
		if name := fmt.Sprint(value); field == "nodeName" || field == "ownerNodeID" || nodeIn(v, name) == name {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// nodeAgent returns the DaemonSet of the project that may update the type, or nil.
func (l lineup) nodeAgent() *model.Object {
	for _, c := range slices.Concat(l.best, l.doubtful) {
		if c.workload.Is(kindDaemonSet) && (c.level >= rights.Wildcard || c.isNamed()) {
			return c.workload
		}
	}
	return nil
}

// nodeWords are in the name of a program that runs on each node.
var nodeWords = naming.NewSet("kubelet node nodeplugin daemon")

// lostNode returns the cause for an object whose node is lost, and with it the program that would release it.
func lostNode(v model.View, o *model.Object, found verdict, finalizer string) (model.Cause, bool) {
	if v.Partial() || !v.Origin().Has(model.FacetReferences) {
		return model.Cause{}, false
	}
	var names []string
	onNode := evidence.OnNode{Object: o.Ref()}
	v.Optionally(func() {
		switch {
		case found.nodeAgent != nil:
			names, onNode.DaemonSet = nodesOf(v, o), found.nodeAgent.Ref()
		case found.cause.Reason == model.ControllerUnknown && slices.ContainsFunc(o.Managers.All(finalizer), nodeWords.In):
			names = nodesOf(v, o)
		}
		if len(names) == 0 && !o.Type.BuiltIn() {
			names, onNode.Finalizer = []string{nodeIn(v, finalizer)}, finalizer
		}
	})
	for _, name := range names {
		if cause, lost := nodeCause(v, name, onNode); lost {
			return cause, true
		}
	}
	return model.Cause{}, false
}

var nodeHealthShape = read.Declare[read.Status](read.Kinds(model.KindNode))

// nodeCause reports a node that has gone, or whose kubelet has fallen silent.
func nodeCause(v model.View, name string, onNode evidence.OnNode) (model.Cause, bool) {
	if name == "" {
		return model.Cause{}, false
	}
	key := model.Key{Kind: model.KindNode, Name: name}
	cause := model.Cause{
		Reason:     model.NodeAgentMissing,
		Subject:    model.RefTo(key, "v1"),
		Confidence: model.Likely,
		Evidence:   []model.Evidence{onNode},
		Fixes:      []model.Fix{model.Advice(model.FixInspect, model.LookAtManifest, onNode.Object)},
	}
	var node *model.Object
	var presence model.Presence
	v.Optionally(func() { node, presence = v.Get(key) })
	if node == nil {
		return cause, presence == model.Absent
	}
	ready := nodeHealthShape.Assumed(v, node).Status.Conditions.Get("Ready")
	cause.Subject, cause.Evidence = node.Ref(), append(cause.Evidence, evidence.Condition{Condition: ready})
	return cause, ready.Status == "Unknown"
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
