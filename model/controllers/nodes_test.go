package controllers_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model/modeltest"
)

func TestAnObjectThatLivesOnANode(t *testing.T) {
	const node = "{apiVersion: v1, kind: Node, metadata: {name: one}}"
	controller := installed("kiln-controller", ownRights, 1)
	agent := strings.Replace(installed("kiln-node", typeRights, 1), "Deployment", "DaemonSet", 1)
	runs := []string{"likely pods-ready Deployment sys/kiln-controller: read-log restart force"}
	on := func(name string) string { return pot("manager", "spec: {nodeName: "+name+"},") }
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "which has gone",
			Manifests: []string{on("two"), node, controller, agent},
			Want:      []string{"likely node-agent-missing Node two: inspect force"},
		},
		{Name: "which is there", Manifests: []string{on("one"), node, controller, agent}, Want: runs},
		{Name: "where the project runs nothing", Manifests: []string{on("two"), node, controller}, Want: runs},
	})
}
