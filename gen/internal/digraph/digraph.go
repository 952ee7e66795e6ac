// Package digraph finds and shows the cycles of a directed graph.
package digraph

import (
	"fmt"
	"slices"
	"strings"
)

// Cycles returns cycles of a graph that share no node, and at least one if it has any.
// It takes linear time and does not recurse.
func Cycles[T comparable](nodes []T, successors func(T) []T) [][]T {
	const finished = -1
	var (
		found   [][]T
		path    []T
		pending [][]T                         // the successors still to visit, for each node of the path
		depth   = make(map[T]int, len(nodes)) // one more than a node's place in the path
		used    []int                         // the depths at which found cycles end, while on the path
	)
	enter := func(node T) {
		path, pending = append(path, node), append(pending, successors(node))
		depth[node] = len(path)
	}
	for _, start := range nodes {
		if depth[start] == 0 {
			enter(start)
		}
		for len(path) > 0 {
			top := len(path) - 1
			if len(pending[top]) == 0 {
				depth[path[top]] = finished
				path, pending = path[:top], pending[:top]
				if last := len(used) - 1; last >= 0 && used[last] > top {
					used = used[:last]
				}
				continue
			}
			next := pending[top][0]
			pending[top] = pending[top][1:]
			if at := depth[next]; at == 0 {
				enter(next)
			} else if at != finished && (len(used) == 0 || used[len(used)-1] < at) {
				found = append(found, slices.Clone(path[at-1:]))
				for ; at <= len(path); at++ {
					used = append(used, at)
				}
			}
		}
	}
	return found
}

// Trail shows a cycle as a -> b -> a, leaving out the middle of a long one.
func Trail[T any](cycle []T, name func(T) string) string {
	const ends = 6
	var parts []string
	for i, member := range cycle {
		if i < ends || i >= len(cycle)-ends {
			parts = append(parts, fmt.Sprintf("%q", name(member)))
		} else if i == ends {
			parts = append(parts, "...")
		}
	}
	return strings.Join(append(parts, parts[0]), " -> ")
}
