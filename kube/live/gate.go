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
	// Of those, some are kept for a list's later pages, which would each queue behind every other type.
	laterPageSlots = 3
	// slotLease is how long one request may keep others waiting. An API that hangs holds up nothing for longer.
	slotLease = 2 * time.Second
	// skewTolerance covers the Date header's rounding, and its time on the way.
	skewTolerance = 2 * time.Second
)

// gate is the one limiter. Every list, watch start, fetch and write passes through it.
type gate struct {
	next                     http.RoundTripper
	timeout                  time.Duration
	taken, takenByLaterPages chan struct{}
	// fetchCredential is nil without a credential plugin.
	fetchCredential func() error
	// resume is when requests may go again after a 429, and skew the server's clock less ours.
	resume, skew atomic.Int64
}

func newGate(timeout time.Duration) *gate {
	return &gate{
		timeout:           timeout,
		taken:             make(chan struct{}, slots-laterPageSlots),
		takenByLaterPages: make(chan struct{}, laterPageSlots),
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

// isLaterPage is true of whatever a list asks for after its first, small page.
func isLaterPage(request *http.Request) bool {
	query := request.URL.Query()
	limit, _ := strconv.Atoi(query.Get("limit"))
	return query.Has("continue") || limit > firstPage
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
	lane := g.taken
	if isLaterPage(request) {
		lane = g.takenByLaterPages
	}
	select {
	case lane <- struct{}{}:
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
	release := sync.OnceFunc(func() { <-lane })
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
	if err != nil || time.Since(sent) > skewTolerance {
		return
	}
	if skew := time.Until(date.Add(time.Second / 2)); (skew - time.Duration(g.skew.Load())).Abs() > skewTolerance {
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
