"""The suites pass correct ports and catch wrong ones, and a cause that is named is the true one."""

import re
import subprocess
from contextlib import closing

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pynb import TextNB
from pynb.oracle import check, exact_proba
from pynb.oracle.program import Program
from tests.support import ALL_TESTS, program

from .helpers import (
    ADAPTERS,
    STREAMING,
    TEXTBOOK,
    TEXTBOOK_MODELS,
    causes,
    edited,
    examine,
    findings_by_case,
    labels_only,
    port,
    report_on,
    sampled,
    unwrapped,
)

SPREAD, PRIOR = "pvariance(column))", "y.count(label) / len(y)"
DENSITY = "-z * z / 2 - log(2 * pi * variance) / 2"
TERMS, CLASSES = "sum(log_likelihoods)", "sorted(set(y))"
TOTAL = "sum(counts) + self.alpha * len(counts)"
DDOF = (SPREAD, "pvariance(column) * len(column) / (len(column) - 1))")
ADD_ONE = (PRIOR, "y.count(label) + 1")


class Pointer(str):
    """Words of what the report knows, where it names no cause."""


# model, edit, and words of the cause; or a pointer; or None for a bug of which nothing need be said
TEXTBOOK_BUGS = [
    ("gaussian", (SPREAD, "pvariance(column) ** 0.5)"), "uses the deviation for the variance"),
    ("gaussian", (DENSITY, "-z * z / 2"), "leaves the factor 1 / sqrt(2 pi variance) out"),
    ("gaussian", ("-z * z / 2", "-z * z"), "leaves the 2 out of the exponent"),
    ("gaussian", (DENSITY, f"log(1e-9 + exp({DENSITY}))"), "adds 1e-09 to each density"),
    ("gaussian", ("log(prior) +", "prior +"), "adds the prior, not its log"),
    ("gaussian", (TERMS, "sum(list(log_likelihoods)[:64])"), "only the first 64 of the columns"),
    ("gaussian", (PRIOR, "y.count(label) % 256"), "8-bit counts"),
    ("gaussian", (CLASSES, "sorted(set(y), key=str)"), "sorts the labels as text"),
    (
        "gaussian",
        (
            "for row in X]\n\n    def predict_proba",
            "for row in X if X[1]]\n\n    def predict_proba",
        ),
        "one row",
    ),
    ("gaussian", ("(mean(column),", "(sorted(column)[len(column) // 2],"), None),
    ("multinomial", (TOTAL, "sum(counts) + self.alpha"), "adds alpha once"),
    (
        "multinomial",
        (TOTAL, "sum(counts) + len(counts)"),
        "outcomes to the denominator, without alpha",
    ),
    ("multinomial", (TOTAL, f"({TOTAL}) % 2**32"), Pointer("32-bit integers")),
    ("multinomial", ("x * log_probability(p)", "x**0.9 * log_probability(p)"), None),
    (
        "multinomial",
        ("x * log_probability(p)", "int(x) * log_probability(p)"),
        "whole numbers, in queries only",
    ),
    ("multinomial", ("[sum(column) for", "[sum(column) % 65536 for"), Pointer("small integers")),
    ("bernoulli", ("yes if x > 0 else no", "yes if x > 0 else 1"), "ignores absent features"),
    ("bernoulli", ("[[x > 0 for", "[[x != 0 for"), "drops the sign of values, in training only"),
    ("bernoulli", ("self.alpha = alpha", "self.alpha = 1"), "ignores"),
    ("bernoulli", (TERMS, "sum(list(log_likelihoods)[:-1])"), "skips the last column"),
    (
        "categorical",
        ("len(counts)", "sum(map(bool, counts))"),
        "only the words or values that the class has",
    ),
    ("categorical", ("len(counts)", "(len(counts) + 1)"), "one word or value too many"),
    ("categorical", ("shares[x]", "shares[x & 7]"), Pointer("a limit on codes")),
]
WORDS, LEARN = 're.findall(r"\\w+", message.lower())', "            if w:\n"
STREAMING_BUGS = [
    (
        "gaussian",
        "weights stream",
        ("self.sizes[label] += w", "self.sizes[label] += 1"),
        "its use of sample_weight",
    ),
    ("gaussian", "weights", ("{}), row, w)", "{}), row, 1)"), "its use of sample_weight"),
    (
        "gaussian",
        "weights",
        ("w * (x - mean) * (x", "(x - mean) * (x"),
        "its use of sample_weight",
    ),
    (
        "gaussian",
        "weights",
        (LEARN, "            if w := w or 1:\n"),
        "rows of weight 0",
    ),
    ("gaussian", "missing", ("continue", "x = 0"), "missing cells in training"),
    ("gaussian", "missing", ("continue", "break"), "missing cells in training"),
    ("gaussian", "missing", ("if x is not None]", "if x]"), None),
    ("gaussian", "stream", ("(x - moved)", "(x - mean)"), "Welford's update"),
    (
        "gaussian",
        "stream",
        ("self.cache = None  # learned", "pass"),
        "a query before more is learned",
    ),
    (
        "gaussian",
        "stream",
        ("both.cache = None  # merged", "pass"),
        "a query before more is learned",
    ),
    (
        "gaussian",
        "stream",
        (" + gap**2 * n * m / (n + m)", ""),
        "merges two models",
    ),
    (
        "gaussian",
        "stream",
        ("mean + gap * m / (n + m)", "mean + gap / 2"),
        "merges two models",
    ),
    ("gaussian", "stream", ("deepcopy(other.stats)", "other.stats"), "shares"),
    ("gaussian", "stream", ("both.stats[label] = theirs", "pass"), "only one model has"),
    ("gaussian", "stream", ("sorted(stats)", "stats"), "classes-first-seen"),
    ("text", "stream", ("self.sizes, self.stats = Counter(), {}\n", "pass\n"), "a second fit"),
    (
        "text",
        "stream",
        ("both.sizes.update(other.sizes)", "pass"),
        "merges two models",
    ),
    ("text", "core", (WORDS, "message.lower().split()"), "splits at white space only"),
    ("text", "core", (WORDS, WORDS.replace(".lower()", "")), "case-kept"),
    ("text", "core", (WORDS, WORDS.replace("w+", "w\\w+")), "shortest-word=2"),
    ("text", "core", (WORDS, f"[word[:15] for word in {WORDS}]"), Pointer("cut to fit a buffer")),
    ("text", "core", (WORDS, f"[sum(map(ord, word)) % 1024 for word in {WORDS}]"), None),
    ("text", "core", (WORDS, f"[word.rstrip('s') for word in {WORDS}]"), None),
    (
        "text",
        "stream",
        ("self.join(both.stats[label], theirs)", "both.stats[label].update(theirs)"),
        "merges two models",
    ),
    ("text", "core", (" if word in known]", "]"), "unseen-words-scored"),
    (
        "text",
        "core",
        ("for word in asked", "for word in set(asked)"),
        "repeated word once, in queries only",
    ),
    (
        "text",
        "core",
        ("len(known)", "len(stats[c])"),
        "only the words or values that the class has",
    ),
    ("text", "core", (" if word in known]", " if word in stats[c]]"), "what the class never had"),
    ("text", "edge", (WORDS, WORDS.replace('r"', 'r"(?a)')), "outside ASCII"),
    ("text", "edge", ("exp(score - max(row))", "exp(score)"), "beyond a float's range"),
]
WELFORD = "var[c][j] += gap * (x - mean[c][j]);"
BY_SQUARES = [
    (WELFORD, "var[c][j] += x * x;"),
    ("/= size[c];", "= var[c][j] / size[c] - mean[c][j] * mean[c][j];"),
]
C_BUGS = [
    (BY_SQUARES, "sum of squares"),
    ([("logf(size[c])", "logf((unsigned char)size[c])")], "8-bit counts"),
    (
        [("gap * gap / var", "gap * gap / sqrtf(var"), ("[j]) / 2;", "[j])) / 2;")],
        "exponent by the deviation",
    ),
    ([("/= size[c];", "= var[c][j] / size[c] + 1e-6f;")], "variance-plus=1e-6"),
    ([("memset(var, 0, sizeof var);", "")], "outlives a model"),
    (
        [("static float size[CLASSES], ", "static unsigned char size[CLASSES]; static float ")],
        "8-bit counts",
    ),
]


