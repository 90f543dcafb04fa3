package constraint

import "slices"

// Transversal allows at most k points that can each fill a slot of its own, where
// point i may fill any of slots[i].
func Transversal(slots [][]int, k int) (*Constraint, error) {
	options, count := renumber(slots)
	return newMatroid(&Constraint{kind: "transversal", n: len(slots)}, k, func() adder {
		holder, tried := slices.Repeat([]int{-1}, count), make([]bool, count)
		// place seeks an augmenting path.
		var place func(point int) bool
		place = func(point int) bool {
			for _, slot := range options[point] {
				if tried[slot] {
					continue
				}
				tried[slot] = true
				if holder[slot] < 0 || place(holder[slot]) {
					holder[slot] = point
					return true
				}
			}
			return false
		}
		return func(point int) bool {
			// After a failure the matching is unchanged, so the slots tried stay dead ends.
			placed := place(point)
			if placed {
				clear(tried)
			}
			return placed
		}
	})
}

// renumber copies lists of arbitrary names as numbers below count.
func renumber(lists [][]int) (numbered [][]int, count int) {
	numbers := map[int]int{}
	for _, list := range lists {
		list = slices.Clone(list)
		for i, name := range list {
			if _, seen := numbers[name]; !seen {
				numbers[name] = len(numbers)
			}
			list[i] = numbers[name]
		}
		numbered = append(numbered, list)
	}
	return numbered, len(numbers)
}
