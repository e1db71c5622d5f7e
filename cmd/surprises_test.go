package cmd_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/limbo/limbo/kube/journal"
	"github.com/limbo/limbo/kube/kubetest"
)

func TestWhatUpstreamDoesThatIsEasyToMiss(t *testing.T) {
	const destroys, provisioner = "will destroy", "external-provisioner.volume.kubernetes.io/finalizer"
	for _, c := range []struct {
		dump, line  string
		says, lacks []string
	}{
		{"node", "delete node/worker-1", []string{"· harmful", "pv-scratch is destroyed"}, []string{"elsewhere"}},
		{"project", "delete project/shop", []string{"· harmful", "pv-orders is destroyed", "delete Project"}, nil},
		{"force-pod", "why pod/render", []string{"Set volume pv-scratch to Retain first"}, []string{"--force"}},
		{"force-pod", "why pod/db-2", []string{"Set volume pv-db-2 to Retain first"}, []string{"--force"}},
		{"cleanup-cloud", "delete clusterdeployment/east", []string{"· wide", destroys + " the cluster"}, nil},
		{"cleanup-cloud", "delete hostedcluster/west", []string{"· wide", destroys}, nil},
		{"cleanup-cloud", "delete awsmanagedcontrolplane/north", []string{"· wide", destroys}, nil},
		{"cleanup-cloud", "delete node/spot-1", []string{"· wide", destroys + " the instance"}, nil},
		{"cleanup-cloud", "delete service/front", []string{"· wide", destroys + " the load balancer"}, nil},
		{"cleanup-data", "delete volumesnapshot/nightly", []string{"· wide", destroys + " data"}, nil},
		{"cleanup-data", "delete cephfilesystem/shared", []string{"· wide", destroys + " data"}, nil},
		{"cleanup-data", "delete cephfilesystem/kept", []string{"· ordinary"}, []string{destroys}},
		{"cleanup-data", "delete bucket/uploads", []string{"· wide", destroys + " data"}, nil},
		{"cleanup-data", "delete bucket/kept", []string{"· ordinary"}, []string{destroys}},
		{"healthy-operators", "list", []string{"my-op-pxc-operator is running", "application-controller is running"},
			[]string{"controller-missing", "patch"}},
		{"job-pod", "why pod/import-a", []string{"Node worker-1", "out-of-service"}, []string{"force", "unknown"}},
		{"job-pod", "why pod/import-b", []string{"Node worker-1", "out-of-service"}, []string{"force", "unknown"}},
		{"missed-dependents", "delete configmap/parent", []string{"· wide", "shop/lower"}, []string{"shop/mixed"}},
		{"missed-dependents", "delete serviceaccount/deployer", []string{"· wide", "shop/deployer-token"}, nil},
		{"pods-first", "delete namespace/shop", []string{"shop/settings  deleted"}, []string{"deleted-later"}},
		{"pods-first", "why namespace/old", []string{"Pod old/slow"}, []string{"controller-error"}},
		{"collector-stalled", "why configmap/parent", []string{"gadgets.example.com", "likely", "1.32"}, nil},
		{"crd-webhook", "why crd/gadgets.example.com", []string{"shop/two  queued"}, []string{"guard"}},
		{"forced-volume", "finalize pv/pv-old --finalizer " + provisioner, []string{"· wide", "disk-17"},
			[]string{"is destroyed"}},
		{"shared-uids", "delete imagestreamtag/web:v1 imagestreamtag/web:v2", []string{"Deleted  2 ImageStreamTags"}, nil},
		{"shared-uids", "why project/old", []string{"ConfigMap old/held"}, nil},
		{"catalogue", "list -o wide", []string{"crossplane.io/paused-", "source-controller is scaled to 0"}, nil},
	} {
		t.Run(c.dump+"/"+c.line, func(t *testing.T) {
			if strings.HasPrefix(c.line, "delete") || strings.HasPrefix(c.line, "finalize") {
				c.line += " --dry-run"
			}
			from(t, "testdata/surprises/"+c.dump+".yaml").run(c.line).exits(0, c.says...).lacks(c.lacks...)
		})
	}
}

