# Run the R manual's refit for brms with 10 seeds, in the folder of a RAND table: MANUAL TABLE.
# Leave each seed's Stan program and data there for CmdStan, and print MASS's fit of all rows, less the intercept.
lines <- readLines(commandArgs(TRUE)[1])
lines <- lines[-seq_len(match("### brms", lines))]
code <- lines[(match("```r", lines) + 1):(match("```", lines) - 1)]
setwd(dirname(commandArgs(TRUE)[2]))
file.copy(commandArgs(TRUE)[2], "visits.csv")

seed <- NA
brm <- function(...) {
  cat(brms::stancode(...), file = paste0(seed, ".stan"))
  unboxed <- lapply(unclass(brms::standata(...)), function(x) if (is.array(x)) x else jsonlite::unbox(x))
  jsonlite::write_json(unboxed, paste0(seed, ".data.json"), digits = I(17))
}
for (seed in 1:10) eval(parse(text = sub("seed = 1", paste("seed =", seed), code)))

want <- coef(summary(MASS::glm.nb(as.formula(parse(text = code)[[3]][[3]][[2]]), visits)))
cat(jsonlite::toJSON(list(mode = want[-1, 1], sd = want[-1, 2]), digits = I(17)))
