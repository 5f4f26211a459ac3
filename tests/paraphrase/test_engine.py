"""The flow of plan, write, filter, verify and choose, with a fake writer and fake checkers."""

from itertools import combinations

import pytest

from spacy_paraphrase import ParaphraseStatus, Reordering, SettingError
from spacy_paraphrase.paraphrase.content_words import is_near_copy
from spacy_paraphrase.paraphrase.engine import Round, rewrite
from spacy_paraphrase.paraphrase.plan import (
    Draft,
    Plan,
    Request,
    plan_freely,
    plan_fronting,
    plan_orders,
    varied_orders,
)
from spacy_paraphrase.paraphrase.sentences import find_sentences
from spacy_paraphrase.paraphrase.settings import Settings
from spacy_paraphrase.paraphrase.verification import Check, Checks
from spacy_paraphrase.results import KINDS
from tests.fakes import FakeChecker, FakeWriter, faithful, reciting

SOURCE, FRONTED = "We stayed at home because it rained.", "Because it rained, we stayed at home."
ORDER = (4, 5, 6, 0, 1, 2, 3, 7)
INDOORS, KEPT = "We remained indoors because it rained.", "The rain made us stay at home."


@pytest.fixture
def sentence(parser):
    def find(text=SOURCE):
        doc = parser(text)
        return find_sentences(doc[:], (), [doc[:]])[0]

    return find


def asking(sentence, n, count, **fields):
    """Return a plan with `count` requests for a rewording."""
    return Plan(sentence, n, (Request("reword"),) * count, **fields)


def checks(quality=None, meaning=None):
    return Checks(*(Check(FakeChecker(scores).one_way, 0.5) for scores in (quality, meaning)))


def texts(outcome):
    return [paraphrase.text for paraphrase in outcome.paraphrases()]


def test_a_free_plan_mixes_all_kinds_and_takes_the_orders_in_turn(sentence):
    orders = [ORDER, (2, 3, 0, 1, 4, 5, 6, 7)]
    plan = plan_freely(sentence(), orders, Settings(n=20))
    assert {request.kind for request in plan.requests} == set(KINDS)
    assert [request.order for request in plan.requests if request.order] == orders
    assert Draft(ORDER, FRONTED) in plan.drafts and not plan.binding
    assert not plan_freely(sentence(), orders, Settings(rules=False)).drafts


@pytest.mark.parametrize(
    ("setting", "kind"),
    [
        ({"novelty": "low"}, "reorder"),
        ({"novelty": "medium"}, "reword"),
        ({"novelty": "high"}, "recast"),
        ({"style": "casual"}, "casual"),
        ({"style": "formal"}, "formal"),
    ],
)
def test_novelty_and_style_ask_for_one_kind(sentence, setting, kind):
    settings, own, writer = Settings(n=2, **setting), sentence(), FakeWriter()
    plans = [
        plan_freely(own, [], settings),
        plan_freely(own, [ORDER], settings),
        plan_orders(own, [ORDER], settings),
        plan_fronting(own, [], range(4, 7), settings),
    ]
    for outcome in rewrite(plans, writer, checks()):
        assert {paraphrase.kind for paraphrase in outcome.paraphrases()} == {kind}
    assert {prompt.kind for prompt in writer.prompts} == {kind}


def test_a_calls_kind_replaces_the_settings_but_two_kinds_are_refused():
    assert Settings(novelty="low").override(style="formal", novelty=None).kind == "formal"
    assert Settings(style="formal").override(n=2, style=None).kind == "formal"
    with pytest.raises(SettingError, match="Give only one"):
        Settings().override(novelty="low", style="formal")


def test_a_seed_varies_the_plan_and_the_same_seed_repeats_it(sentence):
    own = sentence()
    plans = [plan_freely(own, [ORDER], Settings(seed=seed)).requests for seed in (0, 1, 2, 1)]
    assert len(set(plans)) == 3 and plans[1] == plans[3]