def assert_named(report, words):
    assert report.faults
    if words is None or isinstance(words, Pointer):
        assert not causes(report), str(report)
        assert not words or words in unwrapped(report), str(report)
    else:
        assert causes(report) and all(words in cause for cause in causes(report)), str(report)


def compiled(folder, *edits):
    (folder / "port.c").write_text(edited(ADAPTERS / "gaussian.c", *edits))
    subprocess.run([program("gcc"), "-Wall", "port.c", "-lm", "-o", "port"], cwd=folder, check=True)
    return closing(Program([str(folder / "port")], timeout=60))


@pytest.mark.parametrize("model", sampled(TEXTBOOK_MODELS, 1))
def test_the_textbook_passes_core_even_if_it_multiplies_probabilities(model):
    for factory in (
        port(model),
        port(model, ("largest = max(logs)", "largest = 0")),
        labels_only(port(model)),
    ):
        report = report_on(factory, model)
        assert report.ok and report.passed >= 11 and not report.conventions, str(report)


@pytest.mark.parametrize(
    ("model", "suites"), sampled([("gaussian", "core missing"), ("text", "core")], 1)
)
def test_a_streaming_port_passes(model, suites):
    report = report_on(port(model, source=STREAMING), model, f"{suites} weights stream")
    assert report.ok and report.passed > 40, str(report)


