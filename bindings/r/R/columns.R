# What a column's class means: numbers, or a category.

fail <- function(...) stop(sprintf(...), call. = FALSE)

# Returns a column whose stored values are the ones meant, for any function that a formula may apply.
as_meant <- function(column) {
  if (inherits(column, "haven_labelled_spss")) {
    loadNamespace("haven") # Its is.na knows the codes that are declared missing.
    column[is.na(column)] <- NA
  }
  if (inherits(column, "integer64")) {
    loadNamespace("bit64")
    # Longer integers stay as they are, since rounding would merge ids.
    if (all(abs(column) < 2^53, na.rm = TRUE)) column <- as.double(column)
  }
  if (inherits(column, "POSIXlt")) column <- as.POSIXct(column)
  if (length(dim(column)) > 2) column <- matrix(column, nrow(column))
  column
}

is_category <- function(column) is.factor(column) || is.character(column) || is.logical(column)

as_numbers <- function(column) {
  if (inherits(column, "integer64")) suppressWarnings(as.double(column)) else as.double(unclass(column))
}

# Returns a factor of the levels that occur. It is much faster than factor() on numbers.
as_category <- function(column) {
  if (is.factor(column)) return(if (all(tabulate(column, nlevels(column)) > 0)) column else column[, drop = TRUE])
  if (inherits(column, "integer64")) column <- as.character(column)
  if (inherits(column, c("haven_labelled", "AsIs"))) column <- as.vector(unclass(column))
  values <- sort(unique(column))
  labels <- as.character(values)
  if (anyDuplicated(labels)) return(factor(column)) # Numbers that print alike are one level.
  structure(match(column, values), levels = labels, class = "factor")
}

# Returns distinct names that the program reads as they stand. It would take a blank one for a gap.
legible <- function(labels) {
  labels <- enc2utf8(labels)
  odd <- is.na(labels) | !validUTF8(labels) | Encoding(labels) == "bytes"
  odd[!odd] <- grepl("^$|^[\\h\\v]|[\\h\\v]$|\r", labels[!odd], perl = TRUE)
  labels[odd] <- encodeString(labels[odd], quote = '"', na.encode = TRUE)
  long <- nchar(labels, "bytes") > 990
  labels[long] <- substr(labels[long], 1, 240)
  make.unique(labels)
}

# Returns a named list of plain doubles or factors: one for a vector, and one for each column of a matrix.
flatten <- function(column, name, category = is_category(column)) {
  if (!typeof(column) %in% c("logical", "integer", "double", "character")) {
    fail('"%s" is of type %s, which is neither numbers nor a category', name, typeof(column))
  }
  if (NCOL(column) > 1) {
    suffixes <- if (is.null(colnames(column))) seq_len(ncol(column)) else colnames(column)
    parts <- lapply(seq_along(suffixes), function(j) flatten(column[, j], "", category)[[1]])
    return(stats::setNames(parts, make.unique(paste0(name, suffixes))))
  }
  if (!is.null(dim(column))) dim(column) <- NULL
  if (category) {
    column <- as_category(column)
    column <- structure(as.integer(column), levels = legible(levels(column)), class = "factor")
  }
  stats::setNames(list(if (category) column else as_numbers(column)), name)
}

take_rows <- function(column, rows) if (length(dim(column)) == 2) column[rows, , drop = FALSE] else column[rows]

# Flattens a named list of columns. All are categories if `category` is TRUE; otherwise their classes decide.
flatten_all <- function(columns, category = FALSE) {
  flat <- Map(function(column, name) flatten(column, name, category || is_category(column)), columns, names(columns))
  c(list(), unlist(unname(flat), recursive = FALSE))
}
