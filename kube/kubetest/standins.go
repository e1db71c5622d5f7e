package kubetest

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
)

// Each of these is a stand-in: it does the one thing that a case needs of a controller that
// is not run here. Like a controller, it shrugs off a failed request and tries again.

// standIn runs a pass over and over, until t's end.
func (c *Client) standIn(pass func(context.Context)) {
	ctx, stop := context.WithCancel(background)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		wait.UntilWithContext(ctx, pass, 200*time.Millisecond)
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
			merge(ctx, objects, o.GetName(), `{"metadata":{"finalizers":null}}`)
		}
	}
}

// StandInHub cleans up after one ManagedCluster as OCM's registration controller does, wave by wave.
func (c *Client) StandInHub(cluster string) {
	clusters, bindings := c.Resource("managedcluster", ""), c.Resource("rolebinding", cluster)
	plurals := []string{"managedclusteraddons", "manifestworks"}
	kinds := []dynamic.ResourceInterface{c.Resource(plurals[0], cluster), c.Resource(plurals[1], cluster)}
	access, said := "open-cluster-management:managedcluster:"+cluster+":work", ""
	c.standIn(func(ctx context.Context) {
		if self, err := clusters.Get(ctx, cluster, metav1.GetOptions{}); err != nil || self.GetDeletionTimestamp() == nil {
			return
		}
		_ = bindings.Delete(ctx, access, metav1.DeleteOptions{})
		for i, kind := range kinds {
			list, err := kind.List(ctx, metav1.ListOptions{})
			if err != nil {
				return
			}
			if len(list.Items) == 0 {
				continue
			}
			message := fmt.Sprintf("The resource %s is remaning, the remaining count is %d", plurals[i], len(list.Items))
			if deleteLowest(ctx, kind, list.Items); message != said {
				said = message
				setDeleting(ctx, clusters, cluster, message)
			}
			return
		}
		merge(ctx, bindings, access, `{"metadata":{"finalizers":null}}`)
		merge(ctx, clusters, cluster, `{"metadata":{"finalizers":null}}`)
	})
}

func deleteLowest(ctx context.Context, kind dynamic.ResourceInterface, objects []Object) {
	lowest, waves := math.MaxInt, map[int][]string{}
	for _, o := range objects {
		priority, _ := strconv.Atoi(o.GetAnnotations()["open-cluster-management.io/cleanup-priority"])
		lowest, waves[priority] = min(lowest, priority), append(waves[priority], o.GetName())
	}
	for _, name := range waves[lowest] {
		_ = kind.Delete(ctx, name, metav1.DeleteOptions{})
	}
}

// setDeleting rewrites the second condition, which the cases keep for it.
func setDeleting(ctx context.Context, clusters dynamic.ResourceInterface, name, message string) {
	patch := fmt.Sprintf(`[{"op":"replace","path":"/status/conditions/1/message","value":%q}]`, message)
	_, _ = clusters.Patch(ctx, name, types.JSONPatchType, []byte(patch), metav1.PatchOptions{FieldManager: "stand-in"},
		"status")
}

// StandInWorkAgent reports each live ManifestWork of a cluster as applied, at its generation.
func (c *Client) StandInWorkAgent(cluster string) {
	works := c.Resource("manifestwork", cluster)
	now := time.Now().UTC().Format(time.RFC3339)
	c.standIn(func(ctx context.Context) {
		for _, work := range items(ctx, works) {
			if work.GetDeletionTimestamp() == nil {
				merge(ctx, works, work.GetName(), fmt.Sprintf(`{"status":{"conditions":[
					{"type":"Applied","status":"True","reason":"Applied","message":"",
"lastTransitionTime":%q,"observedGeneration":%d}]}}`,
					now, work.GetGeneration()), "status")
			}
		}
	})
}

// StandInKarmada copies preserve from each policy of a namespace to its bindings, from those
// to their dependencies, and from each binding to its live Works on one member.
func (c *Client) StandInKarmada(namespace, member string) {
	policies, bindings := c.Resource("propagationpolicy", namespace), c.Resource("resourcebinding", namespace)
	works := c.Resource("work", "karmada-es-"+member)
	preserves := func(o Object) bool { return Field(&o, "spec.preserveResourcesOnDeletion") == true }
	c.standIn(func(ctx context.Context) {
		follow := func(resource dynamic.ResourceInterface, leaders []Object, led func(o, leader Object) bool) {
			for _, o := range items(ctx, resource) {
				following, keep := false, false
				for _, leader := range leaders {
					if led(o, leader) {
						following, keep = true, keep || preserves(leader)
					}
				}
				if following && keep != preserves(o) && o.GetDeletionTimestamp() == nil {
					merge(ctx, resource, o.GetName(), fmt.Sprintf(`{"spec":{"preserveResourcesOnDeletion":%t}}`, keep))
				}
			}
		}
		follow(bindings, items(ctx, policies), func(o, policy Object) bool {
			return o.GetAnnotations()["propagationpolicy.karmada.io/name"] == policy.GetName()
		})
		follow(bindings, items(ctx, bindings), func(o, parent Object) bool {
			return o.GetLabels()["resourcebinding.karmada.io/depended-by-"+parent.GetName()] != ""
		})
		follow(works, items(ctx, bindings), func(o, binding Object) bool {
			return o.GetAnnotations()["resourcebinding.karmada.io/name"] == binding.GetName()
		})
	})
}
