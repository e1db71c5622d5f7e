package live

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	utilnet "k8s.io/apimachinery/pkg/util/net"
)

const (
	// slots is how many requests may be under way at once.
	slots = 16
	// slotLease is how long one request may keep others waiting. An API that hangs holds up nothing for longer.
	slotLease = 2 * time.Second
	// skewTolerance covers the Date header's rounding, and its time on the way.
	skewTolerance = 2 * time.Second
)

// gate is the one limiter. Every list, watch start, fetch and write passes through it.
type gate struct {
	next    http.RoundTripper
	timeout time.Duration
	taken   chan struct{}
	// turnstile lets only one request that is not urgent wait for a slot, so that urgent ones pass all the others.
	turnstile chan struct{}
	// fetchCredential is nil without a credential plugin.
	fetchCredential func() error
	// resume is when requests may go again after a 429, and skew the server's clock less ours.
	resume, skew atomic.Int64
}

func newGate(timeout time.Duration) *gate {
	return &gate{
		timeout:   timeout,
		taken:     make(chan struct{}, slots),
		turnstile: make(chan struct{}, 1),
	}
}

func (g *gate) now() time.Time { return time.Now().Add(time.Duration(g.skew.Load())) }

// heldFor is how much longer requests wait, after a 429.
func (g *gate) heldFor() time.Duration { return time.Until(time.Unix(0, g.resume.Load())) }

// RoundTrip hides from client-go what it would retry ten times in silence: a 429, for minutes in
// all, and a watch that fails to start, while limbo believes itself current.
func (g *gate) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := g.pass(request)
	switch {
	case isWatch(request) && (utilnet.IsProbableEOF(err) || utilnet.IsTimeout(err)):
		return nil, errCut
	case err == nil && (isWatch(request) || response.StatusCode == http.StatusTooManyRequests):
		response.Header.Del("Retry-After")
	}
	return response, err
}

func isWatch(request *http.Request) bool { return request.URL.Query().Get("watch") == "true" }

type urgentKey struct{}

// urgent marks requests that further ones depend on, and which must therefore not queue behind every type.
func urgent(ctx context.Context) context.Context { return context.WithValue(ctx, urgentKey{}, true) }

func (g *gate) takeSlot(ctx context.Context) error {
	if ctx.Value(urgentKey{}) == nil {
		if err := enter(ctx, g.turnstile); err != nil {
			return err
		}
		defer func() { <-g.turnstile }()
	}
	return enter(ctx, g.taken)
}

func enter(ctx context.Context, room chan<- struct{}) error {
	select {
	case room <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// awaitLogin keeps a slow login, or a person at its prompt, from counting as a server that does not answer.
func (g *gate) awaitLogin(ctx context.Context) error {
	if g.fetchCredential == nil {
		return nil
	}
	fetched := make(chan error, 1)
	go func() { fetched <- g.fetchCredential() }()
	select {
	case err := <-fetched:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g *gate) pass(request *http.Request) (*http.Response, error) {
	if err := g.awaitLogin(request.Context()); err != nil {
		return nil, err
	}
	if err := g.takeSlot(request.Context()); err != nil {
		return nil, err
	}
	release := sync.OnceFunc(func() { <-g.taken })
	if !pause(request.Context(), g.heldFor()) {
		release()
		return nil, request.Context().Err()
	}

	ctx, cancel := context.WithCancelCause(request.Context())
	lease := time.AfterFunc(slotLease, release)
	timeout := time.AfterFunc(g.timeout, func() { cancel(fmt.Errorf("no answer within %s", g.timeout)) })
	leave := func() {
		lease.Stop()
		timeout.Stop()
		release()
	}
	sent := time.Now()
	response, err := g.next.RoundTrip(request.WithContext(ctx))
	if err != nil {
		leave()
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		cancel(nil)
		return nil, err
	}
	g.readClock(response, sent)
	if response.StatusCode == http.StatusTooManyRequests {
		g.backOff(response)
	}
	if isWatch(request) && response.StatusCode == http.StatusOK {
		leave()
	}
	response.Body = closing{response.Body, func() { leave(); cancel(nil) }}
	return response, nil
}

// readClock keeps a local clock that is off from making deletions look stuck, or Leases stale.
func (g *gate) readClock(response *http.Response, sent time.Time) {
	date, err := http.ParseTime(response.Header.Get("Date"))
	if err != nil {
		return
	}
	// The server read its clock at some time since the request was sent, so a slow answer shows only a larger skew.
	skew, doubt := time.Until(date.Add(time.Second/2)), max(skewTolerance, time.Since(sent)+time.Second)
	if (skew - time.Duration(g.skew.Load())).Abs() > doubt {
		g.skew.Store(int64(skew))
	}
}

// backOff holds every request back when the server is busy. A 429 about one type's storage
// says nothing of the others.
func (g *gate) backOff(response *http.Response) {
	text, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	_ = response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(text))
	if !bytes.Contains(text, []byte("initializing")) {
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
		g.resume.Store(time.Now().Add(time.Duration(min(max(seconds, 1), 30)) * time.Second).UnixNano())
	}
}

type closing struct {
	io.ReadCloser
	done func()
}

func (c closing) Close() error {
	defer c.done()
	return c.ReadCloser.Close()
}
