package controllers

import (
	"fmt"
	"regexp"
	"slices"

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

// nodesOf returns the names of the nodes that an object lives on. Only two fields are sure to hold one:
// another may name a node of the operator's own system, or one that the object merely prefers.
func nodesOf(v model.View, o *model.Object, onlySure bool) []string {
	if o.Is(model.KindPod) {
		return []string{read.Pod.Assumed(v, o).Spec.NodeName}
	}
	var names []string
	for field, value := range onlyNodes(v, o, nodeBoundShape.Assumed(v, o)).Spec {
		name := fmt.Sprint(value)
		if field == "nodeName" || field == "ownerNodeID" || !onlySure && nodeIn(v, name) == name {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// nodeAgent returns the DaemonSet of the project that may update the type, or nil.
func (l lineup) nodeAgent() *model.Object {
	for _, c := range slices.Concat(l.best, l.contenders, l.doubtful) {
		if c.workload.Is(kindDaemonSet) && (c.level >= rights.Wildcard || c.isNamed()) {
			return c.workload
		}
	}
	return nil
}

// nodeWords are in the name of a program that runs on each node.
var nodeWords = naming.NewSet("kubelet node nodeplugin daemon")

// LostNode returns the cause for an object whose node is lost, and with it the program that would release it.
func (f Finder) LostNode(
	v model.View, o *model.Object, finalizer string, entry model.FinalizerEntry,
) (model.Cause, bool) {
	if v.Partial() || !v.Origin().Has(model.FacetReferences) {
		return model.Cause{}, false
	}
	found := f.newSearch(v, o, finalizer, entry).judge(v, o.Namespace)
	var names []string
	onNode := evidence.OnNode{Object: o.Ref()}
	v.Optionally(func() {
		switch {
		case found.nodeAgent != nil:
			// Where the DaemonSet is the only controller, its other Pods may take over.
			names, onNode.DaemonSet = nodesOf(v, o, found.nodeAgent == found.workload), found.nodeAgent.Ref()
		case found.cause.Reason == model.ControllerUnknown && slices.ContainsFunc(o.Managers.All(finalizer), nodeWords.In):
			names = nodesOf(v, o, true)
		}
		if len(names) == 0 && !o.Type.BuiltIn() && entry.Owner == "" {
			names, onNode.Finalizer = []string{nodeInFinalizer(v, o.Type, finalizer)}, finalizer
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
