package cmd_test

import (
	"fmt"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

const foreground = metav1.DeletePropagationForeground

// reference is an owner reference with its UID, for an owner that the client could not look up.
func reference(owner *kubetest.Object) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, name: %s, uid: %s, blockOwnerDeletion: true}",
		owner.GetAPIVersion(), owner.GetKind(), owner.GetName(), owner.GetUID())
}

func TestOnlyBlockingDependentsHoldAForegroundOwner(t *testing.T) {
	u, c := inNamespace(t, "blockers")
	c.Create("blockers", configMap("owner")+configMap("other")+
		configMap("child", blocking("owner"))+configMap("grandchild", blocking("child"), held)+
		configMap("loose", "ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner}]",
			"finalizers: [example.com/loose]")+
		configMap("shared", blocking("owner", "other"), "finalizers: [example.com/shared]"))
	c.DeleteWith(foreground, "configmap blockers/owner")
	c.AwaitDeleting("configmap blockers/loose")

	report := u.findsCauses("why cm/owner", "unknown example.com/hold")
	equal(t, "objects on the chain", len(report.Deletions), 3)
	c.Release("configmap blockers/grandchild")
	c.AwaitGone("configmap blockers/owner")
}

func TestABackgroundOwnerWaitsForNoDependent(t *testing.T) {
	u, c := inNamespace(t, "background")
	c.Create("background", configMap("owner", held)+configMap("child", blocking("owner")))
	c.Delete("configmap background/owner")
	equal(t, "objects on the chain", len(u.findsCauses("why cm/owner", "unknown example.com/hold").Deletions), 1)
}

func TestADependentInAnotherNamespaceStillBlocks(t *testing.T) {
	u, c := inNamespace(t, "near")
	c.Namespaces("far")
	c.Create("near", configMap("owner"))
	c.Create("far", configMap("stray", held, "ownerReferences: ["+reference(c.Get("configmap near/owner"))+"]"))
	c.AwaitDeleting("configmap far/stray")
	c.DeleteWith(foreground, "configmap near/owner")

	report := u.findsCauses("why cm/owner", "unknown example.com/hold")
	equal(t, "the stray's state", stateOf(report, "ConfigMap far/stray"), model.Deleting)
}

func TestReferencesThatTheCollectorCannotResolve(t *testing.T) {
	for name, dependent := range map[string]func(owner string) (manifest, subject string){
		"cluster-scoped": func(owner string) (string, string) {
			return "{apiVersion: test.example.com/v1, kind: Gadget, metadata: {name: wide, " +
				"ownerReferences: [" + owner + "]}}", "Gadget wide"
		},
		"unserved-kind": func(owner string) (string, string) {
			return configMap("child", "ownerReferences: ["+owner+", {apiVersion: gone.example.com/v1, kind: Gone, name: "+
				"x, uid: x}]"), "ConfigMap unserved-kind/child"
		},
		"unserved-version": func(owner string) (string, string) {
			return configMap("child", "ownerReferences: ["+owner+", {apiVersion: apps/v1beta1, kind: Deployment, name: "+
				"x, uid: x}]"), "ConfigMap unserved-version/child"
		},
	} {
		t.Run(name, func(t *testing.T) {
			u, c := inNamespace(t, name)
			owner := "configmap " + name + "/owner"
			c.Create(name, configMap("owner"))
			manifest, subject := dependent(reference(c.Get(owner)))
			c.Create(name, manifest)
			c.SettleGC(name)
			c.DeleteWith(foreground, owner)

			report := u.findsCauses("why cm/owner", "gc-blocked "+subject)
			equal(t, "state", stateOf(report, "ConfigMap "+name+"/owner"), model.Stuck)
			if name == "unserved-kind" {
				paste(t, report.Causes[0].Remedy.Command)
			} else {
				u.fixes("cm/owner", "gc-blocked "+subject, model.FixRemoveOwner)
			}
			c.AwaitGone(owner)
		})
	}
}

func TestCyclesAreOneRow(t *testing.T) {
	for name, members := range map[string][]string{"self-owned": {"a"}, "cycle": {"a", "b"}} {
		t.Run(name, func(t *testing.T) {
			u, c := inNamespace(t, name)
			each := func(do func(object string, i int)) {
				for i, member := range members {
					do("configmap "+name+"/"+member, i)
				}
			}
			each(func(_ string, i int) { c.Create(name, configMap(members[i], held)) })
			each(func(object string, i int) {
				owner := c.Get("configmap " + name + "/" + members[(i+1)%len(members)])
				c.Patch(object, "metadata: {ownerReferences: ["+reference(owner)+"]}")
			})
			each(func(object string, _ int) { c.Delete(object) })
			each(func(object string, _ int) { c.DeleteWith(foreground, object) })
			each(func(object string, _ int) { c.Patch(object, "metadata: {finalizers: [foregroundDeletion]}") })

			report := u.findsCauses("list", "gc-blocked ConfigMap "+name+"/a")
			equal(t, "holds", report.Causes[0].Holds, len(members))
			u.fixes("cm/a", "gc-blocked ConfigMap "+name+"/a", model.FixBackground)
			each(func(object string, _ int) { c.AwaitGone(object) })
		})
	}
}

func TestChildrenThatAreRecreated(t *testing.T) {
	u, c := inNamespace(t, "recreated")
	c.Create("recreated", configMap("owner")+configMap("first", blocking("owner"), held))
	c.DeleteWith(foreground, "configmap recreated/owner")
	deleted := c.Get("configmap recreated/owner").GetDeletionTimestamp()
	kubetest.Eventually(t, "timestamps have moved on", func() bool { return time.Since(deleted.Time) > time.Second })
	c.Create("recreated", configMap("second", blocking("owner"), held))

	report := u.findsCauses("why cm/owner", "gc-blocked ConfigMap recreated/second", "unknown example.com/hold")
	paste(t, causeOf(t, report, "gc-blocked ConfigMap recreated/second").Remedy.Command)
	c.AwaitGone("configmap recreated/owner")
}
