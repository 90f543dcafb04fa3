# The program's fit of all rows, in R's own coefficients.
#
# The program's design P has dummies, and R's design X has the user's contrasts. Both span one space, so
# P = X M for some matrix M, and R's coefficients are M times the program's. A few rows are enough to find M.

# Returns some rows of the program's design: the columns that are named.
program_design <- function(model, table, rows, names) {
  expand <- function(name) {
    column <- table[[name]][rows]
    if (!is.factor(column)) return(stats::setNames(list(column), name))
    dummies <- lapply(seq_len(nlevels(column)), function(level) as.integer(column) == level)
    stats::setNames(dummies, paste0(name, "=", levels(column)))
  }
  multiply <- function(a, b) {
    stats::setNames(Map(`*`, rep(a, length(b)), rep(b, each = length(a))), outer(names(a), names(b), paste, sep = ":"))
  }
  products <- lapply(unname(model$products), function(term) Reduce(multiply, lapply(term, expand)))
  columns <- c(list("(intercept)" = rep(1, length(rows))), unlist(products, recursive = FALSE))
  vapply(columns[names], as.double, numeric(length(rows)), USE.NAMES = FALSE) |> matrix(length(rows))
}

# Returns M, with NA in the rows of aliased coefficients. It starts from the chosen rows, which seldom fall short.
coefficient_map <- function(model, table, rows, names, notes) {
  total <- nrow(model$frame)
  duplicates <- vapply(names, function(name) any(startsWith(notes, paste0(go_quote(name), " duplicates"))), NA)
  rank <- sum(!duplicates) + (model$name == "ordinal")
  repeat {
    x <- qr(design_matrix(model, model$frame[rows, , drop = FALSE]), tol = 1e-11) # The tolerance is glm's.
    if (x$rank >= rank || length(rows) == total) break
    rows <- union(rows, round(seq(1, total, length.out = min(total, 4 * length(rows) + 1))))
  }
  qr.coef(x, program_design(model, table, rows, names))
}

go_quote <- function(text) encodeString(text, quote = '"')

# Returns the `coefficients` and their `vcov`. An ordinal model's end with its cut points.
translate_fit <- function(model, table, rows, report, notes) {
  names <- as.character(report$coefficients$name)
  if (model$name == "multinomial") {
    classes <- levels(table[[model$response]])[-1]
    names <- substring(names[seq_len(length(names) / length(classes))], nchar(classes[1]) + 3)
  }
  map <- coefficient_map(model, table, rows, names, notes)
  aliased <- rowSums(is.na(map)) > 0
  map[aliased, ] <- 0
  labels <- rownames(map)
  if (model$name == "multinomial") {
    map <- diag(length(classes)) %x% map
    labels <- paste(rep(classes, each = length(labels)), labels, sep = ":")
  } else if (model$name == "ordinal") {
    # What the contrasts would put in an intercept moves the cut points.
    cuts <- nlevels(table[[model$response]]) - 1
    slopes <- cbind(map[-1, , drop = FALSE], matrix(0, nrow(map) - 1, cuts))
    map <- rbind(slopes, cbind(-map[rep(1, cuts), , drop = FALSE], diag(cuts)))
    labels <- c(labels[-1], report$extra_parameters$name[seq_len(cuts)])
    aliased <- c(aliased[-1], logical(cuts))
  }
  map[aliased, ] <- NA
  rownames(map) <- labels
  mapped_fit(report, map)
}

mapped_fit <- function(report, map) {
  used <- seq_len(ncol(map))
  modes <- c(report$coefficients$original$data_mode, report$extra_parameters$original$data_mode)[used]
  covariance <- report$covariance[used, used, drop = FALSE]
  list(coefficients = stats::setNames(c(map %*% modes), rownames(map)), vcov = map %*% covariance %*% t(map))
}
