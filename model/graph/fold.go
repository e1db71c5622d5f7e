package graph

import (
	"iter"
	"slices"
)

// Fold gives each node the result of adding up itself and all that it leads to, each once, from T's zero value.
// It adds the nearer ones later. add must not change the sum that it is given.
//
// A node starts from the sum of its successor with the longest path, and adds only what that lacks.
// So a chain, a tree or a ladder costs what its size does, and not its square.
func Fold[N comparable, T any](nodes []N, next func(N) iter.Seq[N], add func(T, N) T) map[N]T {
	f := folder[N, T]{components: Components(nodes, next), add: add, sums: make(map[N]T, len(nodes))}
	f.link(next)
	f.counted = make([]bool, len(f.components))
	var zero T
	for i, successors := range f.successors {
		if len(successors) == 0 {
			f.visit(i, zero)
		}
	}
	return f.sums
}

// folder works on components, by their indexes, since all the nodes of one have the same sum.
type folder[N comparable, T any] struct {
	components [][]N
	// successors holds those that each leads to directly, and heirs those that start from its sum.
	successors, heirs [][]int
	// counted marks those that are in the sum at hand.
	counted []bool
	add     func(T, N) T
	sums    map[N]T
}

func (f *folder[N, T]) link(next func(N) iter.Seq[N]) {
	depths := make([]int, len(f.components))
	componentOf := make(map[N]int, len(f.components))
	f.successors, f.heirs = make([][]int, len(f.components)), make([][]int, len(f.components))
	for i, component := range f.components {
		for _, node := range component {
			componentOf[node] = i
		}
		for _, node := range component {
			for other := range next(node) {
				if componentOf[other] != i {
					f.successors[i] = append(f.successors[i], componentOf[other])
				}
			}
		}
		if len(f.successors[i]) > 0 {
			deepest := slices.MaxFunc(f.successors[i], func(a, b int) int { return depths[a] - depths[b] })
			depths[i] = depths[deepest] + 1
			f.heirs[deepest] = append(f.heirs[deepest], i)
		}
	}
}

func (f *folder[N, T]) visit(component int, sum T) {
	added := []int{component}
	f.counted[component] = true
	for i := 0; i < len(added); i++ {
		for _, successor := range f.successors[added[i]] {
			if !f.counted[successor] {
				f.counted[successor] = true
				added = append(added, successor)
			}
		}
	}
	for _, i := range slices.Backward(added) {
		for _, node := range f.components[i] {
			sum = f.add(sum, node)
		}
	}
	for _, node := range f.components[component] {
		f.sums[node] = sum
	}
	for _, heir := range f.heirs[component] {
		f.visit(heir, sum)
	}
	for _, i := range added {
		f.counted[i] = false
	}
}
