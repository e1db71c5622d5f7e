package kubetest

import (
	"fmt"
	"os"
	"slices"
	"sync"
)

// Program is the T of something that is not one test: a command, or a whole package's tests.
type Program struct {
	mu       sync.Mutex
	cleanups []func()
}

// Helper implements T.
func (*Program) Helper() {}

// Fatalf implements T. It cleans up, and ends the process.
func (p *Program) Fatalf(format string, args ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", args...)
	p.Exit(1)
}

// Skipf implements T. A program has nothing to go on to.
func (p *Program) Skipf(format string, args ...any) { p.Fatalf(format, args...) }

// Cleanup implements T.
func (p *Program) Cleanup(cleanup func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cleanups = append(p.cleanups, cleanup)
}

// Check ends the process on an error.
func (p *Program) Check(err error) { check(p, err) }

// Exit cleans up, last things first, and ends the process.
func (p *Program) Exit(code int) {
	p.mu.Lock()
	for _, cleanup := range slices.Backward(p.cleanups) {
		cleanup()
	}
	os.Exit(code)
}

// Shared returns a control plane that is started when a test first asks for it, and lasts until Exit.
func (p *Program) Shared(options Options) func(T) *Plane {
	start := sync.OnceValue(func() *Plane { return Start(p, options) })
	return func(t T) *Plane {
		t.Helper()
		Bin(t)
		return start()
	}
}