def test_orders_that_move_no_word_or_split_a_name_are_not_asked_for(sentence):
    own = sentence("We met Ann Lee today.")
    orders = [[0, 1, 2, 3, 4, 5], [5, 0, 1, 2, 3, 4], [2, 0, 1, 3, 4, 5], [2, 3, 0, 1, 4, 5]]
    found = varied_orders(own, [Reordering(order, -1.0) for order in orders])
    assert found == [(2, 3, 0, 1, 4, 5)]


def test_results_carry_the_checks_scores_and_are_ranked_by_the_verifiers(sentence):
    quality, meaning = {INDOORS: 0.7, KEPT: 0.9}, {INDOORS: 0.95, KEPT: 0.6}
    writer = FakeWriter(reciting(INDOORS, KEPT))
    (outcome,) = rewrite([asking(sentence(), 2, 2)], writer, checks(quality, meaning))
    found = [(p.text, p.score, p.meaning, p.kind) for p in outcome.paraphrases()]
    assert found == [(KEPT, 0.9, 0.6, "reword"), (INDOORS, 0.7, 0.95, "reword")]
    assert outcome.status() == ParaphraseStatus("ok", 2, 2)


def test_without_checks_the_score_is_the_writers_and_a_free_output_has_its_own_order(sentence):
    (outcome,) = rewrite([asking(sentence(), 1, 1)], FakeWriter(reciting(FRONTED)), Checks())
    (found,) = outcome.paraphrases()
    assert (found.score, found.meaning, found.order, found.compliance) == (0.905, None, [*ORDER], 1)


def test_every_output_that_is_dropped_has_its_reason_and_goes_no_further(sentence):
    outputs = {
        FRONTED: None,
        SOURCE.lower(): "copy",
        FRONTED.replace(",", ""): "duplicate",
        "We stayed home because it rained.": "near_copy",
        "Did we stay at home because it rained?": "mood_changed",
        INDOORS: "low_quality",
        KEPT: "meaning_changed",
    }
    verifier, judge = FakeChecker({INDOORS: 0.49}), FakeChecker({KEPT: 0.49})
    both = Checks(Check(verifier.one_way, 0.5), Check(judge.one_way, 0.5))
    (outcome,) = rewrite([asking(sentence(), 5, 7)], FakeWriter(reciting(*outputs)), both)
    dropped = dict.fromkeys(filter(None, outputs.values()), 1)
    assert (texts(outcome), outcome.status()) == (
        [FRONTED],
        ParaphraseStatus("too_few", 5, 1, dropped),
    )
    assert [text for _, text in verifier.pairs] == [FRONTED, INDOORS, KEPT]
    assert judge.pairs == [(SOURCE, FRONTED), (SOURCE, KEPT)]


def test_a_near_copy_of_a_better_output_never_fills_a_place(sentence):
    alike = ["The rain made us stay home.", KEPT, "That rain made us stay at home."]
    writer = FakeWriter(reciting(*alike))
    (outcome,) = rewrite([asking(sentence(), 3, 3)], writer, checks({KEPT: 1.0}))
    assert texts(outcome) == [KEPT]
    assert outcome.status() == ParaphraseStatus("too_few", 3, 1, {"near_copy": 2})


def test_a_sentence_that_is_short_goes_on_and_is_told_what_it_has(sentence):
    writer = FakeWriter(reciting(SOURCE, INDOORS, INDOORS, KEPT, FRONTED))
    (outcome,) = rewrite([asking(sentence(), 2, 9)], writer, checks(), [Round(0, 2)] * 4)
    assert set(texts(outcome)) == {INDOORS, KEPT}
    (first,), (second,) = writer.calls  # There is no third round, because it has enough.
    assert (first.known, second.known) == ((), (SOURCE, INDOORS))
    assert [attempt.repeats for attempt in [*first.attempts, *second.attempts]] == [0, 1, 2, 3]


def test_a_rescue_is_only_for_a_sentence_that_has_nothing(sentence):
    plans = [asking(sentence(), 3, 9), asking(sentence("The bus came late."), 3, 9)]
    writer = FakeWriter(lambda prompt, _: INDOORS if prompt.source == SOURCE else prompt.source)
    outcomes = rewrite(plans, writer, checks(), [Round(0, 1), Round(0, 4, rescue=True)])
    assert [len(outcome.written) for outcome in outcomes] == [1, 5]


