package cmd_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/limbo/limbo/cmd"
	"github.com/limbo/limbo/model"
)

// shape is a dump whose links are awkward, with a command that has to cope.
type shape struct {
	name, command string
	items         func(size int) []string
}

func link(i int, owners []int, finalizers ...string) string {
	var references []string
	for _, owner := range owners {
		references = append(references, fmt.Sprintf(
			`{"apiVersion":"v1","kind":"ConfigMap","name":"o%[1]d","uid":"o%[1]d","blockOwnerDeletion":true}`, owner))
	}
	return fmt.Sprintf(`{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"o%[1]d","uid":"o%[1]d",`+
		`"namespace":"a","deletionTimestamp":"2020-01-01T00:00:00Z","ownerReferences":[%s],"finalizers":%s}}`,
		i, strings.Join(references, ","), model.JSON(finalizers))
}

func each(item func(i, size int) string) func(int) []string {
	return func(size int) []string {
		items := make([]string, size)
		for i := range items {
			items[i] = item(i, size)
		}
		return items
	}
}

const inForeground = model.FinalizerForeground

var (
	chain = each(func(i, _ int) string { return link(i, []int{i - 1}, inForeground) })
	cycle = each(func(i, size int) string { return link(i, []int{(i + size - 1) % size}, inForeground) })
	comb  = each(func(i, _ int) string { return link(i, []int{i - 1}, inForeground, fmt.Sprint("a.io/hold-", i)) })
	// In a ladder, two owners on each rung own both of the next.
	ladder = each(func(i, _ int) string { return link(i, []int{i/2*2 - 2, i/2*2 - 1}, inForeground) })
	// In a fan, one owner has as many finalizers as dependents.
	fan = each(func(i, size int) string {
		if i > 0 {
			return link(i, []int{0}, "a.io/hold")
		}
		finalizers := each(func(i, _ int) string { return fmt.Sprint("a.io/own-", i) })(size)
		return link(0, nil, append(finalizers, inForeground)...)
	})
	claims = each(func(i, _ int) string {
		return fmt.Sprintf([]string{
			`{"apiVersion":"v1","kind":"Pod","metadata":{"name":"p%[1]d","namespace":"a"},` +
				`"spec":{"nodeName":"n","volumes":[{"name":"v","persistentVolumeClaim":{"claimName":"c%[1]d"}}]}}`,
			`{"apiVersion":"v1","kind":"PersistentVolumeClaim","metadata":{"name":"c%[1]d","namespace":"a",` +
				`"finalizers":["kubernetes.io/pvc-protection"]},"spec":{"volumeName":"v%[1]d"}}`,
			`{"apiVersion":"v1","kind":"PersistentVolume","metadata":{"name":"v%[1]d"},` +
				`"spec":{"persistentVolumeReclaimPolicy":"Delete","claimRef":{"namespace":"a","name":"c%[1]d"}}}`,
		}[i%3], i/3)
	})
)

var shapes = []shape{
	{"chain", "list", chain}, {"chain", "why cm/o0", chain},
	{"cycle", "list", cycle}, {"cycle", "why cm/o0", cycle},
	{"comb", "list", comb}, {"comb", "why cm/o0", comb},
	{"ladder", "list", ladder}, {"ladder", "why cm/o0", ladder},
	{"fan", "list", fan}, {"fan", "why cm/o0", fan},
	{"claims", "delete ns/a --dry-run", claims},
}

func (s shape) dump(size int) string {
	const namespace = `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"a"},"spec":{"finalizers":["kubernetes"]}}`
	return strings.Join(append(s.items(size), namespace), "\n")
}

func (s shape) line() string { return s.command + " --from - --now 2020-02-01T00:00:00Z" }

func TestTextIsFoldedWhateverTheShape(t *testing.T) {
	t.Parallel()
	folded := regexp.MustCompile(`\d{3,} (more|object)`)
	for _, s := range shapes {
		var printed strings.Builder
		streams := cmd.Streams{In: strings.NewReader(s.dump(600)), Out: &printed, Err: &printed}
		code := cmd.Run(t.Context(), strings.Fields("limbo "+s.line()), streams)
		if output := printed.String(); code != 0 || len(output) > 32<<10 || !folded.MatchString(output) {
			t.Errorf("%s of a %s exits %d, and prints %d bytes:\n%.2000s", s.command, s.name, code, len(output), output)
		}
	}
}

func TestJSONNamesEveryCauseAlongAChain(t *testing.T) {
	report := user{T: t, stdin: strings.Join(comb(4), "\n")}.report("list --from -")
	for i, d := range report.Deletions {
		equal(t, "causes of "+d.Ref.Name, len(d.Causes.Sorted()), 4-i)
		equal(t, "held by "+report.Causes[i].ID, report.Causes[i].Holds, i+1)
	}
}

// BenchmarkShapes reports the binary's median processor time, which a busy machine changes less than the wall's.
func BenchmarkShapes(b *testing.B) {
	for _, s := range shapes {
		for _, size := range []int{1000, 10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%s/%d", s.name, strings.Fields(s.command)[0], size), func(b *testing.B) {
				program, dump := binary(), s.dump(size)
				var took []time.Duration
				for b.Loop() {
					run := exec.Command(program, strings.Fields(s.line())...)
					run.Stdin = strings.NewReader(dump)
					if output, err := run.CombinedOutput(); err != nil {
						b.Fatalf("%v: %s", err, output)
					}
					took = append(took, run.ProcessState.UserTime()+run.ProcessState.SystemTime())
				}
				slices.Sort(took)
				b.ReportMetric(took[len(took)/2].Seconds(), "cpu-s")
			})
		}
	}
}
