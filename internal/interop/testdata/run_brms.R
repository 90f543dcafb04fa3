# Run an emitted brms script, but leave the Stan program and the data that brms
# makes of it beside the script, for CmdStan, which compiles much sooner than RStan.
stem <- sub("[.]brms[.]R$", ".made", commandArgs(TRUE)[1])
brm <- function(formula, data, ..., seed) {
  cat(brms::stancode(formula, data, ...), file = paste0(stem, ".stan"))
  unboxed <- lapply(unclass(brms::standata(formula, data, ...)), function(x) if (is.array(x)) x else jsonlite::unbox(x))
  unboxed$change <- get0("change")
  jsonlite::write_json(unboxed, paste0(stem, ".data.json"), digits = I(17))
  cat(jsonlite::toJSON(list(names = get("coefficient_names"))))
  quit()
}
source(commandArgs(TRUE)[1])
