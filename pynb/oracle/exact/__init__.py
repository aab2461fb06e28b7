"""Naive Bayes in exact arithmetic. `model.py` is the definition."""
