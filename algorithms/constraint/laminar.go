package constraint

import (
	"cmp"
	"fmt"

	"github.com/pith/pith/internal/indices"
)

// Cap limits how many of its points a set may hold.
type Cap struct {
	Points []int
	Most   int
}

// Laminar allows at most k of n points, within caps of which any two are nested
// or disjoint: by region, say, and by sex within a region.
func Laminar(n int, caps []Cap, k int) (*Constraint, error) {
	c, err := Uniform(n, k)
	if err != nil {
		return nil, err
	}
	order := indices.Ordered(len(caps), func(a, b int) int { return cmp.Compare(len(caps[b].Points), len(caps[a].Points)) })
	// Node 0 is the root, and node i+1 is cap i. A point's cell is its innermost node.
	parent, most := make([]int32, len(caps)+1), make([]int, len(caps)+1)
	c.kind, c.cells, most[0] = "laminar", make([]int32, n), k
	for _, i := range order {
		node := int32(i + 1)
		most[node] = caps[i].Most
		if most[node] < 0 {
			return nil, fmt.Errorf("cap %d is %d, but cannot be negative", i, most[node])
		}
		for j, point := range caps[i].Points {
			switch {
			case point < 0 || point >= n:
				return nil, fmt.Errorf("cap %d has point %d, but the points are 0 to %d", i, point, n-1)
			case c.cells[point] == node:
				return nil, fmt.Errorf("cap %d has point %d twice", i, point)
			case j > 0 && c.cells[point] != parent[node]:
				return nil, fmt.Errorf("cap %d overlaps another without nesting, which makes the projection NP-hard in general; cross the groupings into one, or use Crossing for two", i)
			}
			parent[node], c.cells[point] = c.cells[point], node
		}
	}
	c.room = most
	return newMatroid(c, k, func() adder {
		held := make([]int, len(most))
		return func(point int) bool {
			for node := c.cells[point]; node != 0; node = parent[node] {
				if held[node] == most[node] {
					return false
				}
			}
			for node := c.cells[point]; node != 0; node = parent[node] {
				held[node]++
			}
			return true
		}
	})
}
