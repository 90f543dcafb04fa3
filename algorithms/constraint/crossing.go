package constraint

import (
	"fmt"
	"math"
	"slices"
)

// Margin is a partition: point i is in group Groups[i], of which a set may hold Caps[g].
type Margin struct {
	Groups, Caps []int
}

// Crossing allows at most k points within the caps of two partitions at once,
// such as race and sex. That is no matroid, and the greedy rule can fail; the
// projection is a minimum-cost flow. For three partitions it is NP-hard: cross
// two of them into one.
func Crossing(first, second Margin, k int) (*Constraint, error) {
	if len(first.Groups) != len(second.Groups) {
		return nil, fmt.Errorf("the margins are on %d and %d points", len(first.Groups), len(second.Groups))
	}
	for _, margin := range []Margin{first, second} {
		if _, err := Partition(margin.Groups, margin.Caps); err != nil {
			return nil, err
		}
	}
	c, err := Uniform(len(first.Groups), k)
	if err != nil {
		return nil, err
	}
	c.kind, c.cells, c.room = "crossing", make([]int32, c.n), []int{}
	net := network{cells: c.cells, caps: slices.Concat(first.Caps, second.Caps), split: len(first.Caps), limit: k}
	numbers := map[[2]int]int32{}
	for i := range c.cells {
		ends := [2]int{first.Groups[i], net.split + second.Groups[i]}
		if _, seen := numbers[ends]; !seen {
			numbers[ends] = int32(len(net.ends))
			net.ends, c.room = append(net.ends, ends), append(c.room, min(k, net.caps[ends[0]], net.caps[ends[1]]))
		}
		c.cells[i] = numbers[ends]
	}
	c.family = net
	c.rank = len(c.choose(make([]float64, c.n), true))
	return c, nil
}

// network has a node for each group of either margin, and an arc for each cell.
type network struct {
	cells []int32
	ends  [][2]int
	caps  []int
	// Nodes below split belong to the first margin.
	split, limit int
}

func (n network) allows(set []int) bool {
	held := make([]int, len(n.caps))
	for _, point := range set {
		for _, node := range n.ends[n.cells[point]] {
			held[node]++
			if held[node] > n.caps[node] {
				return false
			}
		}
	}
	return true
}

// choose sends one unit at a time along the path of greatest gain.
func (n network) choose(candidates []int, score []float64, fill bool) []int {
	if len(candidates) == 0 {
		return nil
	}
	// Gains are rounded to whole numbers, whose sums are exact, so rounding can make no cycle profitable.
	largest := max(score[candidates[0]], -score[candidates[len(candidates)-1]], math.SmallestNonzeroFloat64)
	unit := 0x1p61 / float64(len(n.caps)+1)
	f := flow{n, make([][]int64, len(n.ends)), make([]int, len(n.ends)), slices.Clone(n.caps)}
	members := make([][]int, len(n.ends))
	for _, point := range candidates {
		cell := n.cells[point]
		members[cell], f.gains[cell] = append(members[cell], point), append(f.gains[cell], int64(math.Ceil(score[point]/largest*unit)))
	}
	for sent := 0; sent < n.limit && f.augment(fill); {
		sent++
	}
	var chosen []int
	for cell, used := range f.used {
		chosen = append(chosen, members[cell][:used]...)
	}
	return chosen
}

// flow holds, for each cell, its points' gains in falling order and how many are used.
type flow struct {
	network
	gains      [][]int64
	used, room []int
}

// augment finds the best path by Bellman-Ford, and takes it if it gains or must be taken.
func (f flow) augment(must bool) bool {
	const unreached = math.MinInt64
	best, via := slices.Repeat([]int64{unreached}, len(f.room)), slices.Repeat([]int{-1}, len(f.room))
	for node, room := range f.room[:f.split] {
		if room > 0 {
			best[node] = 0
		}
	}
	for changed := true; changed; {
		changed = false
		relax := func(from, to, cell int, gain int64) {
			if best[from] != unreached && best[from]+gain > best[to] {
				best[to], via[to], changed = best[from]+gain, cell, true
			}
		}
		for cell, ends := range f.ends {
			if used := f.used[cell]; used < len(f.gains[cell]) {
				relax(ends[0], ends[1], cell, f.gains[cell][used])
			}
			if used := f.used[cell]; used > 0 {
				relax(ends[1], ends[0], cell, -f.gains[cell][used-1])
			}
		}
	}
	end := -1
	for node := f.split; node < len(best); node++ {
		if f.room[node] > 0 && best[node] != unreached && (end < 0 || best[node] > best[end]) {
			end = node
		}
	}
	if end < 0 || !must && best[end] <= 0 {
		return false
	}
	node := end
	for cell := via[node]; cell >= 0; cell = via[node] {
		if node >= f.split {
			f.used[cell]++
			node = f.ends[cell][0]
		} else {
			f.used[cell]--
			node = f.ends[cell][1]
		}
	}
	f.room[node]--
	f.room[end]--
	return true
}
