"""Each model, with its kind of column.

gaussian/     measurements
counted/      categories, counts and words, which are all tallied in bags
mixed.py      a table with a kind for each column
calibrated/   the same, with a learned weight for each column

guessing.py and messages.py guess the kind of a column that the user has not named.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..classifier import Classifier

MODEL_FILES = {
    "BernoulliNB": "counted.bernoulli",
    "CalibratedNB": "calibrated",
    "CategoricalNB": "counted.categorical",
    "ComplementNB": "counted.complement",
    "GaussianNB": "gaussian",
    "MixedNB": "mixed",
    "MultinomialNB": "counted.multinomial",
    "TextNB": "counted.text",
}


def model_class(name: str) -> "type[Classifier]":
    """The class of this name. Its file is imported only now, so a program pays for no other."""
    module = __import__(MODEL_FILES[name], globals(), fromlist=[name], level=1)
    found: type[Classifier] = getattr(module, name)
    return found
