# The code of a Python predictor. template.py explains its tags and slots.
# For small builds of MicroPython, it has no annotations, docstrings or f-strings.
# mypy: ignore-errors
# ruff: noqa: UP031

from math import exp

try:  #: composing
    from unicodedata import normalize
except ImportError:  #: composing
    normalize = None  # MicroPython must be given composed text.

INF = float("inf")
TIE = 1e-8  # Closer probabilities tie.
# Below FAR, rounding could decide a close call.
FAR, ROUNDING, CLEAR_LEAD = -1e8, 1e-11, 20  #: unclipped
# A sum of larger counts could overflow.
LARGEST_COUNT = 1e110  #: counts

CLASSES = "$classes"
COLUMNS = "$columns"  #: tables counts
START = "$start"
# By column, each class's (mean, scale, peak).
CURVES = "$curves"  #: unclipped
# For each column: the lowest and highest number that counts, the most by which a class can fall
# behind, and each class's (mean, scale, peak).
CLIPPED_CURVES = "$clipped_curves"  #: clipped
# For each column: the lowest and highest number that counts, the edges, and each bin's logs.
BINS = "$bins"  #: bins
# For each column: what its categories are, each one's logs, and the logs of an unseen one.
CATEGORIES = "$categories"  #: categories
# For each column that had gaps: what else stands for a gap, its logs, and those of a value.
GAPS = "$gaps"  #: gaps
MISSING_NUMBERS = "$missing_numbers"  #: missing_numbers
# For each column, the logs that a count of 1 adds.
COUNTS = "$counts"  #: counts
POSITIONS = {name: column for column, name in enumerate(COLUMNS)}  #: counts
# A value above this is present.
THRESHOLD = "$threshold"  #: presence
# Each (feature, k) rules out class k unless the row has that feature.
REQUIRED = "$required"  #: required_counts required_words

# A token is a run of this many units, joined by GLUE.
SHORTEST, LONGEST, GLUE = "$shortest", "$longest", "$glue"  #: ngrams
# For each column, sorted lines of entries: a line break, a token, a tab and its place in WORDS.
TEXTS = "$texts"  #: texts
# Each entry names a line of SHARED_LOGS, then each class whose log differs, followed by that log.
WORDS = "$words"  #: texts
WORDS_IN_LINE = "$words_in_line"  #: texts
# Logs are in billionths, in base 36. A bare minus rules the class out.
SHARED_LOGS = "$shared_logs"  #: texts
# Ranges of characters that have a plain form: their firsts, their lasts, and each first's form.
FOLDS = "$folds"  #: texts
# The runs "48g10L" say that 48 characters have the role g, and the next 10 the role L.
ROLE_RUNS = "$role_runs"  #: texts
# The first character of each line of ROLE_RUNS.
ROLE_STARTS = "$role_starts"  #: texts
# The commonest roles, written out.
ASCII_ROLES = "$ascii_roles"  #: words
# The roles that a character can play. Those with a capital can start a word.
GAP, INVISIBLE, KEYCAP, JOINER, MARK = "gikjm"  #: texts
LETTER, ALONE, UNSPACED, EMOJI, HALF_FLAG = "LAUEF"  #: words
# A script without spaces is cut into overlapping pieces of this length.
PIECE = 3  #: words


def _bad(name, value, expected):  #: categories counts
    return ValueError("column %r: %r is not %s" % (name, value, expected))


def _is_missing(cell):  #: categories gaps text_columns
    return cell is None or cell != cell


def _number(x, column):  #: curves bins
    if isinstance(x, (str, bytes)) or x in (INF, -INF):
        raise ValueError("column %r: %r is not a finite number" % (COLUMNS[column], x))
    if x in MISSING_NUMBERS:  #: missing_numbers
        return None
    return None if x is None or x != x else float(x)


# Mappings, named tuples and NumPy's records become dicts. Any other row stays as it is.
def _as_dict(row):  #: names counts
    if hasattr(row, "keys"):
        return dict(row)
    names = getattr(row, "_fields", None)  #: names named_counts
    names = names or getattr(getattr(row, "dtype", None), "names", None)  #: names named_counts
    if names:  #: names named_counts
        return dict(zip(names, row))
    if isinstance(row, tuple) and type(row) is not tuple:  #: names named_counts
        raise ValueError("this tuple's names cannot be read; use a dict")
    return row


# An unknown name beside an absent one is probably that name, misspelled.
def _in_order(row):  #: names
    if not isinstance(row, dict):
        return row
    unknown = list(set(row) - set(COLUMNS))
    if unknown and len(row) - len(unknown) < len(COLUMNS):
        raise ValueError("column %r is unknown, and another is absent" % (unknown[0],))
    return [row.get(name) for name in COLUMNS]


def _check_list(row):  #: tables counts
    if isinstance(row, (str, bytes, dict, set)) or len(row) != len(COLUMNS):
        raise ValueError("a row must list %d cells" % len(COLUMNS))


# Add a log to each class's score, and say whether that was evidence. Empty logs stand for zeros.
def _add(scores, logs, times=1):  #: clipped bins categories gaps counts texts
    if logs is None:
        return False
    for k, log in enumerate(logs):
        scores[k] += times * log
    return True


