"""An exact Naive Bayes, and a checker that holds any other implementation, a port, to it.

Read it in the order in which a check runs:

    exact/model.py        the right answers
    cases/                the questions
    ports.py, program.py  how a Python class, or another program, is asked
    judge.py              whether an answer is right
    checker.py            one whole run
    findings.py           how a cause is proven, with diagnosis.py and mistakes.py
    report.py             what is printed
"""

from .checker import check
from .exact.guarded import exact_proba

__all__ = ["check", "exact_proba"]
