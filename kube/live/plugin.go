package live

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"time"

	// This registers the oidc auth provider, and the messages for those that were removed.
	_ "k8s.io/client-go/plugin/pkg/client/auth"
	"k8s.io/client-go/rest"
)

// logIn runs a credential plugin while it can use the terminal, and then cuts it off from it.
func (s *Source) logIn(config *rest.Config, later io.Writer) error {
	plugin := *config.ExecProvider
	config.ExecProvider = &plugin
	// client-go caches plugins by their settings, so a message of its own gets this one a fresh start.
	plugin.StdinUnavailableMessage = fmt.Sprintf("the dashboard has had the terminal since %s; "+
		"use :ctx to log in again", time.Now().Format("15:04:05.000"))
	output := &switchable{}
	output.Store(new(io.Writer(terminal)))
	stderr, err := pipeTo(output)
	if err != nil {
		return err
	}
	err = s.setUpPlugin(config, stderr)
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

var (
	terminal = os.Stderr
	// settingUp guards os.Stderr while a plugin is set up.
	settingUp sync.Mutex
)

// setUpPlugin swaps the process's stderr, since client-go always runs a plugin with the one that it found at first.
func (s *Source) setUpPlugin(config *rest.Config, stderr *os.File) error {
	settingUp.Lock()
	defer settingUp.Unlock()
	os.Stderr = stderr
	defer func() { os.Stderr = terminal }()
	return s.setTransport(config)
}

func pipeTo(output io.Writer) (*os.File, error) {
	printed, pipe, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	go func() {
		defer printed.Close()
		_, _ = io.Copy(output, printed)
	}()
	return pipe, nil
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
