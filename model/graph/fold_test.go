package graph_test

import (
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/limbo/limbo/model/graph"
)

func TestFoldAddsAllThatANodeLeadsToOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		edges := make([][]int, 1+random.IntN(12))
		var nodes []int
		for node := range edges {
			nodes = append(nodes, node)
			for range random.IntN(3) {
				edges[node] = append(edges[node], random.IntN(len(edges)))
			}
		}
		sums := graph.Fold(nodes,
			func(node int) iter.Seq[int] { return slices.Values(edges[node]) },
			func(sum []int, node int) []int { return append(slices.Clip(sum), node) })
		for _, node := range nodes {
			want := []int{node}
			for i := 0; i < len(want); i++ {
				for _, next := range edges[want[i]] {
					if !slices.Contains(want, next) {
						want = append(want, next)
					}
				}
			}
			slices.Sort(want)
			if got := slices.Sorted(slices.Values(sums[node])); !slices.Equal(got, want) {
				t.Fatalf("in %v, node %d sums to %v, want %v", edges, node, got, want)
			}
		}
	}
}
