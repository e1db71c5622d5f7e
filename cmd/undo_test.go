package cmd_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/narrate"
)

func heldByWebhook(t *testing.T, namespace string) (u user, c *kubetest.Client, cause string) {
	t.Helper()
	u, c = inNamespace(t, namespace)
	c.Create(namespace, configMap("owner")+configMap("child", blocking("owner"), guardedLabel))
	deadWebhook(t, c, "Validating", namespace, "DELETE", noService)
	c.DeleteWith(foreground, "configmap "+namespace+"/owner")
	return u, c, "webhook ValidatingWebhookConfiguration " + namespace
}

func isLoosened(u user, name string) bool {
	return slices.ContainsFunc(u.report("list").Loosened, func(guard narrate.CauseDocument) bool {
		return guard.Subject.Name == name
	})
}

func TestAWebhookThatFailsOpenStaysInSightUntilItIsPutBack(t *testing.T) {
	const configuration = "validatingwebhookconfiguration fix-open"
	u, c, cause := heldByWebhook(t, "fix-open")
	before := c.Get(configuration)
	u.run("fix cm/owner --fix fail-open --dry-run").exits(0, "dry run accepted · wide")

	entry := u.fixes("cm/owner", cause, model.FixFailOpen)
	c.AwaitGone("configmap fix-open/owner")
	u.run("list").exits(0, "ValidatingWebhookConfiguration fix-open: fails open")
	contains(t, fmt.Sprint(c.Get(configuration).GetAnnotations()), "limbo/loosened-fail-open-", "fix-open.example.com")

	u.run("undo --yes", entry).exits(0)
	after := c.Get(configuration)
	equal(t, "webhooks", fmt.Sprint(kubetest.Field(after, "webhooks")), fmt.Sprint(kubetest.Field(before, "webhooks")))
	equal(t, "annotations", len(after.GetAnnotations()), 0)
	equal(t, "loosened", isLoosened(u, "fix-open"), false)
	u.run("undo --yes", entry).exits(0, "has its old value already")
}

func TestTheNextPersonCanPutAGuardBackWithNoJournal(t *testing.T) {
	u, c, cause := heldByWebhook(t, "fix-closed")
	paste(t, u.findsCauses("why cm/owner", cause).Causes[0].Remedy.Command)
	equal(t, "loosened by the pasted command", isLoosened(u, "fix-closed"), true)
	u.run("fix validatingwebhookconfiguration/fix-closed --fix fail-closed --yes --wait").exits(0)
	equal(t, "loosened", isLoosened(u, "fix-closed"), false)
	refuses(t, c, "fix-closed", "DELETE")
}

func TestADeletedWebhookComesBackFromTheJournal(t *testing.T) {
	const configuration = "validatingwebhookconfiguration fix-delete"
	u, c, cause := heldByWebhook(t, "fix-delete")
	webhooks := fmt.Sprint(kubetest.Field(c.Get(configuration), "webhooks"))
	entry := u.fixes("cm/owner", cause, model.FixDeleteWebhook)
	c.AwaitGone("configmap fix-delete/owner")
	u.run("undo --yes", entry).exits(0, "created")
	equal(t, "webhooks", fmt.Sprint(kubetest.Field(c.Get(configuration), "webhooks")), webhooks)
}

func TestUndoLeavesAFieldThatSomeoneElseHasChanged(t *testing.T) {
	u, c := inNamespace(t, "undo-changed")
	c.Deployment("undo-changed", "mill-operator", 0)
	c.Create("undo-changed", widget("w", "mill.example.com/grind", "mill-operator"))
	c.Delete("widget undo-changed/w")
	entry := u.fixes("widget/w", "controller-down Deployment undo-changed/mill-operator", model.FixStart)
	c.Patch("deployment undo-changed/mill-operator", "spec: {replicas: 3}")
	u.run("undo --yes", entry).exits(3, "no longer holds what limbo wrote")
	equal(t, "replicas", kubetest.Field(c.Get("deployment undo-changed/mill-operator"), "spec.replicas"), any(int64(3)))

	plane := healthy(t)
	elsewhere := at(t, plane.KubeconfigFor(t, kubetest.Admin, plane.Proxy(t).Address, "undo-changed"))
	elsewhere.run("undo --yes", entry).exits(3, "written to another cluster")
}
