package live

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"

	"github.com/limbo/limbo/model"
)

// retryLogin is how soon a plugin that has failed is run again. Some open a browser each time.
const retryLogin = time.Minute

// unattendedLogins numbers the plugins that run unattended.
var unattendedLogins atomic.Int64

// logInUnattended sets a credential plugin up to run with no terminal. It does not run it yet.
func (s *Source) logInUnattended(config *rest.Config, output io.Writer) error {
	plugin := *config.ExecProvider
	config.ExecProvider = &plugin
	plugin.StdinUnavailable = true
	// client-go caches plugins by their settings, and runs each for one caller at a time.
	plugin.StdinUnavailableMessage = fmt.Sprintf("it is one of several contexts (%d)", unattendedLogins.Add(1))
	stderr, err := pipeTo(cmp.Or(output, io.Discard))
	if err != nil {
		return err
	}
	if err := s.setUpPlugin(config, stderr); err != nil {
		return errors.Join(err, stderr.Close())
	}
	login := &unattended{fetch: s.gate.fetchCredential, patience: s.gate.timeout}
	s.gate.fetchCredential, s.plugin = login.await, stderr
	return nil
}

// unattended runs a plugin once at a time. One that fails, or waits for somebody, means that a login is needed.
type unattended struct {
	fetch    func() error
	patience time.Duration

	mu   sync.Mutex
	last *loginAttempt
}

type loginAttempt struct {
	began time.Time
	// err is set before done is closed.
	done chan struct{}
	err  error
}

func (u *unattended) await() error {
	attempt := u.attempt()
	giveUp := time.NewTimer(time.Until(attempt.began.Add(u.patience)))
	defer giveUp.Stop()
	select {
	case <-attempt.done:
		if attempt.err == nil {
			return nil
		}
	case <-giveUp.C:
	}
	return model.ErrLoginNeeded
}

// attempt returns the one that is under way or has just failed, or else starts one.
func (u *unattended) attempt() *loginAttempt {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.last != nil && u.last.stands() {
		return u.last
	}
	attempt := &loginAttempt{began: time.Now(), done: make(chan struct{})}
	go func() {
		attempt.err = u.fetch()
		close(attempt.done)
	}()
	u.last = attempt
	return attempt
}

func (a *loginAttempt) stands() bool {
	select {
	case <-a.done:
		return a.err != nil && time.Since(a.began) < retryLogin
	default:
		return true
	}
}
