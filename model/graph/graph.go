// Package graph finds the cycles of a directed graph, and sums up what each node leads to.
package graph

import (
	"iter"
	"math"
	"slices"
)

// Components returns the strongly connected components, each after all that it leads to. It is Tarjan's algorithm.
func Components[N comparable](nodes []N, next func(N) iter.Seq[N]) [][]N {
	s := search[N]{next: next, place: make(map[N]int, len(nodes))}
	for _, node := range nodes {
		if _, visited := s.place[node]; !visited {
			s.visit(node)
		}
	}
	return s.components
}

// Cycles returns the components that have more than one node, or whose node leads to itself.
func Cycles[N comparable](nodes []N, next func(N) iter.Seq[N]) [][]N {
	return slices.DeleteFunc(Components(nodes, next), func(component []N) bool {
		for other := range next(component[0]) {
			if other == component[0] {
				return false
			}
		}
		return len(component) == 1
	})
}

type search[N comparable] struct {
	next  func(N) iter.Seq[N]
	stack []N
	// place is where a node is on the stack, or settled.
	place      map[N]int
	components [][]N
}

const settled = math.MaxInt

// visit returns the lowest place on the stack that a node leads to.
func (s *search[N]) visit(node N) int {
	own := len(s.stack)
	s.place[node] = own
	s.stack = append(s.stack, node)
	lowest := own
	for other := range s.next(node) {
		place, visited := s.place[other]
		if !visited {
			place = s.visit(other)
		}
		lowest = min(lowest, place)
	}
	if lowest < own {
		return lowest
	}
	component := slices.Clone(s.stack[own:])
	s.stack = s.stack[:own]
	for _, member := range component {
		s.place[member] = settled
	}
	s.components = append(s.components, component)
	return settled
}
