testthat::test_check("pith")
