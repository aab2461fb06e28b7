"""A column of messages in a table."""

from .model import PARTS
from .multinomial import Multinomial
from .tokenizer import Tokenizer


def text_column(params):
    return Multinomial(params, Tokenizer(params))


PARTS["text"] = text_column
