package constraint

import "github.com/pith/pith/internal/indices"

// Graphic allows at most k edges of a graph that contain no cycle. Point i is
// the edge between the two vertices in edges[i].
func Graphic(edges [][2]int, k int) (*Constraint, error) {
	lists := make([][]int, len(edges))
	for i := range edges {
		lists[i] = edges[i][:]
	}
	ends, vertices := renumber(lists)
	return newMatroid(&Constraint{kind: "graphic", n: len(edges)}, k, func() adder {
		parent := indices.UpTo(vertices)
		root := func(v int) int {
			for parent[v] != v {
				parent[v] = parent[parent[v]]
				v = parent[v]
			}
			return v
		}
		return func(edge int) bool {
			a, b := root(ends[edge][0]), root(ends[edge][1])
			parent[a] = b
			return a != b
		}
	})
}
