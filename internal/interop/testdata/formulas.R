# Print, as JSON, lm's fit of each formula. Equal coefficients and residuals mean equal columns in equal rows.
library(splines)
Sys.setenv(TZ = "UTC")
# The response is missing wherever x is large, so the complete rows have other knots and centres than all rows.
gaps <- read.csv("../../subset/testdata/gaps.csv", na.strings = c("NA", ""))
gaps$Py <- as.logical(gaps$Py)
gaps$low <- as.logical(gaps$low)
gaps$day <- as.Date(gaps$day)
gaps$time <- as.POSIXct(gaps$time)
C <- factor # nolint: object_name_linter. It is the name that patsy and formulae read.

fit <- function(text) {
  model <- lm(as.formula(text), gaps)
  sigma <- sqrt(mean(residuals(model)^2))
  estimates <- rbind(coef(summary(model))[, 1:2], c(sigma, sigma / sqrt(2 * nobs(model))))
  list(
    table = "gaps", model = "linear", formula = text, rank = model$rank, sigma = sigma,
    mode = unname(estimates[, 1]), error = unname(estimates[, 2])
  )
}
constants <- c("pi + I(x * pi)", "I(k == T) + t", "I(k != F) + poly(x, 2, raw = T)", "I(pmin(x, Inf))")
precedence <- c(
  "I(x * !k + t)", "I(x + !k == t)", "I(-!k + t)", "I(2^!k - t)", "I(!k > 1 & t < 1 | x > 2)", "I(k == !t | x > 1)",
  "I(-x^2) + I(2^-k * t) + I(2^k^2)", "I(x - t - k) + I(x / z / 2)", "I(-t %% 3) + I(2 * t %% 3) + I(t %/% 2 * 3)",
  "I(k + t %in% -1:1)", "I(k^2 %in% 1) + I(!t %in% 0)", "I(x**2) + I(-z**2 * 2**k**2)", "(x + z + k)**2"
)
truths <- c(
  "I(flag * x) + I(Py * z) + I(low + k)", "I(!flag) + I(!Py) + I(!low)", "I(flag & !Py) * x",
  "I(flag == TRUE) + I(Py != low)", "I(Py == 'TRUE') + as.numeric(flag) + I(low %in% c(FALSE))",
  "factor(Py, levels = c(TRUE, FALSE)) + offset(2 * flag)"
)
sets <- c(
  "I(g %in% c('a', 'b')) * x", "I(g %in% 'c') + I(k %in% c(0, 3))", "I(g %in% c('b', 'none'))",
  "I(!g %in% c('a', 'd'))"
)
dates <- c(
  "I(day > '2021-02-01')", "I('2021-02-01' >= day) * x", "I(day >= as.Date('2021-01-01') & day < '2021-06-01')",
  "I(time > '2021-02-02') + I(time <= '2021-02-01 12:30:00')", "I(as.Date(time) == '2021-02-02')",
  "as.numeric(day - as.Date('2021-01-01'))", "ns(as.Date(day), 3)"
)
functions <- c(
  "I(x %% 1.5) + I(x %/% 0.1) + I(t %% -2) + I(x %/% -2)", "ifelse(x > 0, log(x), 0)",
  "ifelse(flag, x, k) + ifelse(k, 1, t)", "ifelse(x > 1, 'high', ifelse(x < -1, 'low', 'mid'))",
  "ifelse(g == 'a', 'other', g)", "0 + ifelse(k > 1, flag, FALSE):x",
  "splines::ns(x, 3) + stats::poly(k, 2) + base::log(z)", "splines::bs(x, df = 5)", "C(g) * x + C(k)", "as.factor(t)",
  "pmin(x, 1) + pmax(z, k) + log(z, 3)", "round(x) + floor(z) + ceiling(x) + as.integer(x)",
  "round(x, 1) + round(z * 10, -1)"
)
samples <- c(
  "ns(x, 4)", "bs(x, 5) + z", "ns(z, 3) + h", "ns(log(z) * x, 3)", "poly(x, 3)", "0 + poly(x, 2) + z",
  "scale(x) * scale(z)", "scale(x, scale = FALSE) + scale(z, center = FALSE)", "scale(x, -1, 2) + scale(z, center = 4)",
  "I(scale(x)^2) + scale(flag)", "ns(scale(x), 2)", "ns(x, 3, Boundary.knots = c(-2, 2))",
  "bs(x, 4, Boundary.knots = c(-2, 2))"
)
# These have a value in some rows where a column has none.
forgiving <- c(
  "I(h %in% c('u', 'v'))", "is.na(z) + ifelse(is.na(z), 0, z)", "ifelse(flag, z, x)",
  "I(z > 5 | x > 0) + I(low & flag)", "ifelse(is.na(h), 'none', h)", "I(h == 'u')", "factor(round(z / 4)) + is.na(h)"
)
texts <- c(paste("y ~", c(constants, precedence, truths, sets, dates, functions, samples, forgiving)), "scale(y) ~ z")
lines <- vapply(lapply(texts, fit), jsonlite::toJSON, "", auto_unbox = TRUE, digits = I(12))
cat("[", paste(lines, collapse = ",\n"), "]\n", sep = "")
