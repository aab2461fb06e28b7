"""The models that count: categorical, multinomial, complement and Bernoulli, and `TextNB`.

They share their statistics (`bag.py`), their way of learning and forgetting (`tally.py`), and
Lidstone's smoothing (`smoothing.py`):

    P(feature | class) = (count + alpha) / (total + alpha · outcomes)
"""
