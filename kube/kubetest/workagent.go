package kubetest

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
)

const (
	// AgentNamespace is where a member's work agent runs.
	AgentNamespace = "open-cluster-management-agent"

	workCleanup    = "cluster.open-cluster-management.io/manifest-work-cleanup"
	appliedCleanup = "cluster.open-cluster-management.io/applied-manifest-work-cleanup"
)

// JoinOCM registers a member with this hub, and runs a stand-in for its work agent while that has replicas.
func (c *Client) JoinOCM(name string, member *Client) {
	c.t.Helper()
	c.load("ocm-hub", name)
	member.Namespaces(AgentNamespace)
	member.Create("", `{apiVersion: cluster.open-cluster-management.io/v1alpha1, kind: ClusterClaim,
  metadata: {name: id.k8s.io}, spec: {value: id-of-`+name+`}}`)
	member.RunningDeployment(AgentNamespace, "klusterlet-work-agent")
	agent := workAgent{
		member:  member,
		works:   c.Resource("manifestwork", name),
		records: member.Resource("appliedmanifestwork", ""),
		hubHash: fmt.Sprintf("%x", sha256.Sum256([]byte("https://hub.example.com"))),
	}
	deployments := member.Resource("deployment", AgentNamespace)
	c.standIn(func(ctx context.Context) {
		// In this order, a work that is deleted after the agent was stopped is never seen.
		works := items(ctx, agent.works)
		self, err := deployments.Get(ctx, "klusterlet-work-agent", metav1.GetOptions{})
		if err != nil || Field(self, "spec.replicas") == int64(0) {
			return
		}
		for _, work := range works {
			if work.GetDeletionTimestamp() == nil {
				agent.apply(ctx, &work)
			} else {
				agent.cleanUp(ctx, &work)
			}
		}
	})
}

// Work creates a ManifestWork of some manifests in flow style, and returns once the agent has applied it.
func (c *Client) Work(cluster, name string, manifests ...string) {
	c.t.Helper()
	c.Create(cluster, fmt.Sprintf(`{apiVersion: work.open-cluster-management.io/v1, kind: ManifestWork,
  metadata: {name: %s, finalizers: [%s]}, spec: {workload: {manifests: [%s]}}}`,
		name, workCleanup, strings.Join(manifests, ", ")))
	c.AwaitCondition("manifestwork "+cluster+"/"+name, "Applied", "True")
}

type workAgent struct {
	member         *Client
	works, records dynamic.ResourceInterface
	hubHash        string
}

// appliedResource is an entry of an AppliedManifestWork's status.
type appliedResource struct {
	Group     string    `json:"group"`
	Version   string    `json:"version"`
	Resource  string    `json:"resource"`
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	UID       types.UID `json:"uid"`
}

func manifestsOf(work *Object) []*Object {
	trees, _, _ := unstructured.NestedSlice(work.Object, "spec", "workload", "manifests")
	manifests := make([]*Object, len(trees))
	for i, tree := range trees {
		manifests[i] = &Object{}
		manifests[i].Object, _ = tree.(map[string]any)
	}
	return manifests
}

// resourceFor guesses the plural, so that a stand-in never waits or fails.
func (c *Client) resourceFor(manifest *Object) (dynamic.ResourceInterface, schema.GroupVersionResource) {
	resource, _ := meta.UnsafeGuessKindToResource(manifest.GroupVersionKind())
	return c.Dynamic.Resource(resource).Namespace(manifest.GetNamespace()), resource
}

func (a workAgent) recordName(work *Object) string { return a.hubHash + "-" + work.GetName() }

// apply creates what is missing, owned by the work's AppliedManifestWork.
func (a workAgent) apply(ctx context.Context, work *Object) {
	spec := map[string]any{"hubHash": a.hubHash, "manifestWorkName": work.GetName()}
	record := &Object{Object: map[string]any{"apiVersion": work.GetAPIVersion(), "spec": spec}}
	record.SetKind("AppliedManifestWork")
	record.SetName(a.recordName(work))
	record.SetFinalizers([]string{appliedCleanup})
	record, err := a.records.Apply(ctx, record.GetName(), record, metav1.ApplyOptions{FieldManager: "work"})
	if err != nil {
		return
	}
	for _, manifest := range manifestsOf(work) {
		manifest.SetOwnerReferences([]metav1.OwnerReference{{
			APIVersion: record.GetAPIVersion(), Kind: record.GetKind(), Name: record.GetName(), UID: record.GetUID(),
		}})
		resource, _ := a.member.resourceFor(manifest)
		_, _ = resource.Create(ctx, manifest, metav1.CreateOptions{FieldManager: "work"})
	}
	if applied, err := a.recordWhatIsThere(ctx, work); err == nil && len(applied) == len(manifestsOf(work)) {
		a.setCondition(ctx, work, "Applied")
	}
}

func (a workAgent) recordWhatIsThere(ctx context.Context, work *Object) ([]appliedResource, error) {
	applied := []appliedResource{}
	for _, manifest := range manifestsOf(work) {
		resource, at := a.member.resourceFor(manifest)
		o, err := resource.Get(ctx, manifest.GetName(), metav1.GetOptions{})
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		applied = append(applied,
			appliedResource{at.Group, at.Version, at.Resource, o.GetNamespace(), o.GetName(), o.GetUID()})
	}
	list, err := json.Marshal(applied)
	merge(ctx, a.records, a.recordName(work), `{"status":{"appliedResources":`+string(list)+`}}`, "status")
	return applied, err
}

// cleanUp deletes the record and the objects. The record goes once they have, and then the work.
func (a workAgent) cleanUp(ctx context.Context, work *Object) {
	a.setCondition(ctx, work, "Deleting")
	_ = a.records.Delete(ctx, a.recordName(work), metav1.DeleteOptions{})
	for _, manifest := range manifestsOf(work) {
		resource, _ := a.member.resourceFor(manifest)
		_ = resource.Delete(ctx, manifest.GetName(), inBackground)
	}
	if left, err := a.recordWhatIsThere(ctx, work); err == nil && len(left) == 0 {
		merge(ctx, a.records, a.recordName(work), noFinalizers)
		merge(ctx, a.works, work.GetName(), noFinalizers)
	}
}

func (a workAgent) setCondition(ctx context.Context, work *Object, name string) {
	conditions, _, _ := unstructured.NestedSlice(work.Object, "status", "conditions")
	if strings.Contains(fmt.Sprint(conditions), "type:"+name) {
		return
	}
	list, _ := json.Marshal(append(conditions, metav1.Condition{
		Type: name, Status: metav1.ConditionTrue, Reason: name,
		ObservedGeneration: work.GetGeneration(), LastTransitionTime: metav1.Now(),
	}))
	merge(ctx, a.works, work.GetName(), `{"status":{"conditions":`+string(list)+`}}`, "status")
}

// StuckOnMember joins a member, and deletes a work whose Database there waits for an operator that is scaled to 0.
func (c *Client) StuckOnMember(name string, member *Client) {
	c.t.Helper()
	c.JoinOCM(name, member)
	member.Namespaces("billing", "billing-system")
	member.Deployment("billing-system", "db-operator", 0)
	c.Work(name, "billing",
		"{apiVersion: db.example.com/v1, kind: Database, metadata: {namespace: billing, name: ledger}}")
	member.PatchAs("db-operator", "database billing/ledger", "metadata: {finalizers: [db.example.com/final-backup]}")
	c.Delete("manifestwork " + name + "/billing")
	member.AwaitDeleting("database billing/ledger")
}
