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
  if (length(weights) != ncol(draws) || isFALSE(weighted) || !isTRUE(all(weights > 0))) return(draws)
  if (is.null(weighted)) {
    warn("log_lik is read as brms gives it, with the weights in it; say log_lik_weighted = TRUE, or else FALSE")
  }
  draws / rep(weights, each = nrow(draws))
}

write_npy <- function(draws, path) {
  header <- sprintf("{'descr': '<f8', 'fortran_order': True, 'shape': (%d, %d)}", nrow(draws), ncol(draws))
  header <- sprintf("%-117s\n", header) # The numbers start at byte 128.
  file <- file(path, "wb")
  on.exit(close(file))
  writeBin(c(as.raw(0x93), charToRaw("NUMPY"), as.raw(c(1, 0, nchar(header), 0)), charToRaw(header)), file)
  writeBin(c(draws), file, endian = "little")
}
