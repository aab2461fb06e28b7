"""What a model has learned (`state.py`), and the changes to it, each of which can be undone."""