@pytest.mark.parametrize(("model", "edit", "words"), sampled(TEXTBOOK_BUGS, 4, 10, 12, 14, 16))
def test_a_bug_in_the_textbook_is_caught_and_never_misnamed(model, edit, words, unshrunk):
    assert_named(report_on(port(model, edit), model), words)


@pytest.mark.parametrize(("model", "edit", "words"), sampled(TEXTBOOK_BUGS[::3], 6))
def test_labels_alone_catch_it_too(model, edit, words):
    report = report_on(labels_only(port(model, edit)), model)
    vaguer = {"adds 1e-09 to each density": "a floor under densities"}.get(words, words)
    assert report.faults and all(words in cause or vaguer in cause for cause in causes(report))


@pytest.mark.parametrize(
    ("model", "suite", "edit", "words"), sampled(STREAMING_BUGS, 1, 4, 10, 15, 29)
)
def test_a_bug_in_a_streaming_port_is_caught_and_never_misnamed(
    model, suite, edit, words, unshrunk
):
    assert_named(report_on(port(model, edit, source=STREAMING), model, suite), words)


@pytest.mark.parametrize(("edits", "words"), C_BUGS)
def test_a_bug_in_a_32_bit_port_is_caught_and_never_misnamed(tmp_path, edits, words):
    with compiled(tmp_path, *edits) as c:
        assert_named(examine(c.ask, precision=32), words)


TWO_PASSES = [
    ("mean[c][j] += gap / size[c];", "mean[c][j] += x;"),
    (WELFORD, "(void)gap;"),
    (
        "  for (int c = 0; c < classes; c++)\n    for (int j = 0; j < columns; j++) var",
        "for (int c = 0; c < classes; c++) for (int j = 0; j < columns; j++) mean[c][j] /= size[c];"
        "for (int i = 0; i < rows; i++) for (int j = 0, c = y[i]; j < columns; j++)"
        "  var[c][j] += powf(X[i * columns + j] - mean[c][j], 2);"
        "for (int c = 0; c < classes; c++) for (int j = 0; j < columns; j++) var",
    ),
]


@pytest.mark.parametrize("edits", [[], TWO_PASSES], ids=["Welford", "two passes"])
def test_a_right_32_bit_port_passes_at_its_precision_and_is_told_of_it_otherwise(tmp_path, edits):
    with compiled(tmp_path, *edits) as c:
        assert examine(c.ask, precision=32).ok
        report = examine(c.ask)
    assert (
        not causes(report)
        and all("32 bits" in finding.hints[0] for finding in report.findings)
        and report.faults
    )


# A family of mistakes: its model, its edit for a number k, and what a true cause says.
FAMILIES = [
    ("gaussian", SPREAD, "pvariance(column) + {k})", "adds {k:g} to every variance"),
    ("gaussian", SPREAD, "max(pvariance(column), {k}))", "raises variances to {k:g}"),
    ("gaussian", SPREAD, "pvariance(column) * len(column) / (len(column) + {k}))", "by n + {k:g}"),
    ("gaussian", "-z * z / 2", "-z * z / (2 + {k})", "no quirk"),
    ("gaussian", "log(prior) +", "(1 + {k}) * log(prior) +", "counts the prior twice"),
    ("bernoulli", PRIOR, "y.count(label) + {k}", "adds {k:g} to each class count"),
    ("multinomial", "self.alpha = alpha", "self.alpha = alpha + {k}", "no quirk"),
    ("multinomial", "alpha: float = 1.0", "alpha: float = 1.5 * {k}", "no quirk"),
    ("categorical", "len(counts)", "(len(counts) + {k})", "one word or value too many"),
]


