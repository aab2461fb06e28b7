"""One file for each model, and beside them the loops, smoothing and tokenizer that they use."""
