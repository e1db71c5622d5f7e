package cmd

import (
	"cmp"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime"
	"time"

	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/utils/clock"

	"github.com/limbo/limbo/kube/dump"
	"github.com/limbo/limbo/kube/engine"
	"github.com/limbo/limbo/kube/live"
	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/record"
)

var recorder = record.Recorder{Annotations: Systems.Annotations()}

// open returns a Monitor on what the flags name. It lasts until the command has ended, so
// that an interrupt does not cut off the reading back of a write.
func (a *app) open() (model.Monitor, error) {
	source, err := a.source(a.kube, nil)
	if err != nil {
		return nil, err
	}
	monitor := a.engine(source)
	a.closers = append(a.closers, monitor)
	return monitor, nil
}

func (a *app) engine(source model.Source) model.Monitor {
	return engine.New(engine.Options{
		Source: source, Planner: a.planner, Journal: a.journal, Helm: a.uninstall, Clock: clock.RealClock{},
	})
}

// focus is the namespace of a list or the dashboard, or nothing for all.
func (a *app) focus(monitor model.Monitor) model.Focus {
	return model.Focus{Namespace: cmp.Or(*a.kube.Namespace, monitor.Origin().Extent)}
}

func (a *app) source(flags *genericclioptions.ConfigFlags, pluginOutput io.Writer) (model.Source, error) {
	if !a.offline() {
		return a.cluster(flags, pluginOutput)
	}
	if a.dump != nil {
		return a.dump, nil
	}
	options := dump.Options{Recorder: recorder, ReadOnly: a.readOnly}
	var source *dump.Source
	var err error
	if a.now != "" {
		if options.Now, err = time.Parse(time.RFC3339, a.now); err != nil {
			return nil, fmt.Errorf("--now takes a time such as 2026-12-25T12:00:00Z, not %q", a.now)
		}
	}
	switch {
	case a.demo:
		source, err = dump.Demo(options)
	case a.from == "-":
		source, err = dump.Read("stdin", a.In, options)
	default:
		source, err = dump.Open(a.from, options)
	}
	if err == nil {
		a.dump = source
	}
	return a.dump, err
}

func (a *app) cluster(flags *genericclioptions.ConfigFlags, pluginOutput io.Writer) (model.Source, error) {
	loader := flags.ToRawKubeConfigLoader()
	raw, err := loader.RawConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	name := cmp.Or(*flags.Context, raw.CurrentContext)
	if name != "" && raw.Contexts[name] == nil {
		return nil, fmt.Errorf("the kubeconfig has no context %q", name)
	}
	config, err := restConfig(flags, name)
	if err != nil {
		return nil, err
	}
	namespace, _, err := loader.Namespace()
	if err != nil {
		return nil, err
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
	source, err := live.New(live.Options{Config: config, Origin: origin, Recorder: recorder, PluginOutput: pluginOutput})
	if err != nil {
		return nil, err
	}
	return source, nil
}

// requestLog logs no header and no body, since either can hold a secret.
type requestLog struct {
	next http.RoundTripper
	log  *slog.Logger
}

// WrappedRoundTripper lets client-go reach the connections, to close them.
func (l requestLog) WrappedRoundTripper() http.RoundTripper { return l.next }

func (l requestLog) RoundTrip(request *http.Request) (*http.Response, error) {
	began := time.Now()
	response, err := l.next.RoundTrip(request)
	if err != nil {
		l.log.Warn(request.Method, "uri", request.URL.RequestURI(), "error", err)
	} else {
		l.log.Info(request.Method, "uri", request.URL.RequestURI(), "status", response.StatusCode, "took", time.Since(began))
	}
	return response, err
}