# How many of the rising values are below x.
def _rank(rising, x):  #: bins texts
    low, high = 0, len(rising)
    while low < high:
        middle = (low + high) // 2
        if rising[middle] < x:
            low = middle + 1
        else:
            high = middle
    return low


def _clipped_logs(x, clip, curves):  #: clipped
    logs = [peak - (x - mean) * scale * ((x - mean) * scale) for mean, scale, peak in curves]
    best = max(logs)
    return [max(log - best, -clip) for log in logs]


# 2 and "2" never match, so a cell of the wrong sort is an error, and no unseen category.
def _check_sort(column, cell, sort):  #: categories
    is_text = isinstance(cell, str)
    if sort and not isinstance(cell, tuple) and is_text != (sort == "text"):
        raise _bad(COLUMNS[column], cell, "like the categories, which are " + sort)


def _count(name, x):  #: counts
    if not isinstance(name, int):  #: positions
        raise _bad(name, name, "a position")
    if x is None or isinstance(x, (str, bytes)) or not abs(x) <= LARGEST_COUNT:
        raise _bad(name, x, "a finite number")
    if x < 0:  #: amounts
        raise _bad(name, x, "0 or more")
    if x not in (0, 1):  #: zero_or_one
        raise _bad(name, x, "0 or 1")
    x = x > THRESHOLD  #: presence
    return float(x)


def _add_counts(scores, row):  #: counts
    row = _as_dict(row)
    if not isinstance(row, dict):
        _check_list(row)
        row = dict(zip(COLUMNS, row))
    informed = False
    present = set()
    for name, x in row.items():
        count = _count(name, x)
        if count:
            present.add(name)
            if name in POSITIONS:
                informed |= _add(scores, COUNTS[POSITIONS[name]], count)
    for column, k in REQUIRED:  #: required_counts
        if COLUMNS[column] not in present:
            scores[k] = -INF
    # To have no feature at all is evidence too.
    informed |= not present  #: presence
    return informed


def _role(char):  #: texts
    line = _rank(ROLE_STARTS, ord(char) + 1) - 1
    ahead = ord(char) - ROLE_STARTS[line]
    length = 0
    for symbol in ROLE_RUNS[line]:
        if symbol.isdigit():
            length = 10 * length + int(symbol)
            continue
        ahead -= length or 1
        if ahead < 0:
            return symbol
        length = 0


# Each range of FOLDS that holds the character gives one character of its plain form.
def _plain_form(char):  #: texts
    code = ord(char)
    firsts, lasts, forms = FOLDS
    ranges = range(_rank(lasts, code), _rank(firsts, code + 1))
    if ranges:
        return "".join([chr(forms[j] + code - firsts[j]) for j in ranges])
    return "" if _role(char) == INVISIBLE else char


# One spelling for all the ways to type a text.
def _folded(text):  #: texts
    if normalize:  #: composing
        text = normalize("NFC", text)
    text = text.lower()  #: pattern
    if "\u03a3" in text:  #: sigma
        raise ValueError("MicroPython cannot lower-case a capital sigma")
    text = "".join([char.lower() if char < "\x80" else _plain_form(char) for char in text])
    if normalize:  #: composing
        text = normalize("NFC", text)
    return text


# The characters, with one space for each run of white space.
def _characters(text):  #: characters
    units = []
    for char in text:
        if _role(char) != GAP:
            units.append(char)
        elif units[-1:] != [" "]:
            units.append(" ")
    return units


def _continues(word_role, role):  #: words
    if role == MARK:
        return word_role in (LETTER, ALONE, EMOJI)
    return role == word_role and role in (LETTER, UNSPACED)


def _pieces(chars, word_role):  #: words
    if word_role == UNSPACED and len(chars) > PIECE:
        return ["".join(chars[start : start + PIECE]) for start in range(len(chars) - PIECE + 1)]
    return ["".join(chars)] if chars else []


# Each character joins the word so far, or else ends it and may start another.
def _words(text):  #: words
    words = []
    chars = []
    word_role = GAP
    previous = " "
    joiner = ""
    for char in text + " ":
        role = ASCII_ROLES[ord(char)] if char < "\x80" else _role(char)
        if role == JOINER:
            joiner = char
            continue
        if _continues(word_role, role):
            chars.append(char)
        elif role == word_role == EMOJI and joiner:
            chars += [joiner, char]
        elif role == word_role == HALF_FLAG:
            chars.append(char)
            word_role = ALONE
        elif role == KEYCAP and previous in "#*0123456789":
            words += _pieces(chars[:-1], word_role)  # The key leaves the word that it was in.
            words.append(previous + char)
            chars = []
            word_role = GAP
        else:
            words += _pieces(chars, word_role)
            chars = [char] if role.isupper() else []
            word_role = role if role.isupper() else GAP
        previous = char
        joiner = ""
    words = [word for word in words if len(word) > 1]  #: pattern
    return words


