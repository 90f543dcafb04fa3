# The printouts.

describe_model <- function(report, fit) {
  success <- if (isTRUE(nzchar(fit$success))) sprintf('the success is "%s"', fit$success)
  printable(c(paste(report$model, fit$written), success))
}

print_estimates <- function(table) {
  rownames(table) <- printable(rownames(table))
  print(signif(table, 4))
}

print.pith_coreset <- function(x, ...) {
  cat(sprintf("A coreset of %d of %d rows\n", x$report$size, x$report$rows))
  reports <- model_reports(x$report)
  for (i in seq_along(reports)) {
    report <- reports[[i]]
    writeLines(c("", describe_model(report, x$fits[[i]])))
    scope <- "the distribution that the draws came from"
    if (!is.null(x$fits[[i]])) {
      fit <- summary(x, i)
      print_estimates(rbind(fit$coefficients[, 1:2, drop = FALSE], fit$parameters))
      scope <- "this model"
    }
    cat(sprintf("symmetric KL: %.2g\n", report$symmetric_kl))
    verdict <- if (report$verdict == "good") paste("good, for", scope) else paste("poor;", report$cause)
    cat(sprintf("verdict: %s\n", printable(verdict)))
  }
  if (nzchar(x$report$advice)) cat(sprintf("advice: %s\n", printable(x$report$advice)))
  writeLines(c(
    "", 'To refit, follow "Refit" in docs/guide/r.md or ?pith::coreset. lm, lmer, and a gaussian or Gamma glm',
    "read .weight as precisions, and so give wrong standard errors."
  ))
  invisible(x)
}

print.pith_summary <- function(x, ...) {
  writeLines(c(x$heading, sprintf("The fit of all %d rows:", x$rows)))
  table <- x$coefficients
  rownames(table) <- printable(rownames(table))
  stats::printCoefmat(table, ...)
  if (length(x$parameters) > 0) print_estimates(x$parameters)
  invisible(x)
}

print.pith_prototypes <- function(x, ...) {
  report <- x$report
  cat(sprintf("%d prototypes of %d rows\n", report$size, report$rows))
  cat(sprintf("squared MMD: %.2g (a random sample: %.2g)\n", report$mmd2, report$random_mmd2))
  invisible(x)
}

print.pith_sparsify <- function(x, ...) {
  report <- x$report
  cat(sprintf("Free columns: %s\n%s loss: %.2g\n", printable(toString(report$free)), report$loss, report$loss_value))
  invisible(x)
}
