// Package cmd is limbo's command line: commands, flags, the config file, printers, and the wiring.
package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/model/phrase"
)

// Streams are the process's three.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// The exit codes, besides 0.
const (
	exitFailed  = 1
	exitStuck   = 2
	exitGuarded = 3
)

const exitCodes = `Exit codes:
- 0: done, also when something else still holds the object
- 1: an error; a write that failed or was ignored; --exit-code with gaps and nothing stuck
- 2: something is stuck, with --exit-code; a wait timed out; a stage of a teardown is stuck
- 3: refused by one of limbo's guards, --readonly and a missing --yes among them; fix with nothing to run`

// exitError ends a command with a code. Its message may be empty.
type exitError struct {
	code    int
	message string
}

func (e exitError) Error() string { return e.message }

func guarded(format string, args ...any) error {
	return exitError{exitGuarded, fmt.Sprintf(format, args...)}
}

// interruptGrace is how long a command that only reads gets to stop by itself. A diagnosis cannot be cancelled.
const interruptGrace = 600 * time.Millisecond

// Main runs the process's command line. A first interrupt stops limbo in good order, and a second at once.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)

	a := &app{Streams: Streams{os.Stdin, os.Stdout, os.Stderr}, ownsProcess: true}
	code := make(chan int, 1)
	go func() { code <- a.run(ctx, os.Args) }()
	overdue := make(chan struct{})
	context.AfterFunc(ctx, func() { time.AfterFunc(interruptGrace, func() { close(overdue) }) })
	select {
	case exit := <-code:
		return exit
	case <-overdue:
	}
	if a.endsByItself.Load() {
		return <-code
	}
	fmt.Fprintln(a.Err, "limbo: interrupted")
	return exitFailed
}

// Run runs a command line, its program's name included, and returns the exit code.
func Run(ctx context.Context, args []string, streams Streams) int {
	return (&app{Streams: streams}).run(ctx, args)
}

func (a *app) run(ctx context.Context, args []string) int {
	defer a.close()
	root := a.rootCommand(filepath.Base(args[0]))
	root.SetArgs(args[1:])
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	exit := exitError{exitFailed, err.Error()}
	if !errors.As(err, &exit) && ctx.Err() != nil {
		exit.message = "interrupted"
	}
	if exit.message != "" {
		fmt.Fprintln(a.Err, "limbo: "+phrase.Clean(phrase.Sentences(exit.message)))
	}
	return exit.code
}

func (a *app) rootCommand(program string) *cobra.Command {
	root := &cobra.Command{
		Use:   "limbo",
		Short: "See why Kubernetes deletions are stuck, and finish them safely",
		Long: "limbo shows what is being deleted, what each deletion waits for, and the least harmful way to finish it.\n" +
			"With no command it opens the dashboard, or acts as list when its output is not a terminal.\n\n" + exitCodes,
		Example: `  # The dashboard, on the current kubeconfig
  limbo

  # Try it with no cluster
  limbo --demo

  # Rehearse a fix on what kubectl printed
  limbo --from dump.yaml`,
		SilenceUsage: true, SilenceErrors: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error { return a.setUp(command) },
		RunE: func(command *cobra.Command, _ []string) error {
			if !isTerminal(a.Out) || a.output != formatText {
				return a.list(command.Context(), listOptions{})
			}
			return a.dashboard(command.Context())
		},
		Annotations: formats(formatWide, formatName), Version: version(),
	}
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	a.addFlags(root)
	a.addFleetFlags(root)
	root.AddGroup(&cobra.Group{ID: groupLook, Title: "Look:"}, &cobra.Group{ID: groupWrite, Title: "Write:"})
	root.AddCommand(a.listCommand(), a.whyCommand(), a.logsCommand(), a.waitCommand(), a.orphansCommand(),
		a.serveCommand(), a.snapshotCommand(), a.journalCommand(), a.versionCommand())
	root.AddCommand(a.fixCommand(), a.undoCommand(), a.deleteCommand(), a.teardownCommand(), a.finalizeCommand(),
		a.policyCommand(), a.priorityCommand())
	if strings.HasPrefix(program, "kubectl-") {
		root.Annotations[cobra.CommandDisplayNameAnnotation] = "kubectl limbo"
		for _, command := range append(root.Commands(), root) {
			command.Example = strings.ReplaceAll(command.Example, "  limbo", "  kubectl limbo")
		}
	}
	return root
}

const (
	groupLook  = "look"
	groupWrite = "write"
)

// release is set by the linker, for an archive.
var release string

func version() string {
	if info, known := debug.ReadBuildInfo(); known && release == "" {
		return info.Main.Version
	}
	return release
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print limbo's version", Example: "  limbo version", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if a.output.structured() {
				return a.encode(map[string]string{"version": version()})
			}
			_, err := fmt.Fprintln(a.Out, "limbo", version())
			return err
		},
	}
}
