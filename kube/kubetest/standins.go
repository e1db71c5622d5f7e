package kubetest

import (
	"context"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
)

// Each of these is a stand-in: it does the one thing that a case needs of a controller that
// is not run here. Like a controller, it shrugs off a failed request and tries again.

// standIn runs a pass over and over, until t's end.
func (c *Client) standIn(pass func(context.Context)) { c.standInEvery(200*time.Millisecond, pass) }

func (c *Client) standInEvery(period time.Duration, pass func(context.Context)) {
	ctx, stop := context.WithCancel(background)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		wait.UntilWithContext(ctx, pass, period)
	}()
	c.t.Cleanup(func() { stop(); <-stopped })
}

func items(ctx context.Context, resource dynamic.ResourceInterface) []Object {
	list, err := resource.List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil
	}
	return list.Items
}

func merge(ctx context.Context, resource dynamic.ResourceInterface, name, patch string, subresource ...string) {
	_, _ = resource.Patch(
		ctx,
		name,
		types.MergePatchType,
		[]byte(patch),
		metav1.PatchOptions{FieldManager: "stand-in"},
		subresource...)
}

// StandInKubelet ends the Pods of a namespace when they are deleted.
func (c *Client) StandInKubelet(namespace string) {
	pods := c.Resource("pod", namespace)
	c.standIn(func(ctx context.Context) {
		for _, pod := range items(ctx, pods) {
			if pod.GetDeletionTimestamp() != nil {
				_ = pods.Delete(ctx, pod.GetName(), metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))})
			}
		}
	})
}

// StandInOperator releases the deleting objects of a kind, while its Deployment has replicas.
func (c *Client) StandInOperator(home, deployment, kind, namespace string) {
	deployments, objects := c.Resource("deployment", home), c.Resource(kind, namespace)
	c.standIn(func(ctx context.Context) {
		if self, err := deployments.Get(ctx, deployment, metav1.GetOptions{}); err != nil ||
			Field(self, "spec.replicas") == int64(0) {
			return
		}
		releaseDeleting(ctx, objects)
	})
}

// StandInHungOperator releases the deleting objects of a kind only once its Deployment has been restarted.
func (c *Client) StandInHungOperator(namespace, deployment, kind string) {
	pods, objects := c.Resource("pod", namespace), c.Resource(kind, namespace)
	restarted := func(pod Object) bool {
		return pod.GetLabels()["app"] == deployment && pod.GetAnnotations()["kubectl.kubernetes.io/restartedAt"] != ""
	}
	c.standIn(func(ctx context.Context) {
		if slices.ContainsFunc(items(ctx, pods), restarted) {
			releaseDeleting(ctx, objects)
		}
	})
}

func releaseDeleting(ctx context.Context, objects dynamic.ResourceInterface) {
	for _, o := range items(ctx, objects) {
		if o.GetDeletionTimestamp() != nil {
			merge(ctx, objects, o.GetName(), noFinalizers)
		}
	}
}

// StandInLeader renews a Lease, which it creates, as the leader of an election does.
func (c *Client) StandInLeader(namespace, name string) {
	c.t.Helper()
	c.Create(namespace, `{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: `+name+`},
  spec: {holderIdentity: stand-in, leaseDurationSeconds: 137}}`)
	leases := c.Resource("lease", namespace)
	renew := func(ctx context.Context) {
		merge(ctx, leases, name, fmt.Sprintf(`{"spec":{"renewTime":%q}}`, time.Now().UTC().Format(metav1.RFC3339Micro)))
	}
	renew(background)
	c.standInEvery(10*time.Second, renew)
}

// StandInProvisioner deletes each volume that has been released, if its reclaim policy says so.
func (c *Client) StandInProvisioner() {
	volumes := c.Resource("persistentvolume", "")
	c.standInEvery(time.Second, func(ctx context.Context) {
		for _, volume := range items(ctx, volumes) {
			if Field(&volume, "status.phase") == "Released" && Field(&volume, "spec.persistentVolumeReclaimPolicy") == "Delete" {
				_ = volumes.Delete(ctx, volume.GetName(), metav1.DeleteOptions{})
			}
		}
	})
}

const noFinalizers = `{"metadata":{"finalizers":null}}`

var inBackground = metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground)}
