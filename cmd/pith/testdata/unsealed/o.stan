// Linear regression on a coreset of 4 weighted rows, written by pith coreset.
// The weights were fitted to this model; for other columns or another likelihood, make a new coreset.
// The data are already coded, with the centres and scales of the whole table:
//   y     = ("y" - 4.166666666666667) / 2.6718699236468995
//   x[1]  = 1, for the intercept
//   x[2]  = ("x" - 3.125) / 1.9882467150733583
// They are in the .data.json file of the same name.

data {
  int<lower=1> N;
  int<lower=1> P;
  matrix[N, P] x;
  vector[N] y;
  vector[N] eta_offset;
  vector<lower=0>[N] weight;
  real<lower=0> prior_scale;
}
parameters {
  vector[P] theta;
  real log_sigma;
}
model {
  theta ~ normal(0, prior_scale);
  log_sigma ~ normal(0, prior_scale);
  real sigma = exp(log_sigma);
  vector[N] eta = x * theta + eta_offset;
  // The sum of weight[n] * normal_lpdf(y[n] | eta[n], sigma), less a constant.
  target += dot_product(weight, -0.5 * square((y - eta) / sigma) - log(sigma));
}
