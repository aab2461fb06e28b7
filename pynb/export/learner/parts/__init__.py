"""The code of the small learner. `to_source` pastes the files that a model needs into one.

They run on MicroPython too. So they have no annotations or f-strings, import little, and rely on
no order of a dict. A line that ends in a tag, such as `#: priors`, is pasted only beside the part
of that name.

Start with model.py. A model has a *header*, which turns a row into cells: positions.py, names.py
or messages.py. It also has a *column* for each cell, which keeps `statistics` for each class, and
can `read`, `learn`, `fade`, `estimate` and `add_logs`. Optional parts enter themselves in `PARTS`,
so a file refuses a saved model whose code it lacks.
"""
