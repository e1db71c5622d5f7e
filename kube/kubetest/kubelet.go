package kubetest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"
)

// StandInLogs makes a Node whose kubelet serves logs, and nothing else. The key of a log is
// NAMESPACE/POD/CONTAINER, with " previous" after it for the run before.
func (c *Client) StandInLogs(node string, logs map[string][]string) {
	c.t.Helper()
	crashed := time.Now()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := strings.TrimPrefix(r.URL.Path, "/containerLogs/")
		written := time.Now()
		if r.URL.Query().Get("previous") == "true" {
			key, written = key+" previous", crashed
		}
		for _, line := range logs[key] {
			if r.URL.Query().Get("timestamps") == "true" {
				line = written.UTC().Format(time.RFC3339Nano) + " " + line
			}
			fmt.Fprintln(w, line)
		}
	}))
	c.t.Cleanup(server.Close)
	_, port, _ := strings.Cut(server.Listener.Addr().String(), ":")
	c.Create("", `{apiVersion: v1, kind: Node, metadata: {name: `+node+`}, status: {
  addresses: [{type: InternalIP, address: 127.0.0.1}], daemonEndpoints: {kubeletEndpoint: {Port: `+port+`}}}}`)
}
