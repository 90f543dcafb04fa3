# The manual's refits, against fits of all rows. The manual is not in the package, so bindings/test says where it is.
manual <- Sys.getenv("PITH_MANUAL", test_path("../../../../docs/guide/r.md"))
skip_if_not(file.exists(manual), "the manual is not at hand")
visits <- read.csv(rand_path())

code_under <- function(heading) {
  lines <- readLines(manual)
  lines <- lines[-seq_len(match(paste("###", heading), lines))]
  lines[(match("```r", lines) + 1):(match("```", lines) - 1)]
}

estimates_of <- function(fit, ...) {
  table <- coef(summary(fit, ...))
  if (is.list(table)) table$cond else table
}

# `reference` fits all rows, given the formula as the manual writes it.
# nolint start: object_usage_linter. It cannot see testthat or helper.R.
refit <- function(heading, reference, spread = function(fit) 1) {
  test_that(paste("the refit under", heading, "gives the fit of all rows"), {
    code <- code_under(heading)
    want <- reference(as.formula(parse(text = code)[[2]][[3]][[2]]))
    table <- if (is.matrix(want)) want else estimates_of(want)
    chosen <- list()
    for (seed in 1:10) {
      run <- list2env(list(read.csv = function(path) visits))
      suppressWarnings(eval(parse(text = sub("seed = 1", paste("seed =", seed), code)), run))
      got <- estimates_of(run$fit)
      expect_fit(got[, 1], got[, 2], table[, 1], table[, 2], 0.1)
      expect_equal(spread(run$fit), spread(want), tolerance = 0.02)
      chosen[[seed]] <- run$small$rows
    }
    expect_length(unique(chosen), 10)
  })
}
# nolint end

deviations <- function(fit) {
  varying <- lme4::VarCorr(fit)
  if (inherits(fit, "glmmTMB")) varying <- varying$cond
  c(sqrt(varying$health[1]), sigma(fit))
}

refit("glm", function(f) glm(f, binomial, visits))
refit("glmer", function(f) lme4::glmer(f, visits, binomial), deviations)
refit("In place of lm", function(f) lm(f, visits), sigma)
refit("In place of lmer", function(f) lme4::lmer(f, visits, REML = FALSE), deviations)
refit("In place of a Gamma glm", function(f) {
  fit <- glm(f, Gamma("log"), visits, control = list(maxit = 100))
  estimates_of(fit, dispersion = MASS::gamma.dispersion(fit))
})
