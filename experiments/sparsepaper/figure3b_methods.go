package sparsepaper

import (
	"context"
	"fmt"

	"github.com/pith/pith/algorithms/constraint"
	"github.com/pith/pith/algorithms/prototype"
	"github.com/pith/pith/algorithms/sparse"
)

// prototypeMethod chooses at most a given number of a study's training images.
type prototypeMethod struct {
	name   string
	choose choosePrototypes
}

type choosePrototypes func(ctx context.Context, s *prototypeStudy, size int) (sparse.Weights, error)

// The names of the methods that are set up afresh for each study.
const (
	globalGreedyName = "global-greedy"
	supervisedName   = "supervised"
	setCoverName     = "ps"
)

var (
	localGreedyPrototypes    = prototypeMethod{"local-greedy", chooseByLocalGreedy}
	ihtAfterGreedyPrototypes = prototypeMethod{"iht-after-greedy", chooseByIHT(chooseByLocalGreedy, prototypeProtocol.retrying)}
	ihtPrototypes            = prototypeMethod{"iht", chooseByIHT(chooseByQuota, prototypeProtocol.retrying)}

	// The controls for the retry rule accept every doubled step.
	noRetryAfterGreedyPrototypes = prototypeMethod{"iht-no-retry-after-greedy", chooseByIHT(chooseByLocalGreedy, prototypeProtocol.accepting)}
	noRetryPrototypes            = prototypeMethod{"iht-no-retry", chooseByIHT(chooseByQuota, prototypeProtocol.accepting)}

	randomPrototypes   = prototypeMethod{"random", chooseAtRandom}
	exchangePrototypes = prototypeMethod{"exchange", chooseByExchange}
)

func chooseByLocalGreedy(_ context.Context, s *prototypeStudy, size int) (sparse.Weights, error) {
	return prototype.Even(s.localOrder[:size]), nil
}

// globalGreedy runs Global Greedy once, since its answers are nested.
func (s *prototypeStudy) globalGreedy(ctx context.Context, largestSize int) (prototypeMethod, error) {
	global, err := prototype.NewKernel(ctx, s.split.train.Pixels, prototype.KernelSettings{Gamma: s.gamma})
	if err != nil {
		return prototypeMethod{}, err
	}
	order, _, err := prototype.Greedy(ctx, global, largestSize)
	if err != nil {
		return prototypeMethod{}, err
	}
	choose := func(_ context.Context, _ *prototypeStudy, size int) (sparse.Weights, error) {
		return prototype.Even(order[:size]), nil
	}
	return prototypeMethod{globalGreedyName, choose}, ctx.Err()
}

func chooseAtRandom(_ context.Context, s *prototypeStudy, size int) (sparse.Weights, error) {
	order := s.trial.Rand(fmt.Sprintf("random %d", size)).Perm(s.local.Len())
	return prototype.Even(order[:size]), nil
}

// chooseByQuota draws each class's share at random. Within a trial it repeats
// its draw, so that the two step rules have the same start.
func chooseByQuota(_ context.Context, s *prototypeStudy, size int) (sparse.Weights, error) {
	return prototype.Sample(s.local, size, s.trial.Rand(fmt.Sprintf("iht %d", size)))
}

func (p prototypeProtocol) retrying() prototype.IHTSettings {
	return prototype.IHTSettings{Iterations: p.Iterations, MaxDoublings: p.MaxDoublings, StuckBelow: p.RetryBelow, Retry: true}
}

func (p prototypeProtocol) accepting() prototype.IHTSettings {
	return prototype.IHTSettings{Iterations: p.Iterations, MaxDoublings: p.MaxDoublings, StuckBelow: p.StuckBelow}
}

// chooseByIHT improves on a start under a step rule.
func chooseByIHT(chooseStart choosePrototypes, rule func(prototypeProtocol) prototype.IHTSettings) choosePrototypes {
	return func(ctx context.Context, s *prototypeStudy, size int) (sparse.Weights, error) {
		start, err := chooseStart(ctx, s, size)
		if err != nil {
			return sparse.Weights{}, err
		}
		settings := rule(s.protocol)
		settings.Start = start
		result, err := prototype.IHT(ctx, s.local, size, settings)
		return result.Weights, err
	}
}

func chooseByExchange(ctx context.Context, s *prototypeStudy, size int) (sparse.Weights, error) {
	limit, err := constraint.Uniform(s.local.Len(), size)
	if err != nil {
		return sparse.Weights{}, err
	}
	result, err := prototype.Exchange(ctx, s.local, limit, prototype.ExchangeSettings{Iterations: s.protocol.ExchangeRounds})
	return result.Weights, err
}
