package cmd_test

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"sigs.k8s.io/yaml"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

// bundle is files by their paths.
type bundle map[string]string

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func (b bundle) tree() fs.FS {
	tree := fstest.MapFS{}
	for path, content := range b {
		tree[path] = &fstest.MapFile{Data: []byte(content)}
	}
	return tree
}

func (b bundle) folder(t *testing.T) string {
	folder := t.TempDir()
	check(t, os.CopyFS(folder, b.tree()))
	return folder
}

func (b bundle) tar(t *testing.T) string {
	var packed strings.Builder
	archive := tar.NewWriter(&packed)
	check(t, archive.AddFS(b.tree()), archive.Close())
	return packed.String()
}

func (b bundle) zip(t *testing.T) string {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	check(t, archive.AddFS(b.tree()), archive.Close())
	return packed.String()
}

func gzipped(t *testing.T, content string) string {
	var packed strings.Builder
	stream := gzip.NewWriter(&packed)
	_, err := io.WriteString(stream, content)
	check(t, err, stream.Close())
	return packed.String()
}

// asList wraps an object as kubectl does, which writes the kind last.
func asList(kind, object string) string {
	return "apiVersion: v1\nitems:\n- " + strings.ReplaceAll(strings.TrimSpace(object), "\n", "\n  ") +
		"\nkind: " + kind + "\nmetadata:\n  resourceVersion: \"\"\n"
}

var strays = bundle{
	"chart/Chart.yaml":        "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
	"chart/templates/a.yaml":  "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{ .Release.Name }}",
	"chart/templates/b.yaml":  "apiVersion: v1\nkind: Service\nmetadata:\n  name: \"{{ .Release.Name }}\"\n",
	"kubeconfig":              "apiVersion: v1\nkind: Config\nclusters: []\n",
	"audit_logs/audit.json":   `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata"}` + "\n{\"kind\":",
	"pods/a/logs/current.log": `{"kind":"not an object`,
	"monitoring/rules.json":   `{"status":"success","data":`,
	"monitoring/status.json":  `{"kind":"Status","apiVersion":"v1","metadata":{},"status":"Failure","code":404}`,
	"table.txt":               "NAME    AGE\nowner   3d\n",
	"empty.yaml":              "",
}

func TestEachSortOfBundleGivesTheCleanReport(t *testing.T) {
	clean := ownerYAML + "---\n" + childYAML
	want := from(t, file(t, "dump", clean)).run("list -o json").exits(0).stdout
	// This is laid out as oc adm inspect writes it.
	gathered := bundle{
		"image/namespaces/a/core/configmaps.yaml": "---\n" + asList("ConfigMapList", ownerYAML),
		"image/namespaces/a/core/secrets.yaml":    "---\napiVersion: v1\nitems: null\nkind: SecretList\nmetadata: {}\n",
		"image/child":                             childYAML,
		"__MACOSX/._child":                        "apiVersion: \x00",
	}
	maps.Copy(gathered, strays)
	for name, path := range map[string]string{
		"gzip":                 file(t, "dump.yaml.gz", gzipped(t, clean)),
		"a folder":             gathered.folder(t),
		"tar.gz":               file(t, "dump.tgz", gzipped(t, gathered.tar(t))),
		"zip":                  file(t, "dump.zip", gathered.zip(t)),
		"archives in a folder": bundle{"a.zip": bundle{"a": ownerYAML}.zip(t), "b.gz": gzipped(t, childYAML)}.folder(t),
		"zip in tar":           file(t, "dump.tar", bundle{"inner.zip": gathered.zip(t)}.tar(t)),
	} {
		listed := from(t, path).run("list -o json").exits(0)
		equal(t, name, listed.stdout, want)
	}
	listed := from(t, gathered.folder(t)).run("list").exits(0, fmt.Sprint("Skipped ", len(strays), " files"),
		"as of 2020-01-01T00:10:00Z; --now changes that")
	equal(t, "lines on standard error", strings.Count(listed.stderr, "\n"), 1)
}

func TestADamagedFileIsAGap(t *testing.T) {
	const healthy = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: fine, namespace: a}\n"
	list := asList("List", ownerYAML+"data:\n  rule: '{{ $labels.job }}'\n")
	listJSON, _ := yaml.YAMLToJSON([]byte(list))
	packed := gzipped(t, list)
	damaged := []string{packed[:len(packed)-10], bundle{"a": list}.zip(t)[:100], "$ kubectl get cm -o yaml\n" + list}
	for end := len("apiVersion:"); end < strings.Index(list, "\nkind: List")+len("\nkind: Lis"); end++ {
		damaged = append(damaged, list[:end])
	}
	for end := len(`{"apiVersion":`); end < len(listJSON); end += 7 {
		damaged = append(damaged, string(listJSON[:end]))
	}
	for _, content := range damaged {
		folder := bundle{"fine.yaml": healthy, "sub/cut.yaml": content}.folder(t)
		listed := from(t, folder).run("list --exit-code")
		if listed.code != 1 || !strings.Contains(listed.stderr, "file sub/cut.yaml") {
			t.Fatalf("%q gives exit code %d, and %s", content, listed.code, listed.stderr)
		}
	}
	archive := gzipped(t, bundle{"a.yaml": healthy, "b.log": strings.Repeat(rand.Text(), 1000)}.tar(t))
	from(t, file(t, "cut.tgz", archive[:len(archive)-4])).run("list --exit-code").exits(1, "file cut.tgz: it is cut short")
}

func TestAClusterInfoDump(t *testing.T) {
	_, c := inNamespace(t, "info")
	c.StandInLogs("info-node", map[string][]string{"info/slow/app": {`{"kind":"Pod",`, "kind: [", "==== END logs"}})
	c.Create("info", pod("slow", "info-node", 1))
	c.Delete("pod info/slow")
	kubectl := func(args ...string) string {
		args = append(args, "--kubeconfig", healthy(t).Kubeconfig, "--namespaces", "info")
		output, err := exec.Command(filepath.Join(kubetest.Bin(t), "kubectl"), args...).Output()
		check(t, err)
		return string(output)
	}
	folder, stream := t.TempDir(), kubectl("cluster-info", "dump")
	contains(t, stream, "kind: [")
	kubectl("cluster-info", "dump", "--output-directory", folder)
	asYAML := kubectl("cluster-info", "dump", "-o", "yaml")
	for _, path := range []string{folder, file(t, "a", stream), file(t, "b", asYAML)} {
		report := from(t, path).report("list --now 2100-01-01T00:00:00Z")
		equal(t, "state", stateOf(report, "Pod info/slow"), model.Stuck)
		equal(t, "gaps", len(report.Gaps), 0)
	}
	cut, _, _ := strings.Cut(stream, "kind: [")
	from(t, file(t, "cut", cut)).run("list").fails("cut short, in the middle of a log")
}

func TestAnInterruptStopsACommandThatIsBusy(t *testing.T) {
	t.Parallel()
	pipe := filepath.Join(t.TempDir(), "pipe")
	check(t, syscall.Mkfifo(pipe, 0o600))
	listing := from(t, pipe).start("list")
	// This returns once limbo has begun to read, which it would go on with for ever.
	writer, err := os.OpenFile(pipe, os.O_WRONLY, 0)
	check(t, err)
	defer writer.Close()
	listing.stopsOn(os.Interrupt, 1)
	listing.says("interrupted")
}
