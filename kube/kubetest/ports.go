package kubetest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"sync/atomic"
)

// These ports are below those that Linux and macOS pick themselves, so no other socket is given one
// before its server listens, or while that restarts.
const firstPort, portCount = 20000, 12000

var (
	// portOffset keeps two processes apart.
	portOffset = rand.Int64N(portCount)
	portsTried atomic.Int64
)

// FreeAddress returns one on 127.0.0.1 that nothing listens on, and that it has not returned before.
func FreeAddress(t T) string {
	for tried := portsTried.Add(1); tried <= portCount; tried = portsTried.Add(1) {
		address := fmt.Sprint("127.0.0.1:", firstPort+(portOffset+tried)%portCount)
		if listener, err := net.Listen("tcp", address); err == nil {
			check(t, listener.Close())
			return address
		}
	}
	t.Fatalf("no port from %d to %d is free", firstPort, firstPort+portCount-1)
	return ""
}
