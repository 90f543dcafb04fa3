# From R's families to the program's models.

families <- data.frame(
  family = c(
    "gaussian", "student", "gamma", "poisson", "negbinomial", "binomial", "bernoulli", "cumulative", "categorical"
  ),
  link = c("identity", "identity", "log", "log", "log", "logit", "logit", "logit", "logit"),
  model = c(
    "linear", "student", "gamma", "poisson", "negative-binomial", "binomial", "logistic", "ordinal", "multinomial"
  )
)

# Returns a list with an entry for each formula: the program's name for a model, or a family object.
list_models <- function(model, family, count) {
  if (!is.null(model) && !is.null(family)) fail("give model or family, but not both")
  given <- if (is.null(family)) model else family
  if (is.null(given)) fail('model or family is required, such as model = "linear" or family = binomial()')
  given <- if (is.function(given) || inherits(given, "family")) list(given) else as.list(given)
  if (!length(given) %in% c(1, count)) fail("give one model for all formulas, or one for each")
  lapply(rep_len(given, count), function(one) {
    if (!is.null(family) && is.character(one)) one <- get0(one, asNamespace("stats"), "function", ifnotfound = one)
    if (is.function(one)) one() else one
  })
}

# As in glm, the form of the response tells one trial a row from several.
model_name <- function(model, response) {
  if (is.character(model)) return(model)
  known <- families[families$family == tolower(model$family), ]
  if (nrow(known) == 0) fail("pith has no family %s; model takes %s", model$family, toString(families$model))
  if (known$link != model$link) {
    fail("pith has the family %s with the %s link only, not %s", model$family, known$link, model$link)
  }
  if (known$model == "binomial" && NCOL(response) == 1) "logistic" else known$model
}