func TestAClosedPipeLosesNoRecord(t *testing.T) {
	t.Parallel()
	const count = 40
	plane := healthy(t)
	c := plane.Client(t)
	c.Namespaces("piped")
	for i := range count {
		c.Create("piped", configMap(fmt.Sprint("held-", i), held))
		c.Delete(fmt.Sprint("configmap piped/held-", i))
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	// The reader leaves as the first write does, which is after the plan has been printed.
	proxy := plane.Proxy(t)
	proxy.Inject(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if r.Method == http.MethodPatch && !r.URL.Query().Has("dryRun") {
			_ = reader.Close()
		}
		server.ServeHTTP(w, r)
	})
	state := t.TempDir()
	command := exec.Command(binary(), "finalize", "--all", "-n", "piped", "--finalizer", "example.com/hold", "--yes",
		"--kubeconfig", plane.KubeconfigFor(t, kubetest.Admin, proxy.Address, "piped"))
	command.Stdout, command.Env = writer, append(os.Environ(), "XDG_STATE_HOME="+state)
	if err := command.Run(); err != nil {
		t.Errorf("limbo ended with %v", err)
	}
	entries, err := journal.Journal{Dir: filepath.Join(state, "limbo", "journal")}.Entries()
	if err != nil || len(entries) != 1 || len(entries[0].Outcomes) != count || len(c.List("configmap", "piped")) > 0 {
		t.Errorf("the journal has %v, %v", entries, err)
	}
}

func TestALoginThatIsSlowerThanTheTimeoutIsWaitedFor(t *testing.T) {
	t.Parallel()
	plane := healthy(t)
	config, err := clientcmd.LoadFromFile(plane.Kubeconfig)
	if err != nil {
		t.Fatal(err)
	}
	credential := `{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":"` +
		plane.Token(kubetest.Admin) + `"}}`
	config.AuthInfos[kubetest.Admin] = &api.AuthInfo{Exec: &api.ExecConfig{
		APIVersion:      "client.authentication.k8s.io/v1",
		InteractiveMode: api.NeverExecInteractiveMode,
		Command:         "sh",
		Args:            []string{"-c", `sleep 5; echo "$0"`, credential},
	}}
	kubeconfig := filepath.Join(t.TempDir(), "config")
	if err := clientcmd.WriteToFile(*config, kubeconfig); err != nil {
		t.Fatal(err)
	}
	at(t, kubeconfig).run("why namespace/default --request-timeout 4s").exits(0, "is not being deleted")
}

func TestACommandNeverRunsAsSomeoneElse(t *testing.T) {
	u, c := inNamespace(t, "token")
	c.Create("token", configMap("held", held))
	c.Delete("configmap token/held")
	token := healthy(t).Token(kubetest.Admin)
	u.run("why configmap/held --token", token).exits(0, "--token=THE-TOKEN-THAT-YOU-GAVE-LIMBO").lacks(token)
}

func TestAMachineInADumpWithNoMachineSet(t *testing.T) {
	const machine = `{apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {namespace: a, name: c}}
---
{apiVersion: cluster.x-k8s.io/v1beta2, kind: Machine, spec: {clusterName: c}, status: {conditions: [%s]},
  metadata: {namespace: a, name: m, deletionTimestamp: "2026-01-01T00:00:00Z", finalizers: [machine.cluster.x-k8s.io],
    ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineSet, name: set, uid: set}]}}`
	forced := fmt.Sprintf(machine, `{type: Deleting, status: "False", reason: NotDeleting}`)
	from(t, file(t, "dump.yaml", forced)).run("list").exits(0, "MachineSet a/set", "(missing-dependency, likely)")
	moving := fmt.Sprintf(machine, `{type: Deleting, status: "True", reason: WaitingForInfrastructureDeletion}`)
	from(t, file(t, "dump.yaml", moving)).run("list").exits(0).lacks("MachineSet")
}

func TestAPlainDumpBlamesOnlyAPluginWhosePodItShows(t *testing.T) {
	const stuck = `{apiVersion: v1, kind: Pod, spec: {nodeName: one},
  metadata: {namespace: a, name: web, uid: web,
    deletionTimestamp: "2026-01-01T00:00:00Z", deletionGracePeriodSeconds: 30}}
---
{apiVersion: v1, kind: Event, metadata: {namespace: a, name: e}, type: Warning, reason: FailedKillPod,
  involvedObject: {uid: web}, lastTimestamp: "2026-01-01T01:00:00Z", message: 'plugin type="mesh" failed (delete)'}
---
{apiVersion: apps/v1, kind: DaemonSet, metadata: {namespace: a, name: mesh},
  spec: {selector: {matchLabels: {app: mesh}}}}
`
	const crashing = `---
{apiVersion: v1, kind: Pod, metadata: {namespace: a, name: mesh-1, labels: {app: mesh}}, spec: {nodeName: one},
  status: {containerStatuses: [{name: main, state: {waiting: {reason: CrashLoopBackOff}}}]}}`
	from(t, file(t, "dump.yaml", stuck)).run("why pod/web -n a").exits(0, "(controller-error, likely)")
	from(t, file(t, "dump.yaml", stuck+crashing)).run("why pod/web -n a").exits(0, "DaemonSet a/mesh: has no ready Pod")
}
