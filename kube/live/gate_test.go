package live

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestAnUrgentRequestPassesTheQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := newGate(time.Minute)
		admitted := make(chan string, 2*slots)
		send := func(ctx context.Context, name string) {
			go func() {
				if g.takeSlot(ctx) == nil {
					admitted <- name
				}
			}()
			synctest.Wait()
		}
		for range slots {
			send(t.Context(), "early")
			<-admitted
		}
		cancelled, cancel := context.WithCancel(t.Context())
		send(cancelled, "cancelled")
		for _, name := range []string{"first", "second", "third"} {
			send(t.Context(), name)
		}
		cancel()
		synctest.Wait()
		send(urgent(t.Context()), "urgent")
		if len(admitted) > 0 {
			t.Fatalf("%s has a slot beyond the %d", <-admitted, slots)
		}

		var order []string
		for range 4 {
			<-g.taken
			order = append(order, <-admitted)
			synctest.Wait()
		}
		if want := []string{"first", "urgent", "second", "third"}; !slices.Equal(order, want) {
			t.Errorf("the order is %v, not %v", order, want)
		}
	})
}
