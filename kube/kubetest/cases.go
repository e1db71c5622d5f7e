package kubetest

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

//go:embed cases/*.yaml
var caseFiles embed.FS

var cases = template.Must(
	template.New("").Funcs(template.FuncMap{"fields": strings.Fields}).ParseFS(caseFiles, "cases/*.yaml"),
)

// load creates one of the files under cases/, with {{.}} standing for a name.
func (c *Client) load(file, name string) {
	c.t.Helper()
	var manifests strings.Builder
	check(c.t, cases.ExecuteTemplate(&manifests, file+".yaml", name))
	c.Create(name, manifests.String())
}

// Namespaces creates some.
func (c *Client) Namespaces(names ...string) {
	c.t.Helper()
	for _, name := range names {
		c.Create("", "{apiVersion: v1, kind: Namespace, metadata: {name: "+name+"}}")
	}
}

// Deployment creates one, and returns the names of its Pods once they exist.
func (c *Client) Deployment(namespace, name string, replicas int) []string {
	c.t.Helper()
	c.Create(namespace, fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s}
spec:
  replicas: %[2]d
  selector: {matchLabels: {app: %[1]s}}
  template:
    metadata: {labels: {app: %[1]s}}
    spec: {containers: [{name: app, image: example.invalid/%[1]s}]}`, name, replicas))
	var pods []string
	Eventually(c.t, name+" has its Pods", func() bool {
		pods = nil
		for _, pod := range c.List("pod", namespace) {
			if pod.GetLabels()["app"] == name {
				pods = append(pods, "pod "+namespace+"/"+pod.GetName())
			}
		}
		return len(pods) == replicas
	})
	return pods
}

// RunningDeployment creates one whose Pod is marked ready, as no kubelet is there to do.
func (c *Client) RunningDeployment(namespace, name string) {
	c.t.Helper()
	c.SetStatus(c.Deployment(namespace, name, 1)[0], `{phase: Running, conditions: [{type: Ready, status: "True"}]}`)
	c.AwaitCondition("deployment "+namespace+"/"+name, "Available", "True")
}

// Scenarios makes the seven stuck deletions of core Kubernetes.
func (c *Client) Scenarios() {
	c.t.Helper()
	c.Namespaces("shop", "db-system", "web", "data", "team-a", "team-b", "edge", "dns", "backup-system")

	// A namespace waits for a Database, whose operator is scaled to 0.
	c.Deployment("db-system", "db-operator", 0)
	c.load("operator-down", "shop")
	c.Delete("namespace shop")

	// A Foreground deletion waits for a Pod with another controller's finalizer.
	pod := c.Deployment("web", "frontend", 3)[0]
	c.PatchAs("mesh-agent", pod, "metadata: {finalizers: [mesh.example.com/drain]}")
	c.DeleteWith(metav1.DeletePropagationForeground, "deployment web/frontend")
	Eventually(c.t, "one Pod is left", func() bool { return len(c.List("pod", "web")) == 1 })
	c.AwaitDeleting(pod)

	// A claim is deleted while a running Pod mounts it.
	c.MountedClaim("data")
	c.Delete("persistentvolumeclaim data/uploads")

	// A CRD is deleted after its operator was uninstalled.
	c.load("crd-instances", "")
	c.Delete("customresourcedefinition topics.queue.example.com")
	for _, topic := range []string{"team-a/clicks", "team-a/orders", "team-b/audit"} {
		c.AwaitDeleting("topic " + topic)
	}

	// A webhook with no backend refuses the removal of a finalizer.
	c.load("dead-webhook", "edge")
	c.Delete("certificate edge/www")

	// Many objects have two finalizers, of which one has a live controller.
	c.RunningDeployment("backup-system", "backup-controller")
	c.Records("dns", 200, 20)

	// An empty namespace waits for an APIService, as every other one then does.
	c.AwaitCondition("namespace shop", "NamespaceFinalizersRemaining", "True")
	c.DeadAPI("reports")
}

// DeadAPI makes a namespace, and deletes it once an APIService with no Service is there to hold it.
func (c *Client) DeadAPI(namespace string) {
	c.t.Helper()
	c.Namespaces(namespace)
	c.load("dead-api", namespace)
	c.AwaitCondition("apiservice v1beta1.stats.example.com", "Available", "False")
	c.Delete("namespace " + namespace)
	c.AwaitCondition("namespace "+namespace, "NamespaceDeletionDiscoveryFailure", "True")
}

// MountedClaim makes a claim "uploads", which a running Pod mounts, on a volume with reclaim policy Delete.
func (c *Client) MountedClaim(namespace string) {
	c.t.Helper()
	c.load("mounted-claim", namespace)
	c.Await("persistentvolumeclaim "+namespace+"/uploads", "is bound", func(o *Object) bool {
		return Field(o, "status.phase") == "Bound"
	})
}

// The finalizers of Records.
const (
	Legacy = "dns.example.com/legacy"
	Backup = "backup.example.com/snapshot"
)

// Records makes deleting Records and live ones, with two finalizers that come in either order.
func (c *Client) Records(namespace string, deleting, live int) {
	c.t.Helper()
	records := c.Resource("record", namespace)
	for i := 1; i <= deleting+live; i++ {
		name, zone := fmt.Sprintf("host-%03d", i), "old"
		if i > deleting {
			zone = "current"
		}
		adders := [][2]string{{"dns-operator", Legacy}, {"backup-controller", Backup}}
		if i%5 < 2 {
			slices.Reverse(adders)
		}
		for _, adder := range adders {
			record := Decode(c.t, fmt.Sprintf("{apiVersion: dns.example.com/v1, kind: Record, metadata: {name: %s, labels: "+
				"{zone: %s}, finalizers: [%s]}}", name, zone, adder[1]))
			must(records.Apply(background, name, record[0], metav1.ApplyOptions{FieldManager: adder[0]}))(c.t)
		}
	}
	check(c.t, records.DeleteCollection(background, metav1.DeleteOptions{}, metav1.ListOptions{LabelSelector: "zone=old"}))
}

// ManagedCluster makes a live OCM cluster with addons and works, whose agent is offline.
func (c *Client) ManagedCluster(name string) { c.t.Helper(); c.load("ocm", name) }

// DeleteManagedCluster deletes one, and leaves it to a stand-in hub at its first wave.
func (c *Client) DeleteManagedCluster(name string) {
	c.t.Helper()
	c.Delete("managedcluster " + name)
	c.SetStatus("managedcluster "+name, `conditions:
- {type: ManagedClusterConditionAvailable, status: Unknown, reason: ManagedClusterLeaseUpdateStopped,
  lastTransitionTime: 46m}
- {type: Deleting, status: "False", reason: ResourceRemaining}`)
	c.StandInHub(name)
	c.AwaitDeleting("managedclusteraddon " + name + "/policy")
	c.AwaitDeleting("manifestwork " + name + "/addon-metrics-deploy-0")
	c.Await("managedcluster "+name, "counts what is left", func(o *Object) bool {
		return strings.Contains(fmt.Sprint(o.Object), "count is 2")
	})
}

// Karmada makes two Deployments that share a ConfigMap, of which only "web" preserves, all
// propagated to a member that is named as their namespace with "-member" after it.
func (c *Client) Karmada(namespace string) { c.t.Helper(); c.load("karmada", namespace) }

// ClusterAPI makes a live Cluster "build-3" with one worker, and a topology "ci" with two clones that nothing uses.
func (c *Client) ClusterAPI(namespace string) { c.t.Helper(); c.load("capi", namespace) }

// DeleteClusterAPI deletes "build-3" as far as Cluster API would, with a provider that does not let go.
func (c *Client) DeleteClusterAPI(namespace string) {
	c.t.Helper()
	for _, object := range []string{
		"cluster.cluster.x-k8s.io %s/build-3", "machinedeployment %s/build-3-md", "machineset %s/build-3-md-x7k2p",
		"machine %s/build-3-md-x7k2p-9wtkz", "labmachine %s/build-3-md-x7k2p-9wtkz",
	} {
		c.Delete(fmt.Sprintf(object, namespace))
	}
	c.SetStatus(
		"cluster.cluster.x-k8s.io "+namespace+"/build-3",
		`conditions: [{type: Deleting, status: "True", reason: WaitingForWorkersDeletion,
  message: "* MachineDeployments: build-3-md"}]`,
	)
	c.SetStatus(
		"labmachine "+namespace+"/build-3-md-x7k2p-9wtkz",
		`conditions: [{type: Ready, status: "False", reason: DeleteFailed,
  message: "the provider's credentials have expired"}]`,
	)
}

// InstanceGroup makes a deleting one, "workers", with the uniform finalizer, a legacy one and a third party's.
func (c *Client) InstanceGroup(namespace string) {
	c.t.Helper()
	c.load("keiko", namespace)
	c.Delete("instancegroup " + namespace + "/workers")
}

// Helm makes a release that is left in uninstalling, and objects of two charts.
func (c *Client) Helm(namespace string) { c.t.Helper(); c.load("helm", namespace) }
