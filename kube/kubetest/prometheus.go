package kubetest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
)

// Prometheus is a real one, which scrapes one address and evaluates its rules twice a second.
type Prometheus struct {
	t       T
	address string
	process *process
}

// Prometheus starts one with some alert rules. It is stopped at t's end.
func (p *Plane) Prometheus(t T, target, rules string) *Prometheus {
	t.Helper()
	p.write(t, "rules.yaml", rules)
	p.write(t, "prometheus.yaml", fmt.Sprintf(`
global: {scrape_interval: 500ms, evaluation_interval: 500ms}
rule_files: [rules.yaml]
scrape_configs: [{job_name: limbo, static_configs: [{targets: [%q]}]}]`, target))
	server := &Prometheus{t: t, address: FreeAddress(t)}
	server.process = p.launch(t, filepath.Join(p.bin, "prometheus"),
		"--config.file", p.path("prometheus.yaml"),
		"--storage.tsdb.path", p.path("prometheus"),
		"--web.listen-address", server.address)
	t.Cleanup(server.process.stop)
	return server
}

// Firing returns the command that each firing alert gives, by the alert's name. It is nil until Prometheus answers.
func (p *Prometheus) Firing() map[string]string {
	p.t.Helper()
	p.process.check(p.t)
	var answer struct {
		Data struct {
			Alerts []struct {
				State               string
				Labels, Annotations map[string]string
			}
		}
	}
	if json.Unmarshal([]byte(Page(p.address, "/api/v1/alerts")), &answer) != nil {
		return nil
	}
	firing := map[string]string{}
	for _, alert := range answer.Data.Alerts {
		if alert.State == "firing" {
			firing[alert.Labels["alertname"]] = alert.Annotations["command"]
		}
	}
	return firing
}

// Page returns what an address serves over HTTP, or nothing if it does not answer.
func Page(address, path string) string {
	response, err := http.Get("http://" + address + path)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	return string(page)
}

// Promtool returns the path of that program, and skips without one.
func Promtool(t T) string {
	t.Helper()
	for _, name := range []string{filepath.Join(Bin(t), "promtool"), "promtool"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("this needs promtool, which comes with Prometheus")
	return ""
}
