"""From a model's tables to its answers: the scorer, and explanations of what it found."""
