# The three commands; man/pith.Rd describes them.

coreset <- function(formula = NULL, data, size, model = NULL, group = NULL, log_lik = NULL, ...) {
  formulas <- vapply(c(formula), function(f) if (is.character(f)) f else deparse1(f), "")
  in_folder(function(folder) {
    options <- list(size = size, model = model, group = group, ...)
    if (!is.null(log_lik)) options$log_lik <- write_draws(log_lik, file.path(folder, "log_lik.npy"))
    execute("coreset", data, folder, options, c(level_flags(data), sprintf("--formula=%s", formulas)))
  })
}

prototypes <- function(data, size, group = NULL, keep = NULL, test = NULL, ...) {
  in_folder(function(folder) {
    options <- list(size = size, group = group, ...)
    if (!is.null(keep)) {
      options$keep <- file.path(folder, "keep.csv")
      writeLines(c(".row", keep$rows), options$keep)
    }
    if (!is.null(test)) {
      options$test <- file.path(folder, "test.parquet")
      write_table(test, options$test)
    }
    execute("prototypes", data, folder, options)
  })
}

sparsify <- function(data, size, ...) {
  in_folder(function(folder) execute("sparsify", data, folder, list(size = size, ...)))
}

in_folder <- function(work) {
  folder <- tempfile("pith-")
  dir.create(folder, mode = "0700")
  on.exit(unlink(folder, recursive = TRUE))
  work(folder)
}

execute <- function(command, data, folder, options, arguments = NULL) {
  source <- file.path(folder, "data.parquet")
  output <- file.path(folder, "result.csv")
  options$categorical <- c(write_table(data, source), options[["categorical"]])
  report <- run_program(c(command, source, arguments, as_flags(options), "--raw", paste0("--output=", output)), folder)
  written <- utils::read.csv(
    output,
    colClasses = "character", na.strings = NULL, check.names = FALSE, encoding = "UTF-8"
  )
  if (command == "sparsify") {
    result <- list(data = written[-1], weights = as.numeric(written[[1]]))
  } else {
    rows <- as.integer(written[[1]])
    result <- list(data = data[rows, , drop = FALSE], weights = as.numeric(written[[2]]), rows = rows)
  }
  result$verdict <- report$verdict
  structure(c(result, list(report = report)), class = c(paste0("pith_", command), "pith_result"))
}
