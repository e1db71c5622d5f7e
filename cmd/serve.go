package cmd

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/limbo/limbo/kube/metrics"
	"github.com/limbo/limbo/model"
)

func (a *app) serveCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use:     "serve",
		GroupID: groupLook,
		Args:    cobra.NoArgs,
		Short:   "Serve metrics of what is stuck and why, for Prometheus; it never writes",
		Example: `  limbo serve
  # Several clusters, from outside them
  limbo serve --contexts 'prod-*'`,
		RunE: func(command *cobra.Command, _ []string) error { return a.serve(command.Context(), address) },
	}
	command.Flags().StringVar(&address, "listen", "127.0.0.1:9464", "The address of /metrics, /healthz and /readyz")
	a.addFleetFlags(command)
	return command
}

// serve returns nil once the context has ended.
func (a *app) serve(ctx context.Context, address string) error {
	a.readOnly, a.unattended = true, true
	monitor, err := a.open()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	exporter := metrics.New(monitor.Origin(), contextLabel(monitor.Origin()))
	server := &http.Server{
		Handler:           exporter.Handler(),
		ReadHeaderTimeout: 10 * time.Second,
		WriteTimeout:      time.Minute,
		IdleTimeout:       5 * time.Minute,
	}
	a.remark("Serving http://" + listener.Addr().String() + "/metrics")
	a.endsByItself.Store(true)

	ctx, stop := context.WithCancelCause(ctx)
	go func() { stop(serveError{server.Serve(listener)}) }()
	// A diagnosis that is under way must not hold up the end.
	go func() {
		var sight sightLog
		for report, changed := range a.follow(ctx, monitor) {
			exporter.Update(report, changed)
			if ctx.Err() == nil {
				sight.note(a, report)
			}
		}
	}()
	<-ctx.Done()
	if failed := (serveError{}); errors.As(context.Cause(ctx), &failed) {
		return failed
	}
	// A scrape that is cut off is tried again, so the time for it is short, and running out of it is no failure.
	grace, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	_ = server.Shutdown(grace)
	return nil
}

// serveError tells the server's own failure from an interrupt.
type serveError struct{ error }

// contextLabel names a context that is open by itself, in a way that an alert can turn into a command.
func contextLabel(origin model.Origin) string {
	if !origin.Flags.Has("context") && !origin.Flags.Has("server") {
		return "in-cluster"
	}
	return origin.Context
}
