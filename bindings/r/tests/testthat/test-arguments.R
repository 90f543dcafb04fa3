d <- example_frame()

test_that("weights may be a name, a vector or an expression", {
  d$w <- replace(d$k %% 4, 5, NA)
  small <- quietly(coreset(n ~ x, d, 60, family = poisson(), weights = "w"))
  expect_glm(small, glm(n ~ x, poisson, d, weights = w))
  expect_equal(quietly(coreset(n ~ x, d, 60, "poisson", weights = d$w))$weights, small$weights)
  expect_equal(quietly(coreset(n ~ x, d, 60, "poisson", weights = w))$weights, small$weights)
  expect_error(coreset(n ~ x, d, 60, "poisson", weights = 1:50), "weights has 50 values, but data has 600 rows")
  expect_error(coreset(n ~ x, d, 60, "poisson", weights = h), "plain numbers")
  expect_equal(prototypes(d[1:2], 5, weights = d$t)$rows, prototypes(d[c(1, 2, 6)], 5, weights = "t")$rows)
})

test_that("the command's options are in the frozen formula", {
  want <- glm(n ~ x + g + offset(log(t)), poisson, d)
  few <- d[c("n", "x", "g", "t")]
  expect_glm(coreset(data = few, size = 80, model = "poisson", response = "n", exposure = "t"), want)
  expect_glm(coreset(NULL, d, 80, "poisson", response = "n", predictors = c("x", "g"), offset = log(d$t)), want)
  small <- coreset(h ~ x, d, 80, "logistic", success = "mid")
  expect_glm(small, glm(h == "mid" ~ x, binomial, d))
  expect_error(coreset(y ~ x, d, 80, "linear", exposure = "t"), "use offset")
  expect_error(coreset(n ~ x, d, 80, "poisson", exposure = as.difftime(d$t, units = "days")), "plain numbers")
})

test_that("levels and categorical make factors", {
  d$q <- d$k %% 3
  want <- glm(y ~ g + q, gaussian, transform(d, g = factor(g, c("c", "a", "b")), q = factor(q)))
  expect_glm(coreset(y ~ g + q, d, 90, "linear", levels = list(g = c("c", "a", "b")), categorical = "q"), want)
  expect_glm(coreset("y ~ g + q", d, 90, "linear", levels = "g=c,a,b", categorical = "q"), want)
  expect_error(coreset(y ~ g, d, 90, "linear", levels = list(g = c("c", "a"))), '"b" of "g" is not in the list')
})

test_that("an ordinal response needs an order", {
  d$r <- as.character(cut(d$x + rlogis(600), c(-Inf, -1, 1, Inf), c("low", "medium", "high")))
  expect_error(coreset(r ~ x, d, 60, "ordinal"), "needs the order")
  expect_error(coreset(factor(r) ~ x, d, 60, "ordinal"), "needs the order")
  small <- coreset(r ~ x, d, 60, "ordinal", levels = list(r = c("low", "medium", "high")))
  expect_equal(coef(small)["x"], coef(MASS::polr(factor(r, c("low", "medium", "high")) ~ x, d)), tolerance = 1e-3)
})

test_that("a family or a response that pith lacks is refused", {
  expect_error(coreset(flag ~ x, d, 60, family = binomial("probit")), "logit link only, not probit")
  expect_error(coreset(t ~ x, d, 60, Gamma), "log link only, not inverse")
  expect_error(coreset(n ~ x, d, 60, family = quasipoisson), "no family quasipoisson")
  expect_error(coreset(I(n / k) ~ x, d, 60, binomial, weights = k), "cbind")
  expect_error(coreset(h ~ x, d, 60, "linear"), '"h" is a category')
  expect_error(coreset(cbind(y, t) ~ x, d, 60, "linear"), "2 columns")
  expect_error(coreset(y ~ z, transform(d, z = 1i * x), 60, "linear"), '"z" is of type complex')
})

test_that("messages have the data's names and row numbers", {
  d$x[1:9] <- NA
  d$n[20] <- -1
  expect_error(quietly(coreset(I(n) ~ x, d, 60, "poisson")), 'row 20 of "I(n)" is -1', fixed = TRUE)
  d$t[30] <- 0
  expect_error(quietly(coreset(y ~ x + log(t), d, 60, "linear")), 'row 30.*"log\\(t\\)"|"log\\(t\\)".*row 30')
  expect_error(coreset(y ~ x, d, 60, "linear", na.action = na.fail), "missing values")
})

test_that("the accessors and the printout give the fit of all rows", {
  d$o <- factor(d$o, c("yes", "no"))
  small <- coreset(o ~ x + h, d, 90, family = binomial)
  want <- glm(o ~ x + h, binomial, d)
  expect_equal(vcov(small), vcov(want), tolerance = 1e-3)
  expect_equal(confint(small, "x", 0.9), confint.default(want, "x", 0.9), tolerance = 1e-3)
  expect_equal(coef(summary(small)), coef(summary(want)), tolerance = 1e-3)
  expect_output(print(summary(small)), "all 600 rows.*hmid")
  expect_output(print(small), 'o ~ x \\+ h\nthe success is "no".*hmid.*Refit.*lm, lmer.*precisions')
  means <- coreset(data = d, size = 30, model = "gaussian", predictors = c("x", "k"))
  expect_equal(coef(means), colMeans(d[c("x", "k")]), tolerance = 1e-3)
})

