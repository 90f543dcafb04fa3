package subset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/pith/pith/algorithms"
	"github.com/pith/pith/algorithms/model"
	"github.com/pith/pith/internal/plural"
	"github.com/pith/pith/subset/internal/formula"
	"github.com/pith/pith/subset/internal/modelcode"
)

const defaultMethod = "exchange"

// CoresetSpec says which coreset is wanted. A column is named as the header
// does, in any letter case, or by its number from 1.
type CoresetSpec struct {
	// Model is one of [model.FamilyNames], or one for each Formula with commas between them.
	Model string
	// Formula, in place of Response and Predictors, states a model as R does. One
	// coreset serves all the models.
	Formula  []string
	Response string
	// Predictors, if nil, means all other columns; if empty, the intercept alone.
	Predictors []string
	// Success is the level of a binary response that counts as 1, against all others.
	// By default it is yes, true, or the later of two levels.
	Success string
	// PriorScale is the deviation of each standardised coefficient's normal prior. Zero
	// means a weak prior, which leaves the answer to the data however the design is coded.
	PriorScale float64
	// Weights, Offset and Exposure name columns, if set. An exposure's log is an offset.
	Weights, Offset, Exposure string
	// NoiseScale fixes a linear model's σ, in the response's units; zero makes it a parameter.
	NoiseScale float64
	// DegreesOfFreedom are those of Student's t; zero means 4.
	DegreesOfFreedom float64
	// Levels gives categories an order, by their columns. The first level is the
	// baseline of the dummies, or the lowest of an ordinal response.
	Levels map[string][]string
	// LogLik stands in for a model. It has a row for each posterior draw, and a
	// column for each row of the table.
	LogLik *mat.Dense

	// Group names the columns whose groups keep their counts and total weights.
	Group []string
	// Categorical names columns whose numbers are codes of categories.
	Categorical []string
	Sizing
	// AutoSize, in place of Size, finds about the smallest size whose verdict is good.
	AutoSize bool

	// Method is "exchange", the default, or a baseline of package algorithms.
	Method string
	// Seed decides all that is random. The pith command's default is 1.
	Seed uint64
	// Covariance asks for that field of the report, which grows as the square of the parameters.
	Covariance bool
	// DataFrame says that the columns' types were chosen on purpose. A number then stays one
	// in the model though it is in Group, and the second of a response's Levels is the success.
	DataFrame bool
	// NameFiles gives the selection the column .file, even if there is only one.
	NameFiles bool
	// OnWarning, if set, hears each warning as it arises.
	OnWarning func(Warning)
	// OnProgress, if set, hears how far the work is.
	OnProgress func(Progress)
	// OnCoreset, if set, gets the report before any advice is sought. Its error ends the run.
	OnCoreset func(*CoresetReport) error
	// NoAdvice skips the search for a remedy after a poor verdict.
	NoAdvice bool
}

// Check refuses a spec that no table could satisfy.
func (s CoresetSpec) Check() error {
	if _, err := algorithms.Find(cmp.Or(s.Method, defaultMethod)); err != nil {
		return fmt.Errorf("[Method]: %w", err)
	}
	if err := s.check(len(s.Group)); err != nil {
		return err
	}
	switch {
	case s.AutoSize && (s.Size != 0 || s.Quotas != nil):
		return errors.New("[Size] auto finds the size, so it cannot go with a number or with [Quotas]")
	case s.Size == 0 && !s.AutoSize:
		return errors.New("[Size] is 0, but a coreset needs at least 1 row")
	case s.LogLik == nil:
		return s.checkModel()
	case s.Model+s.Response+s.Success+s.Offset+s.Exposure != "" || s.Predictors != nil || s.Formula != nil ||
		s.PriorScale != 0 || s.NoiseScale != 0 || s.DegreesOfFreedom != 0:
		return errors.New("[LogLik] stands in for a model, so it cannot go with [Model] or its options")
	}
	return nil
}

