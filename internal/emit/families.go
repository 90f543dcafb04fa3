package emit

// family is a likelihood in each language. The code may use y and eta, the extra
// parameter by its name, and whatever data the family has.
type family struct {
	Title string
	// StanY declares the response. Stan is row n's log-likelihood, and StanSum, if set, a quicker form of all rows'.
	StanY, Stan, StanSum string
	PyMC, Brms           string
	// Extra names the positive parameter, as pith and brms both do. Its log has a normal prior.
	Extra   string
	inBaseR bool
}

const (
	reals   = "vector[N] y"
	counts  = "array[N] int<lower=0> y"
	classes = "array[N] int<lower=1, upper=K> y"
)

var families = map[string]family{
	Gaussian: {Title: "Gaussian mean", Brms: "gaussian()", inBaseR: true},
	Linear: {
		Title: "Linear regression", StanY: reals, Extra: "sigma", inBaseR: true,
		Stan: "normal_lpdf(y[n] | eta[n], sigma)", StanSum: "-0.5 * square((y - eta) / sigma) - log(sigma)",
		PyMC: "pm.Normal.dist(mu=eta, sigma=sigma)", Brms: "gaussian()",
	},
	"student": {
		Title: "Student's t regression", StanY: reals, Extra: "sigma",
		Stan: "student_t_lpdf(y[n] | nu, eta[n], sigma)",
		PyMC: `pm.StudentT.dist(nu=data["nu"], mu=eta, sigma=sigma)`, Brms: "student()",
	},
	"gamma": {
		Title: "Gamma regression", StanY: reals, Extra: "shape",
		Stan: "gamma_lpdf(y[n] | shape, shape * exp(-eta[n]))",
		PyMC: "pm.Gamma.dist(alpha=shape, beta=shape * pm.math.exp(-eta))", Brms: `Gamma(link = "log")`,
	},
	Logistic: {
		Title: "Logistic regression", StanY: "array[N] int<lower=0, upper=1> y", inBaseR: true,
		Stan: "bernoulli_logit_lpmf(y[n] | eta[n])", StanSum: "to_vector(y) .* eta - log1p_exp(eta)",
		PyMC: "pm.Bernoulli.dist(logit_p=eta)", Brms: "bernoulli()",
	},
	"binomial": {
		Title: "Binomial regression", StanY: counts,
		Stan: "binomial_logit_lpmf(y[n] | trials[n], eta[n])",
		PyMC: `pm.Binomial.dist(n=np.array(data["trials"]), logit_p=eta)`, Brms: "binomial()",
	},
	Poisson: {
		Title: "Poisson regression", StanY: counts, inBaseR: true,
		Stan: "poisson_log_lpmf(y[n] | eta[n])", StanSum: "to_vector(y) .* eta - exp(eta)",
		PyMC: "pm.Poisson.dist(mu=pm.math.exp(eta))", Brms: "poisson()",
	},
	"negative-binomial": {
		Title: "Negative binomial regression", StanY: counts, Extra: "shape",
		Stan: "neg_binomial_2_log_lpmf(y[n] | eta[n], shape)",
		PyMC: "pm.NegativeBinomial.dist(mu=pm.math.exp(eta), alpha=shape)", Brms: "negbinomial()",
	},
	"ordinal": {
		Title: "Ordinal regression", StanY: classes,
		Stan: "ordered_logistic_lpmf(y[n] | eta[n], cut)",
		PyMC: "pm.OrderedLogistic.dist(eta=eta, cutpoints=cut)", Brms: "cumulative()",
	},
	"multinomial": {
		Title: "Multinomial regression", StanY: classes,
		Stan: "categorical_logit_lpmf(y[n] | append_row(0, eta[n]'))",
		PyMC: "pm.Categorical.dist(logit_p=pm.math.concatenate([np.zeros((len(y), 1)), eta], axis=1))", Brms: "categorical()",
	},
}
