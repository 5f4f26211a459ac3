"""The meaning check, with the shipped models."""

import pytest
import spacy
import torch

from spacy_paraphrase import SettingError
from spacy_paraphrase.models.checkers import critic_checker, entailment_checker
from spacy_paraphrase.models.pair import NLI

TEXT = "The mayor opened the new library on Saturday despite the protests."
CPU = torch.device("cpu")


def paraphraser_with(**config):
    return spacy.load("en_core_web_sm").add_pipe("reap_paraphraser", config=config)


def test_entailment_must_hold_in_both_directions():
    texts = ["On Monday a tall man left.", "A man left on Monday.", "A tall man stayed on Monday."]
    group = ("A tall man left on Monday.", texts)
    ((same, vaguer, opposite),) = entailment_checker(NLI, CPU).both_ways([group], 1)
    assert same > 0.9 and max(vaguer, opposite) < 0.2


def test_the_critic_prefers_a_sound_rewrite_to_a_scrambled_one():
    sound = "Despite the protests, the mayor opened the new library on Saturday."
    scrambled = "On Saturday the protests, the mayor opened despite the new library."
    ((high, low),) = critic_checker(NLI, "default", CPU).one_way([(TEXT, [sound, scrambled])], 1)
    assert high > 0.8 and low < 0.2


def test_int8_scores_are_close_to_float32_and_independent_of_other_groups():
    words = TEXT.split()
    groups = [(" ".join(words[i:]), [" ".join(words[j:]) for j in range(i + 1)]) for i in range(9)]
    exact, quick = (critic_checker(NLI, "default", CPU, int8) for int8 in (False, True))
    found = quick.one_way(groups, 2)
    assert found == [quick.one_way([group], 1)[0] for group in groups]
    errors = [
        abs(a - b) for a, b in zip(sum(found, []), sum(exact.one_way(groups, 1), []), strict=True)
    ]
    assert sum(errors) / len(errors) < 0.03


def test_meaning_is_given_when_it_was_checked(nlp, parser):
    assert {p.meaning >= 0.5 for p in nlp(TEXT)._.paraphrases} == {True}
    unchecked = paraphraser_with(check=False).paraphrase(parser(TEXT))
    assert [p.meaning for p in unchecked] == [None] * 5


@pytest.mark.parametrize(
    ("setting", "reason"), [("min_meaning", "meaning_changed"), ("min_quality", "low_quality")]
)
def test_a_check_that_nothing_passes_ends_with_its_reason(parser, setting, reason):
    doc = paraphraser_with(n=2, **{setting: 1.0})(parser(TEXT))
    status = doc._.paraphrase_status
    assert (doc._.paraphrases, status.code) == ([], "too_few")
    assert 0 < status.dropped[reason] <= sum(status.dropped.values()) < 40


def test_the_detector_can_be_the_judge(parser, detector):
    found = paraphraser_with(judge="amr_paraphrase_detector", n=2).paraphrase(parser(TEXT))
    scores = [detector.compare(TEXT, p.text).score for p in found]
    assert found and [p.meaning for p in found] == pytest.approx(scores, abs=0.002)


def test_the_default_path_loads_no_non_commercial_weights(monkeypatch, parser):
    from spacy_paraphrase.models.network import LazyNetwork

    kinds, load = set(), LazyNetwork.load
    monkeypatch.setattr(LazyNetwork, "load", lambda *own: kinds.add(own[0].kind) or load(*own))
    assert paraphraser_with(n=1).paraphrase(parser(TEXT))
    assert "reap" in kinds and kinds <= {"sow", "reap", "critic"}


@pytest.mark.parametrize("config", [{"min_meaning": 1.5}, {"min_quality": -1.0}])
def test_a_floor_out_of_range_is_refused(config):
    with pytest.raises(SettingError, match="from 0 to 1"):
        spacy.blank("en").add_pipe("reap_paraphraser", config=config)