test_that("several formulas share their rows", {
  d$k[1:50] <- NA
  small <- quietly(coreset(list(y ~ k, n ~ scale(x)), d, 90, family = list(gaussian, poisson)))
  d$z <- scale(d$x)
  expect_equal(unname(coef(small, 2)), unname(coef(glm(n ~ z, poisson, d[-(1:50), ]))), tolerance = 1e-3)
  expect_error(coef(small), "which of the 2 formulas")
})

test_that("prototypes and sparsify read classes as coresets do", {
  plain <- data.frame(x = d$x, t = d$t, k = replace(d$k, 1:20, NA), n = d$n - 2, g = d$g)
  classed <- tibble::tibble(
    m = cbind(d$x, d$t), k = haven::labelled_spss(replace(d$k, 1:20, 999L), na_values = 999L),
    n = bit64::as.integer64(d$n - 2), g = d$g
  )
  same <- c("rows", "weights")
  expect_equal(quietly(prototypes(classed, 12, group = "g"))[same], quietly(prototypes(plain, 12, group = "g"))[same])
  table <- quietly(sparsify(classed, 1, columns = c("k", "n")))
  expect_equal(table$data, quietly(sparsify(plain, 1, columns = 3:4))$data)
  scored <- quietly(prototypes(classed, 12, label = "g", test = classed[1:99, ]))$report$test_error
  expect_equal(scored, quietly(prototypes(plain, 12, label = "g", test = plain[1:99, ]))$report$test_error)
  expect_error(prototypes(d[600:1, 1:2], 9, keep = prototypes(d[1:2], 5)), "the cells differ")
  ids <- bit64::as.integer64(2)^60L + d$k %% 2L
  expect_setequal(coreset(y ~ x, d, 40, "linear", group = ids)$report$groups$label, as.character(unique(ids)))
})

test_that("warm-up is cut from each chain, and weights count once", {
  centre <- weighted.mean(d$x, d$k)
  log_lik <- -outer(rnorm(400, centre, 1 / sqrt(sum(d$k))), d$x, `-`)^2 / 2
  want <- coreset(data = d, size = 20, log_lik = log_lik, weights = k, log_lik_weighted = FALSE)
  expect_lt(abs(weighted.mean(want$data$x, want$weights) - centre) * sqrt(sum(d$k)), 0.05)
  chains <- array(-1e6, c(110, 4, 600))
  chains[-(1:10), , ] <- log_lik
  small <- coreset(data = d, size = 20, log_lik = chains, log_lik_skip = 10, weights = k, log_lik_weighted = FALSE)
  expect_equal(small$weights, want$weights)
  expect_warning(small <- coreset(data = d, size = 20, log_lik = t(t(log_lik) * d$k), weights = k), "= TRUE")
  expect_warning(same <- coreset(data = d, size = 20, log_lik = log_lik, weights = k), "= FALSE")
  expect_equal(same$weights, want$weights)
  expect_error(coreset(data = d, size = 20, log_lik = log_lik, weights = rep(2, 600)), "not plain")
  expect_lt(abs(weighted.mean(small$data$x, small$weights) - centre) * sqrt(sum(d$k)), 0.05)
})

test_that("unused columns never change the result", {
  makers <- list(
    function() strrep(c("long ", "text "), 40000)[sample(2, 600, TRUE)], function() factor(strrep(1:600, 300)),
    function() factor(iconv(rep(c("\u00e9", "\u00fc"), 300), "UTF-8", "latin1")), function() rep("\xff", 600),
    function() as.list(1:600), function() rep(NA, 600), function() 1i * runif(600), function() as.raw(1:600 %% 256),
    function() matrix(Inf, 600, 3), function() array(0, c(600, 2, 2)), function() data.frame(a = 1:600),
    function() bit64::as.integer64(2)^62L - 1:600, function() haven::labelled_spss(1:600, na_values = 1L),
    function() as.POSIXlt(Sys.time() + 1:600), function() Sys.Date() + 1:600, function() rep(list(sum), 600)
  )
  results <- function(frame) {
    small <- coreset(y ~ x + g, frame, 60, "linear", group = "h")
    typical <- prototypes(frame, 6, features = c("x", "g"))
    list(
      small$rows, small$weights, coef(small), as.data.frame(small)[c("x", ".weight")], typical$rows, typical$weights,
      sparsify(frame, 1, columns = c("g", "h"))[c("data", "weights")]
    )
  }
  want <- results(d)
  for (seed in 1:20) {
    set.seed(seed)
    unused <- lapply(sample(makers, 5), function(make) make())
    names(unused) <- sample(c("X", "G", "twice", "twice", "`", "--size", ".weight", "1", "log(x)"), 5)
    frame <- structure(sample(c(d, unused)), class = "data.frame", row.names = 1:600)
    expect_identical(results(frame), want)
  }
})
