package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

func (b *bench) firstFrame() {
	report("First frame, in tmux", "%d ms", b.timeToFrame("--kubeconfig", b.plane.Kubeconfig).Milliseconds())
}

// timeToFrame asks a tmux server of its own for the screen until the frame is there.
func (b *bench) timeToFrame(flags ...string) time.Duration {
	tmux := func(args ...string) string {
		socket := filepath.Join(filepath.Dir(b.plane.Kubeconfig), "tmux")
		output, err := exec.Command("tmux", append([]string{"-S", socket}, args...)...).Output()
		b.Check(err)
		return string(output)
	}
	tmux("new-session", "-d", "-x", "120", "-y", "30", "cat")
	defer tmux("kill-server")
	var took []time.Duration
	for range 2*b.runs + 1 {
		began := time.Now()
		tmux(append([]string{"new-window", b.limbo}, flags...)...)
		for !strings.Contains(tmux("capture-pane", "-p"), "Overview") {
			<-time.After(time.Millisecond)
		}
		took = append(took, time.Since(began))
		tmux("kill-window")
		<-time.After(time.Second)
	}
	return median(took)
}

// dashboard is the binary in a pseudo-terminal, loaded, with a function that sees all that it draws.
type dashboard struct {
	process  *exec.Cmd
	keyboard *os.File
	// loaded is how long it took to be live.
	loaded time.Duration
}

func (b *bench) openAsUser(drawn func([]byte)) dashboard {
	kubeconfig := b.asUser(b.plane.Address)
	return b.openDashboard([]string{"--stuck-after", "0s", "--kubeconfig", kubeconfig}, "· live", drawn)
}

func (b *bench) openDashboard(flags []string, live string, drawn func([]byte)) dashboard {
	began := time.Now()
	d := dashboard{process: exec.Command(b.limbo, flags...)}
	d.process.Env = append(os.Environ(), "TERM=tmux-256color", "NO_COLOR=1")
	var err error
	// The list has to hold every probe that has finished and not yet faded, or a new one is drawn late.
	d.keyboard, err = pty.StartWithSize(d.process, &pty.Winsize{Cols: 120, Rows: 60})
	b.Check(err)
	b.Cleanup(func() { _ = d.process.Process.Kill() })
	loaded := make(chan struct{})
	markLoaded := sync.OnceFunc(func() { close(loaded) })
	go func() {
		for buffer := make([]byte, 1<<16); ; {
			n, err := d.keyboard.Read(buffer)
			if err != nil {
				return
			}
			if drawn(buffer[:n]); bytes.Contains(buffer[:n], []byte(live)) {
				markLoaded()
			}
		}
	}()
	<-loaded
	d.loaded = time.Since(began)
	// This lets the last look at discovery pass.
	<-time.After(10 * time.Second)
	return d
}

func (d dashboard) close() {
	_ = d.process.Process.Signal(syscall.SIGTERM)
	_ = d.process.Wait()
}

// processorTime needs Linux.
func (b *bench) processorTime(d dashboard) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", d.process.Process.Pid))
	b.Check(err)
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:15], " "), &user, &system)
	b.Check(err)
	return (user + system) * 10 * time.Millisecond
}

// idle has 100 nodes renew their Leases every 10 s.
func (b *bench) idle() {
	const nodes, duration = 100, time.Minute
	lease := func(i int) spot {
		return spot{"coordination.k8s.io/v1", "Lease", "kube-node-lease", fmt.Sprint("node-", i%nodes)}
	}
	renew := func(i int) error {
		return b.patch(lease(i), model.NewField(time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), "spec", "renewTime"))
	}
	b.each(nodes, func(i int) error { return cmp.Or(b.create(lease(i), false), renew(i)) })
	d := b.openAsUser(func([]byte) {})
	defer d.close()
	before := b.processorTime(d)
	b.atRate(nodes/10, duration, renew)
	report("Processor use, with only Leases changing", "%.1f%% of a core",
		100*(b.processorTime(d)-before).Seconds()/duration.Seconds())
}

var probeName = regexp.MustCompile(`probe-\d{4}`)

// latency times from the server's answer to a DELETE until the object's name is drawn.
// A bare watch beside it shows how much of that the server itself takes.
func (b *bench) latency() {
	const duration = 3 * time.Minute
	var deleted, watched, seen sync.Map
	d := b.openAsUser(func(output []byte) {
		for _, name := range probeName.FindAll(output, -1) {
			seen.LoadOrStore(string(name), time.Now())
		}
	})
	defer d.close()
	_, err := d.keyboard.WriteString("2oo/probe\r")
	b.Check(err)
	watch, err := b.client.Resource("configmap", "default").Watch(ctx, metav1.ListOptions{})
	b.Check(err)
	defer watch.Stop()
	go func() {
		for event := range watch.ResultChan() {
			if o, _ := event.Object.(*kubetest.Object); o != nil && o.GetDeletionTimestamp() != nil {
				watched.LoadOrStore(o.GetName(), time.Now())
			}
		}
	}()
	var background sync.WaitGroup
	background.Go(func() {
		b.atRate(200, duration, func(i int) error { return b.relabel(spotOf(i*7%objects), i) })
	})
	b.atRate(3, duration, func(i int) error {
		probe := spot{"v1", "ConfigMap", "default", fmt.Sprintf("probe-%04d", i)}
		err := b.stick(probe)
		deleted.Store(probe.name, time.Now())
		kubetest.Eventually(b, probe.name+" is drawn", func() bool { _, drawn := seen.Load(probe.name); return drawn })
		return cmp.Or(err, b.release(probe))
	})
	background.Wait()
	reportDelay("A change to the screen, under 200 writes a second", &deleted, &seen)
	reportDelay("The same change to a bare watch", &deleted, &watched)
	reportDelay("From the bare watch to the screen", &watched, &seen)
}

func reportDelay(what string, from, to *sync.Map) {
	var took []time.Duration
	for name, began := range from.Range {
		if ended, found := to.Load(name); found {
			took = append(took, ended.(time.Time).Sub(began.(time.Time)))
		}
	}
	report(what, "median %d ms, 99th percentile %d ms, of %d", median(took).Milliseconds(),
		percentile(took, 99).Milliseconds(), len(took))
}
