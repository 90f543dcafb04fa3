\name{pith}
\alias{coreset}
\alias{prototypes}
\alias{sparsify}
\title{A few weighted rows that stand for a whole data frame}
\description{
  \code{coreset} chooses rows whose posterior under a model is nearly that of all rows.
  \code{prototypes} chooses rows whose distribution is nearly that of all.
  \code{sparsify} finds the nearest distribution in which only a few columns vary.
  Each runs the program \command{pith}, from the \env{PATH} or the option \code{pith.program}.
}
\usage{
coreset(formula = NULL, data, size, model = NULL, group = NULL, log_lik = NULL, ...)
prototypes(data, size, group = NULL, keep = NULL, test = NULL, ...)
sparsify(data, size, ...)
}
\arguments{
  \item{formula}{A formula, or a list of them that share one coreset. Its variables must be columns of \code{data}.}
  \item{data}{A data frame or a matrix.}
  \item{size}{How many rows to choose, or for a coreset \code{"auto"}. For \code{sparsify}, how many columns may vary.}
  \item{model}{The family, such as \code{"logistic"} or \code{"negative-binomial"}: one for all formulas, or one for each.}
  \item{group}{The columns whose groups keep their share of the rows and their total weight.}
  \item{log_lik}{In place of a formula, each row's log-likelihood at posterior draws: the matrix of draws by rows that
    \pkg{brms} and \pkg{rstanarm} give.}
  \item{keep}{Earlier prototypes of the same data, to be extended.}
  \item{test}{A data frame on which to score the nearest prototype's label.}
  \item{...}{Any other flag of the command, such as \code{min_per_group = 5} for \option{--min-per-group 5}.}
}
\value{
  A list with the chosen rows as \code{data}, their \code{weights}, their positions as \code{rows}, a coreset's
  \code{verdict} (\code{"good"} or \code{"poor"}) and the command's whole \code{report}. \code{as.data.frame} gives the
  rows with the column \code{.weight}. For \code{sparsify}, \code{data} holds combinations of levels as text, and
  \code{weights} their probabilities. Notes and a poor verdict are warnings of class \code{pith_warning}.
}
\examples{
if (nzchar(Sys.which("pith"))) {
  small <- coreset(stations ~ mag + depth, quakes, model = "negative-binomial", size = 60)
  print(small)
}
}
