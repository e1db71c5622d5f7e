package main

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"time"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/limbo/limbo/kube/kubetest"
)

const fleetContexts, fleetObjects, fleetStuck = 50, 2000, 20

// fleet opens the dashboard on many contexts, which all lead to one control plane of its own.
func (b *bench) fleet() {
	small := &bench{Program: b.Program, limbo: b.limbo, runs: b.runs}
	small.plane = kubetest.Start(b, kubetest.Options{Bare: true})
	defer small.plane.StopAPIServer()
	small.client = small.plane.Client(b)
	small.each(fleetObjects, func(i int) error {
		s := spot{"v1", "ConfigMap", "default", fmt.Sprint("object-", i)}
		if i < fleetStuck {
			return small.stick(s)
		}
		return small.create(s, false)
	})
	flags := []string{"--all-contexts", "--kubeconfig", small.fleetKubeconfig()}
	report("Fleet: first frame, in tmux", "%d ms", small.timeToFrame(flags...).Milliseconds())

	began := time.Now()
	var firstRow time.Duration
	d := small.openDashboard(flags, fmt.Sprint(fleetContexts, " live"), func(output []byte) {
		if firstRow == 0 && bytes.Contains(output, []byte("example.com/hold")) {
			firstRow = time.Since(began)
		}
	})
	defer d.close()
	report("Fleet: the first row, and every context live", "%d ms, and %.1f s",
		firstRow.Milliseconds(), d.loaded.Seconds())
	before := b.processorTime(d)
	<-time.After(time.Minute)
	report("Fleet: processor use at rest", "%.1f%% of a core", 100*(b.processorTime(d)-before).Minutes())
	report("Fleet: peak memory", "%.0f MiB", b.peakMemory(d))
}

// fleetKubeconfig gives each context a server name of its own, or client-go would have them share connections.
func (b *bench) fleetKubeconfig() string {
	var contexts []kubetest.Context
	for i := range fleetContexts {
		contexts = append(contexts, kubetest.Context{Name: fmt.Sprintf("prod-%02d", i), Plane: b.plane})
	}
	path := kubetest.Kubeconfig(b, contexts...)
	config, err := clientcmd.LoadFromFile(path)
	b.Check(err)
	for name, cluster := range config.Clusters {
		cluster.TLSServerName = name
	}
	b.Check(clientcmd.WriteToFile(*config, path))
	return path
}

// peakMemory is in MiB, and needs Linux.
func (b *bench) peakMemory(d dashboard) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.process.Process.Pid))
	b.Check(err)
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, err = fmt.Sscan(peak, &kibibytes)
	b.Check(err)
	return kibibytes / 1024
}
