package cmd

import (
	"cmp"
	"fmt"
	"net/http"
	"runtime"
	"time"

	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/utils/clock"

	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/kube/engine"
	"github.com/limbo/limbo/kube/live"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/phrase"
	"github.com/limbo/limbo/model/record"
)

var recorder = record.Recorder{Annotations: Systems.Annotations()}

// open returns a Monitor on what the flags name. It lasts until the command has ended, so
// that an interrupt does not cut off the reading back of a write.
func (a *app) open() (model.Monitor, error) {
	a.tuneMemory(commandHeadroom)
	monitor, err := a.monitor()
	if err != nil {
		return nil, err
	}
	a.closers = append(a.closers, monitor)
	if about := a.aboutDump(); about != "" {
		a.remark(about)
	}
	return monitor, nil
}

func (a *app) monitor() (model.Monitor, error) {
	switch {
	case a.offline():
		return a.openDump()
	case a.isFleet():
		contexts, err := a.chosenContexts()
		if err != nil {
			return nil, err
		}
		return a.openFleet(contexts), nil
	}
	return a.openCluster(a.kube, "", nil)
}

func (a *app) engine(
	source model.Source, routes model.Routes, connect func(context string) (model.Source, error),
) model.Monitor {
	return engine.New(engine.Options{
		Source:  source,
		Routes:  routes,
		Connect: connect,
		Planner: a.planner,
		Journal: a.journal,
		Helm:    a.uninstall,
		Clock:   clock.RealClock{},
	})
}

// openCluster opens one context. In a fleet it has a label, and the others are its peers.
func (a *app) openCluster(flags *genericclioptions.ConfigFlags, label string, peers []string) (model.Monitor, error) {
	hub, err := a.cluster(flags, label)
	if err != nil {
		return nil, err
	}
	routes := model.Routes{Known: a.liveMembers(hub.Origin()), Open: peers, Proxy: true}
	return a.engine(hub, routes, func(context string) (model.Source, error) {
		return asSource(a.liveMember(hub, routes, context))
	}), nil
}

// asSource keeps a nil pointer from passing for a Source.
func asSource[Source model.Source](source Source, err error) (model.Source, error) {
	if err != nil {
		return nil, err
	}
	return source, nil
}

func (a *app) openDump() (model.Monitor, error) {
	options := dump.Options{Recorder: recorder, ReadOnly: a.readOnly}
	var err error
	if a.now != "" {
		if options.Now, err = time.Parse(time.RFC3339, a.now); err != nil {
			return nil, fmt.Errorf("--now takes a time such as 2026-12-25T12:00:00Z, not %q", a.now)
		}
	}
	switch {
	case a.dump != nil:
	case a.demo:
		a.dump, err = dump.Demo(options)
	case a.from == "-":
		a.dump, err = dump.Read("stdin", a.In, options)
	default:
		a.dump, err = dump.Open(a.from, options)
	}
	if err != nil {
		return nil, err
	}
	return a.engine(a.dump, model.Routes{Known: a.dumpedMembers()}, func(context string) (model.Source, error) {
		return asSource(a.dumpedMember(context, options))
	}), nil
}

// aboutDump says which time the user's dump is read at, and what of it was skipped.
func (a *app) aboutDump() string {
	if a.dump == nil || a.demo {
		return ""
	}
	var when string
	if a.now == "" && !a.output.structured() {
		when = "The dump is read as of " + a.dump.Now().UTC().Format(time.RFC3339) + "; --now changes that."
	}
	return phrase.Sentences(when, a.dump.Skipped())
}

// focus is the namespace of a list or the dashboard, or nothing for all.
func (a *app) focus(monitor model.Monitor) model.Focus {
	return model.Focus{Namespace: cmp.Or(*a.kube.Namespace, monitor.Origin().Extent)}
}

// cluster uses the dashboard's login to a context, if it has one.
func (a *app) cluster(flags *genericclioptions.ConfigFlags, label string) (*live.Source, error) {
	options, err := a.liveOptions(flags)
	if err != nil {
		return nil, err
	}
	options.Origin.Label = label
	if loggedIn := a.logins.to(options.Origin.Context); loggedIn != nil {
		return loggedIn.Borrow("", options.Origin)
	}
	if a.unattended || a.isFleet() {
		options.Unattended, options.PluginOutput = true, a.log
	}
	return live.New(options)
}

func (a *app) liveOptions(flags *genericclioptions.ConfigFlags) (live.Options, error) {
	loader := flags.ToRawKubeConfigLoader()
	raw, err := loader.RawConfig()
	if err != nil {
		return live.Options{}, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	name := cmp.Or(*flags.Context, raw.CurrentContext)
	if name != "" && raw.Contexts[name] == nil {
		return live.Options{}, fmt.Errorf("the kubeconfig has no context %q", name)
	}
	config, err := restConfig(flags, name)
	if err != nil {
		return live.Options{}, err
	}
	namespace, _, err := loader.Namespace()
	if err != nil {
		return live.Options{}, err
	}
	config.UserAgent = fmt.Sprintf("limbo/%s (%s/%s)", version(), runtime.GOOS, runtime.GOARCH)
	if a.logPath != "" {
		config.Wrap(func(next http.RoundTripper) http.RoundTripper { return requestLog{next, a.logger()} })
	}
	server := withoutPassword(config.Host)
	origin := model.Origin{
		Context:   cmp.Or(name, server),
		Server:    server,
		Namespace: namespace,
		Flags:     repeatedFlags(flags, name),
		ReadOnly:  a.readOnly,
	}
	return live.Options{Config: config, Origin: origin, Recorder: recorder}, nil
}
