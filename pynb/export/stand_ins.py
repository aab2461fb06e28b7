"""What MicroPython lacks. In an exported file, each replaces the import or function of its name.

Nothing imports this file: `to_source` reads it, and keeps only what a model uses.
"""

from __future__ import annotations

from math import isfinite, sqrt

from ..errors import PynbError, shown
from ..hints import Any, Counts, Iterable, Iterator
from ..models.words import folded, in_ranges, joined_words


def fsum(values: Iterable[float]) -> float:
    total = lost = 0.0
    for x in values:  # Neumaier's sum: keep what each addition rounds away.
        rounded = total + x
        lost += total - rounded + x if abs(total) >= abs(x) else x - rounded + total
        total = rounded
    return total + lost if isfinite(total) else total


def hypot(*values: float) -> float:
    return sqrt(fsum([x * x for x in values]))


def dist(p: Iterable[float], q: Iterable[float]) -> float:
    return sqrt(fsum([(a - b) * (a - b) for a, b in zip(p, q)]))


def mul(a: Any, b: Any) -> Any:
    return a * b


def add(a: Any, b: Any) -> Any:
    return a + b


def sub(a: Any, b: Any) -> Any:
    return a - b


def bisect_left(edges: Iterable[float], x: float) -> int:
    return sum([edge < x for edge in edges])


def repeat(value: Any) -> Iterator[Any]:
    while True:
        yield value


def islice(items: Iterator[Any], count: int) -> Iterator[Any]:
    return (item for _, item in zip(range(count), items))


def compress(items: Iterable[Any], keep: Iterable[Any]) -> list[Any]:
    return [item for item, kept in zip(items, keep) if kept]


def quick_tally(values: Iterable[Any]) -> Counts | None:
    return None


def unicode_category(char: str) -> str:
    if char < "\x80":
        return "L" if char.isalpha() or char.isdigit() else "P"
    return "L" if char in "ªμº²³¹¼½¾" or "À" <= char <= "ÿ" and char not in "×÷" else "P"


def unicode_normalize(form: str, text: str) -> str:
    """Allows only what needs no composing, and lower-cases what `lower` does not know."""
    if len(text.encode()) == len(text):
        return text
    known = "\0ÿ İı μμ \u200b\u2027 \u202a\u205e \u2060\u206f ₠₿ ☀➿"
    known += " \ufe0f\ufe0f \ufeff\ufeff ！～ \U0001f000\U0001faff"
    for char in text:  # Latin-1, punctuation, currencies, full-width ASCII and most emoji
        if not in_ranges(char, known):
            raise PynbError(
                f"{shown(text)}, holds {shown(char)}, which MicroPython cannot split; pass 2+ tokens"
            )
    return "".join(
        [chr(ord(char) + 32) if "À" <= char <= "Þ" and char != "×" else char for char in text]
    )


def plain_form(char: str) -> str:
    if "！" <= char <= "～":
        return chr(ord(char) - 0xFEE0).lower()
    return {
        "İ": "i",
        "ı": "i",
        "ß": "ss",
        "µ": "μ",
        "\u2011": "\u2010",
        "\u2024": ".",
        "\xa0": " ",
        "\u202f": " ",
    }.get(char, char)


def unicode_decomposition(char: str) -> str:
    return ""


def words_of(text: str, rules: int) -> list[str]:
    return joined_words(folded(text), rules)


def pattern_words(token_pattern: str) -> Any:
    def refuse(text: str) -> None:
        raise PynbError(
            f"{shown(text)}, needs token_pattern, which MicroPython cannot run; pass 2+ tokens"
        )

    return refuse


def to_json(data: Any) -> str:
    import json

    return json.dumps(data)


def from_json(text: str) -> Any:
    import json

    if "\\ud" in text.replace("\\\\", "").lower():
        raise ValueError("MicroPython garbles \\ud escapes; write the characters themselves")
    return json.loads(text)
