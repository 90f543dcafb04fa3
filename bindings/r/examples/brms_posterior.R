# From a data frame to a posterior: doctor visits in the RAND data, whose path is the argument.
visits <- read.csv(commandArgs(TRUE)[1])
small <- pith::coreset(mdvis ~ xage + disea, visits, model = "negative-binomial", group = "health", size = 200)
print(small)
fit <- brms::brm(mdvis | weights(.weight) ~ xage + disea, as.data.frame(small), family = "negbinomial", seed = 1)
print(fit, digits = 4)
