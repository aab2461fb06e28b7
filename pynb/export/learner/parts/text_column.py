"""A column of messages in a table."""

from ....hints import Settings
from .model import PARTS
from .multinomial import Multinomial
from .tokenizer import Tokenizer


def text_column(params: Settings) -> Multinomial:
    return Multinomial(params, Tokenizer(params))


PARTS["text"] = text_column
