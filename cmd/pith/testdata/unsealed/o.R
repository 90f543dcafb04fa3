# Linear regression on a coreset of 4 weighted rows, written by pith coreset.
# The weights were fitted to this model; for other columns or another likelihood, make a new coreset.
# The data are already coded, with the centres and scales of the whole table:
#   y     = ("y" - 4.166666666666667) / 2.6718699236468995
#   x[1]  = 1, for the intercept
#   x[2]  = ("x" - 3.125) / 1.9882467150733583
# They are at the end of this file, which needs only base R.

prior_scale <- 1
sigma <- 0.45544837005527444 # known: that of the whole table
coefficient_names <- c(
  "(intercept)",
  "x"
)

# A row's log-likelihood, less a constant, its derivative in the linear predictor, and minus the second.
log_lik <- function(y, eta) -0.5 * ((y - eta) / sigma)^2
slope <- function(y, eta) (y - eta) / sigma^2
curvature <- function(eta) 1 / sigma^2

# The posterior's mode, by Newton's method, and the covariance of its Laplace approximation.
# lm(y ~ 0 + x, weights = weight, offset = offset) gives the mode under a flat prior, but not the
# standard errors: it takes weights for precisions, where these count rows.
posterior <- function(x, y, offset, weight) {
  predictor <- function(theta) drop(x %*% theta) + offset
  log_posterior <- function(theta) sum(weight * log_lik(y, predictor(theta))) - sum((theta / prior_scale)^2) / 2
  theta <- numeric(ncol(x))
  for (iteration in 1:1000) {
    eta <- predictor(theta)
    gradient <- drop(crossprod(x, weight * slope(y, eta))) - theta / prior_scale^2
    precision <- crossprod(x, weight * curvature(eta) * x) + diag(1 / prior_scale^2, ncol(x))
    covariance <- chol2inv(chol(precision))
    step <- drop(covariance %*% gradient)
    if (sum(step * gradient) < 1e-12) {
      return(list(mode = theta + step, covariance = covariance))
    }
    # Halve a step that loses more than rounding would.
    value <- log_posterior(theta)
    while (!isTRUE(log_posterior(theta + step) >= value - 1e-12 * abs(value)) && any(step != 0)) step <- step / 2
    theta <- theta + step
  }
  stop("Newton's method did not converge")
}

# A line for each row: weight, y, offset, then x.
# Each is a statement, since Rscript parses one long statement again for every line of it.
rows <- vector("list", 4)
count <- 0
add <- function(...) {
  count <<- count + 1
  rows[[count]] <<- c(...)
}
add(2.236601041604855, -1.1851874369484303, 0, 1, -1.3202586882700562)
add(1.3746455560414415, 0.6861611477069858, 0, 1, 0.18860838403857944)
add(1.3887534023537038, -0.06237828615518065, 0, 1, 0.6915640748081247)
add(1, 1.8089702985002354, 0, 1, 1.697475456347215)
rows <- do.call(rbind, rows)
weight <- rows[, 1]
y <- rows[, 2]
offset <- rows[, 3]
x <- rows[, -(1:3), drop = FALSE]

fit <- posterior(x, y, offset, weight)
names(fit$mode) <- coefficient_names
dimnames(fit$covariance) <- list(coefficient_names, coefficient_names)
print(cbind(mode = fit$mode, sd = sqrt(diag(fit$covariance))))