def _units(message):  #: texts
    if isinstance(message, str):
        return _words(_folded(message))  #: words
        return _characters(_folded(message))  #: characters
    is_list = isinstance(message, (list, tuple))  #: words
    if is_list and all(isinstance(word, str) for word in message):  #: words
        return message
    raise ValueError(repr(message) + " is not text")


def _ngrams(units):  #: ngrams
    tokens = []
    for size in range(SHORTEST, LONGEST + 1):
        for start in range(len(units) - size + 1):
            tokens.append(GLUE.join(units[start : start + size]))
    return tokens


# A token's logs, or None if it is unknown.
def _look_up(lines, token):  #: texts
    escaped = token.replace("\r", "\rr").replace("\n", "\rn").replace("\t", "\rt")
    key = "\n" + escaped + "\t"
    line = lines[_rank(lines, key + "~") - 1]  # A tilde sorts after the digits of any place.
    pieces = line.split(key)
    if len(pieces) == 1:
        return None
    place = int(pieces[1].split("\n")[0])
    entry = WORDS[place // WORDS_IN_LINE].split(",")[place % WORDS_IN_LINE].split()
    logs = SHARED_LOGS[int(entry[0])].split()
    for at in range(1, len(entry), 2):
        logs[int(entry[at])] = entry[at + 1]
    return [-INF if log == "-" else int(log, 36) / 1e9 for log in logs]


def _add_text(scores, message, lines):  #: texts
    if isinstance(message, (list, tuple)) and len(message) == 1:  #: one_cell
        message = message[0]
    tokens = _units(message)
    tokens = _ngrams(tokens)  #: ngrams
    tokens = set(tokens)  #: once
    sums = [0.0] * len(scores)
    known = 0
    for token in tokens:
        if _add(sums, _look_up(lines, token)):
            known += 1
    # The words of one message are far from independent, so many count for less.
    sums = [each / (known or 1) ** 0.5 for each in sums]  #: damped
    for token, k in REQUIRED:  #: required_words
        if token not in tokens:
            sums[k] = -INF
    _add(scores, sums)
    return known > 0


def _probabilities(scores):
    best = max(scores)
    if best == -INF:
        raise ValueError("the row rules out every class")
    margin = CLEAR_LEAD - best * ROUNDING  #: unclipped
    if best < FAR and sum(best - x <= margin for x in scores) > 1:  #: unclipped
        raise ValueError("the row is too far from every class")
    odds = [exp(score - best) for score in scores]
    total = sum(odds)
    return [each / total for each in odds]


# Probabilities, and whether the row gave evidence.
def _answer(row):
    if isinstance(row, str):  #: lone_text
        row = [row]
    row = _in_order(_as_dict(row))  #: names
    _check_list(row)  #: tables
    scores = list(START)
    informed = False
    for column, curves in CURVES:  #: unclipped
        x = _number(row[column], column)
        if x is not None:
            informed = True
            for k, (mean, scale, peak) in enumerate(curves):
                z = (x - mean) * scale
                scores[k] += peak - z * z
    for column, lowest, highest, clip, curves in CLIPPED_CURVES:  #: clipped
        x = _number(row[column], column)
        if x is not None and lowest <= x <= highest:
            informed |= _add(scores, _clipped_logs(x, clip, curves))
    for column, lowest, highest, edges, logs in BINS:  #: bins
        x = _number(row[column], column)
        if x is not None and lowest <= x <= highest:
            informed |= _add(scores, logs[_rank(edges, x)])
    for column, sort, logs, unseen in CATEGORIES:  #: categories
        cell = row[column]
        if not _is_missing(cell):
            if cell not in logs:
                _check_sort(column, cell, sort)
            informed |= _add(scores, logs.get(cell, unseen))
    for column, lines in TEXTS:  #: text_columns
        if not _is_missing(row[column]):
            informed |= _add_text(scores, row[column], lines)
    for column, blanks, if_missing, if_present in GAPS:  #: gaps
        is_gap = _is_missing(row[column]) or row[column] in blanks
        informed |= _add(scores, if_missing if is_gap else if_present)
    informed |= _add_counts(scores, row)  #: counts
    for _, lines in TEXTS:  #: messages
        informed |= _add_text(scores, row, lines)
    return _probabilities(scores), informed


def _answers(rows):
    if hasattr(rows, "columns"):
        raise ValueError("give rows, not a data frame")
    if isinstance(rows, (str, dict)):  #: messages lone_text
        raise ValueError("give a list of messages")
    try:
        return list(map(_answer, rows))
    except (KeyError, OverflowError, TypeError) as error:
        raise ValueError(repr(error)) from None


def predict_proba(rows):
    return [p for p, _ in _answers(rows)]


# A label is None if it is below min_confidence, or rests on no evidence.
def predict(rows, min_confidence=None):
    if not 0 <= (min_confidence or 0) <= 1:
        raise ValueError("min_confidence must be from 0 to 1")
    labels = []
    for p, informed in _answers(rows):
        best = max(p)
        k = [x >= best - TIE for x in p].index(True)
        is_sure = min_confidence is None or (informed and best >= min_confidence - TIE)
        labels.append(CLASSES[k] if is_sure else None)
    return labels
