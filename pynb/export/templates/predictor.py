# The fixed code of a Python predictor; layout.py explains its tags.
# For small builds of MicroPython, it has no annotations, docstrings or f-strings.
# mypy: ignore-errors
# ruff: noqa: UP031
# ---- Code
from math import exp

try:  #: composing
    from unicodedata import normalize
except ImportError:  #: composing
    normalize = None  # MicroPython must be given composed text.

INF = float("inf")
# ---- The model's data replaces this sample
CLASSES, COLUMNS, THRESHOLD, SHORTEST, LONGEST, GLUE = ["only"], ("x",), 0.0, 1, 1, " "
START = CURVES = CLIPS = BINS = CATEGORIES = GAPS = COUNTS = REQUIRED = TEXTS = SHARED = OWN = ()
STARTS, ROLES, FOLDS = (0,), ("1114112g",), ((), (), ())
# ---- Code


def _bad(column, value, problem):  #: categories counts
    return ValueError("column %r: %r is not %s" % (column, value, problem))


def _number(row, column):  #: curves bins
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


# The result is whether that was evidence.
def _add(scores, logs, times=1):
    for k, log in enumerate(logs or ()):
        scores[k] += times * log
    return logs is not None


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


_POSITIONS = {name: column for column, name in enumerate(COLUMNS)}  #: counts


def _add_counts(scores, row):  #: counts
    row = _as_dict(row)  #: named_counts
    if isinstance(row, dict):
        cells = row.items()
    elif isinstance(row, str) or len(row) != len(COLUMNS):
        raise ValueError("a row must list %d cells" % len(COLUMNS))
    else:
        cells = zip(COLUMNS, row)
    informed, present = False, set()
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
        if x:
            present.add(name)
            informed |= name in _POSITIONS and _add(scores, COUNTS[_POSITIONS[name]], float(x))
    for column, k in REQUIRED:  #: required_counts
        if COLUMNS[column] not in present:
            scores[k] = -INF
    informed |= not present  #: presence
    return informed


# The runs "48g10L" say that 48 characters have the role g, and the next 10 the role L.
def _role(char):  #: texts
    line = _rank(STARTS, ord(char) + 1) - 1
    ahead, length = ord(char) - STARTS[line], 0
    for role in ROLES[line]:
        if role <= "9":
            length = 10 * length + ord(role) - 48
        elif ahead < (length or 1):
            return role
        else:
            ahead, length = ahead - (length or 1), 0


_ASCII_ROLES = "".join([_role(chr(code)) for code in range(128)])  #: words


# Each range of FOLDS that holds a character gives one character of its plain form.
def _plain(char):  #: texts
    code, (firsts, lasts, tos) = ord(char), FOLDS
    form = [chr(code - firsts[j] + tos[j]) for j in range(_rank(lasts, code), _rank(firsts, code + 1))]
    return "".join(form) or ("" if _role(char) == "i" else char)


def _folded(text):  #: texts
    text = normalize("NFC", text) if normalize else text  #: composing
    text = text.lower()  #: pattern
    if "\u03a3" in text:  #: sigma
        raise ValueError("MicroPython cannot lower-case a capital sigma")
    text = "".join([char.lower() if char < "\x80" else _plain(char) for char in text])
    text = normalize("NFC", text) if normalize else text  #: composing
    return text


def _characters(text):  #: characters
    units = [" " if _role(char) == "g" else char for char in text]
    return [unit for unit, before in zip(units, [""] + units) if unit != " " or before != " "]


# Roles: gap, invisible, keycap, joiner, mark; Letter, Alone, Unspaced script, Emoji, half a Flag.
def _words(text):  #: words
    words, chars, word, previous, joiner = [], [], "g", " ", ""
    for char in text + " ":
        role = _ASCII_ROLES[ord(char)] if char < "\x80" else _role(char)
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
    words = [word for word in words if len(word) > 1]  #: pattern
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


def _log(billionths):  #: texts
    return -INF if billionths == "-" else int(billionths, 36) / 1e9


