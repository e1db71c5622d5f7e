package engine_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

// longList has a deletion on the first page of ConfigMaps, and one on the second.
func longList(t *testing.T, namespace string) *rig {
	r := newRig(t, shared(t), namespace)
	var filler strings.Builder
	for i := range 520 {
		fmt.Fprintf(&filler, "\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: filler-%d}}", i)
	}
	r.client.Create(namespace, filler.String())
	stick(r.client, namespace, "a-first", "z-last")
	return r
}

// onWholeLists passes on to a Fault the request that follows a first page, and asks for the list from its start.
func onWholeLists(fault kubetest.Fault) kubetest.Fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		query := r.URL.Query()
		if isOf("configmaps", r) && query.Has("limit") && query.Get("limit") != "500" && !query.Has("continue") {
			fault(w, r, server)
		} else {
			server.ServeHTTP(w, r)
		}
	}
}

func TestWhatGoesBetweenTheFirstPageAndTheWholeListLeavesNoRow(t *testing.T) {
	t.Parallel()
	r := longList(t, "one-page")
	asked, released := make(chan struct{}, 1), make(chan struct{})
	r.proxy.Inject(onWholeLists(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		select {
		case asked <- struct{}{}:
		default:
		}
		<-released
		server.ServeHTTP(w, request)
	}))
	r.follow("one-page")
	kubetest.Eventually(t, "the whole list is asked for", func() bool { return len(asked) > 0 })
	r.until("it shows the first page's deletion", func(report *model.Report) bool { return len(report.Deletions) == 1 })
	r.client.Patch("configmap one-page/a-first", "metadata: {finalizers: []}")
	close(released)
	r.shows("z-last")
}

func TestAListThatCannotBeHadWholeIsReadInPages(t *testing.T) {
	t.Parallel()
	r := longList(t, "many-pages")
	var refused atomic.Bool
	r.proxy.Inject(onWholeLists(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		refused.Store(true)
		w.WriteHeader(http.StatusRequestEntityTooLarge)
	}))
	r.follow("many-pages").shows("a-first", "z-last")
	if !refused.Load() {
		t.Error("the whole list was never asked for")
	}
}
