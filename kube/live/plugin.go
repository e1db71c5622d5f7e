package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	// Some kubeconfigs still name an auth provider.
	_ "k8s.io/client-go/plugin/pkg/client/auth"
	"k8s.io/client-go/rest"
)

// logIn runs a credential plugin while it can use the terminal, and then cuts it off from it.
// client-go runs the plugin again when its credential expires, always with the stderr that
// the process had when the plugin was first set up.
func logIn(config *rest.Config, later io.Writer) (http.RoundTripper, io.Closer, error) {
	plugin := *config.ExecProvider
	config.ExecProvider = &plugin
	// client-go caches plugins by their settings, so a message of its own gets this one a fresh start.
	plugin.StdinUnavailableMessage = fmt.Sprintf("the dashboard has had the terminal since %s; "+
		"use :ctx to log in again", time.Now().Format("15:04:05.000"))

	printed, stderr, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	terminal := os.Stderr
	output := &switchable{}
	output.Store(new(io.Writer(terminal)))
	go func() {
		defer printed.Close()
		_, _ = io.Copy(output, printed)
	}()
	os.Stderr = stderr
	transport, err := rest.TransportFor(config)
	os.Stderr = terminal
	if err == nil {
		err = runPlugin(config)
	}
	if err != nil {
		return nil, nil, errors.Join(err, stderr.Close())
	}
	// The plugin reads this each time that it is run.
	plugin.StdinUnavailable = true
	output.Store(&later)
	return transport, stderr, nil
}

// runPlugin has the credential fetched, for a request that is not sent.
func runPlugin(config *rest.Config) error {
	transport, err := rest.HTTPWrappersForConfig(config, nowhere{})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet, "/", nil)
	if err != nil {
		return err
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// nowhere answers a request without sending it.
type nowhere struct{}

func (nowhere) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

type switchable struct{ atomic.Pointer[io.Writer] }

func (s *switchable) Write(data []byte) (int, error) { return (*s.Load()).Write(data) }
