"""An exact Naive Bayes, and a checker that holds any other implementation, a port, to it.

Read it in the order in which a check runs:

    exact/model.py        the right answers
    cases/                the questions
    ports.py, program.py  how a Python class, or another program, is asked
    judge.py              whether an answer is right
    checker.py            one whole run
    proofs.py             how a cause is proven, with diagnosis.py and mistakes.py
    findings.py           which cases fail alike, and what can be said of them
    report.py             what is printed

These words are used throughout:

    case         training rows and a query, with the exact answer
    control      a plainer case, which must pass before a case's failure says anything
    twin         a control that differs from its case in just one thing
    convention   a choice that sound libraries make, such as to divide a variance by n - 1
    quirk        a convention, or a known mistake
    theory       up to three quirks that might explain a port's answers
    sketch       the exact model in floats, with a theory's quirks
    flaw         what is wrong with one answer, such as that it holds NaN
    finding      the cases that fail alike, with their cause if it is proven
"""

from .checker import check
from .exact.guarded import exact_proba

__all__ = ["check", "exact_proba"]
