package kubetest

import (
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
)

// RunHelm runs the real helm as Admin, and returns what it printed.
func (c *Client) RunHelm(args ...string) string {
	c.t.Helper()
	helm := exec.Command(filepath.Join(c.plane.bin, "helm"), append(args, "--kubeconfig", c.plane.Kubeconfig)...)
	output, err := helm.CombinedOutput()
	if err != nil {
		c.t.Fatalf("helm %s: %v: %s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// HelmInstall installs a chart, whose files are given by their paths, as a release of the same name.
func (c *Client) HelmInstall(namespace, name string, files map[string]string) {
	c.t.Helper()
	chart := fstest.MapFS{"Chart.yaml": {Data: []byte("{apiVersion: v2, version: 1.0.0, name: " + name + "}")}}
	for path, text := range files {
		chart[path] = &fstest.MapFile{Data: []byte(text)}
	}
	folder := c.plane.path("chart-" + rand.Text())
	check(c.t, os.CopyFS(folder, chart))
	c.RunHelm("install", name, folder, "--namespace", namespace, "--create-namespace")
}

// CacheRelease installs the release "cache": a running operator, with two objects that only it can release.
func (c *Client) CacheRelease(namespace string) {
	c.t.Helper()
	operator := &Operator{
		Namespace: namespace,
		Name:      "cache-operator",
		Group:     "cache.example.com",
		Kind:      "Cache",
		Webhook:   true,
	}
	const credentials = "credentialsSecretRef: {name: cloud-credentials}"
	c.HelmInstall(namespace, "cache", map[string]string{
		"templates/operator.yaml": operator.Manifests(c.t),
		"templates/secret.yaml":   "{apiVersion: v1, kind: Secret, metadata: {name: cloud-credentials}}",
		"templates/sessions.yaml": operator.Instance("sessions", credentials),
		"templates/pages.yaml":    operator.Instance("pages", credentials),
	})
	c.Run(operator)
}
