package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/klog/v2"

	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/kube/journal"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/diagnose"
	"github.com/limbo/limbo/model/pairs"
	"github.com/limbo/limbo/model/plan"
	"github.com/limbo/limbo/themes"
)

// app is one run of limbo: its global flags, and what is made from them.
type app struct {
	Streams
	kube          *genericclioptions.ConfigFlags
	allNamespaces bool
	output        format
	stuckAfter    time.Duration
	readOnly      bool
	noLogs        bool
	configPath    string
	themeName     string
	logPath       string
	from, now     string
	demo          bool
	memberFlags   []string
	contexts      []string
	allContexts   bool

	planner plan.Planner
	journal journal.Journal
	theme   themes.Name
	log     io.Writer
	// members holds where each member that the user has named is: a context, or beside a dump a file.
	members pairs.List
	// dump is read once, so that a rehearsal outlasts a change of namespace.
	dump *dump.Source
	// firstContext is the one that the dashboard began with, to which the connection flags apply.
	firstContext string
	logins       logins
	// unattended says that no credential plugin may prompt by itself, since the dashboard has the terminal.
	unattended bool
	closers    []io.Closer
	// ownsProcess says that nothing else runs in it, so that the runtime may be tuned.
	ownsProcess bool
	memoryTuned sync.Once
	// endsByItself says that an interrupt has to be waited out: a write is under way, or there is something to restore.
	endsByItself atomic.Bool
	// progress is the text on the terminal's last line.
	progress string
}

// rareFlags are kubectl's that work as usual, and would only crowd the help.
var rareFlags = []string{
	"as-group",
	"as-uid",
	"as-user-extra",
	"certificate-authority",
	"client-certificate",
	"client-key",
	"cluster",
	"cache-dir",
	"disable-compression",
	"insecure-skip-tls-verify",
	"proxy-url",
	"server",
	"tls-server-name",
	"token",
	"user",
}

func (a *app) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	a.kube = genericclioptions.NewConfigFlags(false)
	a.kube.AddFlags(flags)
	for _, name := range rareFlags {
		if flag := flags.Lookup(name); flag != nil {
			flag.Hidden = true
		}
	}
	for name, usage := range map[string]string{
		"namespace":       "Look only at this namespace",
		"as":              "User to act as",
		"context":         "The kubeconfig context to use",
		"kubeconfig":      "The kubeconfig file to use",
		"request-timeout": "How long one request may take; 0 means 15s",
	} {
		flags.Lookup(name).Usage = usage
	}
	flags.BoolVarP(&a.allNamespaces, "all-namespaces", "A", false,
		"Look at all namespaces, as lists and the dashboard do anyway")
	flags.StringVarP((*string)(&a.output), "output", "o", "",
		"Print json or yaml; some commands also take wide, name or markdown")
	durationFlag(flags, &a.stuckAfter, "stuck-after", model.DefaultStuckAfter,
		"How long a deletion may wait before it counts as stuck")
	flags.BoolVar(&a.readOnly, "readonly", false, "Send no write, not even a dry run")
	flags.BoolVar(&a.noLogs, "no-logs", false, "Read no controller's log unless asked to, with logs or the key l")
	flags.StringVar(&a.configPath, "config", "", "The config file, in place of $XDG_CONFIG_HOME/limbo/config.yaml")
	flags.StringVar(&a.themeName, "theme", "", "auto, dark, light, high-contrast or none")
	flags.StringVar(&a.logPath, "log-file", "", "Append a log of requests to this file")
	flags.StringVar(&a.from, "from", "", "Work on a dump: a file, a folder, an archive, or - for standard input")
	flags.StringVar(&a.now, "now", "", "The time at which to read the dump, as in 2026-12-25T12:00:00Z")
	flags.BoolVar(&a.demo, "demo", false, "Work on a built-in dump")
	flags.StringArrayVar(&a.memberFlags, "member", nil,
		"NAME=CONTEXT: follow deletions into a hub's member; NAME=FILE beside --from")
	a.addCompletions(root)
}

func (a *app) setUp(command *cobra.Command) error {
	if err := cmp.Or(a.checkFlags(command), a.checkFormat(command), a.openLog()); err != nil {
		return err
	}
	cfg, err := loadConfig(a.configPath)
	if err != nil {
		return err
	}
	if a.theme, err = themes.Parse(cmp.Or(a.themeName, string(cfg.theme), string(themes.Auto))); err != nil {
		return err
	}
	if a.members, err = a.namedMembers(cfg.members); err != nil {
		return err
	}
	a.planner = plan.Planner{Diagnoser: diagnose.New(Systems, cfg.finalizers, a.stuckAfter), Rules: cfg.rules}
	a.journal = journal.Journal{Dir: userPath("XDG_STATE_HOME", ".local/state", "journal"), Retention: cfg.retention}
	return nil
}

func (a *app) checkFlags(command *cobra.Command) error {
	// An unset shell variable must not quietly widen or redirect a command.
	names := []string{"namespace", "context", "from", "selector", "finalizer", "cascade", "fix", "cause", "listen"}
	for _, name := range names {
		if flag := command.Flags().Lookup(name); flag != nil && flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	switch namespace := *a.kube.Namespace; {
	case namespace != "" && len(validation.IsDNS1123Label(namespace)) > 0:
		return fmt.Errorf("%q cannot be the name of a namespace", namespace)
	case namespace != "" && a.allNamespaces:
		return errors.New("give -n or -A, not both")
	case a.from != "" && a.demo:
		return errors.New("give --from or --demo, not both")
	case a.now != "" && !a.offline():
		return errors.New("--now is for a dump, with --from or --demo")
	case a.stuckAfter < 0:
		return errors.New("--stuck-after cannot be negative")
	}
	return a.checkFleetFlags(command)
}

func (a *app) offline() bool { return a.from != "" || a.demo }

// openLog also takes klog off the terminal, which nothing but replacing its logger does.
func (a *app) openLog() error {
	a.log = io.Discard
	if a.logPath != "" {
		file, err := os.OpenFile(a.logPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return err
		}
		a.log, a.closers = file, append(a.closers, file)
	}
	setKlog.Do(func() { klog.SetSlogLogger(a.logger()) })
	return nil
}

// setKlog guards a setting of the process, which is not safe to change while it is in use.
var setKlog sync.Once

func (a *app) logger() *slog.Logger { return slog.New(slog.NewTextHandler(a.log, nil)) }

func (a *app) close() {
	for _, closer := range slices.Backward(a.closers) {
		// The command has had its say by now.
		_ = closer.Close()
	}
}

// userPath is a path in limbo's folder under an XDG base directory. It is empty for a user with no home.
func userPath(variable, fallback, name string) string {
	base := os.Getenv(variable)
	if !filepath.IsAbs(base) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		base = filepath.Join(home, fallback)
	}
	return filepath.Join(base, "limbo", name)
}
