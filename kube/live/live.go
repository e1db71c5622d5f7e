// Package live is the Source that is an API server.
package live

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/limbo/limbo/model"
	"github.com/limbo/limbo/model/patch"
	"github.com/limbo/limbo/model/record"
)

// defaultTimeout bounds one request, when --request-timeout does not.
const defaultTimeout = 15 * time.Second

// Options says what to connect to.
type Options struct {
	Config   *rest.Config
	Origin   model.Origin
	Recorder record.Recorder
	// PluginOutput, if set, means that a dashboard is about to take the terminal. A credential
	// plugin is then run at once, while it can still prompt; what it prints later goes here.
	PluginOutput io.Writer
	// Unattended means that a credential plugin never gets the terminal, nor holds up a request for long.
	Unattended bool
}

// Source implements model.Source.
type Source struct {
	origin   model.Origin
	recorder record.Recorder
	config   *rest.Config
	gate     *gate
	// The first four can only read. previews can only send dry runs.
	discovery        *discovery.DiscoveryClient
	metadata         metadata.Interface
	dynamic          dynamic.Interface
	reads            rest.Interface
	previews, writes rest.Interface

	plugin io.Closer
	// borrowed says that the connections are another Source's.
	borrowed bool
	// onlyLists says that one object could last be listed, and not got.
	onlyLists atomic.Bool
	// minor is the server's minor version, once discovery has found it.
	minor atomic.Int64
}

// New sends nothing to the server.
func New(options Options) (*Source, error) {
	config := rest.CopyConfig(options.Config)
	s := &Source{origin: options.Origin, recorder: options.Recorder, gate: newGate(cmp.Or(config.Timeout, defaultTimeout))}
	// The gate paces and bounds each request. client-go's own timeout would cut watches too.
	config.Timeout, config.QPS, config.WarningHandler = 0, -1, rest.NoWarnings{}
	noticeSilenceSooner()

	if config.ExecProvider != nil && options.Unattended {
		if err := s.logInUnattended(config, options.PluginOutput); err != nil {
			return nil, err
		}
	} else if config.ExecProvider != nil && options.PluginOutput != nil {
		if err := s.logIn(config, options.PluginOutput); err != nil {
			return nil, fmt.Errorf("cannot log in to context %q: %w", s.origin.Context, err)
		}
	} else if err := s.setTransport(config); err != nil {
		return nil, err
	}
	return s, s.setClients(config)
}

// Borrow returns a Source that uses this one's connections and login, for the API under a path of its server.
func (s *Source) Borrow(path string, origin model.Origin) (*Source, error) {
	config := rest.CopyConfig(s.config)
	config.Host = strings.TrimSuffix(config.Host, "/") + path
	other := &Source{origin: origin, recorder: s.recorder, gate: newGate(s.gate.timeout), borrowed: true}
	other.gate.next, other.gate.fetchCredential = s.gate.next, s.gate.fetchCredential
	return other, other.setClients(config)
}

func (s *Source) setClients(config *rest.Config) error {
	s.config = config
	client := func(may permission) *http.Client {
		if s.origin.ReadOnly {
			may = mayRead
		}
		// A redirect would take the credentials somewhere other than the cluster.
		stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		return &http.Client{Transport: guard{may, s.gate}, CheckRedirect: stay}
	}
	var errs [6]error
	s.discovery, errs[0] = discovery.NewDiscoveryClientForConfigAndClient(config, client(mayRead))
	s.metadata, errs[1] = metadata.NewForConfigAndClient(config, client(mayRead))
	s.dynamic, errs[2] = dynamic.NewForConfigAndClient(config, client(mayRead))
	s.previews, errs[3] = rest.UnversionedRESTClientForConfigAndClient(dynamic.ConfigFor(config), client(mayDryRun))
	s.writes, errs[4] = rest.UnversionedRESTClientForConfigAndClient(dynamic.ConfigFor(config), client(mayWrite))
	s.reads, errs[5] = rest.UnversionedRESTClientForConfigAndClient(metadata.ConfigFor(config), client(mayRead))
	return cmp.Or(errs[:]...)
}

func (s *Source) setTransport(config *rest.Config) (err error) {
	s.gate.next, err = rest.TransportFor(config)
	if err == nil && config.ExecProvider != nil {
		s.gate.fetchCredential, err = credentialFetcher(config)
	}
	return err
}

// noticeSilenceSooner has a dead HTTP/2 connection found in 10 s and not 45. client-go takes
// these two settings only from the environment.
func noticeSilenceSooner() {
	for _, name := range []string{"HTTP2_READ_IDLE_TIMEOUT_SECONDS", "HTTP2_PING_TIMEOUT_SECONDS"} {
		if os.Getenv(name) == "" {
			_ = os.Setenv(name, "5")
		}
	}
}

// Origin implements model.Source.
func (s *Source) Origin() model.Origin { return s.origin }

// Now implements model.Source.
func (s *Source) Now() time.Time { return s.gate.now() }

// Close drops the connections that are no longer used.
func (s *Source) Close() error {
	if !s.borrowed {
		utilnet.CloseIdleConnectionsFor(s.gate.next)
	}
	if s.plugin != nil {
		return s.plugin.Close()
	}
	return nil
}

// explain gives an error its class, and words a failure to connect without the request's URL.
func (s *Source) explain(err error) error {
	var transport *url.Error
	switch {
	case err == nil:
		return nil
	case errors.Is(err, model.ErrReadOnly):
		return model.ErrReadOnly
	case errors.Is(err, model.ErrLoginNeeded):
		return model.ErrLoginNeeded
	case errors.Is(err, model.ErrReplaced), errors.Is(err, patch.ErrChanged):
		return err
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("the server refused the credentials of context %q", s.origin.Context)
	case apierrors.IsForbidden(err):
		return model.Classify(model.ErrForbidden, err.Error())
	case apierrors.IsNotFound(err):
		return model.Classify(model.ErrNotFound, err.Error())
	case errors.As(err, &transport):
		return model.Classify(model.ErrNoAnswer, fmt.Sprintf("cannot reach %s: %v", s.origin.Server, transport.Err))
	case !isVerdict(err):
		return model.Classify(model.ErrNoAnswer, err.Error())
	}
	return err
}

// isVerdict reports whether the server itself answered, and had finished with the request.
func isVerdict(err error) bool {
	var status apierrors.APIStatus
	if !errors.As(err, &status) {
		return false
	}
	byProxy := isServerError(err) && apierrors.IsUnexpectedServerError(err)
	return !byProxy && !apierrors.IsTimeout(err) && !apierrors.IsServerTimeout(err)
}
