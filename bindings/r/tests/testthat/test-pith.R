test_that("a coreset has the command line's rows", {
  path <- rand_path()
  visits <- read.csv(path)
  small <- coreset(mdvis ~ xage * female + (1 | year), visits, 200, "negative-binomial", group = "health")
  want <- command_line(
    "coreset", path, "--formula=mdvis ~ xage*female + (1 | year)", "--model=negative-binomial", "--group=health",
    "--size=200"
  )
  expect_equal(small$verdict, "good")
  expect_equal(as.data.frame(small), cbind(visits[want$.row, ], .weight = want$.weight))
  expect_output(print(small), "sd\\(year\\).*verdict: good")
  expect_length(left_behind(), 0)
})

test_that("prototypes and sparse tables are the command line's", {
  path <- tempfile(fileext = ".csv")
  write.csv(mtcars, path, row.names = FALSE)
  chosen <- prototypes(mtcars, 6, features = c("mpg", "wt"), group = "am")
  want <- command_line("prototypes", path, "--size=6", "--features=mpg,wt", "--group=am")
  expect_equal(rownames(chosen$data), rownames(mtcars)[want$.row])
  expect_output(print(chosen), "6 prototypes")
  expect_contains(prototypes(mtcars, 9, features = c("mpg", "wt"), keep = chosen)$rows, chosen$rows)
  table <- sparsify(mtcars, 1, columns = c("cyl", "am"))
  expect_equal(table$weights, command_line("sparsify", path, "--size=1", "--columns=cyl,am")$.probability)
})

test_that("an awkward frame comes back as it was", {
  set.seed(1)
  labels <- c("NA", "007", "7", "=1+1", "a,\"b\"")
  data <- data.frame(
    "my y" = rnorm(300), "--a=b, c" = factor(sample(c("low", "mid", "high"), 300, TRUE), c("mid", "no", "low", "high")),
    label = sample(labels, 300, TRUE), day = as.Date("2024-01-01") + sample(3, 300, TRUE),
    count = c(NA, sample(9L, 299, TRUE)), flag = runif(300) < 0.5, .row = 1:300,
    row.names = paste0("r", 1:300), check.names = FALSE
  )
  data$nested <- as.list(1:300)
  expect_warning(
    small <- coreset(`my y` ~ `--a=b, c` + day + count + flag, data, 100, "linear", group = "label"),
    "dropped 1 with",
    class = "pith_warning"
  )
  expect_identical(small$data, data[small$rows, ])
  expect_setequal(small$report$groups$label, labels)
  expect_equal(small$report$coefficients$name[2:3], c("--a=b, c=low", "--a=b, c=high"))
  expect_equal(c(tapply(small$weights, small$data$label, sum)), c(table(data$label[-1])))
})

test_that("several formulas each get a verdict", {
  small <- coreset(list(mag ~ depth, stations ~ mag), quakes, 80, c("linear", "negative-binomial"))
  expect_output(print(small), "sigma.*verdict: good.*shape.*verdict: good")
})

test_that("draws are a matrix of draws by rows", {
  set.seed(2)
  data <- data.frame(x = rnorm(500))
  log_lik <- -outer(rnorm(400, mean(data$x), 1 / sqrt(500)), data$x, `-`)^2 / 2
  small <- coreset(data = data, size = 20, log_lik = log_lik)
  expect_lt(abs(weighted.mean(small$data$x, small$weights) - mean(data$x)), 1e-3)
  expect_output(print(small), "draws came from")
})

test_that("trouble is told in arguments", {
  expect_error(coreset(mag ~ dept, quakes, 9, "linear"), "^formula: object 'dept' not found")
  expect_error(coreset(mag ~ depth, quakes, 9, "linear", noise_scale = -1), "^noise_scale is -1")
  expect_warning(small <- coreset(mag ~ ., quakes, 6, "linear"), "the verdict is poor")
  expect_output(print(small), "advice: size ")
  expect_length(left_behind(), 0)
  old <- options(pith.program = "no-such-pith")
  on.exit(options(old))
  expect_error(sparsify(mtcars, 1), "go install")
})

test_that("labels cannot act on the terminal", {
  data <- data.frame(`a\033[2J` = rep(c("u", "v"), 30), b = "w", check.names = FALSE)
  expect_output(print(sparsify(data, size = 1, columns = names(data))), "a\\033[2J", fixed = TRUE)
})
