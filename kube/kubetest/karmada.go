package kubetest

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"regexp"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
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

// JoinKarmada registers a member with this hub, and runs stand-ins for the execution controller, and for the
// binding controller in one namespace. A Work goes as soon as its member has accepted the delete.
func (c *Client) JoinKarmada(name, namespace string, member *Client) {
	c.t.Helper()
	c.Namespaces("karmada-es-" + name)
	c.Create("", fmt.Sprintf(`{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: %s},
  spec: {syncMode: Push, id: %s}, status: {conditions: [{type: Ready, status: "True"}]}}`,
		name, member.Get("namespace kube-system").GetUID()))
	works, bindings := c.Resource("work", "karmada-es-"+name), c.Resource("resourcebinding", namespace)
	c.standIn(func(ctx context.Context) {
		for _, binding := range items(ctx, bindings) {
			own := metav1.ListOptions{LabelSelector: bindingID + "=" + binding.GetLabels()[bindingID]}
			if binding.GetDeletionTimestamp() != nil && works.DeleteCollection(ctx, inBackground, own) == nil {
				merge(ctx, bindings, binding.GetName(), noFinalizers)
			}
		}
		for _, work := range items(ctx, works) {
			if member.execute(ctx, &work) {
				merge(ctx, works, work.GetName(), noFinalizers)
			}
		}
	})
}

const bindingID = "resourcebinding.karmada.io/permanent-id"

// execute carries out a Work on this member, and reports whether its cleanup is done.
func (c *Client) execute(ctx context.Context, work *Object) bool {
	manifest := manifestsOf(work)[0]
	resource, _ := c.resourceFor(manifest)
	switch {
	case work.GetDeletionTimestamp() == nil:
		manifest.SetLabels(map[string]string{"karmada.io/managed": "true"})
		manifest.SetAnnotations(map[string]string{
			"work.karmada.io/namespace":           work.GetNamespace(),
			"work.karmada.io/name":                work.GetName(),
			"work.karmada.io/conflict-resolution": "abort",
		})
		if Field(work, "spec.suspendDispatching") != true {
			_, _ = resource.Create(ctx, manifest, metav1.CreateOptions{FieldManager: "karmada-controller-manager"})
		}
		return false
	case Field(work, "spec.preserveResourcesOnDeletion") == true:
		const unmark = `{"metadata":{"labels":{"karmada.io/managed":null},
"annotations":{"work.karmada.io/namespace":null,"work.karmada.io/name":null}}}`
		_, err := resource.Patch(ctx, manifest.GetName(), types.MergePatchType, []byte(unmark), metav1.PatchOptions{})
		return err == nil
	}
	err := resource.Delete(ctx, manifest.GetName(), inBackground)
	return err == nil || apierrors.IsNotFound(err)
}

// Propagate makes a ConfigMap with its binding, and its Work for one member.
func (c *Client) Propagate(namespace, name, member string, preserve bool) {
	c.t.Helper()
	c.Create(namespace, fmt.Sprintf(`
{apiVersion: v1, kind: ConfigMap, metadata: {name: %[2]s}}
---
apiVersion: work.karmada.io/v1alpha2
kind: ResourceBinding
metadata:
  name: %[2]s-configmap
  finalizers: [karmada.io/binding-controller]
  labels: {%[5]s: %[2]s}
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: %[2]s, blockOwnerDeletion: true}]
spec:
  resource: {apiVersion: v1, kind: ConfigMap, namespace: %[1]s, name: %[2]s}
  clusters: [{name: %[3]s}]
  preserveResourcesOnDeletion: %[4]t
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  namespace: karmada-es-%[3]s
  name: %[2]s
  finalizers: [karmada.io/execution-controller]
  labels: {%[5]s: %[2]s}
  annotations: {resourcebinding.karmada.io/namespace: %[1]s, resourcebinding.karmada.io/name: %[2]s-configmap}
spec:
  preserveResourcesOnDeletion: %[4]t
  workload: {manifests: [{apiVersion: v1, kind: ConfigMap, metadata: {namespace: %[1]s, name: %[2]s}}]}`,
		namespace, name, member, preserve, bindingID))
}

var clusterProxy = regexp.MustCompile(`^/apis/cluster\.karmada\.io/v1alpha1/clusters/([^/]+)/proxy`)

// KarmadaProxy is a Fault that stands in for the hub's proxy, and leads to this Plane whatever the member's name.
// It tells of each request as that begins and ends.
func (p *Plane) KarmadaProxy(t T, begun func(member string, r *http.Request) (ended func())) Fault {
	t.Helper()
	forward := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Path, r.Out.URL.RawPath = clusterProxy.ReplaceAllString(r.In.URL.Path, ""), ""
			r.Out.Header.Del("Authorization")
			r.SetURL(&url.URL{Scheme: "https", Host: p.Address})
		},
		Transport:     must(rest.TransportFor(p.Config()))(t),
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0),
	}
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if match := clusterProxy.FindStringSubmatch(r.URL.Path); match != nil {
			server = forward
			defer begun(match[1], r)()
		}
		server.ServeHTTP(w, r)
	}
}
