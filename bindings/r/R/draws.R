# Log-likelihood draws, on their way to the program.

# Returns draws by rows, from that or from iterations by chains by rows. The weights are no longer in it.
as_draws <- function(log_lik, weights, options) {
  if (!is.numeric(log_lik) || !length(dim(log_lik)) %in% 2:3) {
    fail("log_lik must be a matrix of draws by rows, as brms::log_lik gives")
  }
  iterations <- nrow(log_lik)
  skip <- if (is.null(options[["log_lik_skip"]])) 0 else options[["log_lik_skip"]]
  if (!isTRUE(skip %in% (seq_len(iterations) - 1))) fail("log_lik_skip must be from 0 to %d", iterations - 1)
  draws <- matrix(as.double(log_lik), ncol = rev(dim(log_lik))[1])
  if (skip > 0) draws <- draws[rep_len(seq_len(iterations) > skip, nrow(draws)), , drop = FALSE]
  weighted <- options[["log_lik_weighted"]]
  if (!is.null(weighted) && !isTRUE(weighted) && !isFALSE(weighted)) fail("log_lik_weighted must be TRUE or FALSE")
  # The program itself refuses weights of another length, and any that are missing or not positive.
  if (length(weights) != ncol(draws) || !isTRUE(all(weights > 0)) || all(weights == 1)) return(draws)
  if (is.null(weighted)) weighted <- has_weights(draws, weights)
  if (weighted) draws / rep(weights, each = nrow(draws)) else draws
}

# brms multiplies each row's log-likelihood by its weight, and other programs do not. The slope
# of a row's log spread on its log weight is then near 1, and otherwise near 0.
has_weights <- function(draws, weights) {
  spreads <- apply(draws, 2, stats::sd)
  varies <- is.finite(spreads) & spreads > 0
  x <- log(weights[varies]) - mean(log(weights[varies]))
  y <- log(spreads[varies]) - mean(log(spreads[varies]))
  slope <- sum(x * y) / sum(x^2)
  error <- sqrt(mean((y - slope * x)^2) / sum(x^2))
  if (!isTRUE(error < 0.2 && min(abs(slope - 0:1)) < 0.25)) {
    fail("it is not plain whether log_lik has the weights in it: say log_lik_weighted = TRUE, as for brms, or FALSE")
  }
  weighted <- slope > 0.5
  warn(sprintf("by its rows' spreads, log_lik is read with log_lik_weighted = %s; say so to be sure", weighted))
  weighted
}

write_npy <- function(draws, path) {
  header <- sprintf("{'descr': '<f8', 'fortran_order': True, 'shape': (%d, %d)}", nrow(draws), ncol(draws))
  header <- sprintf("%-117s\n", header) # The numbers start at byte 128.
  file <- file(path, "wb")
  on.exit(close(file))
  writeBin(c(as.raw(0x93), charToRaw("NUMPY"), as.raw(c(1, 0, nchar(header), 0)), charToRaw(header)), file)
  writeBin(c(draws), file, endian = "little")
}
