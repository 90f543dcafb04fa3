# Linear regression on a coreset of 4 weighted rows, written by pith coreset.
# The weights were fitted to this model; for other columns or another likelihood, make a new coreset.
# The data are already coded, with the centres and scales of the whole table:
#   y     = ("y" - 4.166666666666667) / 2.6718699236468995
#   x[1]  = 1, for the intercept
#   x[2]  = ("x" - 3.125) / 1.9882467150733583
# They follow here, a line for each row. Each is a statement, since Rscript parses
# one long statement again for every line of it.

library(brms)

rows <- list()
add <- function(...) rows[[length(rows) + 1]] <<- c(...)
add(2.236601041604855, -1.1851874369484303, 1, -1.3202586882700562)
add(1.3746455560414415, 0.6861611477069858, 1, 0.18860838403857944)
add(1.3887534023537038, -0.06237828615518065, 1, 0.6915640748081247)
add(1, 1.8089702985002354, 1, 1.697475456347215)
x <- paste0("x", seq_len(2))
coreset <- as.data.frame(do.call(rbind, rows))
names(coreset) <- c("weight", "y", x)
coefficient_names <- c(
  "(intercept)",
  "x"
)

# The first of x is the intercept, if there is one, so brms must not add or centre anything.
terms <- c("0", x)
model <- bf(reformulate(terms, quote(y | weights(weight))), center = FALSE)
normal <- "normal(0, 1)"
priors <- c(
  set_prior(normal, class = "b"),
  set_prior(paste0("log", normal), class = "sigma")
)

fit <- brm(model, coreset, family = gaussian(), prior = priors, drop_unused_levels = FALSE, seed = 1)
print(fit)
