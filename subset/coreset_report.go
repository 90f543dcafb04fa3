package subset

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/coreset"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/emit"
)

// CoresetReport is a coreset with its verdict. docs/coresets.md explains each field.
type CoresetReport struct {
	Method           string        `json:"method"`
	Model            string        `json:"model"`
	Rows             int           `json:"rows"`
	Size             int           `json:"size"`
	TotalWeight      float64       `json:"total_weight"`
	RelativeError    Measure       `json:"relative_error"`
	Status           solver.Status `json:"status"`
	Seconds          float64       `json:"seconds"`
	Groups           []Group       `json:"groups"`
	EffectiveSize    Measure       `json:"effective_size"`
	FreshError       Measure       `json:"fresh_error"`
	SymmetricKL      Measure       `json:"symmetric_kl"`
	StratifiedKL     Measure       `json:"stratified_symmetric_kl"`
	WorstShift       Measure       `json:"worst_shift"`
	WorstCoefficient string        `json:"worst_coefficient"`
	Coefficients     []Coefficient `json:"coefficients"`
	Verdict          string        `json:"verdict"`
	Advice           string        `json:"advice"`
	Remarks
	Selection Selection `json:"-"`

	emitted *emit.Model
}

// Coefficient compares the two Laplace fits. Shift is in the data's standard deviations.
type Coefficient struct {
	Name        string  `json:"name"`
	DataMode    Measure `json:"data_mode"`
	DataSD      Measure `json:"data_sd"`
	CoresetMode Measure `json:"coreset_mode"`
	CoresetSD   Measure `json:"coreset_sd"`
	Shift       Measure `json:"shift"`
}

// Emit returns the files of the weighted model in a language (stan, pymc or r),
// by their suffixes. They must be saved under one stem.
func (r *CoresetReport) Emit(language string) (map[string][]byte, error) {
	if r.emitted == nil {
		return nil, errors.New("there is no model to write: it needs a built-in model, and a row with weight")
	}
	return emit.Files(language, *r.emitted)
}

func (j *coresetJob) judge(ctx context.Context, r coreset.Result) (*CoresetReport, error) {
	v, err := coreset.Assess(ctx, j.problem, r.Weights, j.Seed)
	if err != nil {
		return nil, err
	}
	j.data.log.note(r.Notes...)
	report := &CoresetReport{
		Method: j.Method, Model: "log-lik", Rows: j.data.rows, Size: len(r.Weights.Points), TotalWeight: floats.Sum(r.Weights.Values),
		RelativeError: Measure(r.RelativeError), Status: r.Status, Groups: summariseGroups(j.groupings, r.Weights),
		EffectiveSize: Measure(v.EffectiveSize), FreshError: Measure(v.FreshError),
		SymmetricKL: Measure(v.Divergence), StratifiedKL: Measure(v.SampleDivergence),
		WorstShift: unmeasured, Coefficients: []Coefficient{}, Verdict: "good",
		Remarks: j.data.log.Remarks, emitted: j.emitted(r.Weights),
	}
	if v.Full != nil {
		report.Model, report.Coefficients = j.Model, j.compareFits(v)
		report.WorstShift, report.WorstCoefficient = Measure(v.WorstShift), report.Coefficients[v.WorstParameter].Name
	}
	if v.Poor() {
		report.Verdict = "poor"
		report.Advice, err = j.advise(ctx)
	}
	return report, err
}

func (j *coresetJob) compareFits(v coreset.Verdict) []Coefficient {
	mode, sd := v.Full.Mode(), v.Full.StdDevs()
	reducedMode, reducedSD := v.Reduced.Mode(), v.Reduced.StdDevs()
	all := make([]Coefficient, len(mode))
	for i, f := range j.coded.features {
		all[i] = Coefficient{
			Name: f.Name, DataMode: Measure(mode[i]), DataSD: Measure(sd[i]),
			CoresetMode: Measure(reducedMode[i]), CoresetSD: Measure(reducedSD[i]), Shift: Measure((reducedMode[i] - mode[i]) / sd[i]),
		}
	}
	return all
}

// advise names options that were tried, and gave a coreset that is not poor.
func (j *coresetJob) advise(ctx context.Context) (string, error) {
	const promise = "%s gives a symmetric KL of %.2g"
	options := ""
	if j.Method != defaultMethod {
		options = "[Method] " + defaultMethod
		r, err := coreset.Build(ctx, j.problem, coreset.Settings{Seed: j.Seed})
		if err != nil {
			return "", err
		}
		if v, err := coreset.Assess(ctx, j.problem, r.Weights, j.Seed); err != nil || !v.Poor() {
			return fmt.Sprintf(promise, options, v.Divergence), err
		}
		options += " "
	}
	advice, ok, err := coreset.Advise(ctx, j.problem, j.Seed)
	if err != nil || !ok {
		return "no size or minimum that was tried mends it; try a much larger [Size], fewer groups or a smaller model", err
	}
	options += fmt.Sprintf("[Size] %d", advice.Size)
	if j.problem.Margins != nil {
		if advice.MinPerGroup > 1 || *j.MinPerGroup != 1 {
			options += fmt.Sprintf(" [MinPerGroup] %d", advice.MinPerGroup)
		}
		if j.Quotas != nil || j.Quota != "proportional" {
			options += " with proportional quotas"
		}
	}
	return fmt.Sprintf(promise, options, advice.Divergence), nil
}
