// Command bench builds the reference workload on a real control plane, and measures the real binary on it.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/limbo/limbo/kube/kubetest"
)

// bench is what every measurement shares.
type bench struct {
	*kubetest.Program
	plane  *kubetest.Plane
	client *kubetest.Client
	limbo  string
	runs   int
	// deleting is how many objects of the workload are.
	deleting int
}

func main() {
	limbo := flag.String("limbo", "", "the binary to measure")
	etcd := flag.String("etcd", "", "etcd 3.6")
	runs := flag.Int("runs", 31, "how many interleaved runs each median is of")
	churn := flag.Duration("churn", time.Hour, "how long to churn")
	only := flag.String("only", "", "a pattern for the measurements to take: fleet, list, kubectl, frame, idle, "+
		"secrets, latency, labels, churn")
	keep := flag.Bool("keep", false, "then keep the workload until standard input ends, to profile against it")
	flag.Parse()

	b := &bench{Program: &kubetest.Program{}, runs: *runs}
	var err error
	b.limbo, err = filepath.Abs(*limbo)
	b.Check(err)
	fmt.Printf("%s/%s, %d cores, shared with the control plane\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	wanted := regexp.MustCompile(*only)
	if wanted.MatchString("fleet") {
		b.fleet()
	}
	buildWorkload := sync.OnceFunc(func() {
		b.plane = kubetest.Start(b, kubetest.Options{Etcd: *etcd, Bare: true})
		b.client = b.plane.Client(b)
		b.buildWorkload()
	})
	for _, measurement := range []struct {
		name string
		take func()
	}{
		{"list", b.list}, {"kubectl", b.kubectl}, {"frame", b.firstFrame}, {"idle", b.idle},
		// These leave the workload changed. The latency is taken under writes of labels, so it follows the Secrets.
		{"secrets", b.annotatedSecrets}, {"latency", b.latency}, {"labels", b.distinctLabels},
		{"churn", func() { b.churn(*churn) }},
	} {
		if wanted.MatchString(measurement.name) {
			buildWorkload()
			measurement.take()
		}
	}
	if *keep {
		buildWorkload()
		report("An ordinary user's kubeconfig", "%s", b.asUser(b.plane.Address))
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
	b.Exit(0)
}

func report(what, format string, args ...any) {
	fmt.Printf("%-62s %s\n", what, fmt.Sprintf(format, args...))
}

func percentile[T time.Duration | float64](values []T, percent int) T {
	return slices.Sorted(slices.Values(values))[len(values)*percent/100]
}

func median[T time.Duration | float64](values []T) T { return percentile(values, 50) }
