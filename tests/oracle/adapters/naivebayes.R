# Prints numbers as R does, NA included.
input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  case <- jsonlite::fromJSON(line)
  colnames(case$X) <- colnames(case$query) <- seq_len(ncol(case$X))
  if (length(setdiff(names(case$params), "alpha"))) cat('{"unsupported": true}\n')
  else tryCatch({
    alpha <- c(case$params$alpha, 1)[1]
    model <- if (case$model == "gaussian") naivebayes::gaussian_naive_bayes(case$X, factor(case$y))
      else naivebayes::multinomial_naive_bayes(case$X, factor(case$y), laplace = alpha)
    rows <- apply(predict(model, case$query, type = "prob"), 1, paste, collapse = ", ")
    cat('{"proba": [[', paste(rows, collapse = "], ["), "]]}\n")
  }, error = function(e) {
    cat(jsonlite::toJSON(list(error = conditionMessage(e)), auto_unbox = TRUE), "\n")
  })
  flush(stdout())
}