# The sorted lines give each token's place in OWN, which has 16 to a line. There it names a line of SHARED,
# then the classes whose logs differ from those, each with its own.
def _look_up(lines, token):  #: texts
    key = "\n" + token.replace("\r", "\rr").replace("\n", "\rn").replace("\t", "\rt") + "\t"
    pieces = lines[_rank(lines, key + "~") - 1].split(key)
    if len(pieces) > 1:
        place = int(pieces[1].split("\n")[0])
        own = OWN[place // 16].split(",")[place % 16].split()
        logs = SHARED[int(own[0])].split()
        for at in range(1, len(own), 2):
            logs[int(own[at])] = own[at + 1]
        return logs


def _add_text(scores, message, lines):  #: texts
    if isinstance(message, (list, tuple)) and len(message) == 1:  #: one_cell
        message = message[0]
    tokens = _units(message)
    tokens = _ngrams(tokens)  #: ngrams
    tokens = set(tokens)  #: once
    sums, known = [0.0] * len(scores), 0
    for token in tokens:
        logs = _look_up(lines, token)
        known += _add(sums, logs and map(_log, logs))
    sums = [each / (known or 1) ** 0.5 for each in sums]  #: damped
    for token, k in REQUIRED:  #: required_words
        if token not in tokens:
            sums[k] = -INF
    _add(scores, sums)
    return known > 0


# The probabilities, and whether the row gave any evidence.
def _answer(row):
    row = [row] if isinstance(row, str) else row  #: lone_text
    row = _in_order(_as_dict(row))  #: names
    if isinstance(row, (str, dict)) or len(row) != len(COLUMNS):  #: tables
        raise ValueError("a row must list %d cells" % len(COLUMNS))
    scores, informed = list(START or [0.0] * len(CLASSES)), False
    for column, curves in CURVES:  #: curves
        x = _number(row, column)
        if x is not None:
            low, high, clip = CLIPS[column]  #: clipped
            x = min(max(x, low), high)  #: clipped
            logs = [peak - (x - mean) * scale * ((x - mean) * scale) for mean, scale, peak in curves]
            best = max(logs)  #: clipped
            logs = [max(log - best, -clip) for log in logs]  #: clipped
            informed |= _add(scores, logs)
    for column, edges, logs in BINS:  #: bins
        x = _number(row, column)
        informed |= x is not None and _add(scores, logs[_rank(edges, x)])
    for column, sort, logs, unseen in CATEGORIES:  #: categories
        x = row[column]
        if x is not None and x == x:
            if sort and x not in logs and not isinstance(x, tuple) and isinstance(x, str) != (sort == "text"):
                raise _bad(COLUMNS[column], x, "like the categories, which are " + sort)
            informed |= _add(scores, logs.get(x, unseen))
    informed = _add_counts(scores, row)  #: counts
    informed = _add_text(scores, row, TEXTS[0][1])  #: messages
    for column, lines in TEXTS:  #: text_columns
        if row[column] is not None and row[column] == row[column]:
            informed |= _add_text(scores, row[column], lines)
    best = max(scores)
    if best < -1e8 and sum([score >= best * (1 + 1e-11) - 20 for score in scores]) > 1:  #: unclipped
        raise ValueError("the row is too far from every class to tell them apart")
    odds = [exp(score - best) for score in scores]
    total = sum(odds)
    if total != total:
        raise ValueError("the row rules out every class")
    return [each / total for each in odds], informed


def _answers(rows):
    if isinstance(rows, (str, dict)) or hasattr(rows, "columns"):  #: messages lone_text
        raise ValueError("give a list of messages")
    return map(_answer, rows)


def predict_proba(rows):
    return [p for p, _ in _answers(rows)]


# Given min_confidence, a label is None where its probability is lower, or the row gave no evidence.
def predict(rows, min_confidence=None):
    if not 0 <= (min_confidence or 0) <= 1:
        raise ValueError("min_confidence must be from 0 to 1")
    labels = []
    for p, informed in _answers(rows):
        best = max(p)
        sure = min_confidence is None or informed and best >= min_confidence - 1e-8
        labels.append(CLASSES[[x >= best - 1e-8 for x in p].index(True)] if sure else None)
    return labels