def test_the_work_on_a_hopeless_sentence_is_bounded(sentence):
    plan, writer = plan_freely(sentence(), [ORDER], Settings(rules=False)), FakeWriter(reciting())
    (outcome,) = rewrite([plan], writer, checks())
    assert outcome.status() == ParaphraseStatus("too_few", 5, 0, {"copy": len(writer.prompts)})
    assert 5 <= len(writer.prompts) <= len(plan.requests)


def test_a_sentence_with_a_skip_reason_reaches_no_model(sentence):
    writer = FakeWriter()
    (outcome,) = rewrite([asking(sentence(), 2, 2, skip_reason="too_long")], writer, checks())
    assert (outcome.status(), writer.calls) == (ParaphraseStatus("too_long", 2, 0), [])


def test_a_draft_is_verified_like_any_output_and_only_once(sentence):
    plan = asking(sentence(), 2, 9, drafts=(Draft(ORDER, FRONTED),))
    passed, failed = (
        rewrite([plan], FakeWriter(reciting()), checks({FRONTED: score}))[0] for score in (1, 0)
    )
    assert [(p.text, p.kind, p.order) for p in passed.paraphrases()] == [
        (FRONTED, "reorder", [*ORDER])
    ]
    assert failed.status().dropped == {"low_quality": 1, "copy": len(failed.written)}


def test_a_callers_order_or_front_must_be_followed(sentence):
    own, settings = sentence(), Settings(rules=False)
    plans = [plan_orders(own, [ORDER], settings), plan_fronting(own, [], range(4, 7), settings)]
    outcomes = rewrite(plans, FakeWriter(reciting(INDOORS, FRONTED)), checks())
    for outcome, reason in zip(outcomes, ["order_ignored", "not_fronted"], strict=True):
        assert [(p.text, p.compliance) for p in outcome.paraphrases()] == [(FRONTED, 1)]
        assert outcome.status().dropped[reason] == 1


def test_a_name_that_keeps_getting_lost_is_hidden_and_comes_back(sentence):
    writer = FakeWriter(lambda *asked: faithful(*asked).replace("Nystrom", "Nylon"))
    plan = asking(sentence("We thanked Ann Nystrom for the cake."), 1, 20)
    (outcome,) = rewrite([plan], writer, checks(), [Round(0, 10)] * 2)
    assert ["Nystrom" in prompt.source for prompt in writer.prompts] == [True] * 10 + [False] * 10
    assert texts(outcome)[0].endswith(", we thanked Ann Nystrom for the cake.")
    assert outcome.status().dropped == {"name_lost": 10}


def test_long_literals_are_hidden_at_once_and_each_comes_back_to_its_place(sentence):
    links = "https://example.org/first", "https://example.org/second"
    text, writer = "Copy {} to {} for {{name}} today.".format(*links), FakeWriter()
    (outcome,) = rewrite([asking(sentence(text), 1, 1)], writer, checks())
    assert (
        "example" not in writer.prompts[0].source and writer.prompts[0].source.count("{name}") == 1
    )
    assert texts(outcome) == [f"Frankly, c{text[1:]}"]


def test_a_sentence_gets_in_a_batch_what_it_gets_alone(sentence):
    def careless(prompt, number):
        return faithful(prompt, number) if number % len(prompt.source) % 3 == 1 else prompt.source

    sources = [SOURCE, "How do I pay the bill?", "The bus came late.", SOURCE]
    plans = [plan_freely(sentence(x), [], Settings(n=n)) for n, x in enumerate(sources, 1)]
    together = rewrite(plans, FakeWriter(careless), checks())
    assert together == [rewrite([plan], FakeWriter(careless), checks())[0] for plan in plans]
    for source, outcome in zip(sources, together, strict=True):
        pairs = list(combinations([source, *texts(outcome)], 2))
        assert pairs and not any(is_near_copy(*pair) for pair in pairs)
