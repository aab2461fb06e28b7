# The fixed code of a Python predictor. For MicroPython's memory, it has no annotations or docstrings.
# Nor has it f-strings, which small builds lack.
# A line that ends in tags is kept only for a model that needs one of them: see layout.py.
# mypy: ignore-errors
# ruff: noqa: UP031
# ---- Code
from math import exp

try:  #: texts
    from unicodedata import normalize
except ImportError:  #: texts
    normalize = None  # MicroPython must be given composed text.

INF = float("inf")
# ---- The model's data replaces this sample
CLASSES, COLUMNS, START = ["only"], ("x",), (0.0,)
CURVES = TWINS = CLIPPED = BINS = CATEGORIES = GAPS = COUNTS = REQUIRED = TEXTS = ()
THRESHOLD, SHORTEST, LONGEST, GLUE = 0.0, 1, 1, " "
FOLDS, ASCII_ROLES = (), "g" * 128
ROLES = ((0,), ("1114112g",))
# ---- Code


def _bad(column, value, problem):  #: categories counts
    return ValueError("column %r: %r is not %s" % (column, value, problem))


def _number(row, column):  #: curves twins clipped bins
    x = row[column]
    if isinstance(x, (str, bytes)) or x in (INF, -INF):
        raise ValueError("column %r: %r is not a finite number" % (COLUMNS[column], x))
    x = None if x in GAPS else x  #: gaps
    return None if x is None or x != x else float(x)


# Whatever has names goes by name.
def _as_dict(row):  #: names named_counts
    names = getattr(row, "_fields", None) or getattr(getattr(row, "dtype", None), "names", None)
    if isinstance(row, tuple) and type(row) is not tuple and not names:
        raise ValueError("this tuple's names cannot be read; use a dict")
    return dict(zip(names, row)) if names else dict(row) if hasattr(row, "keys") else row


def _in_order(row):  #: names
    if not isinstance(row, dict):
        return row
    unknown = list(set(row) - set(COLUMNS))
    if unknown and len(row) - len(unknown) < len(COLUMNS):
        raise ValueError("column %r is unknown, and another is absent" % (unknown[0],))
    return [row.get(name) for name in COLUMNS]


def _add(scores, logs, times=1):  #: clipped bins categories counts texts
    for k, log in enumerate(logs):
        scores[k] += times * log


# How many are below x.
def _rank(rising, x):  #: bins texts
    low, high = 0, len(rising)
    while low < high:
        middle = (low + high) // 2
        if rising[middle] < x:
            low = middle + 1
        else:
            high = middle
    return low


# Far out, equally wide curves give huge z * z that must cancel exactly.
def _log_ratio(x, curve, other):  #: twins
    z, other_z = (x - curve[0]) * curve[1], (x - other[0]) * other[1]
    gap = (other[0] - curve[0]) * curve[1] if curve[1] == other[1] else z - other_z
    if z * z == other_z * other_z == INF:
        return float("nan")
    return curve[2] - other[2] - gap * (z + other_z)


def _against_best(scores, row):  #: twins
    cells = [(_number(row, column), curves) for column, curves in TWINS]

    def odds(k, other):
        ratios = [_log_ratio(x, curves[k], curves[other]) for x, curves in cells if x is not None]
        return scores[k] - scores[other] + sum(ratios)

    best = scores.index(max(scores))
    for k in range(len(scores)):
        if odds(k, best) > 0:
            best = k
    return [odds(k, best) for k in range(len(scores))]


_POSITIONS = {name: column for column, name in enumerate(COLUMNS)}  #: counts


def _add_counts(scores, row):  #: counts
    row = _as_dict(row)  #: named_counts
    if isinstance(row, dict):
        cells = row.items()
    elif isinstance(row, str) or len(row) != len(COLUMNS):
        raise ValueError("a row must list %d cells" % len(COLUMNS))
    else:
        cells = zip(COLUMNS, row)
    present = set()  #: required_counts
    for name, x in cells:
        if not isinstance(name, int):  #: positions
            raise _bad(name, name, "a position")
        if x is None or isinstance(x, (str, bytes)) or not abs(x) <= 1e110:
            raise _bad(name, x, "a finite number")
        if x < 0:  #: amounts
            raise _bad(name, x, "0 or more")
        if x not in (0, 1):  #: zero_or_one
            raise _bad(name, x, "0 or 1")
        x = x > THRESHOLD  #: presence
        if x and name in _POSITIONS:
            _add(scores, COUNTS[_POSITIONS[name]], float(x))
            present.add(_POSITIONS[name])  #: required_counts
    for column, k in REQUIRED:  #: required_counts
        if column not in present:
            scores[k] = -INF


# The runs "48g10L" say that 48 characters are of kind g, and the next 10 of kind L.
def _role(char):  #: texts
    line = _rank(ROLES[0], ord(char) + 1) - 1
    ahead, length = ord(char) - ROLES[0][line], 0
    for kind in ROLES[1][line]:
        if kind <= "9":
            length = 10 * length + ord(kind) - 48
        elif ahead < (length or 1):
            return kind
        else:
            ahead, length = ahead - (length or 1), 0


# Each range of FOLDS that holds a character gives one character of its plain form.
def _plain(char):  #: texts
    form = [chr(ord(char) - first + to) for first, last, to in FOLDS if first <= ord(char) <= last]
    return "".join(form) or ("" if _role(char) == "i" else char)


