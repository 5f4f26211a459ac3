"""The verifier and the judge in the component. test_shipped.py has the real ones."""

from pathlib import Path

import pytest
import spacy
import torch

from spacy_paraphrase import SettingError, WeightsError
from spacy_paraphrase.paraphrase.verifier import VERIFIER, entailment_checker, verifier_checker
from spacy_paraphrase.runtime.hub import BaseModel
from tests.fakes import reciting

pytestmark = pytest.mark.usefixtures("fakes")

TEXT = "The mayor opened the new library on Saturday despite the protests."
CPU = torch.device("cpu")


def paraphraser_with(**config):
    return spacy.blank("en").add_pipe("reap_paraphraser", config=config)


def test_scores_are_independent_of_other_groups_and_of_threads(tiny_deberta, tiny_checks):
    words = TEXT.split()
    groups = [(" ".join(words[i:]), [" ".join(words[j:]) for j in range(i)]) for i in range(10)]
    for int8 in (False, True):
        verifier = verifier_checker(BaseModel(str(tiny_deberta)), tiny_checks["critic"], CPU, int8)
        found = verifier.one_way(groups, 2)
        assert found == [verifier.one_way([group], 1)[0] for group in groups]
        assert [*map(len, found)] == [*range(10)] and len(set(found[-1])) == 9


def test_both_ways_gives_the_lower_of_the_two_scores(tiny_deberta):
    judge, texts = entailment_checker(BaseModel(str(tiny_deberta)), CPU), TEXT.split()[:6]
    (forward,), backward = (
        judge.one_way(groups, 1) for groups in ([(TEXT, texts)], [(x, [TEXT]) for x in texts])
    )
    lower = [min(first, second) for first, (second,) in zip(forward, backward, strict=True)]
    assert judge.both_ways([(TEXT, texts)], 1) == [pytest.approx(lower, abs=1e-5)]


def test_the_verifiers_base_is_the_one_that_its_weights_name_unless_it_is_set(tiny_checks):
    def base(**config):
        paraphraser = spacy.blank("en").add_pipe("reap_paraphraser", config=config)
        return paraphraser.judges.verifier_base()

    assert base() == base(entailment_model="other") == VERIFIER
    assert base(critic=tiny_checks["critic"]).name == tiny_checks["entailment_model"]
    assert base(verifier_model="other").name == "other" and base(critic=None) is None


def test_meaning_is_given_when_it_was_checked(fakes, nlp, parser):
    found = nlp(TEXT)._.paraphrases
    (scores,) = fakes.judge.both_ways([(TEXT, [p.text for p in found])])
    assert len(found) == 5 and [p.meaning for p in found] == [round(x, 3) for x in scores]
    unchecked = paraphraser_with(check=False).paraphrase(parser(TEXT))
    assert [p.meaning for p in unchecked] == [None] * 5


@pytest.mark.parametrize(
    ("setting", "reason"), [("min_meaning", "meaning_changed"), ("min_quality", "low_quality")]
)
def test_a_check_that_nothing_passes_ends_with_its_reason(fakes, parser, setting, reason):
    doc = paraphraser_with(n=2, rules=False, **{setting: 1.0})(parser(TEXT))
    status, checker = (
        doc._.paraphrase_status,
        fakes.judge if "meaning" in reason else fakes.verifier,
    )
    assert (doc._.paraphrases, status.code) == ([], "too_few")
    assert status.dropped[reason] == len(checker.pairs) > 0
    assert sum(status.dropped.values()) == len(fakes.writer.prompts) == 4 + 3 + 6


def test_the_judges_default_floor_is_kept_exactly(fakes, parser):
    near = "Despite the protests, the mayor opened the new library on Saturday."
    far = "On Saturday, the mayor opened the new library despite the protests."
    fakes.writer.script, fakes.judge.scores = reciting(near, far), {near: 0.8, far: 0.799}
    found = paraphraser_with(rules=False).paraphrase(parser(TEXT))
    assert [(p.text, p.meaning) for p in found] == [(near, 0.8)]
    assert found.status.dropped["meaning_changed"] == 1


def test_a_kept_critic_is_saved_with_the_paraphraser(tiny_checks, tmp_path):
    nlp = spacy.blank("en")
    pipe = nlp.add_pipe("reap_paraphraser", config=tiny_checks)
    pipe.keep_critic(nlp.get_pipe_config("reap_paraphraser"))
    nlp.to_disk(tmp_path)
    judges = spacy.load(tmp_path).get_pipe("reap_paraphraser").judges
    assert judges.critic_weights(judges.critic) == Path(tiny_checks["critic"]).read_bytes()
    with pytest.raises(WeightsError, match="holds none"):
        paraphraser_with(critic="saved").judges.verifier_base()


def test_the_detector_can_be_the_judge(detector):
    nlp = spacy.load("en_core_web_sm")
    config = {"judge": "amr_paraphrase_detector", "n": 2}
    nlp.add_pipe("reap_paraphraser", config=config)
    found = nlp(TEXT)._.paraphrases
    scores = [detector.compare(TEXT, p.text).score for p in found]
    assert found and [p.meaning for p in found] == pytest.approx(scores, abs=0.002)


@pytest.mark.parametrize("config", [{"min_meaning": 1.5}, {"min_quality": -1.0}])
def test_a_floor_out_of_range_is_refused(config):
    with pytest.raises(SettingError, match="from 0 to 1"):
        spacy.blank("en").add_pipe("reap_paraphraser", config=config)
