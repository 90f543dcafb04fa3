# A frame with a response for each family.
example_frame <- function(rows = 600) {
  set.seed(1)
  d <- data.frame(
    x = rnorm(rows), k = sample(10:60, rows, TRUE), g = sample(c("a", "b", "c"), rows, TRUE), flag = runif(rows) < 0.4,
    h = factor(sample(c("low", "mid", "high"), rows, TRUE), c("low", "mid", "high")), t = runif(rows, 1, 3)
  )
  d$y <- 1 + d$x + 0.3 * d$k + (d$g == "b") + rnorm(rows)
  d$o <- ifelse(runif(rows) < plogis(d$x), "yes", "no")
  d$n <- rpois(rows, d$t * exp(0.3 * d$x))
  d
}

quietly <- function(code) suppressWarnings(code, classes = "pith_warning")

errors_of <- function(fit) sqrt(diag(as.matrix(vcov(fit))))

# Both the estimates and their standard errors must be within a share of the wanted errors.
expect_fit <- function(estimates, errors, want, want_errors, share, error_share = share) {
  testthat::expect_equal(unname(is.na(estimates)), unname(is.na(want)))
  testthat::expect_lt(max(abs(estimates - want) / want_errors, na.rm = TRUE), share)
  testthat::expect_lt(max(abs(errors / want_errors - 1), na.rm = TRUE), error_share)
}

# Checks a coreset against a glm of all rows: the rows used, the fit, and a refit with the frozen formula.
expect_glm <- function(small, want) {
  testthat::expect_equal(small$verdict, "good")
  testthat::expect_equal(small$report$rows, nobs(want))
  testthat::expect_named(coef(small), names(coef(want)))
  expect_fit(coef(small), errors_of(small), coef(want), errors_of(want), 0.02, 0.03)
  fitted <- model.matrix(want) %*% replace(coef(small), is.na(coef(small)), 0)
  if (!is.null(want$offset)) fitted <- fitted + want$offset
  testthat::expect_equal(c(fitted), unname(want$linear.predictors), tolerance = 1e-3)
  refit <- suppressWarnings(do.call(glm, list(
    formula(small), family(want), as.data.frame(small),
    weights = quote(.weight), start = replace(coef(small), is.na(coef(small)), 0)
  )))
  errors <- sqrt(diag(vcov(refit, dispersion = summary(want)$dispersion)))
  expect_fit(coef(refit), errors, coef(want), errors_of(want), 0.25, 0.2)
}

command_line <- function(...) {
  output <- tempfile(fileext = ".csv")
  processx::run("pith", c(..., "-o", output))
  read.csv(output)
}

rand_path <- function() trimws(processx::run("pith", c("data", "fetch", "randhie"))$stdout)

# The program's folders go here, so that the tests can see whether any is left.
Sys.setenv(TMPDIR = tempdir())
left_behind <- function() list.files(tempdir(), "^pith-")
