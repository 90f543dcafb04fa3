# What the program says, in the caller's terms.

# Rewords messages for a caller who gave arguments and data, not flags and files.
in_users_words <- function(text, folder, rows) {
  text <- gsub(paste0("\\Q", folder, "\\E.(\\w+)[.]\\w+"), "\\1", text, perl = TRUE)
  text <- sub("unknown flag", "unknown argument", text, fixed = TRUE)
  # Quoted text is the user's own.
  flags <- gregexpr('"(?:[^"\\\\]|\\\\.)*"(*SKIP)(*FAIL)|(?<![\\w-])--[a-z][a-z-]*', text, perl = TRUE)
  regmatches(text, flags) <- lapply(regmatches(text, flags), function(flag) chartr("-", "_", substring(flag, 3)))
  if (!is.null(rows)) { # The program saw only these, and numbered them afresh.
    numbers <- gregexpr('"(?:[^"\\\\]|\\\\.)*"(*SKIP)(*FAIL)|(?<=\\brow )[0-9]+', text, perl = TRUE)
    regmatches(text, numbers) <- lapply(regmatches(text, numbers), function(at) as.character(rows[as.integer(at)]))
  }
  text
}

# Spells out control characters, which a terminal would obey.
printable <- function(text) {
  controls <- gregexpr("[[:cntrl:]]", text)
  regmatches(text, controls) <- lapply(regmatches(text, controls), encodeString)
  text
}

warn <- function(text) warning(warningCondition(printable(text), class = "pith_warning"))

# Gives a report's concerns as warnings, and returns it reworded by `tell`.
warn_of_trouble <- function(report, tell) {
  report$notes <- tell(as.character(report$notes))
  # These notes say how the data were read and coded, and are no cause for concern.
  routine <- "^(read [0-9](?!.*dropped)|without )|is standardised|the success is|rise in the order|is written as"
  concerns <- grep(routine, report$notes, invert = TRUE, value = TRUE, perl = TRUE)
  if (identical(report$verdict, "poor")) {
    report$advice <- tell(report$advice)
    concerns <- c(concerns, paste("the verdict is poor:", report$cause))
  }
  for (note in concerns) warn(note)
  report
}
