package engine_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

// These tests hold limbo to the finer points of listing and watching.

func isOf(resource string, r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/"+resource) }

// counted passes everything on to a Fault, and counts the lists and the watches of one resource.
type counted struct{ lists, watches atomic.Int64 }

func (c *counted) of(resource string, fault kubetest.Fault) kubetest.Fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		switch {
		case !isOf(resource, r):
			server.ServeHTTP(w, r)
			return
		case isWatch(r):
			c.watches.Add(1)
		default:
			c.lists.Add(1)
		}
		fault(w, r, server)
	}
}

func onWatches(fault kubetest.Fault) kubetest.Fault {
	return func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		if isWatch(r) {
			fault(w, r, server)
		} else {
			server.ServeHTTP(w, r)
		}
	}
}

func pass(w http.ResponseWriter, r *http.Request, server http.Handler) { server.ServeHTTP(w, r) }

// The server accepts a watch from a resourceVersion that it has not reached, and sends it nothing.
func TestEtcdIsRestoredFromABackup(t *testing.T) {
	t.Parallel()
	plane := kubetest.Start(t, kubetest.Options{Bare: true})
	r := newRig(t, plane, "restore")
	r.proxy.Address = plane.Address
	stick(r.client, "restore", "older")
	restore := plane.Backup(t)
	for i := range 100 {
		r.client.Patch("configmap restore/older", fmt.Sprintf("data: {revision: r%d}", i))
	}
	stick(r.client, "restore", "younger")
	r.follow("restore").shows("older", "younger")
	restore()
	r.shows("older")
}

func TestABusyServerIsNotAskedForNewLists(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "patient")
	var requests counted
	r.proxy.Inject(requests.of("configmaps", onWatches(refuse(http.StatusTooManyRequests))))
	r.follow("patient").until("it has said that it is stale", func(*model.Report) bool { return r.wasStale.Load() })
	if refused := requests.watches.Load(); refused > 5 {
		t.Errorf("it passed for current through %d refusals", refused)
	}
	stick(r.client, "patient", "begins")
	r.proxy.Inject(requests.of("configmaps", pass))
	r.shows("begins")
	if lists := requests.lists.Load(); lists != 1 {
		t.Errorf("it listed %d times", lists)
	}
}

// unready is how a server answers for ever when it cannot fill its cache of a type.
func unready(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After", "30")
	w.WriteHeader(http.StatusTooManyRequests)
	_, _ = io.WriteString(
		w,
		`{"apiVersion":"v1","kind":"Status","status":"Failure","reason":"TooManyRequests","code":429,`+
			`"message":"storage is (re)initializing","details":{"retryAfterSeconds":30}}`,
	)
}

func TestATypeThatCannotBeWatchedForItsCacheIsListed(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "uncached")
	var requests counted
	r.proxy.Inject(requests.of("configmaps", onWatches(unready)))
	r.follow("uncached").until("it has said that it is stale", func(*model.Report) bool { return r.wasStale.Load() })
	if refused := requests.watches.Load(); refused != 1 {
		t.Errorf("it passed for current through %d long waits", refused)
	}
	stick(r.client, "uncached", "begins")
	r.until("it shows the deletion", func(report *model.Report) bool { return len(report.Deletions) == 1 })
}

// A server that has just started refuses everyone until it has read its RBAC.
func TestARefusalAfterALongOutageLosesNoRow(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "starting")
	stick(r.client, "starting", "stays")
	r.follow("starting").shows("stays")
	var requests counted
	var lost atomic.Bool
	r.proxy.Inject(requests.of("configmaps", func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		lost.Store(lost.Load() || len(r.latest.Load().Deletions) == 0)
		switch lists := requests.lists.Load(); {
		case lists <= 6:
			refuse(http.StatusUnauthorized)(w, request, server)
		case lists == 7:
			refuse(http.StatusForbidden)(w, request, server)
		default:
			server.ServeHTTP(w, request)
		}
	}))
	r.proxy.Cut()
	r.until("it has listed again", func(*model.Report) bool { return requests.lists.Load() > 7 })
	if r.shows("stays"); lost.Load() {
		t.Error("the row was dropped on the way")
	}
}

func TestARightThatStaysLostIsAGap(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "revoked")
	stick(r.client, "revoked", "hidden")
	r.follow("revoked").shows("hidden")
	r.proxy.Inject(new(counted).of("configmaps", refuse(http.StatusForbidden)))
	r.proxy.Cut()
	r.shows()
	if gaps := r.latest.Load().Gaps; len(gaps) != 1 || gaps[0].Resource != "configmaps" || !gaps[0].Forbidden {
		t.Errorf("got %+v", gaps)
	}
}

func TestATypeThatNeverBecomesReadyIsAGap(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "unready")
	var requests counted
	r.proxy.Inject(requests.of("widgets", unready))
	report, err := start(t, r.config()).Report(t.Context(), model.Focus{Namespace: "unready"})
	if err != nil || len(report.Gaps) != 1 || !strings.Contains(report.Gaps[0].Error, "initializing") ||
		requests.lists.Load() != 1 {
		t.Fatalf("got %+v and %v, after %d lists", report, err, requests.lists.Load())
	}
}

