"""The code of the small learner. `to_source` pastes the files that a model needs into one.

They run on MicroPython too. So they have no f-strings, import little, and rely on no order of a
dict. Their annotations are left out of what is pasted. A line that ends in a tag, such as
`#: priors`, is pasted only beside the part of that name, and one tagged `#: types` never is.

Start with model.py. A model has a `Header`, which turns a row into cells, and a `Column` for each
cell. Optional parts enter themselves in `PARTS`, so a file refuses a saved model whose code it
lacks.
"""
