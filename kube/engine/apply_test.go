package engine_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

// isWrite is false of the review that asks who the user is, which stores nothing.
func isWrite(r *http.Request) bool {
	return r.Method != http.MethodGet && !r.URL.Query().Has("dryRun") && !isOf("selfsubjectreviews", r)
}

func TestAnObjectThatWasCreatedAgainIsUntouched(t *testing.T) {
	intents := map[string]model.Intent{
		"delete":   {Action: model.ActionDelete},
		"finalize": {Action: model.ActionFinalize, AllFinalizers: true},
		"policy":   {Action: model.ActionPolicy, Policy: model.Foreground},
	}
	for name, intent := range intents {
		for _, when := range []string{"before-confirming", "on-the-way"} {
			t.Run(name+"/"+when, func(t *testing.T) {
				t.Parallel()
				namespace := name + "-" + when
				object := "configmap " + namespace + "/twin"
				r := newRig(t, shared(t), namespace)
				stick(r.client, namespace, "twin")
				e := start(t, r.config())
				intent := intent
				intent.Targets = []model.Ref{refOf(r.client.Get(object))}
				p := mustPlan(t, e, intent)

				replace := sync.OnceValue(func() string {
					r.client.Release(object)
					r.client.Create(namespace, configMap("twin", held))
					return r.client.Get(object).GetResourceVersion()
				})
				r.proxy.Inject(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
					if when == "before-confirming" || isWrite(request) {
						replace()
					}
					server.ServeHTTP(w, request)
				})
				if outcome := mustApply(t, e, p)[0]; outcome.Result != model.ResultReplaced {
					t.Errorf("got %s", outcome)
				}
				if r.client.Get(object).GetResourceVersion() != replace() {
					t.Error("the new object was written to")
				}
			})
		}
	}
}

func TestAPlanThatHasGrownIsNotSent(t *testing.T) {
	t.Parallel()
	r := newRig(t, shared(t), "grown")
	r.client.Create("grown", configMap("owner", ""))
	e := start(t, r.config())
	p := mustPlan(t, e, model.Intent{
		Action:  model.ActionDelete,
		Targets: []model.Ref{refOf(r.client.Get("configmap grown/owner"))},
	})
	r.client.Create("grown", configMap("child", "ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner}]"))

	var grew *model.PlanGrewError
	if _, err := e.Apply(t.Context(), p); !errors.As(err, &grew) || grew.Plan.Level != model.Wide ||
		r.client.Get("configmap grown/owner") == nil {
		t.Fatalf("got %v", err)
	}
	mustApply(t, e, grew.Plan)
	r.client.AwaitGone("configmap grown/child")
}

func TestAWriteWhoseAnswerIsLostIsReadBack(t *testing.T) {
	for namespace, want := range map[string]model.Result{
		"landed": model.ResultGone, "landed-then-500": model.ResultGone, "not-landed": model.ResultFailed,
	} {
		t.Run(namespace, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, shared(t), namespace)
			stick(r.client, namespace, "held")
			var sent atomic.Int64
			r.proxy.Inject(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
				if !isWrite(request) {
					server.ServeHTTP(w, request)
					return
				}
				if sent.Add(1); namespace != "not-landed" {
					server.ServeHTTP(httptest.NewRecorder(), request)
				}
				if namespace != "landed-then-500" {
					panic(http.ErrAbortHandler)
				}
				w.Header().Set("Content-Type", "application/json")
				w.WriteHeader(http.StatusInternalServerError)
				_, _ = fmt.Fprint(w,
					`{"apiVersion":"v1","kind":"Status","status":"Failure","code":500,"message":"etcdserver: request timed out"}`)
			})
			e := start(t, r.config())
			target := refOf(r.client.Get("configmap " + namespace + "/held"))
			intent := model.Intent{Action: model.ActionFinalize, AllFinalizers: true, Targets: []model.Ref{target}}
			outcome := mustApply(t, e, mustPlan(t, e, intent))[0]
			if outcome.Result != want || sent.Load() != 1 {
				t.Errorf("got %s, after %d writes", outcome, sent.Load())
			}
		})
	}
}

func finalizeAll(c *kubetest.Client, namespace string) model.Intent {
	intent := model.Intent{Action: model.ActionFinalize, Finalizer: "example.com/hold"}
	for _, o := range c.List("configmap", namespace) {
		intent.Targets = append(intent.Targets, refOf(&o))
	}
	return intent
}

func stickMany(c *kubetest.Client, namespace string, count int) {
	for i := range count {
		stick(c, namespace, fmt.Sprint("held-", i))
	}
}

func TestStoppingABulkPlanAndRunningItAgain(t *testing.T) {
	t.Parallel()
	const count = 60
	r := newRig(t, shared(t), "stopped")
	stickMany(r.client, "stopped", count)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r.proxy.Inject(func(w http.ResponseWriter, request *http.Request, server http.Handler) {
		if isWrite(request) {
			stop()
		}
		server.ServeHTTP(w, request)
	})
	e := start(t, r.config())
	p := mustPlan(t, e, finalizeAll(r.client, "stopped"))
	run, err := e.Apply(ctx, p)
	if err != nil {
		t.Fatal(err)
	}
	results := map[model.Result]int{}
	for outcome := range run.Outcomes {
		results[outcome.Result]++
	}
	left := len(r.client.List("configmap", "stopped"))
	if left == 0 || results[model.ResultStopped] != left || results[model.ResultGone] != count-left {
		t.Fatalf("%d are left, and the results are %v", left, results)
	}
	mustApply(t, e, p)
	if left := len(r.client.List("configmap", "stopped")); left != 0 {
		t.Errorf("%d are left after running it again", left)
	}
}

// BenchmarkBulk previews and finalizes 1,000 objects.
func BenchmarkBulk(b *testing.B) {
	plane := shared(b)
	c := plane.Client(b)
	c.Namespaces("bench")
	for b.Loop() {
		b.StopTimer()
		stickMany(c, "bench", 1000)
		intent := finalizeAll(c, "bench")
		b.StartTimer()
		e := start(b, plane.Config())
		mustApply(b, e, mustPlan(b, e, intent))
		if left := len(c.List("configmap", "bench")); left != 0 {
			b.Fatalf("%d are left", left)
		}
	}
}