func TestAWriteGivesUpOnAServerThatStaysBusy(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "swamped")
	stick(r.client, "swamped", "held")
	var patches atomic.Int64
	r.proxy.Inject(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if request.Method == http.MethodPatch && !request.URL.Query().Has("dryRun") {
			patches.Add(1)
			refuse(http.StatusTooManyRequests)(w, request, server)
		} else {
			server.ServeHTTP(w, request)
		}
	})
	config := r.config()
	config.Timeout = 10 * time.Second
	e := start(t, config)
	intent := model.Intent{
		Action:    model.ActionFinalize,
		Targets:   []model.Ref{refOf(r.client.Get("configmap swamped/held"))},
		Finalizer: "example.com/hold",
	}
	outcomes := mustApply(t, e, mustPlan(t, e, intent))
	if outcomes[0].Result != model.ResultRefused || patches.Load() < 2 || patches.Load() > 11 {
		t.Errorf("got %+v, after %d attempts", outcomes, patches.Load())
	}
}

// Without aggregated discovery each group is a request, and client-go reports its failure as that of the group.
func TestABusyMomentInOlderDiscoveryLosesNoGroup(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "legacy")
	var refused atomic.Bool
	r.proxy.Inject(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if strings.Contains(request.Header.Get("Accept"), "apidiscovery") {
			request.Header.Set("Accept", "application/json")
		}
		if request.URL.Path == "/apis/apps/v1" && !refused.Swap(true) {
			refuse(http.StatusTooManyRequests)(w, request, server)
		} else {
			server.ServeHTTP(w, request)
		}
	})
	report, err := start(t, r.config()).Report(t.Context(), model.Focus{Namespace: "legacy"})
	if err != nil || len(report.Gaps) > 0 || !refused.Load() {
		t.Fatalf("got %+v, %v", report, err)
	}
}

// client-go can list such an API as metadata, and cannot decode its watch events.
func TestAnAPIThatOnlyServesWholeObjects(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "whole")
	var requests counted
	r.proxy.Inject(requests.of("configmaps", func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		request.Header.Set("Accept", "application/json")
		server.ServeHTTP(w, request)
	}))
	r.follow("whole").shows()
	stick(r.client, "whole", "begins")
	r.shows("begins")
}

var listVersion = regexp.MustCompile(`"resourceVersion":"\d+"`)

// A watch from no resourceVersion starts with what exists, and says nothing of what went since the list.
func TestAnAPIWhoseListsHaveNoResourceVersion(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "unversioned")
	stick(r.client, "unversioned", "ends", "stays")
	released := make(chan struct{})
	r.proxy.Inject(new(counted).of("configmaps", func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if isWatch(request) {
			<-released
			request.URL.RawQuery += "&resourceVersion=0"
			server.ServeHTTP(w, request)
			return
		}
		request.Header.Set("Accept", "application/json")
		request.Header.Del("Accept-Encoding")
		list := httptest.NewRecorder()
		server.ServeHTTP(list, request)
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(listVersion.ReplaceAll(list.Body.Bytes(), []byte(`"resourceVersion":""`)))
	}))
	r.follow("unversioned").shows("ends", "stays")
	r.client.Release("configmap unversioned/ends")
	close(released)
	r.shows("stays")
	r.until("it says that it cannot watch", func(report *model.Report) bool {
		return slices.ContainsFunc(report.Gaps, func(gap model.Gap) bool {
			return strings.Contains(gap.Error, "cannot be watched")
		})
	})
}

// Events have no watch cache and so no bookmarks: in a quiet namespace their watch expires as a matter of course.
func TestAnExpiredWatchOfEventsIsNoOutage(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "quiet")
	stick(r.client, "quiet", "held")
	var requests counted
	r.proxy.Inject(requests.of("events", func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if isWatch(request) && requests.watches.Load() < 4 {
			expired(w)
		} else {
			server.ServeHTTP(w, request)
		}
	}))
	r.follow("quiet").until("it has listed them again", func(*model.Report) bool { return requests.watches.Load() >= 4 })
	if r.shows("held"); r.wasStale.Load() {
		t.Error("it said that changes were being missed")
	}
}

func expired(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w,
		`{"type":"ERROR","object":{"apiVersion":"v1","kind":"Status","status":"Failure","reason":"Expired","code":410}}`)
}

func TestAWatchThatBreaksOffIsNotBlamedOnTheServer(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "reset")
	stick(r.client, "reset", "held")
	r.follow("reset").shows("held")

	r.proxy.Inject(onWatches(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	}))
	r.proxy.Cut()
	var reason string
	r.until("it names the reset stream", func(report *model.Report) bool {
		reason = report.Status.StaleReason
		return strings.Contains(reason, "stream error")
	})
	if !strings.HasPrefix(reason, "the watch broke off: stream error") {
		t.Errorf("the reason is %q", reason)
	}
}
