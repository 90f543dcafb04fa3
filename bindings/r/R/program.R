# Running the program, and translating what it says.

find_program <- function() {
  program <- Sys.which(getOption("pith.program", "pith"))
  if (!nzchar(program)) {
    stop(
      "pith is not on the PATH: run `go install ./cmd/pith` in its clone, or set options(pith.program = PATH)",
      call. = FALSE
    )
  }
  program
}

csv_line <- function(fields) paste0('"', gsub('"', '""', fields, fixed = TRUE), '"', collapse = ",")

# Each option is one argument, so that no value can be taken for a flag.
as_flags <- function(options) {
  options <- Filter(length, options)
  if (!all(nzchar(names(options))) || any(names(options) %in% c("output", "json", "emit", "slurm", "help"))) {
    stop("further arguments need names; output, json, emit and slurm belong to the command line", call. = FALSE)
  }
  lists <- c("group", "predictors", "features", "columns", "categorical", "model", "quotas")
  values <- Map(function(name, value) {
    labels <- if (name == "quotas" && !is.null(names(value))) paste0(names(value), "=")
    if (is.numeric(value)) value <- sprintf("%.15g", value)
    if (name %in% lists) csv_line(paste0(labels, value)) else paste(value, collapse = ",")
  }, names(options), options)
  paste0("--", chartr("_", "-", names(options)), "=", values)
}

# Rewords messages for a caller who gave arguments and data, not flags and files.
in_arguments <- function(text, folder) {
  text <- gsub(paste0("\\Q", folder, "\\E.(\\w+)[.]\\w+"), "\\1", text, perl = TRUE)
  text <- sub("unknown flag", "unknown argument", text, fixed = TRUE)
  # Quoted text is the user's own.
  flags <- gregexpr('"(?:[^"\\\\]|\\\\.)*"(*SKIP)(*FAIL)|(?<![\\w-])--[a-z][a-z-]*', text, perl = TRUE)
  regmatches(text, flags) <- lapply(regmatches(text, flags), function(flag) chartr("-", "_", substring(flag, 3)))
  text
}

# Spells out control characters, which a terminal would obey.
printable <- function(text) {
  controls <- gregexpr("[[:cntrl:]]", text)
  regmatches(text, controls) <- lapply(regmatches(text, controls), encodeString)
  text
}

# Returns the program's report. Its own temporary files go in the folder, to be removed with it.
run_program <- function(arguments, folder) {
  # On an interrupt, processx kills the program.
  done <- processx::run(
    find_program(), enc2utf8(c(arguments, "--json")),
    error_on_status = FALSE, encoding = "UTF-8", env = c("current", TMPDIR = folder, TMP = folder)
  )
  if (!identical(done$status, 0L)) {
    text <- sub("\nSee 'pith.*", "", sub("(?ms).*?^pith: ", "", done$stderr, perl = TRUE))
    stop(in_arguments(trimws(text), folder), call. = FALSE)
  }
  report <- jsonlite::fromJSON(done$stdout)
  report$notes <- in_arguments(as.character(report$notes), folder)
  # These notes say how the data were read and coded, and are no cause for concern.
  routine <- "^(read [0-9](?!.*dropped)|without )|is standardised|the success is|rise in the order|is written as"
  concerns <- grep(routine, report$notes, invert = TRUE, value = TRUE, perl = TRUE)
  if (identical(report$verdict, "poor")) {
    report$advice <- in_arguments(report$advice, folder)
    concerns <- c(concerns, paste("the verdict is poor:", report$cause))
  }
  for (note in printable(concerns)) warning(warningCondition(note, class = "pith_warning"))
  report
}
