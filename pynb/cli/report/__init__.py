"""One HTML page that needs no other file: how well the model does, and what it learned.

page.html holds the prose and the style, and this file fills it in. `mistakes`, `numbers` and
`telling` make its sections, from the pieces in `markup` and `charts`.
"""

from __future__ import annotations

import pkgutil
import re
from string import Template

from ..evaluation import Evaluation, Experiment, wording
from ..evaluation.figures import Figures
from . import charts, mistakes, numbers, telling
from .markup import GREY, Bar, bars, card, table_card, text

# What a page can show and stay legible. Where it leaves classes out, it says so.
MOST_CLASSES_LISTED = 30
MOST_CLASSES_DRAWN = 8  # page.html has this many colours.
MOST_DRIVERS = 12


def report(evaluation: Evaluation, figures: Figures) -> str:
    experiment = evaluation.experiment
    reading = experiment.reading
    listed = _largest(experiment, figures["classes"], MOST_CLASSES_LISTED)
    drawn = _largest(experiment, experiment.classes, MOST_CLASSES_DRAWN)
    columns = numbers.number_columns(experiment, drawn, figures["importance"])
    summary = wording.summary(evaluation, figures)
    template = pkgutil.get_data(__name__, "page.html") or b""
    page = Template(template.decode()).substitute(
        title=text(f"Predicting {reading.target.name} in {reading.table.source.name}"),
        tiles="".join(map(_tile, wording.headlines(evaluation, figures))),
        cautions="".join(map(_caution, wording.cautions(evaluation, figures))),
        drivers=_drivers(figures),
        reliability=_reliability(evaluation),
        when_sure=table_card(wording.confidence_table(figures)),
        thresholds=table_card(wording.threshold_table(figures)),
        by_class=table_card(wording.class_table(figures, listed)),
        confusions=mistakes.confusions(figures),
        surest_mistakes=mistakes.surest_mistakes(evaluation, figures),
        numbers=numbers.histograms(experiment, drawn, columns),
        telling=telling.telling_features(experiment, drawn),
        correlation=numbers.most_correlated_pair(columns),
        legend="".join(f"<li class=c{k}>{text(label, 60)}" for k, label in enumerate(drawn)),
        fewer_listed=_note_on_fewer(listed, figures["classes"]),
        fewer_drawn=_note_on_fewer(drawn, experiment.classes),
        summary="".join(f"<dt>{subject}<dd>{text(fact)}" for subject, fact in summary),
    )
    return re.sub(r"(?s)<section>.*?</section>", _unless_empty, page)


def _unless_empty(section: re.Match[str]) -> str:
    """A section without a figure, such as that on numbers for a table of text, is left out."""
    return section[0] if "<figure" in section[0] else ""


def _largest(experiment: Experiment, classes: list[str], count: int) -> list[str]:
    by_size = sorted(classes, key=experiment.class_sizes.__getitem__, reverse=True)
    return sorted(by_size[:count])


def _note_on_fewer(shown: list[str], classes: list[str]) -> str:
    if len(shown) == len(classes):
        return ""
    return f"<p>Only the {len(shown)} largest of the {len(classes):,} classes are shown.</p>"


def _tile(headline: wording.Headline) -> str:
    name, figure, meaning = headline
    return f"<div class=card><h3>{name}</h3><b>{figure}</b><p>{text(meaning)}</div>"


def _caution(caution: str) -> str:
    return f'<p class="card caution"><b>Caution:</b> {text(caution)}</p>'


def _drivers(figures: Figures) -> str:
    effects = [Bar(name, effect, f"{effect:.2f}") for name, effect in figures["importance"].items()]
    return card("Mean effect on the log odds", bars(effects[:MOST_DRIVERS], GREY))


def _reliability(evaluation: Evaluation) -> str:
    outcomes = evaluation.outcomes
    picture = charts.reliability(outcomes.confidences, outcomes.is_right)
    return card("Confidence against accuracy", picture)
