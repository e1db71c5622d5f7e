package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/limbo/limbo/kube/kubetest"
	"github.com/limbo/limbo/model"
)

// deletable discovers the types, with a client that has not yet connected.
func (b *bench) deletable() ([]schema.GroupVersionResource, *http.Client) {
	config := b.plane.Config()
	config.Proxy = http.ProxyURL(nil)
	client, err := rest.HTTPClientFor(config)
	b.Check(err)
	server, err := discovery.NewDiscoveryClientForConfigAndClient(config, client)
	b.Check(err)
	lists, err := server.ServerPreferredResources()
	b.Check(err)
	resources, err := discovery.GroupVersionResources(
		discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, lists),
	)
	b.Check(err)
	return slices.DeleteFunc(slices.Collect(maps.Keys(resources)), func(r schema.GroupVersionResource) bool {
		return r.Resource == "events"
	}), client
}

// floor is discovery and a metadata list of every type, 16 at a time, read and thrown away.
func (b *bench) floor() time.Duration {
	began := time.Now()
	resources, client := b.deletable()
	b.each(len(resources), func(i int) error {
		path := "/apis/" + resources[i].GroupVersion().String()
		if resources[i].Group == "" {
			path = "/api/v1"
		}
		request, _ := http.NewRequestWithContext(
			ctx,
			http.MethodGet,
			"https://"+b.plane.Address+path+"/"+resources[i].Resource,
			nil,
		)
		request.Header.Set("Accept", "application/vnd.kubernetes.protobuf;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1")
		response, err := client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return errors.New(path + ": " + response.Status)
		}
		_, err = io.Copy(io.Discard, response.Body)
		return err
	})
	return time.Since(began)
}

// run times a program, and gives its peak memory in MiB.
func (b *bench) run(output io.Writer, program string, args ...string) (time.Duration, float64) {
	command := exec.Command(program, args...)
	command.Stdout, command.Stderr = output, os.Stderr
	began := time.Now()
	b.Check(command.Run())
	usage, _ := command.ProcessState.SysUsage().(*syscall.Rusage)
	peak := float64(usage.Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024
	}
	return time.Since(began), peak
}

// series is the runs of limbo list under one condition.
type series struct {
	took []time.Duration
	peak []float64
}

func (s *series) add(b *bench, kubeconfig string) {
	var output bytes.Buffer
	took, peak := b.run(&output, b.limbo, "list", "-o", "json", "--kubeconfig", kubeconfig)
	var found model.Report
	b.Check(json.Unmarshal(output.Bytes(), &found))
	if len(found.Deletions) != stuck || len(found.Causes) == 0 || len(found.Gaps) > 0 {
		b.Fatalf("limbo found %d deletions, %d causes and %d gaps", len(found.Deletions), len(found.Causes), len(found.Gaps))
	}
	s.took, s.peak = append(s.took, took), append(s.peak, peak)
}

func (s *series) report(what string, floors []time.Duration) {
	report(what, "%s, %.2f× the floor, peak %.0f MiB", spread(s.took),
		median(s.took).Seconds()/median(floors).Seconds(), median(s.peak))
}

// spread is the median, with the fastest and the slowest run.
func spread(runs []time.Duration) string {
	return fmt.Sprintf("%.2f s (%.2f to %.2f)", median(runs).Seconds(), slices.Min(runs).Seconds(),
		slices.Max(runs).Seconds())
}

// interleave takes each measurement once a round. The order is shuffled, so that none always
// pays for the garbage that another left in the server.
func (b *bench) interleave(measurements ...func()) {
	random := rand.New(rand.NewPCG(1, 1))
	for range b.runs {
		for _, i := range random.Perm(len(measurements)) {
			measurements[i]()
		}
	}
}

func (b *bench) list() {
	far := b.plane.Proxy(b)
	far.Inject(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
		<-time.After(50 * time.Millisecond)
		server.ServeHTTP(w, r)
	})
	var floors []time.Duration
	var admin, user, distant series
	// The first reading of a type starts the server's cache of it.
	b.floor()
	b.interleave(
		func() { floors = append(floors, b.floor()) },
		func() { admin.add(b, b.plane.Kubeconfig) },
		func() { user.add(b, b.plane.KubeconfigFor(b, kubetest.User, b.plane.Address, "default")) },
		func() { distant.add(b, b.plane.KubeconfigFor(b, kubetest.User, far.Address, "default")) },
	)
	resources, _ := b.deletable()
	report("The floor", "%s, for %d types", spread(floors), len(resources))
	admin.report("limbo list -o json, as system:masters", floors)
	user.report("limbo list -o json, as an ordinary user", floors)
	distant.report("The same with 50 ms added to each round trip", floors)
}

func (b *bench) kubectl() {
	resources, _ := b.deletable()
	var names []string
	for _, resource := range resources {
		names = append(names, resource.GroupResource().String())
	}
	took, peak := b.run(io.Discard, filepath.Join(kubetest.Bin(b), "kubectl"), "--kubeconfig", b.plane.Kubeconfig,
		"--cache-dir", filepath.Dir(b.plane.Kubeconfig), "get", strings.Join(names, ","), "-A", "-o", "json")
	report("kubectl get <every type> -A -o json, once, with no jq", "%.0f s, peak %.0f MiB", took.Seconds(), peak)
}

func (b *bench) annotatedSecrets() {
	b.each(objects/5, func(i int) error {
		return b.patch(spotOf(5*i+2),
			model.NewField(payload, "metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"))
	})
	var floors []time.Duration
	var annotated series
	b.interleave(
		func() { floors = append(floors, b.floor()) },
		func() { annotated.add(b, b.plane.Kubeconfig) },
	)
	annotated.report("limbo list -o json, with last-applied on every Secret", floors)
}
