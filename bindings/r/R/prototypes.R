# The commands that need no model; man/pith.Rd describes them.

prototypes <- function(data, size, group = NULL, keep = NULL, test = NULL, ..., weights = NULL) {
  frame <- as_frame(data)
  options <- list(size = size, ...)
  weights <- numbers_of(frame, eval(substitute(weights), frame, parent.frame()), "weights")
  label <- columns_of(frame, options[["label"]], "label")
  features <- options[["features"]]
  if (is.null(features)) features <- other_names(frame, names(c(weights, label)))
  features <- column_names(frame, features, "features")
  categorical <- column_names(frame, options[["categorical"]], "categorical")
  features_of <- function(frame, names, argument) {
    columns <- columns_of(frame, names, argument)
    declared <- intersect(categorical, names)
    flatten_all(replace(columns, declared, declared_factors(frame, declared)))
  }
  table <- new_table()
  options$features <- table$add(features_of(frame, features, "features"))
  options$weights <- table$add(weights)
  # The program reads a feature as a category too, where it is asked to.
  add_categories <- function(columns) {
    shared <- names(columns) %in% intersect(features, options$features)
    replace(names(columns), !shared, table$add(flatten_all(columns[!shared], TRUE)))
  }
  options$label <- add_categories(label)
  options$group <- add_categories(columns_of(frame, group, "group"))
  files <- list()
  if (!is.null(keep)) {
    if (!inherits(keep, "pith_prototypes")) fail("keep must be an earlier result of prototypes()")
    earlier <- as_frame(keep$data) # With its cells, the program can tell whether the rows are the same records.
    files$keep <- c(list(.row = keep$rows), features_of(earlier, intersect(features, names(earlier)), "keep"))
  }
  if (!is.null(test)) {
    test <- as_frame(test)
    files$test <- c(features_of(test, features, "test"), flatten_all(columns_of(test, names(label), "test"), TRUE))
  }
  selection("prototypes", data, run_program("prototypes", table$columns(), without(options, "categorical"), files))
}

sparsify <- function(data, size, ...) {
  frame <- as_frame(data)
  options <- list(size = size, ...)
  names <- if (is.null(options[["columns"]])) other_names(frame, NULL) else options[["columns"]]
  table <- new_table()
  options$columns <- table$add(flatten_all(columns_of(frame, column_names(frame, names, "columns"), "columns"), TRUE))
  reply <- run_program("sparsify", table$columns(), without(options, "categorical"))
  result <- list(data = reply$result[-1], weights = as.numeric(reply$result[[1]]), report = reply$report)
  structure(result, class = c("pith_sparsify", "pith_result"))
}