// CheckEmit refuses a language in which one of the families cannot be written.
func (s CoresetSpec) CheckEmit(language string) error {
	families, err := s.families()
	for _, family := range families {
		// A bar in a formula may be an "or", so varying intercepts are refused later.
		err = cmp.Or(err, modelcode.Check(language, family, false))
	}
	return err
}

// maxFormulas keeps the search affordable, since its cost is a sum over the models.
const maxFormulas = 20

// families returns each model's family.
func (s CoresetSpec) families() (families []model.Family, err error) {
	if s.Model == "" {
		return nil, fmt.Errorf("[Model] is required, unless there is [LogLik]: one of %s", plural.List(model.FamilyNames(), math.MaxInt))
	}
	for name := range strings.SplitSeq(s.Model, ",") {
		family, err := model.LookupFamily(name)
		if err != nil {
			return nil, fmt.Errorf("[Model]: %w", err)
		}
		families = append(families, family)
	}
	count := max(len(s.Formula), 1)
	if len(families) == 1 {
		return slices.Repeat(families, count), nil
	}
	if len(families) != count {
		return nil, fmt.Errorf("[Model] names %d families for %s; give one for all, or one for each", len(families), plural.Count(len(s.Formula), "formula"))
	}
	return families, nil
}

func (s CoresetSpec) checkModel() error {
	families, err := s.families()
	if err != nil {
		return err
	}
	for _, text := range s.Formula {
		if err := formula.Check(text); err != nil {
			return fmt.Errorf("[Formula]: %w", err)
		}
	}
	for _, family := range families {
		if err := s.checkFamily(family); err != nil {
			return err
		}
	}
	has := func(holds func(model.Family) bool) bool { return slices.ContainsFunc(families, holds) }
	switch {
	case len(s.Formula) > 0 && (s.Response != "" || s.Predictors != nil):
		return errors.New("[Formula] names the response and the predictors, so it cannot go with [Response] or [Predictors]")
	case len(s.Formula) > maxFormulas:
		return fmt.Errorf("[Formula] is given %d times, and the limit is %d", len(s.Formula), maxFormulas)
	case len(s.Formula) > 1 && cmp.Or(s.Method, defaultMethod) != defaultMethod:
		return fmt.Errorf("only [Method] %s serves several formulas", defaultMethod)
	case s.Success != "" && !has(func(f model.Family) bool { return f.Response == model.Binary }):
		return errors.New("[Success] needs [Model] logistic")
	case s.NoiseScale != 0 && !has(func(f model.Family) bool { return f.FixesNoise && f.Response != model.NoResponse }):
		return errors.New("[NoiseScale] needs [Model] linear")
	case s.DegreesOfFreedom != 0 && !has(func(f model.Family) bool { return f.HasDegreesOfFreedom }):
		return errors.New("[DegreesOfFreedom] needs [Model] student")
	}
	return cmp.Or(checkPositive("PriorScale", s.PriorScale), checkPositive("NoiseScale", s.NoiseScale), checkPositive("DegreesOfFreedom", s.DegreesOfFreedom))
}

func (s CoresetSpec) checkFamily(family model.Family) error {
	switch {
	case family.Response == model.NoResponse && (s.Response+s.Offset != "" || len(s.Formula) > 0):
		return fmt.Errorf("[Model] %s takes the mean of the numbers in [Predictors], and has no [Response], [Offset] or [Formula]", family.Name)
	case family.Response != model.NoResponse && s.Response == "" && len(s.Formula) == 0:
		return fmt.Errorf("[Model] %s needs [Response] or [Formula]", family.Name)
	case s.Exposure != "" && family.Link != model.Log:
		return fmt.Errorf("[Exposure] multiplies a mean count or amount, which [Model] %s does not have; use [Offset]", family.Name)
	}
	return nil
}

// checkPositive lets zero through, which stands for the default.
func checkPositive(option string, value float64) error {
	if !(value >= 0) || math.IsInf(value, 0) {
		return fmt.Errorf("[%s] is %g, but must be positive and finite", option, value)
	}
	return nil
}
