package cmd_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

func TestTheFixesOfAMachine(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		const name = "build-3-md-x7k2p-9wtkz"
		const machine, hook = "machine machines/" + name, "hook Machine machines/" + name
		u, c := u.with("-n", "machines"), plane.Client(t)
		c.ClusterAPI("machines")
		c.Delete(machine)
		at := func(reason string) {
			c.SetStatus(machine, `conditions: [{type: Deleting, status: "True", reason: `+reason+`}]`)
		}

		at("DrainingNode")
		u.run("fix machine/"+name+" --fix skip-drain --yes").exits(3, "harmful")
		u.fixes("machine/"+name, hook, model.FixSkipDrain)
		at("WaitingForVolumeDetach")
		u.fixes("machine/"+name, hook, model.FixSkipDetach)
		c.Patch(machine, "metadata: {annotations: {pre-terminate.delete.hook.machine.cluster.x-k8s.io/backup: vault}}")
		u.fixes("machine/"+name, hook, model.FixSkipHook)

		c.Patch("machineset machines/build-3-md-x7k2p", "metadata: {labels: {cluster.x-k8s.io/deployment-name: gone}}")
		u.fixes("machine/"+name, "missing-dependency MachineDeployment machines/gone", model.FixRemoveLabel)
	})
}

func TestTheFixesOfAClusterAPICluster(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		const cluster, object = "cluster.cluster.x-k8s.io paused/build-3", "cluster.cluster.x-k8s.io/build-3"
		u, c := u.with("-n", "paused"), plane.Client(t)
		c.ClusterAPI("paused")
		c.Patch(cluster, `{metadata: {annotations: {cluster.x-k8s.io/paused: ""}}, spec: {paused: true}}`)
		c.Delete(cluster)
		entry := u.fixes(object, "paused Cluster paused/build-3", model.FixUnpause)
		u.run("undo --yes", entry).exits(0)
		equal(t, "paused again", kubetest.Field(c.Get(cluster), "spec.paused"), any(true))
		u.run("fix --yes "+object).exits(0, "· wide", "are destroyed")

		c.SetStatus(cluster, `conditions: [{type: Deleting, status: "True", reason: WaitingForBeforeDeleteHook}]`)
		u.fixes(object, "hook Cluster paused/build-3", model.FixSkipHook)
		c.Patch("machinedeployment paused/build-3-md", "metadata: {ownerReferences: null}")
		u.fixes(object, "in-use MachineDeployment paused/build-3-md", model.FixDelete)
	})
}

func TestTheFixesOfOCM(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		const access = "open-cluster-management:managedcluster:gate:work"
		u, c := u.with("-n", "gate"), plane.Client(t)
		c.ManagedCluster("gate")
		c.Patch("managedcluster gate", "metadata: {finalizers: [cluster.open-cluster-management.io/api-resource-cleanup]}")
		c.Delete("rolebinding gate/" + access)
		u.fixes("rolebinding/"+access, "in-use ManagedCluster gate", model.FixDelete)
		u.fixes("managedcluster/gate", "paused ManagedCluster gate", model.FixDelete)

		c.Release("managedcluster gate")
		u.run("fix managedclusteraddon/proxy --fix delete --yes").exits(0)
		u.run("fix manifestwork/web --fix force --yes --cause",
			"orphan|ManifestWork.work.open-cluster-management.io/gate/web|").
			exits(0)
		c.AwaitGone("managedclusteraddon gate/proxy", "manifestwork gate/web")
	})
}

func TestTheFixesOfKarmada(t *testing.T) {
	withEachCRDs(t, func(t *testing.T, u user, plane *kubetest.Plane) {
		const space = "karmada-es-parents-member"
		c := plane.Client(t)
		c.Karmada("parents")
		c.Delete("work " + space + "/web-6fcf9")
		u.fixes("work/web-6fcf9 -n "+space, "missing-dependency Deployment parents/web", model.FixNoPreserve)

		c.Patch("resourcebinding parents/web-deployment", "metadata: {finalizers: "+
			"[karmada.io/binding-dependencies-distributor]}")
		c.Delete("resourcebinding parents/web-deployment", "resourcebinding parents/api-deployment")
		c.Release("resourcebinding parents/api-deployment")
		const cause = "missing-dependency ResourceBinding parents/api-deployment"
		u.fixes("resourcebinding/web-deployment -n parents", cause, model.FixRemoveParent)
		parents := fmt.Sprint(kubetest.Field(c.Get("resourcebinding parents/shared-configmap"), "spec.requiredBy"))
		equal(t, "the other parent is left", strings.Count(parents, "-deployment"), 1)

		kubetest.Eventually(t, "the Work is an orphan", func() bool {
			return u.run("fix work/api-6fcf9 --fix delete --yes -n "+space).code == 0
		})
		c.AwaitDeleting("work " + space + "/api-6fcf9")
	})
}
