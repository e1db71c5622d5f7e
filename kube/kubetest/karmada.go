package kubetest

import (
	"context"
	"fmt"

	"k8s.io/client-go/dynamic"
)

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
