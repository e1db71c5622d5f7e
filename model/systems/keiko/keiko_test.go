package keiko_test

import (
	"strings"
	"testing"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/modeltest"
	"github.com/limbo/limbo/model/systems/keiko"
	"github.com/limbo/limbo/model/systems/kubernetes"
)

var systems = model.Systems{keiko.System{}, kubernetes.System{}}

const manager = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: a/instance-manager}, spec: {replicas: 0}}`

func group(provisioner, state string) string {
	return `{apiVersion: instancemgr.keikoproj.io/v1alpha1, kind: InstanceGroup, spec: {provisioner: ` + provisioner + `},
  metadata: {name: a/g, deleted: 1h,
    finalizers: [finalizer.instancegroups.keikoproj.io, finalizers.eks.instancegroups.keikoproj.io]},
  status: {currentState: ` + state + `, activeScalingGroupName: prod-workers}}`
}

func TestCauses(t *testing.T) {
	modeltest.Check(t, systems, []modeltest.Case{
		{
			Name:      "in Error",
			Manifests: []string{group("eks", "Error")},
			Want:      []string{"certain instance-group-error InstanceGroup a/g: inspect force"},
		},
		{
			Name:      "with a provisioner that was removed",
			Manifests: []string{group("eks-cf", "Ready")},
			Want:      []string{"likely unknown-provisioner InstanceGroup a/g: inspect force"},
		},
		{
			Name:      "with its controller stopped",
			Manifests: []string{group("eks", "Ready"), manager},
			Want:      []string{"certain scaled-to-zero Deployment a/instance-manager: start force"},
		},
		{
			Name:      "with no controller, where forcing costs",
			Manifests: []string{group("eks", "Ready")},
			Want:      []string{"likely no-controller-found: reinstall force"},
		},
	})
}

func TestForcingTakesTheWholeFamilyAndNamesWhatLeaks(t *testing.T) {
	c := modeltest.New(t, systems, group("eks", "Error"))
	plan := c.Fix(c.Report().Causes[0], model.FixForce)
	modeltest.Same(t, modeltest.Fates(plan), "finishes InstanceGroup a/g")
	modeltest.Weighs(t, plan, model.Wide, "leaks in AWS: scaling group prod-workers")
}

func TestAnErrorFollowsTheControllerThatCannotMendIt(t *testing.T) {
	const failure = "certain instance-group-error InstanceGroup a/g: inspect force"
	written := func(ago string) string {
		status := "managedFields: [{manager: manager, subresource: status, time: " + ago + "}], deleted: 3h"
		return strings.Replace(group("eks", "Error"), "deleted: 1h", status, 1)
	}
	modeltest.InTurn(t, systems, []modeltest.Case{
		{
			Name:      "stopped",
			Manifests: []string{written("2h"), manager},
			Want:      []string{"certain scaled-to-zero Deployment a/instance-manager: start force", failure},
		},
		{
			Name:      "uninstalled",
			Manifests: []string{written("2h")},
			Want:      []string{"likely no-controller-found: reinstall force", failure},
		},
		{
			Name: "out of sight, and warning",
			Manifests: []string{written("2h"), `{apiVersion: v1, kind: Event, metadata: {name: a/e}, type: Warning,
  involvedObject: {uid: g}, lastTimestamp: 1m}`},
			Want: []string{failure},
		},
		{Name: "out of sight", Manifests: []string{written("20m")}, Want: []string{failure}},
	})
}
