# What the commands return, and how it is read.

# `positions` says where in the data each row that the program saw is.
selection <- function(command, data, reply, positions = seq_len(nrow(as_frame(data)))) {
  rows <- positions[as.integer(reply$result[[1]])]
  if (is.null(dim(data))) data <- as_frame(data)
  result <- list(data = data[rows, , drop = FALSE], weights = as.numeric(reply$result[[2]]), rows = rows)
  result$verdict <- reply$report$verdict
  structure(c(result, list(report = reply$report)), class = c(paste0("pith_", command), "pith_result"))
}

as.data.frame.pith_result <- function(x, ...) {
  frame <- as.data.frame(x$data, ...)
  for (name in names(x$columns)) frame[[name]] <- x$columns[[name]]
  frame$.weight <- x$weights
  frame
}

model_reports <- function(report) {
  if (length(report$models) == 0) return(list(report))
  lapply(seq_len(nrow(report$models)), function(i) lapply(report$models, `[[`, i))
}

# Returns a part of the fit of one of the formulas.
fit_part <- function(x, model, part) {
  count <- length(x$fits)
  if (is.null(model) && count == 1) model <- 1
  if (!isTRUE(model %in% seq_len(count))) fail("say which of the %d formulas is meant, as in model = 1", count)
  if (is.null(x$fits[[model]][[part]])) fail("this coreset was made without a formula, and has no %s", part)
  x$fits[[model]][[part]]
}

formula.pith_coreset <- function(x, model = NULL, ...) fit_part(x, model, "formula")

coef.pith_coreset <- function(object, model = NULL, ...) fit_part(object, model, "coefficients")

vcov.pith_coreset <- function(object, model = NULL, ...) fit_part(object, model, "vcov")

confint.pith_coreset <- function(object, parm, level = 0.95, model = NULL, ...) {
  object$fits <- list(list(coefficients = coef(object, model), vcov = vcov(object, model)))
  stats::confint.default(object, parm, level)
}

summary.pith_coreset <- function(object, model = NULL, ...) {
  estimates <- coef(object, model)
  errors <- sqrt(diag(vcov(object, model)))
  z <- estimates / errors
  table <- cbind(Estimate = estimates, `Std. Error` = errors, `z value` = z, `Pr(>|z|)` = 2 * stats::pnorm(-abs(z)))
  report <- model_reports(object$report)[[max(model, 1)]]
  extra <- report$extra_parameters
  parameters <- cbind(Estimate = extra$original$data_mode, `Std. Error` = extra$original$data_sd)
  if (length(extra) > 0) {
    rownames(parameters) <- extra$name
    parameters <- parameters[!extra$name %in% names(estimates) | report$model != "ordinal", , drop = FALSE]
  }
  heading <- describe_model(report, object$fits[[max(model, 1)]])
  structure(
    list(heading = heading, rows = object$report$rows, coefficients = table, parameters = parameters),
    class = "pith_summary"
  )
}