@settings(max_examples=15 if ALL_TESTS else 2, phases=[Phase.generate])
@given(
    st.sampled_from(FAMILIES),
    st.sampled_from([1, 0.5, 0.01, 0.9, 1.1, 0.45, 0.013, 3]),
    st.booleans(),
)
def test_a_cause_that_is_named_is_true(family, k, with_posteriors):
    model, old, new, truth = family
    factory = port(model, (old, new.format(k=k)))
    report = report_on(factory if with_posteriors else labels_only(factory), model)
    assert report.faults or not with_posteriors
    for cause in causes(report):
        if cause.startswith("the unit of the values"):
            assert "variances to" in truth or "every variance" in truth
        else:
            # Labels cannot tell a constant from one that is a tenth larger, and the cause says so.
            alike = [k] if with_posteriors else [k, {0.9: 1, 1.1: 1, 0.45: 0.5}.get(k, k)]
            said = cause.replace("1e-2", "0.01")
            assert any(truth.format(k=n) in said and ("{k" in truth or n == 1) for n in alike), (
                cause
            )
            assert with_posteriors != cause.endswith("as far as labels can tell")


CONVENTIONS = [
    ("variance-ddof-1", "gaussian", "core", DDOF),
    (
        "variance-floor-sklearn",
        "gaussian",
        "edge",
        (SPREAD, "pvariance(column) + 1e-9 * max(map(pvariance, zip(*X))))"),
    ),
    ("variance-plus=1e-9", "gaussian", "core", (SPREAD, "pvariance(column) + 1e-9)")),
    ("variance-at-least=1e-6", "gaussian", "core", (SPREAD, "max(pvariance(column), 1e-6))")),
    ("prior-add-one", "multinomial", "core", ADD_ONE),
    ("prior-add-half", "bernoulli", "core", (PRIOR, "y.count(label) + 0.5")),
    ("no-prior", "gaussian", "core", (PRIOR, "1")),
    ("default-alpha=0.5", "categorical", "core", ("alpha: float = 1.0", "alpha: float = 0.5")),
    (
        "vocabulary-seen",
        "multinomial",
        "core",
        ("len(counts)", "(len(counts) - (len(counts) > 5) * (len(counts) // 4))"),
    ),
    ("classes-first-seen", "bernoulli", "core", (CLASSES, "dict.fromkeys(y)")),
    (
        "categories-from-largest-code",
        "categorical",
        "edge",
        ("set(whole_column)", "range(max(whole_column) + 1)"),
    ),
]


@pytest.mark.parametrize(("name", "model", "suite", "edit"), sampled(CONVENTIONS, 4))
def test_a_convention_is_named_and_fails_unless_allowed(name, model, suite, edit, unshrunk):
    report = report_on(port(model, edit), model, suite)
    assert not report.ok and report.conventions == [name], str(report)
    allowed = report_on(port(model, edit), model, suite, allow=[name])
    # At the edges the port keeps the faults that it has without the convention.
    plain = report_on(port(model), model, suite) if suite == "edge" else None
    assert {f.case.name for f in allowed.faults} <= {
        f.case.name for f in (plain.faults if plain else ())
    }
    assert allowed.conventions == [name]


def test_a_fault_is_not_confined_to_training_unless_queries_are_shown_to_be_free_of_it(unshrunk):
    no_numbers = port("text", (WORDS, f"[w for w in {WORDS} if not w.isdigit()]"), source=STREAMING)
    assert causes(report_on(no_numbers, "text")) == {"it drops words that are all digits"}


def test_one_mistake_in_every_case_is_not_put_down_to_the_edges_too(unshrunk):
    report = report_on(port("gaussian", (SPREAD, "pvariance(column) ** 0.5)")), suite="all")
    huge = findings_by_case(report)["huge units"]
    assert (
        huge.cause == "it uses the deviation for the variance"
        and "the plainer" not in unwrapped(report)
    )


def test_a_fault_that_comes_and_goes_is_not_put_down_to_its_case(unshrunk):
    spoiled = {"thousandths"}

    def ask(case):
        answer = (
            {"proba": [[None] * 3] * len(case.query)} if case.name in spoiled else case.expected
        )
        spoiled.discard(case.name)
        return answer

    report = examine(ask)
    assert len(report.faults) == 1 and not causes(report)


def test_a_cause_is_named_though_the_port_makes_pairs_of_words_in_its_own_way(unshrunk):
    class Once(TextNB):
        def predict_proba(self, X):
            return super().predict_proba([" ".join(dict.fromkeys(words(row.lower()))) for row in X])

        def predict(self, X):
            return [row.index(max(row)) for row in self.predict_proba(X)]

    words = re.compile(r"\w+").findall
    assert_named(report_on(Once, "text"), "repeated word once, in queries only")


