# Data frames and matrices, on their way to the program.

# Saves the data, and returns the names of the columns that hold labels.
write_table <- function(data, path) {
  columns <- as.list(as.data.frame(data))
  if (anyDuplicated(names(columns))) stop("two columns have the same name", call. = FALSE)
  # A list or a matrix within a frame is no column of the table.
  columns <- Filter(function(column) is.atomic(column) && is.null(dim(column)), columns)
  columns <- lapply(columns, function(column) {
    if (is.factor(column) || is.character(column)) {
      enc2utf8(as.character(column))
    } else if (inherits(column, c("Date", "POSIXct"))) {
      column
    } else {
      as.vector(unclass(column)) # It may carry labels from Stata, SPSS or SAS.
    }
  })
  nanoparquet::write_parquet(list2DF(columns), path, compression = "uncompressed")
  names(Filter(is.character, columns))
}

# Returns the flags that keep each factor's levels in order.
level_flags <- function(data) {
  # No model can use a factor with more levels, and their list would not fit on a command line.
  most_levels <- 2000
  factors <- Filter(function(column) nlevels(column) %in% seq_len(most_levels), as.data.frame(data))
  lines <- Map(function(name, column) csv_line(c(paste0(name, "="), levels(column))), names(factors), factors)
  sprintf("--levels=%s", unlist(lines))
}

# Saves draws by rows, or iterations by chains by rows, in NumPy's format.
write_draws <- function(log_lik, path) {
  if (!is.numeric(log_lik) || !length(dim(log_lik)) %in% 2:3) {
    stop("log_lik must be a matrix of draws by rows, as brms::log_lik gives", call. = FALSE)
  }
  rows <- rev(dim(log_lik))[1]
  header <- sprintf("{'descr': '<f8', 'fortran_order': True, 'shape': (%d, %d)}", length(log_lik) %/% rows, rows)
  header <- sprintf("%-117s\n", header) # The numbers start at byte 128.
  file <- file(path, "wb")
  on.exit(close(file))
  writeBin(c(as.raw(0x93), charToRaw("NUMPY"), as.raw(c(1, 0, nchar(header), 0)), charToRaw(header)), file)
  writeBin(as.double(log_lik), file, endian = "little")
  path
}
