package engine

import "sync"

// workers counts goroutines, so that Close can wait for them. Unlike a sync.WaitGroup, it lets one
// start during the wait.
type workers struct {
	mu      sync.Mutex
	running int
	waiting []chan struct{}
}

func (w *workers) start(work func()) {
	w.add(1)
	go func() {
		defer w.add(-1)
		work()
	}()
}

func (w *workers) add(delta int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.running += delta
	if w.running > 0 {
		return
	}
	for _, finished := range w.waiting {
		close(finished)
	}
	w.waiting = nil
}

// finish returns a channel that is closed once no goroutine is running.
func (w *workers) finish() <-chan struct{} {
	finished := make(chan struct{})
	w.mu.Lock()
	w.waiting = append(w.waiting, finished)
	w.mu.Unlock()
	w.add(0)
	return finished
}
