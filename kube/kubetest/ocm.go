package kubetest

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
)

// StandInHub cleans up after one ManagedCluster as OCM's registration controller does, wave by wave.
// With the last cluster it deletes the role that all agents share.
func (c *Client) StandInHub(cluster string) {
	clusters, bindings := c.Resource("managedcluster", ""), c.Resource("rolebinding", cluster)
	roles := c.Resource("clusterrole", "")
	plurals := []string{"managedclusteraddons", "manifestworks"}
	kinds := []dynamic.ResourceInterface{c.Resource(plurals[0], cluster), c.Resource(plurals[1], cluster)}
	access, said := "open-cluster-management:managedcluster:"+cluster+":work", ""
	c.standIn(func(ctx context.Context) {
		if all, err := clusters.List(ctx, metav1.ListOptions{}); err == nil && len(all.Items) == 0 {
			_ = roles.Delete(ctx, "open-cluster-management:managedcluster:work", metav1.DeleteOptions{})
		}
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
		merge(ctx, bindings, access, noFinalizers)
		merge(ctx, clusters, cluster, noFinalizers)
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