def _folded(text):  #: texts
    text = normalize("NFC", text) if normalize else text
    text = "".join([char.lower() if char < "\x80" else _plain(char) for char in text])
    return normalize("NFC", text) if normalize else text


def _characters(text):  #: characters
    units = []
    for char in text:
        if _role(char) != "g":
            units.append(char)
        elif units[-1:] != [" "]:
            units.append(" ")
    return units


# Roles: gap, invisible, keycap, joiner, mark; Letter, Alone, Unspaced script, Emoji, half a Flag.
def _words(text):  #: words
    words, chars, word, previous, joiner = [], [], "g", " ", ""
    for char in text + " ":
        role = ASCII_ROLES[ord(char)] if char < "\x80" else _role(char)
        if role == "j":
            joiner = char
            continue
        if role == word == "E" and joiner:
            chars.append(joiner)
        elif role == word and role in "LUF":
            word = "A" if role == "F" else role
        elif not (role == "m" and word in "LAE"):
            keycap = role == "k" and previous in "#*0123456789"
            if keycap and chars:
                chars.pop()
            if word == "U" and len(chars) > 3:
                words += ["".join(chars[start : start + 3]) for start in range(len(chars) - 2)]
            elif chars:
                words.append("".join(chars))
            if keycap:
                words.append(previous + char)
            chars, word = [], role if role < "a" else "g"
        if word != "g":
            chars.append(char)
        previous, joiner = char, ""
    return words


def _units(message):  #: texts
    if isinstance(message, str):
        return _words(_folded(message))  #: words
        return _characters(_folded(message))  #: characters
    if isinstance(message, (list, tuple)) and all(isinstance(word, str) for word in message):  #: words
        return message
    raise ValueError(repr(message) + " is not text")


def _ngrams(units):  #: ngrams
    sizes = range(SHORTEST, LONGEST + 1)
    return [GLUE.join(units[start : start + n]) for n in sizes for start in range(len(units) - n + 1)]


# Each of the sorted lines lists tokens, with what they add to each class.
def _look_up(lines, token):  #: texts
    key = "\n" + token.replace("\r", "\rr").replace("\n", "\rn").replace("\t", "\rt") + "\t"
    pieces = lines[_rank(lines, key + "~") - 1].split(key)
    return pieces[1].split("\n")[0] if len(pieces) > 1 else None


# A row of one cell is the message in it, unless that is a known token.
def _add_text(scores, message, lines, required):  #: texts
    if isinstance(message, (list, tuple)) and [type(cell) for cell in message] == [str]:  #: messages
        message = message if _look_up(lines, message[0]) else message[0]  #: words
        message = message[0]  #: characters
    tokens = _units(message)
    tokens = _ngrams(tokens)  #: ngrams
    tokens = set(tokens)  #: once
    found = list(filter(None, [_look_up(lines, token) for token in tokens]))
    for logs in found:
        _add(scores, map(float, logs.split()))  #: undamped
        _add(scores, map(float, logs.split()), len(found) ** -0.5)  #: damped
    for token, k in required:  #: required_words
        if token not in tokens:
            scores[k] = -INF


def _proba(row):
    row = [row] if isinstance(row, str) else row  #: lone_text
    row = _in_order(_as_dict(row))  #: names
    if isinstance(row, (str, dict)) or len(row) != len(COLUMNS):  #: tables
        raise ValueError("a row must list %d cells" % len(COLUMNS))
    scores = list(START)
    for column, curves in CURVES:  #: curves
        x = _number(row, column)
        if x is not None:
            for k, (mean, scale, peak) in enumerate(curves):
                z = (x - mean) * scale
                scores[k] += peak - z * z
    for column, curves, clip, low, high in CLIPPED:  #: clipped
        x = _number(row, column)
        if x is not None:
            x = min(max(x, low), high)
            logs = [peak - (x - mean) * scale * ((x - mean) * scale) for mean, scale, peak in curves]
            best = max(logs)
            _add(scores, [max(log - best, -clip) for log in logs])
    for column, edges, logs in BINS:  #: bins
        x = _number(row, column)
        if x is not None:
            _add(scores, logs[_rank(edges, x)])
    for column, sort, logs, unseen in CATEGORIES:  #: categories
        x = row[column]
        if x is not None and x == x:
            if sort and x not in logs and not isinstance(x, tuple) and isinstance(x, str) != (sort == "text"):
                raise _bad(COLUMNS[column], x, "like the categories, which are " + sort)
            _add(scores, logs.get(x, unseen))
    _add_counts(scores, row)  #: counts
    _add_text(scores, row, TEXTS[0][1], TEXTS[0][2])  #: messages
    for column, lines, required in TEXTS:  #: text_columns
        if row[column] is not None and row[column] == row[column]:
            _add_text(scores, row[column], lines, required)
    scores = _against_best(scores, row)  #: twins
    best = max(scores)
    odds = [exp(score - best) for score in scores]
    total = sum(odds)
    if total != total:
        raise ValueError("the row rules out every class")
    return [each / total for each in odds]


def predict_proba(rows):
    if isinstance(rows, (str, dict)) or hasattr(rows, "columns"):  #: messages lone_text
        raise ValueError("give a list of messages")
    return [_proba(row) for row in rows]


def predict(rows):
    return [CLASSES[p.index(max(p))] for p in predict_proba(rows)]
