# A formula that means on the chosen rows what it meant on all.

# Puts into an expression the constants that it takes from the data or the environment: knots, centres, means.
freeze_expression <- function(expression, columns, env, rows, value = evaluate(expression, columns, env)) {
  if (!is.language(expression) || is.name(expression) && as.character(expression) %in% c("", names(columns))) {
    return(expression)
  }
  if (is.atomic(value) && length(value) > 0 && NROW(value) != rows && !is.object(value)) return(unname(value))
  if (!is.call(expression) || is_call_to(expression, "$", "@", "::", "function", "~")) return(expression)
  expression[-1] <- lapply(expression[-1], freeze_expression, columns, env, rows)
  if (!is.null(value)) expression <- stats::makepredictcall(value, expression)
  if (is_call_to(expression, "ns", "bs") && inherits(value, "basis")) {
    expression[[1]] <- call("::", quote(splines), expression[[1]])
  }
  expression
}

# A part of an expression may mean nothing alone, and then gives NULL.
evaluate <- function(expression, columns, env) {
  tryCatch(suppressWarnings(eval(expression, columns, env)), error = function(e) NULL)
}

same_values <- function(a, b) {
  if (!is.atomic(a) || NROW(a) != NROW(b) || length(a) != length(b) || inherits(a, "integer64")) return(FALSE)
  plain <- function(x) list(flatten(x, "x"), attr(x, "contrasts"))
  isTRUE(all.equal(plain(a), plain(b), tolerance = 1e-12, check.names = FALSE))
}

replace_variables <- function(expression, old, new) {
  at <- Position(function(variable) identical(variable, expression), old)
  if (!is.na(at)) return(new[[at]])
  if (is.call(expression)) expression[-1] <- lapply(expression[-1], replace_variables, old, new)
  expression
}

# Returns the frozen `formula`, and `chosen`, the chosen rows' columns, with any that it needs beside the data's.
freeze <- function(model, columns, chosen, rows, taken) {
  env <- environment(model$formula)
  total <- nrow(model$whole)
  for (name in setdiff(all.vars(model$formula), taken)) {
    value <- get0(name, env)
    if (is.atomic(value) && NROW(value) == total) chosen[[name]] <- take_rows(as_meant(value), rows)
  }
  exact <- c("keepNA", "keepInteger", "niceNames", "showAttributes", "digits17")
  wanted <- frame_rows(model$frame, rows)
  frozen <- Map(function(variable, j) {
    variable <- freeze_expression(variable, columns, env, total, model$whole[[j]])
    # Constants become code, since a list would lose its names when update() or brms rewrites the formula.
    variable <- str2lang(deparse1(variable, backtick = TRUE, control = exact))
    if (same_values(evaluate(variable, chosen, env), wanted[[j]])) return(variable)
    # It depends on other rows, as rank(x) and cut(x, 3) do, so its values go along as a column.
    name <- gsub("^_|_$", "", gsub("[._]+", "_", make.names(names(wanted)[j])))
    name <- utils::tail(make.unique(c(union(taken, names(chosen)), name), "_"), 1)
    chosen[[name]] <<- if (inherits(wanted[[j]], "integer64")) as_category(wanted[[j]]) else wanted[[j]]
    if (j %in% model$offsets) call("offset", as.name(name)) else as.name(name)
  }, model$variables, seq_along(model$variables))
  list(formula = stats::as.formula(replace_variables(model$formula, model$variables, frozen), env), chosen = chosen)
}

# Spells out the success, unless glm would take the same one.
name_success <- function(formula, response, success) {
  levels <- levels(as_category(response))
  is_clear <- is.factor(response) || is.logical(response) || is.numeric(response) && identical(levels, c("0", "1"))
  at <- match(success, legible(levels))
  if (!is.na(at) && !(is_clear && at == 2 && length(levels) == 2)) {
    formula[[2]] <- bquote(as.integer(.(formula[[2]]) %in% .(levels[at])))
  }
  formula
}
