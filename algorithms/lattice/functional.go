package lattice

import (
	"errors"
	"fmt"

	"github.com/pith/pith/internal/portable"
)

// Functional is a convex loss F on distributions. [Combine] and [Function.Sum]
// build one that is a sum over cells on a lattice of any size; on a small lattice
// [Lattice.Tabulate] builds any derivative at all.
type Functional interface {
	// Value returns F[p].
	Value(p Distribution) (float64, error)
	// Derivative returns δF/δp on every cell, outside p's support too.
	Derivative(p Distribution) (Function, error)
}

// L2 returns the loss ‖p − q‖². The target q may be any function.
func L2(q Function) Functional { return l2{q} }

type l2 struct{ q Function }

func (f l2) Value(p Distribution) (float64, error) {
	return sumOf(p.Function, f.q, func(p, q float64) float64 { return (p - q) * (p - q) })
}

func (f l2) Derivative(p Distribution) (Function, error) {
	return Combine(p.Function, f.q, func(p, q float64) float64 { return 2 * (p - q) })
}

// KL returns the loss Σ p log(p/q) for a non-negative q. Its derivative,
// log(p/q) + 1, reads p as at least min(10⁻¹², 10⁻⁶q) so as to stay finite. It
// exists only if q is nowhere zero, which [IHT] therefore needs; the other
// solvers do not.
func KL(q Function) Functional { return newKL(q) }

func newKL(q Function) kl {
	return kl{
		q:           q,
		nonNegative: q.everywhere(func(v float64) bool { return v >= 0 }),
		positive:    q.everywhere(func(v float64) bool { return v > 0 }),
	}
}

// KLWithFloor is [KL] with a derivative that reads p as at least floor. The loss
// is the same, but a higher floor draws [IHT] less strongly to the cells where p
// is zero. A floor of zero leaves the rule of [KL].
func KLWithFloor(q Function, floor float64) Functional {
	loss := newKL(q)
	loss.floor = floor
	return loss
}

type kl struct {
	q                     Function
	nonNegative, positive bool
	floor                 float64
}

var errNegativeTarget = errors.New("the KL divergence needs a target that is nowhere negative")

func (f kl) Value(p Distribution) (float64, error) {
	if !f.nonNegative {
		return 0, errNegativeTarget
	}
	return sumOf(p.Function, f.q, func(p, q float64) float64 {
		if p == 0 {
			return 0
		}
		return p * portable.Log(p/q)
	})
}

func (f kl) Derivative(p Distribution) (Function, error) {
	if !f.positive {
		return Function{}, errors.New("the KL divergence has no derivative unless the target is positive on every cell; mix it with a uniform distribution")
	}
	if !(f.floor >= 0 && f.floor < 1) {
		return Function{}, fmt.Errorf("the floor of the KL derivative is %g, but must be at least 0 and below 1", f.floor)
	}
	return Combine(p.Function, f.q, func(p, q float64) float64 {
		if f.floor > 0 {
			return portable.Log(max(p, f.floor)/q) + 1
		}
		return portable.Log(max(p/q, min(1e-12/q, 1e-6))) + 1
	})
}
