"""Input validation: whatever form X has, it leaves here as blocks of one form.

    X  →  reading.py  →  Batch (rows as they came)  →  schema.py  →  Block (a cell for each column)

`containers.py`, `records.py`, `arrays.py` and `sparse.py` are loaded only for what is no plain
list or dict.
"""
