# The forms that arguments may take.

as_frame <- function(data) {
  if (!is.data.frame(data) && !is.matrix(data) && !is.list(data)) fail("data must be a data frame or a matrix")
  if (!is.data.frame(data)) data <- as.data.frame(data)
  if (nrow(data) == 0) fail("data has no rows")
  # Without its package's methods, a column would lose its class when rows are taken.
  if (any(vapply(data, inherits, NA, "integer64"))) loadNamespace("bit64")
  data
}

# Returns the names of the columns that an argument gives by name or by position.
column_names <- function(data, references, argument) {
  found <- if (is.numeric(references)) match(references, seq_along(data)) else match(references, names(data))
  if (anyNA(found)) fail('%s: data has no column "%s"', argument, references[is.na(found)][1])
  names <- names(data)[found]
  twice <- intersect(names, names(data)[duplicated(names(data))])
  if (length(twice) > 0) fail('two columns are called "%s"', twice[1])
  names
}

# Returns the columns that an argument names. A vector with a value for each row becomes the column .argument.
columns_of <- function(data, value, argument) {
  is_names <- is.character(value) && all(value %in% names(data)) && !anyDuplicated(value)
  if (NROW(value) == nrow(data) && !is_names) {
    columns <- if (is.data.frame(value)) as.list(value) else stats::setNames(list(value), paste0(".", argument))
  } else if (is.character(value) || length(value) <= length(data)) {
    columns <- as.list(data)[column_names(data, value, argument)]
  } else {
    fail("%s has %d values, but data has %d rows", argument, NROW(value), nrow(data))
  }
  lapply(columns, as_meant)
}

# As columns_of, for weights, an offset or an exposure.
numbers_of <- function(data, value, argument) {
  columns <- columns_of(data, value, argument)
  if (length(columns) > 1 || !all(vapply(columns, function(x) is.numeric(x) && NCOL(x) == 1, NA))) {
    fail("%s must be one column of plain numbers", argument)
  }
  lapply(columns, as_numbers)
}

# The columns that `.` and the defaults stand for. An earlier selection's own are not data.
other_names <- function(data, taken) {
  names(data)[!names(data) %in% taken & !grepl("^[.](row|weight|file)([.][0-9]+)?$", names(data), useBytes = TRUE)]
}

# Returns, as factors, the columns that `categorical` and `levels` name.
declared_factors <- function(data, categorical, levels = NULL) {
  if (is.character(levels) && is.null(names(levels))) { # As on the command line: "health=poor,fair,good".
    orders <- lapply(sub("^[^=]*=,?", "", levels), function(x) scan(text = x, what = "", sep = ",", quiet = TRUE))
    levels <- stats::setNames(orders, sub("=.*", "", levels))
  }
  if (length(levels) > 0 && (!is.list(levels) || is.null(names(levels)))) {
    fail('levels must be a named list, such as list(g = c("low", "high"))')
  }
  names <- union(column_names(data, categorical, "categorical"), column_names(data, names(levels), "levels"))
  Map(function(name) {
    column <- as_category(as_meant(data[[name]]))
    if (is.null(levels[[name]])) return(column)
    unlisted <- setdiff(levels(column), levels[[name]])
    if (length(unlisted) > 0) fail('levels: the level "%s" of "%s" is not in the list', unlisted[1], name)
    factor(column, levels[[name]], ordered = FALSE)
  }, names)
}

# Removes the options that R deals with itself, and leaves those that the program takes as flags.
without <- function(options, ...) options[!names(options) %in% c(...)]
