package kubetest

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
)

// Fault answers a request in the server's place, or passes it on.
type Fault func(w http.ResponseWriter, r *http.Request, server http.Handler)

// Proxy stands between limbo and the API server, on 127.0.0.1, to make things go wrong.
type Proxy struct {
	// Address is what to dial in place of the server's.
	Address string

	fault atomic.Pointer[Fault]
	mu    sync.Mutex
	conns []*conn
}

// Proxy starts one that passes everything on, until it is given a Fault.
func (p *Plane) Proxy(t T) *Proxy {
	t.Helper()
	silent := log.New(io.Discard, "", 0)
	forward := &httputil.ReverseProxy{
		Rewrite:       func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "https", Host: p.Address}) },
		Transport:     must(rest.TransportFor(rest.AnonymousClientConfig(p.Config())))(t),
		FlushInterval: -1, ErrorLog: silent,
	}
	proxy := &Proxy{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := proxy.fault.Load(); fault != nil && *fault != nil {
			(*fault)(w, r, forward)
		} else {
			forward.ServeHTTP(w, r)
		}
	}))
	server.EnableHTTP2, server.Config.ErrorLog, server.Listener = true, silent, listener{server.Listener, proxy}
	server.StartTLS()
	t.Cleanup(func() {
		_ = server.Config.Close()
		proxy.Cut()
	})
	proxy.Address = server.Listener.Addr().String()
	return proxy
}

// Inject sets the Fault for requests from now on. Nil ends it.
func (p *Proxy) Inject(fault Fault) { p.fault.Store(&fault) }

// Cut closes every connection.
func (p *Proxy) Cut() { p.each(func(c *conn) { _ = c.Close() }) }

// Silence has every open connection lose all that is sent on it, and stay open.
func (p *Proxy) Silence() { p.each(func(c *conn) { c.silent.Store(true) }) }

func (p *Proxy) each(do func(*conn)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.conns {
		do(c)
	}
}

type listener struct {
	net.Listener
	proxy *Proxy
}

func (l listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &conn{Conn: accepted}
	l.proxy.mu.Lock()
	defer l.proxy.mu.Unlock()
	l.proxy.conns = append(l.proxy.conns, c)
	return c, nil
}

type conn struct {
	net.Conn
	silent atomic.Bool
}

func (c *conn) Write(data []byte) (int, error) {
	if c.silent.Load() {
		return len(data), nil
	}
	return c.Conn.Write(data)
}

// ShiftClock is a Fault that has the server's clock, as its Date header shows it, run ahead.
func ShiftClock(by time.Duration) Fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		// The proxy adds the server's own header after this one, and a client reads the first.
		w.Header().Set("Date", time.Now().Add(by).UTC().Format(http.TimeFormat))
		server.ServeHTTP(w, r)
	}
}
