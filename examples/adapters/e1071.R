# pynb check --allow variance-ddof-1 -- Rscript e1071.R
library(jsonlite)

answer <- function(case) {
  if (case$model != "gaussian" || length(case$params) || length(case$steps) || length(case$sample_weight))
    return(list(unsupported = TRUE))
  model <- e1071::naiveBayes(data.frame(case$X), factor(case$y))
  list(proba = predict(model, data.frame(case$query), type = "raw"))
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  reply <- tryCatch(answer(fromJSON(line)), error = function(e) list(error = conditionMessage(e)))
  cat(toJSON(reply, auto_unbox = TRUE, digits = NA), "\n")
  flush(stdout())
}
