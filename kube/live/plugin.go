package live

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"sync/atomic"
	"time"

	// This registers the oidc auth provider, and the messages for those that were removed.
	_ "k8s.io/client-go/plugin/pkg/client/auth"
	"k8s.io/client-go/rest"
)

// logIn runs a credential plugin while it can use the terminal, and then cuts it off from it.
// client-go runs the plugin again when its credential expires, always with the stderr that
// the process had when the plugin was first set up.
func (s *Source) logIn(config *rest.Config, later io.Writer) error {
	plugin := *config.ExecProvider
	config.ExecProvider = &plugin
	// client-go caches plugins by their settings, so a message of its own gets this one a fresh start.
	plugin.StdinUnavailableMessage = fmt.Sprintf("the dashboard has had the terminal since %s; "+
		"use :ctx to log in again", time.Now().Format("15:04:05.000"))
	printed, stderr, err := os.Pipe()
	if err != nil {
		return err
	}
	terminal := os.Stderr
	output := &switchable{}
	output.Store(new(io.Writer(terminal)))
	go func() {
		defer printed.Close()
		_, _ = io.Copy(output, printed)
	}()
	os.Stderr = stderr
	err = s.setTransport(config)
	os.Stderr = terminal
	if err == nil {
		err = s.gate.fetchCredential()
	}
	if err != nil {
		return errors.Join(err, stderr.Close())
	}
	// The plugin reads this each time that it is run.
	plugin.StdinUnavailable = true
	output.Store(&later)
	s.plugin = stderr
	return nil
}

// credentialFetcher returns a function that runs the plugin, unless its last credential is still good.
// client-go does so only inside a request, so this makes one that is not sent.
func credentialFetcher(config *rest.Config) (func() error, error) {
	unlogged := *config
	unlogged.WrapTransport = nil
	transport, err := rest.HTTPWrappersForConfig(&unlogged, nowhere{})
	return func() error {
		response, err := transport.RoundTrip(&http.Request{URL: &url.URL{}, Header: http.Header{}})
		if err != nil {
			return err
		}
		return response.Body.Close()
	}, err
}

// nowhere answers a request without sending it.
type nowhere struct{}

func (nowhere) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}

type switchable struct{ atomic.Pointer[io.Writer] }

func (s *switchable) Write(data []byte) (int, error) { return (*s.Load()).Write(data) }