def test_two_slips_that_hide_each_other_are_named_together(unshrunk):
    edits = ("log(prior) +", "prior +"), (TOTAL, "sum(counts) + self.alpha")
    (cause,) = causes(report_on(port("multinomial", *edits), "multinomial"))
    assert "adds the prior, not its log" in cause and "adds alpha once" in cause


def test_two_conventions_are_named_and_allowing_one_is_not_enough(unshrunk):
    report = report_on(port("gaussian", DDOF, ADD_ONE), allow=["prior-add-one"])
    assert not report.ok and report.conventions == ["variance-ddof-1", "prior-add-one"]


@pytest.mark.parametrize("wrapped", sampled([lambda factory: factory, labels_only], 0))
def test_a_convention_that_is_dropped_in_one_case_gets_no_false_cause(wrapped, unshrunk):
    if_small = port(
        "gaussian",
        (SPREAD, "pvariance(column) * len(column) / (len(column) - (len(column) < 30)))"),
    )
    report = report_on(wrapped(if_small), allow="variance-ddof-1", also=["large classes"])
    assert [fault.case.name for fault in report.faults] == ["large classes"]
    assert not causes(report)


def test_an_allowed_convention_is_not_required():
    report = report_on(port("gaussian"), allow=["variance-ddof-1", "categories-from-largest-code"])
    assert report.ok and not report.conventions


def test_an_allowed_convention_must_hold_in_every_case_and_half_a_cause_is_not_told(unshrunk):
    sometimes = port("bernoulli", (PRIOR, "y.count(label) + (1 if len(y) < 23 else 0.3)"))
    assert not report_on(sometimes, "bernoulli", allow=["prior-add-one"]).ok
    report = report_on(sometimes, "bernoulli")
    assert not causes(report) and "prior-add-one" not in str(report)


def test_a_sum_of_squares_passes_core_and_fails_edge():
    factory = port(
        "gaussian", (SPREAD, "mean([float(x) * x for x in column]) - mean(column) ** 2)")
    )
    check(factory)
    with pytest.raises(AssertionError, match="Cause: digits lost .*sum of squares"):
        check(factory, suite="edge")


def test_an_unknown_bug_is_shrunk_to_a_test_that_can_be_pasted():
    factory = port("gaussian", (SPREAD, "pvariance(column) * 1.3)"))
    pasted = {}
    exec("if True:\n" + str(report_on(factory)).split(", shrunk\n")[1], pasted)
    X, y, query = pasted["X"], pasted["y"], pasted["query"]
    # Two rows a class is the least that has a spread.
    assert (len(X), len(X[0]), len(query)) == (4, 1, 1)
    assert (
        pasted["expected"]["proba"]
        == exact_proba("gaussian", X, y, query)
        != pasted["got"]["proba"]
    )
    assert factory().fit(X, y).predict_proba(query) == pasted["got"]["proba"]


@pytest.mark.parametrize(
    ("model", "source", "suites"),
    sampled(
        [
            *((model, TEXTBOOK, "core") for model in TEXTBOOK_MODELS[1:]),
            ("gaussian", STREAMING, "core weights missing stream"),
            ("text", STREAMING, "core weights stream"),
        ],
        0,
    ),
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # from queries after one row
def test_other_right_ports_pass_in_32_bits_with_room_to_spare(model, source, suites):
    pytest.importorskip("numpy")
    imports = (
        "from math import exp, inf, isclose, log, pi, sqrt"
        if source == TEXTBOOK
        else "from math import exp, log"
    )
    edits = [
        (
            imports,
            imports
            + "\nimport numpy\nsingle = numpy.float32\nlog = lambda x: numpy.log(single(x))",
        )
    ]
    if source == TEXTBOOK:
        edits += [
            ("self.alpha = alpha", "self.alpha = single(alpha)"),
            ("abs_tol=1e-6", "abs_tol=1e-3"),
        ]
    else:
        edits += [
            ("{}), row, w)", "{}), row, single(w))"),
            ("(0, 0, 0))\n            moved", "(single(0),) * 3)\n            moved"),
        ]
    factory = port(model, *edits, source=source)
    assert report_on(factory, model, suites, precision=32, tolerance=5e-4).ok
    assert not report_on(
        factory, model, suites, precision=32, tolerance=1e-8
    ).ok  # so it does have 32 bits
