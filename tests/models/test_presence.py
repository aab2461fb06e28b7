"""A Bernoulli model keeps the absences of its common features, without a pass over the others."""

import random

import pytest

from pynb import BernoulliNB, TextNB
from pynb.learning.undo import NoUndo
from pynb.models.counted.presence_bag import PresenceBag, read_presence_bag
from tests.support import close_to


class Vocabulary(dict):
    passes = 0

    def items(self):
        self.passes += 1
        return super().items()


def test_a_loaded_class_looks_for_common_features_only_once_a_third_of_it_has_gone():
    saved = {"counts": {"often": 11, "half": 6, "rare": 1}, "absent": {"often": 1}, "total": 12}
    bag = read_presence_bag(saved, class_weight=12, has_words=False)
    bag.counts = Vocabulary(bag.counts)
    row = PresenceBag({"often": 1}, 1, {"often": 0}, 0.5, None)
    for left in (11, 10, 9, 8):
        bag.subtract(row, left, "feature", NoUndo())
    assert (bag.counts.passes, bag.absent) == (0, {"often": 1})
    bag.subtract(row, 7, "feature", NoUndo())
    assert (bag.counts.passes, bag.absent) == (1, {"often": 1, "half": 1})


def test_a_long_batch_keeps_the_light_absence_of_a_common_word():
    """Such a batch works out the whole vocabulary at once, where 1e17 + 1 − 1e17 would be 0."""
    rng = random.Random(0)
    words = [f"w{i}" for i in range(150)]
    messages = ["the", " ".join(words[:99]), " ".join(words[50:])]
    model = TextNB(kind="bernoulli", alpha=1e5).fit(messages, [0, 0, 1], [1e17, 1, 1e17])
    queries = [" ".join(["the", *rng.sample(words, 3)]) for _ in range(40)]
    alone = [model.predict_joint_log_proba([query])[0] for query in queries]
    assert model.with_params().predict_joint_log_proba(queries) == close_to(alone)


@pytest.mark.parametrize(
    "row, label", [({}, "quiet"), ({"cough": 0}, "quiet"), ({"unknown": 1}, None)]
)
def test_having_nothing_is_evidence_but_having_only_the_unknown_is_not(row, label):
    model = BernoulliNB().fit([{"cough": 1}, {"cough": 0}], ["ill", "quiet"])
    assert model.predict([row], min_confidence=0) == [label]


def test_a_feature_may_have_the_name_of_the_term_for_the_absent():
    row = {"(absent features)": 1}
    why = BernoulliNB().fit([row, {"other": 1}], ["a", "b"]).explain(row)
    assert set(why.terms) == {"(absent features)", "(absent features)*"}
