package exchange

import (
	"slices"

	"github.com/pith/pith/algorithms/constraint"
)

// support holds the points that have weight, and answers which moves the constraint allows.
type support struct {
	constraint *constraint.Constraint
	points     []int
	// room is what is left of each cell's quota, if quotas are the only limit.
	room []int
	// known remembers the answers for pairs of cells until the support changes.
	known map[[2]int]bool
}

func (s *support) reset(points []int) {
	s.room, _ = s.constraint.Quotas()
	s.points, s.known = s.points[:0], map[[2]int]bool{}
	for _, point := range points {
		s.add(point)
	}
}

func (s *support) add(point int) {
	s.points = append(s.points, point)
	s.changed(point, -1)
}

func (s *support) remove(point int) {
	at := slices.Index(s.points, point)
	s.points = slices.Delete(s.points, at, at+1)
	s.changed(point, 1)
}

func (s *support) changed(point, room int) {
	if s.room != nil {
		s.room[s.constraint.Cell(point)] += room
	}
	clear(s.known)
}

// allows reports whether point in may join, in place of out unless that is none.
func (s *support) allows(out, in int) bool {
	cells := [2]int{none, s.constraint.Cell(in)}
	if out != none {
		cells[0] = s.constraint.Cell(out)
	}
	switch {
	case cells[0] == cells[1]:
		return true
	case s.room != nil:
		return s.room[cells[1]] > 0
	}
	allowed, ok := s.known[cells]
	if !ok {
		others := slices.DeleteFunc(slices.Clone(s.points), func(point int) bool { return point == out })
		allowed = s.constraint.Allows(append(others, in))
		s.known[cells] = allowed
	}
	return allowed
}
