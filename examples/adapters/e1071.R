# pynb check --allow variance-ddof-1 -- Rscript e1071.R
library(jsonlite)

# e1071 matches columns by name, so both tables get the names V1, V2 and so on.
as_table <- function(rows) as.data.frame(unname(rows))

answer <- function(case) {
  has_more <- length(case$params) || length(case$steps) || length(case$sample_weight)
  if (case$model != "gaussian" || has_more) return(list(unsupported = TRUE))
  model <- e1071::naiveBayes(as_table(case$X), factor(case$y))
  list(proba = predict(model, as_table(case$query), type = "raw"))
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1))) {
  reply <- tryCatch(answer(fromJSON(line)), error = function(e) list(error = conditionMessage(e)))
  cat(toJSON(reply, auto_unbox = TRUE, digits = NA), "\n")
  flush(stdout())
}
