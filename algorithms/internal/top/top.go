// Package top selects the largest entries of a vector in linear time. Ties go
// to the lower index.
package top

import (
	"cmp"
	"math"
	"slices"
)

// Selector keeps the k largest of the scores that it is offered. It gathers up
// to 2k and then drops the lower half, so most offers cost one comparison.
type Selector struct {
	k       int
	bar     float64
	entries []entry
}

type entry struct {
	score float64
	index int
}

func (a entry) before(b entry) bool {
	return a.score > b.score || a.score == b.score && a.index < b.index
}

// NewSelector returns a selector of at most k scores that exceed above.
func NewSelector(k int, above float64) Selector {
	if k <= 0 {
		above = math.Inf(1)
	}
	return Selector{k: k, bar: above}
}

// Bar is the score that an offer must exceed to be kept.
func (s *Selector) Bar() float64 { return s.bar }

// Offer presents a score. Indices must be offered in ascending order.
func (s *Selector) Offer(index int, score float64) {
	if score > s.bar {
		s.keep(index, score)
	}
}

func (s *Selector) keep(index int, score float64) {
	s.entries = append(s.entries, entry{score, index})
	if len(s.entries)/2 >= s.k {
		s.shrink()
	}
}

func (s *Selector) shrink() {
	if len(s.entries) > s.k {
		partition(s.entries, s.k-1)
		s.entries = s.entries[:s.k]
		s.bar = s.entries[s.k-1].score
	}
}

// AppendTo appends the chosen indices to dst, in no particular order.
func (s *Selector) AppendTo(dst []int) []int {
	s.shrink()
	dst = slices.Grow(dst, len(s.entries))
	for _, e := range s.entries {
		dst = append(dst, e.index)
	}
	return dst
}

// partition is Hoare's selection: it puts the entry of the given rank in its
// place, with the better ones before it.
func partition(entries []entry, rank int) {
	for low, high := 0, len(entries)-1; low < high; {
		pivot := entries[low+(high-low)/2]
		i, j := low, high
		for i <= j {
			for entries[i].before(pivot) {
				i++
			}
			for pivot.before(entries[j]) {
				j--
			}
			if i <= j {
				entries[i], entries[j] = entries[j], entries[i]
				i++
				j--
			}
		}
		switch {
		case rank <= j:
			high = j
		case rank >= i:
			low = i
		default:
			return
		}
	}
}

// Above returns, in ascending order, the indices of the at most k largest
// scores that exceed bar.
func Above(scores []float64, k int, bar float64) []int {
	s := NewSelector(k, bar)
	s.entries = make([]entry, 0, min(2*max(min(k, len(scores)), 0), len(scores)))
	for i, score := range scores {
		s.Offer(i, score)
	}
	chosen := s.AppendTo(nil)
	slices.Sort(chosen)
	return chosen
}

// Largest returns, in ascending order, the indices of the k largest scores.
func Largest(scores []float64, k int) []int {
	return Above(scores, k, math.Inf(-1))
}

// Descending returns the indices of the scores that exceed bar, largest first.
func Descending(scores []float64, bar float64) []int {
	var order []int
	for i, score := range scores {
		if score > bar {
			order = append(order, i)
		}
	}
	SortDescending(order, scores)
	return order
}

// SortDescending sorts indices by their scores, largest first.
func SortDescending(indices []int, scores []float64) {
	slices.SortFunc(indices, func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
}

// AppendDescending appends to an empty dst the indices of the at most k largest
// scores that exceed bar, largest first. It allocates nothing if dst has room,
// and suits a small k.
func AppendDescending(dst []int, scores []float64, k int, bar float64) []int {
	for i, score := range scores {
		if !(score > bar) {
			continue
		}
		if len(dst) < k {
			dst = append(dst, i)
		}
		at := len(dst) - 1
		for ; at > 0 && scores[dst[at-1]] < score; at-- {
			dst[at] = dst[at-1]
		}
		dst[at] = i
		if len(dst) == k {
			bar = scores[dst[k-1]]
		}
	}
	return dst
}
