package kubetest

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/yaml"
)

// Object is an object as the server has it.
type Object = unstructured.Unstructured

// Client sets a cluster up and checks it, with none of limbo's code. It fails its T on any error.
// It names objects as "kind name" or "kind namespace/name", with the group after the kind if need be.
type Client struct {
	t         T
	plane     *Plane
	Dynamic   dynamic.Interface
	discovery discovery.DiscoveryInterface

	mu     sync.Mutex
	mapper meta.RESTMapper
}

// Client acts as Admin.
func (p *Plane) Client(t T) *Client {
	return &Client{
		t:         t,
		plane:     p,
		Dynamic:   dynamic.NewForConfigOrDie(p.Config()),
		discovery: discovery.NewDiscoveryClientForConfigOrDie(p.Config()),
	}
}

var background = context.Background()

func (c *Client) ready() bool {
	_, err := c.discovery.RESTClient().Get().AbsPath("/readyz").DoRaw(background)
	if err == nil {
		_, err = c.discovery.RESTClient().Get().AbsPath("/api/v1/namespaces/default").DoRaw(background)
	}
	return err == nil
}

// Serves reports whether the server has a kind.
func (c *Client) Serves(kind string) bool { return c.mapping(kind, "") != nil }

func (c *Client) mapping(kind, version string) *meta.RESTMapping {
	c.mu.Lock()
	defer c.mu.Unlock()
	for range 2 {
		if c.mapper != nil {
			if gvk, err := c.mapper.KindFor(schema.ParseGroupResource(strings.ToLower(kind)).WithVersion(version)); err == nil {
				return must(c.mapper.RESTMapping(gvk.GroupKind(), gvk.Version))(c.t)
			}
		}
		c.mapper = restmapper.NewDiscoveryRESTMapper(must(restmapper.GetAPIGroupResources(c.discovery))(c.t))
	}
	return nil
}

// Resource returns a client for a kind, in a namespace if it is namespaced. It waits for a new CRD.
func (c *Client) Resource(kind, namespace string) dynamic.ResourceInterface {
	return c.resource(kind, "", namespace)
}

func (c *Client) resource(kind, version, namespace string) dynamic.ResourceInterface {
	c.t.Helper()
	var mapping *meta.RESTMapping
	Eventually(c.t, kind+" is served", func() bool { mapping = c.mapping(kind, version); return mapping != nil })
	if mapping.Scope.Name() == meta.RESTScopeNameRoot {
		namespace = ""
	}
	return c.Dynamic.Resource(mapping.Resource).Namespace(namespace)
}

func (c *Client) locate(object string) (dynamic.ResourceInterface, string) {
	kind, path, _ := strings.Cut(object, " ")
	if namespace, name, namespaced := strings.Cut(path, "/"); namespaced {
		return c.Resource(kind, namespace), name
	}
	return c.Resource(kind, ""), path
}

// Decode reads YAML documents.
func Decode(t T, manifests string) []*Object {
	t.Helper()
	var objects []*Object
	for decoder := utilyaml.NewYAMLToJSONDecoder(strings.NewReader(manifests)); ; {
		var o Object
		err := decoder.Decode(&o)
		if errors.Is(err, io.EOF) {
			return objects
		}
		if check(t, err); o.Object != nil {
			objects = append(objects, &o)
		}
	}
}

// Create creates YAML documents in order, each with its status. An object with no namespace goes
// to the one given. The annotation "manager" names its field manager, and an owner reference
// with no UID gets that of the object that it names.
func (c *Client) Create(namespace, manifests string) {
	c.t.Helper()
	for _, o := range Decode(c.t, manifests) {
		c.create(namespace, o)
	}
}

func (c *Client) create(namespace string, o *Object) {
	c.t.Helper()
	namespace = cmp.Or(o.GetNamespace(), namespace)
	owners := o.GetOwnerReferences()
	for i, owner := range owners {
		if owner.UID == "" {
			kind := schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()
			owners[i].UID = c.Get(kind.String() + " " + namespace + "/" + owner.Name).GetUID()
		}
	}
	o.SetOwnerReferences(owners)
	manager := cmp.Or(o.GetAnnotations()["manager"], "kubectl")
	unstructured.RemoveNestedField(o.Object, "metadata", "annotations", "manager")
	status, hasStatus := o.Object["status"].(map[string]any)
	delete(o.Object, "status")

	gvk := o.GroupVersionKind()
	resource := c.resource(gvk.GroupKind().String(), gvk.Version, namespace)
	must(resource.Create(background, o, metav1.CreateOptions{FieldManager: manager}))(c.t)
	if hasStatus {
		c.setStatus(resource, o.GetName(), status)
	}
}

// SetStatus merges YAML into an object's status.
func (c *Client) SetStatus(object, status string) {
	c.t.Helper()
	var tree map[string]any
	check(c.t, yaml.Unmarshal([]byte(status), &tree))
	resource, name := c.locate(object)
	c.setStatus(resource, name, tree)
}

