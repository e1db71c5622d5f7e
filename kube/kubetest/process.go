package kubetest

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

// process is a program that this package started, and is the only one to stop.
type process struct {
	command *exec.Cmd
	log     string
	exited  chan struct{}
}

func (p *Plane) launch(t T, program string, args ...string) *process {
	t.Helper()
	proc := &process{
		command: exec.Command(program, args...),
		log:     p.path(filepath.Base(program) + ".log"),
		exited:  make(chan struct{}),
	}
	log := must(os.Create(proc.log))(t)
	defer log.Close()
	proc.command.Stdout, proc.command.Stderr = log, log
	// In a group of its own, it is not hit by a ctrl-c that is meant for the dashboard.
	proc.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(proc.command.SysProcAttr)
	check(t, proc.command.Start())
	go func() {
		_ = proc.command.Wait()
		close(proc.exited)
	}()
	return proc
}

func (p *process) stop() {
	_ = p.command.Process.Kill()
	<-p.exited
}

// check fails if the program has exited, with the end of its log.
func (p *process) check(t T) {
	t.Helper()
	select {
	case <-p.exited:
		log, _ := os.ReadFile(p.log)
		t.Fatalf("%s exited:\n%s", p.command.Path, log[max(len(log)-2000, 0):])
	default:
	}
}

// Patience is how long anything is waited for. It is long, since a test that passes never uses it.
const Patience = 90 * time.Second

// Eventually waits for a condition.
func Eventually(t T, what string, holds func() bool) {
	t.Helper()
	err := wait.PollUntilContextTimeout(context.Background(), 25*time.Millisecond, Patience, true,
		func(context.Context) (bool, error) { return holds(), nil })
	if err != nil {
		t.Fatalf("gave up waiting until %s", what)
	}
}

func check(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func must[V any](value V, err error) func(T) V {
	return func(t T) V {
		t.Helper()
		check(t, err)
		return value
	}
}
