# What the commands return, and how it is printed.

as.data.frame.pith_result <- function(x, ...) {
  frame <- as.data.frame(x$data, ...)
  frame$.weight <- x$weights
  frame
}

print.pith_coreset <- function(x, ...) {
  report <- x$report
  cat(sprintf("A coreset of %d of %d rows\n", report$size, report$rows))
  if (length(report$models) == 0) print_model(report)
  for (i in seq_len(NROW(report$models))) print_model(lapply(report$models, `[[`, i))
  if (nzchar(report$advice)) cat(sprintf("advice: %s\n", printable(report$advice)))
  invisible(x)
}

print_model <- function(model) {
  cat(sprintf("\n%s %s\n", model$model, printable(model$formula)))
  parts <- Filter(length, model[c("coefficients", "extra_parameters")])
  estimates <- do.call(rbind, lapply(parts, function(part) as.matrix(part$original)))
  if (length(parts) > 0) {
    dimnames(estimates) <- list(unlist(lapply(parts, `[[`, "name")), c("data", "sd", "coreset", "sd"))
    print(signif(estimates, 4))
  }
  cat(sprintf("symmetric KL: %.2g\n", model$symmetric_kl))
  scope <- if (length(parts) > 0) "this model" else "the distribution that the draws came from"
  verdict <- if (model$verdict == "good") paste("good, for", scope) else paste("poor;", model$cause)
  cat(sprintf("verdict: %s\n", printable(verdict)))
}

print.pith_prototypes <- function(x, ...) {
  report <- x$report
  cat(sprintf("%d prototypes of %d rows\n", report$size, report$rows))
  cat(sprintf("squared MMD: %.2g (a random sample: %.2g)\n", report$mmd2, report$random_mmd2))
  invisible(x)
}

print.pith_sparsify <- function(x, ...) {
  cat(sprintf("Free columns: %s\n%s loss: %.2g\n", printable(toString(x$report$free)), x$report$loss, x$report$loss_value))
  invisible(x)
}