// setStatus completes each condition. Its lastTransitionTime may be an age, such as 46m.
func (c *Client) setStatus(resource dynamic.ResourceInterface, name string, status map[string]any) {
	c.t.Helper()
	conditions, _ := status["conditions"].([]any)
	for _, item := range conditions {
		condition, _ := item.(map[string]any)
		text, _ := condition["lastTransitionTime"].(string)
		age, _ := time.ParseDuration(text)
		condition["lastTransitionTime"] = time.Now().Add(-age).UTC().Format(time.RFC3339)
		condition["reason"] = cmp.Or(condition["reason"], any("Observed"))
		condition["message"] = cmp.Or(condition["message"], condition["reason"])
	}
	patch := must((&Object{Object: map[string]any{"status": status}}).MarshalJSON())(c.t)
	options := metav1.PatchOptions{FieldManager: "kubectl"}
	must(resource.Patch(background, name, types.MergePatchType, patch, options, "status"))(c.t)
}

// Patch merges YAML into an object.
func (c *Client) Patch(object, patch string) { c.t.Helper(); c.PatchAs("kubectl", object, patch) }

// PatchAs does so under a field manager.
func (c *Client) PatchAs(manager, object, patch string) {
	c.t.Helper()
	resource, name := c.locate(object)
	encoded := must(yaml.YAMLToJSON([]byte(patch)))(c.t)
	must(resource.Patch(background, name, types.MergePatchType, encoded, metav1.PatchOptions{FieldManager: manager}))(c.t)
}

// Release removes all of an object's finalizers.
func (c *Client) Release(object string) {
	c.t.Helper()
	c.Patch(object, "metadata: {finalizers: null}")
}

// Delete sends a DELETE with Background for each object.
func (c *Client) Delete(objects ...string) {
	c.t.Helper()
	for _, object := range objects {
		c.DeleteWith(metav1.DeletePropagationBackground, object)
	}
}

// DeleteWith sends a DELETE with a policy.
func (c *Client) DeleteWith(policy metav1.DeletionPropagation, object string) {
	c.t.Helper()
	resource, name := c.locate(object)
	check(c.t, resource.Delete(background, name, metav1.DeleteOptions{PropagationPolicy: &policy}))
}

// Get returns nil for an object that does not exist.
func (c *Client) Get(object string) *Object {
	c.t.Helper()
	resource, name := c.locate(object)
	o, err := resource.Get(background, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	check(c.t, err)
	return o
}

// List returns the objects of a kind in a namespace, or in all.
func (c *Client) List(kind, namespace string) []Object {
	c.t.Helper()
	return must(c.Resource(kind, namespace).List(background, metav1.ListOptions{}))(c.t).Items
}

// Await waits until an object exists and passes a test.
func (c *Client) Await(object, what string, test func(*Object) bool) {
	c.t.Helper()
	Eventually(c.t, object+" "+what, func() bool { o := c.Get(object); return o != nil && test(o) })
}

// AwaitDeleting waits until an object has a deletionTimestamp.
func (c *Client) AwaitDeleting(object string) {
	c.t.Helper()
	c.Await(object, "is deleting", func(o *Object) bool { return o.GetDeletionTimestamp() != nil })
}

// AwaitCondition waits until an object's condition has a status.
func (c *Client) AwaitCondition(object, condition, status string) {
	c.t.Helper()
	c.Await(object, "has "+condition+"="+status, func(o *Object) bool {
		conditions, _, _ := unstructured.NestedSlice(o.Object, "status", "conditions")
		for _, item := range conditions {
			if found, _ := item.(map[string]any); found["type"] == condition {
				return found["status"] == status
			}
		}
		return false
	})
}

// AwaitGone waits until each object is gone.
func (c *Client) AwaitGone(objects ...string) {
	c.t.Helper()
	for _, object := range objects {
		Eventually(c.t, object+" is gone", func() bool { return c.Get(object) == nil })
	}
}

// SettleGC returns once the garbage collector has dealt with a sentinel, and so has seen all
// that happened to ConfigMaps before it.
func (c *Client) SettleGC(namespace string) {
	c.t.Helper()
	c.Create(namespace, `
{apiVersion: v1, kind: ConfigMap, metadata: {name: sentinel}}
---
{apiVersion: v1, kind: ConfigMap,
  metadata: {name: sentinel-child, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: sentinel}]}}`)
	c.Delete("configmap " + namespace + "/sentinel")
	c.AwaitGone("configmap " + namespace + "/sentinel-child")
}

// Field returns the value at a dotted path, or nil.
func Field(o *Object, path string) any {
	value, _, _ := unstructured.NestedFieldNoCopy(o.Object, strings.Split(path, ".")...)
	return value
}

// Purge forces objects of a namespace away, and keeps at it while a webhook that was just deleted still refuses.
func (c *Client) Purge(namespace string, objects ...string) {
	c.t.Helper()
	for _, object := range objects {
		resource, name := c.locate(object)
		Eventually(c.t, object+" is gone", func() bool {
			merge(background, resource, name, noFinalizers)
			return apierrors.IsNotFound(resource.Delete(background, name, metav1.DeleteOptions{}))
		})
	}
	_ = c.Resource("namespace", "").Delete(background, namespace, metav1.DeleteOptions{})
}
