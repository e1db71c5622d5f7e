// Command sandbox starts a hub that is full of stuck deletions, and one member, and runs a command
// against them. It leaves nothing behind.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/limbo/limbo/kube/kubetest"
)

func main() {
	demo := flag.String("demo", "", "write the demo's snapshot to this file, in place of running a command")
	flag.Parse()
	program := &kubetest.Program{}
	if flag.NArg() == 0 && *demo == "" {
		program.Fatalf("usage: sandbox COMMAND [ARG...]")
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	started := make(chan *os.Process)
	go func() {
		select {
		case <-signals:
			program.Exit(1)
		case child := <-started:
			for received := range signals {
				_ = child.Signal(received)
			}
		}
	}()

	fmt.Fprintln(os.Stderr, "Starting a hub and a member on 127.0.0.1, and making deletions stick. "+
		"This takes about half a minute.")
	sandbox := kubetest.StartSandbox(program)
	kubeconfig := sandbox.Kubeconfig
	if *demo != "" {
		program.Check(writeDemo(kubeconfig, *demo))
		program.Exit(0)
	}
	sandbox.AnswerFixes()

	// The journal is beside the kubeconfig, so that it goes with the rest.
	command := exec.Command(flag.Arg(0), flag.Args()[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	command.Env = append(os.Environ(), "KUBECONFIG="+kubeconfig, "XDG_STATE_HOME="+filepath.Dir(kubeconfig))
	command.Env = append(command.Env, "PATH="+os.Getenv("PATH")+":"+kubetest.Bin(program))
	fmt.Fprintln(os.Stderr, "For kubectl in another terminal: export KUBECONFIG="+kubeconfig)
	program.Check(command.Start())
	started <- command.Process
	_ = command.Wait()
	program.Exit(command.ProcessState.ExitCode())
}
