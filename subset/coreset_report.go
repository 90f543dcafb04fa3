package subset

import (
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/pith/pith/algorithms/coreset"
	"github.com/pith/pith/algorithms/solver"
	"github.com/pith/pith/internal/emit"
)

// CoresetReport is a coreset with its verdict. docs/coresets.md explains each field.
type CoresetReport struct {
	Method             string        `json:"method"`
	Model              string        `json:"model"`
	Rows               int           `json:"rows"`
	Size               int           `json:"size"`
	TotalWeight        float64       `json:"total_weight"`
	RelativeError      Measure       `json:"relative_error"`
	Status             solver.Status `json:"status"`
	Seconds            float64       `json:"seconds"`
	Groups             []Group       `json:"groups"`
	EffectiveSize      Measure       `json:"effective_size"`
	FreshError         Measure       `json:"fresh_error"`
	FreshVariance      Measure       `json:"fresh_variance"`
	SymmetricKL        Measure       `json:"symmetric_kl"`
	StratifiedKL       Measure       `json:"stratified_symmetric_kl"`
	WorstShift         Measure       `json:"worst_shift"`
	WorstCoefficient   string        `json:"worst_coefficient"`
	WorstCombinedShift Measure       `json:"worst_combined_shift"`
	WorstSpreadRatio   Measure       `json:"worst_spread_ratio"`
	EffectiveDraws     Measure       `json:"effective_draws"`
	Coefficients       []Coefficient `json:"coefficients"`
	Verdict            string        `json:"verdict"`
	Cause              string        `json:"cause"`
	Advice             string        `json:"advice"`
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
	// Original has the same in the table's own units, where those above are standardised.
	Original Estimates `json:"original"`
}

// Estimates are a coefficient's mode and standard deviation under both fits.
type Estimates struct {
	DataMode    Measure `json:"data_mode"`
	DataSD      Measure `json:"data_sd"`
	CoresetMode Measure `json:"coreset_mode"`
	CoresetSD   Measure `json:"coreset_sd"`
}

// Emit returns the files of the weighted model in a language (stan, pymc or r),
// by their suffixes. They must be saved under one stem.
func (r *CoresetReport) Emit(language string) (map[string][]byte, error) {
	if r.emitted == nil {
		return nil, errors.New("there is no model to write: it needs a built-in model, and a row with weight")
	}
	return emit.Files(language, *r.emitted)
}

func (j *coresetJob) report(a attempt) *CoresetReport {
	v := a.verdict
	j.data.log.note(a.Notes...)
	r := &CoresetReport{
		Method: j.Method, Model: "log-lik", Rows: j.data.rows, Size: len(a.Weights.Points), TotalWeight: floats.Sum(a.Weights.Values),
		RelativeError: Measure(a.RelativeError), Status: a.Status, Groups: summariseGroups(j.groupings, a.Weights),
		EffectiveSize: Measure(v.EffectiveSize), FreshError: Measure(v.FreshError), FreshVariance: Measure(v.FreshVariance),
		SymmetricKL: Measure(v.Divergence), StratifiedKL: Measure(v.SampleDivergence),
		WorstShift: unmeasured, WorstCombinedShift: unmeasured, WorstSpreadRatio: unmeasured, EffectiveDraws: Measure(v.EffectiveDraws),
		Coefficients: []Coefficient{}, Verdict: "good", Cause: j.cause(a), Remarks: j.data.log.Remarks, emitted: j.emitted(a.Weights),
	}
	if v.Full != nil {
		r.Model, r.Coefficients, r.EffectiveDraws = j.Model, j.compareFits(v), unmeasured
		r.WorstShift, r.WorstCoefficient = Measure(v.WorstShift), r.Coefficients[v.WorstParameter].Name
		r.WorstCombinedShift, r.WorstSpreadRatio = Measure(v.CombinedShift), Measure(v.SpreadRatio)
	}
	if v.Poor() {
		r.Verdict = "poor"
	}
	return r
}

func (j *coresetJob) compareFits(v coreset.Verdict) []Coefficient {
	mode, sd := v.Full.Mode(), v.Full.StdDevs()
	reducedMode, reducedSD := v.Reduced.Mode(), v.Reduced.StdDevs()
	ownMode, ownSD := j.coded.inOriginalUnits(v.Full)
	ownReducedMode, ownReducedSD := j.coded.inOriginalUnits(v.Reduced)
	all := make([]Coefficient, len(mode))
	for i, f := range j.coded.features {
		all[i] = Coefficient{
			Name: f.Name, DataMode: Measure(mode[i]), DataSD: Measure(sd[i]),
			CoresetMode: Measure(reducedMode[i]), CoresetSD: Measure(reducedSD[i]), Shift: Measure((reducedMode[i] - mode[i]) / sd[i]),
			Original: Estimates{Measure(ownMode[i]), Measure(ownSD[i]), Measure(ownReducedMode[i]), Measure(ownReducedSD[i])},
		}
	}
	return all
}
