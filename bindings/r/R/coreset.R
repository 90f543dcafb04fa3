# The command coreset; man/pith.Rd describes it.

coreset <- function(formula = NULL, data, size, model = NULL, group = NULL, log_lik = NULL, ...,
                    family = NULL, weights = NULL, offset = NULL, exposure = NULL,
                    na.action = getOption("na.action", "na.omit")) { # nolint: object_name_linter. It is lm's name.
  frame <- as_frame(data)
  caller <- parent.frame()
  options <- Filter(Negate(is.null), list(size = size, ...))
  # As in lm, these may be written in terms of the data's columns.
  given <- lapply(substitute(list(weights = weights, offset = offset, exposure = exposure))[-1], eval, frame, caller)
  numbers <- Map(function(value, argument) numbers_of(frame, value, argument), given, names(given))
  roles <- c(numbers, list(groups = columns_of(frame, group, "group"), named = unlist(Filter(is.character, given))))
  if (is.null(log_lik) && !identical(model, "gaussian")) {
    formulas <- list_formulas(formula, frame, options, caller)
    models <- list_models(model, family, length(formulas))
    return(coreset_of_formulas(data, frame, formulas, models, roles, options, na.action))
  }
  if (length(c(formula, family, numbers$offset, numbers$exposure)) > 0) {
    fail('log_lik and model = "gaussian" take no formula, family, offset or exposure')
  }
  coreset_of_columns(data, frame, log_lik, roles, c(options, model = model))
}

# Returns a table with the groups and the weights of some rows, and the options that name them.
start_table <- function(roles, options, rows = NULL) {
  table <- new_table()
  add <- function(columns, category) {
    if (!is.null(rows)) columns <- lapply(columns, take_rows, rows)
    table$add(flatten_all(columns, category))
  }
  options$group <- add(roles$groups, TRUE)
  options$weights <- add(roles$weights, FALSE)
  list(table = table, options = without(options, "categorical", "levels"))
}

# Serves draws, and the mean of some columns.
coreset_of_columns <- function(data, frame, log_lik, roles, options) {
  started <- start_table(roles, options)
  options <- started$options
  files <- list()
  if (is.null(log_lik)) {
    names <- options[["predictors"]]
    if (is.null(names)) names <- names(Filter(is.numeric, as.list(frame)[other_names(frame, roles$named)]))
    if (is.null(options[["predictors"]])) names <- setdiff(names, names(roles$groups))
    options$predictors <- started$table$add(flatten_all(columns_of(frame, names, "predictors")))
    options$covariance <- TRUE
  } else {
    files$log_lik <- as_draws(log_lik, unlist(roles$weights, use.names = FALSE), options)
    options <- without(options, "log_lik_skip", "log_lik_weighted")
    started$table$add(list(.row = seq_len(nrow(frame)))) # A table needs a column.
  }
  result <- selection("coreset", data, run_program("coreset", started$table$columns(), options, files))
  names <- result$report$coefficients$name
  identity <- structure(diag(length(names)), dimnames = list(names, NULL))
  result$fits <- list(if (is.null(log_lik)) mapped_fit(result$report, identity))
  result
}

coreset_of_formulas <- function(data, frame, formulas, families, roles, options, na_action) {
  formulas <- lapply(formulas, add_offsets, roles)
  dot <- other_names(frame, roles$named)
  mentioned <- unlist(lapply(formulas, all.vars))
  used <- column_names(frame, intersect(c(mentioned, if ("." %in% mentioned) dot), names(frame)), "formula")
  declared <- declared_factors(frame, options[["categorical"]], options[["levels"]])
  meant <- lapply(as.list(frame)[used], as_meant)
  meant[names(c(declared, roles$offset, roles$exposure))] <- c(declared, roles$offset, roles$exposure)
  columns <- c(meant, as.list(frame)[setdiff(names(frame), c(names(meant), "", NA))])

  models <- Map(function(formula, family) {
    model <- evaluate_formula(formula, columns, dot, nrow(frame))
    model$name <- model_name(family, model$whole[[1]])
    if (length(roles$exposure) > 0 && !model$name %in% c("poisson", "negative-binomial", "gamma")) {
      fail("exposure multiplies a mean count or amount, which a %s model does not have; use offset", model$name)
    }
    model
  }, formulas, families)
  frames <- usable_frames(models, roles$weights, na_action)
  kept <- attr(frames[[1]], "row.names")
  started <- start_table(roles, options, if (length(kept) < nrow(frame)) kept)
  models <- Map(function(model, frame) {
    model$frame <- frame
    check_order(model, names(declared_factors(as_frame(data), NULL, options[["levels"]])))
    add_model(started$table, model, options[["success"]])
  }, models, frames)
  table <- started$table$columns()
  reply <- run_program("coreset", table, model_options(started$options, models, table), rows = kept)
  with_fits(selection("coreset", data, reply, kept), models, table, columns, meant, kept)
}

add_offsets <- function(formula, roles) {
  offsets <- c(lapply(names(roles$offset), as.name), lapply(names(roles$exposure), function(x) call("log", as.name(x))))
  formula[[3]] <- sum_of(c(formula[[3]], lapply(offsets, function(offset) call("offset", offset))))
  formula
}

# Returns each model's frame, without the rows that lack a value or whose weight is 0.
usable_frames <- function(models, weights, na_action) {
  frames <- c(lapply(unname(models), `[[`, "whole"), if (length(weights) > 0) list(list2DF(weights)))
  frames <- complete_frames(frames, na_action)
  weights <- if (length(weights) > 0) frames[[length(frames)]][[1]]
  if (any(weights == 0) && any(weights != 0)) frames <- lapply(frames, function(x) x[weights != 0, , drop = FALSE])
  frames[seq_along(models)]
}

model_options <- function(options, models, table) {
  options <- without(options, "response", "predictors")
  options$model <- vapply(models, `[[`, "", "name")
  options$formula <- vapply(models, `[[`, "", "plain")
  factors <- Filter(is.factor, table)
  options$levels <- vapply(names(factors), function(name) csv_line(c(paste0(name, "="), levels(factors[[name]]))), "")
  options$covariance <- TRUE
  options
}

# Gives a result each model's fit and frozen formula, and the columns that those read.
with_fits <- function(result, models, table, columns, meant, kept) {
  result$columns <- lapply(meant, take_rows, result$rows)
  reports <- model_reports(result$report)
  for (i in seq_along(models)) {
    model <- models[[i]]
    frozen <- freeze(model, columns, result$columns, result$rows, names(columns))
    result$columns <- frozen$chosen
    success <- reports[[i]]$success
    if (model$by_position) success <- levels(table[[model$response]])[2]
    if (nzchar(success)) frozen$formula <- name_success(frozen$formula, model$frame[[1]], success)
    fit <- translate_fit(model, table, match(result$rows, kept), reports[[i]], result$report$notes)
    result$fits[[i]] <- c(fit, formula = frozen$formula, written = deparse1(model$formula), success = success)
  }
  result
}
