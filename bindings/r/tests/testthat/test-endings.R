# Starts an R that is busy with a long call, and returns it with the program's process.
busy_r <- function() {
  script <- paste(
    "x <- as.data.frame(matrix(runif(4.5e6), ncol = 150))",
    "tryCatch(pith::coreset(V1 ~ ., x, 4000, 'linear'), interrupt = function(e) cat('stopped'), error = print)",
    sep = "; "
  )
  r <- processx::process$new(file.path(R.home("bin"), "Rscript"), c("-e", script), stdout = "|")
  asked <- function() length(Sys.glob(file.path(tempdir(), "pith-*", "request.json"))) > 0
  while (r$is_alive() && !asked()) Sys.sleep(0.02)
  list(r = r, program = ps::ps_children(r$as_ps_handle())[[1]])
}

expect_gone <- function(program) {
  runs <- function() tryCatch(ps::ps_status(program) != "zombie", error = function(e) FALSE)
  for (i in 1:200) if (runs()) Sys.sleep(0.05)
  testthat::expect_false(runs())
  testthat::expect_length(list.files(tempdir(), "^pith-"), 0)
}

test_that("an interrupt stops the program, and leaves no copy", {
  busy <- busy_r()
  busy$r$interrupt()
  busy$r$wait(20000)$signal(tools::SIGKILL) # A shell's background job ignores interrupts, and must not hang.
  expect_equal(busy$r$read_all_output(), "stopped")
  expect_gone(busy$program)
})

test_that("the program ends with R, and leaves no copy", {
  for (signal in c(tools::SIGTERM, tools::SIGKILL)) {
    busy <- busy_r()
    busy$r$signal(signal)
    expect_gone(busy$program)
  }
})

test_that("a killed program gives a message, and leaves no copy", {
  for (signal in c(tools::SIGTERM, tools::SIGKILL)) {
    busy <- busy_r()
    ps::ps_send_signal(busy$program, signal)
    expect_match(busy$r$read_all_output(), "the pith program was stopped")
    expect_gone(busy$program)
  }
})
