"""Greedy decoding with a cost on repeated word pairs."""

import math
from types import SimpleNamespace

import pytest
import torch

from spacy_paraphrase.reap.beams import BeamDecoder
from spacy_paraphrase.reap.codecs import Prompt, T5Codec
from spacy_paraphrase.reap.decoders import Attempt, Task
from spacy_paraphrase.reap.greedy import GreedyDecoder
from spacy_paraphrase.reap.loading import load_t5
from spacy_paraphrase.reap.network import ReapNetwork
from spacy_paraphrase.runtime.hub import BaseModel
from spacy_paraphrase.runtime.weights import load_weights
from tests.tiny import PAIRS, small_tokenizer

CODEC = T5Codec(small_tokenizer("Oslo Rome"), {}, knows_kinds=True)


class Slots:
    """A model that offers fixed words, with their probabilities, at each place of its output."""

    embeddings = torch.zeros(0)

    def __init__(self, *slots):
        self.slots = [{}, *slots, {"</s>": 1}]  # The first step is given the kind.

    def encode(self, sentences):
        return [None] * len(sentences)

    def start(self, memory, sizes, reads, steps):
        return SimpleNamespace(step=0, drop=lambda row: None)

    def advance(self, states, tokens):
        found = []
        for state, rows in zip(states, tokens, strict=True):
            shares = torch.full((len(rows), CODEC.tokenizer.get_vocab_size()), 1e-20)
            for piece, share in self.slots[state.step].items():
                shares[:, CODEC.tokenizer.token_to_id(piece)] = share
            state.step += 1
            found.append(shares.log())
        return found


def written(model, source, costs, repeats=0, **task):
    prompt = Prompt(source, source, "reword", ordered=False)
    attempts = [Attempt(prompt, cost, repeats) for cost in costs]
    return GreedyDecoder(model, CODEC, 1).write([Task(attempts, **task)])[0]


STAYED = Slots({"▁We": 1}, {"▁stayed": 0.6, "▁remained": 0.4})
GAP = math.log(0.6 / 0.4)


@pytest.mark.parametrize(
    ("cost", "text", "share"),
    [(0, "We stayed", 0.6), (0.9 * GAP, "We stayed", 0.6), (1.1 * GAP, "We remained", 0.4)],
)
def test_a_copied_pair_gives_way_once_its_cost_exceeds_its_lead(cost, text, share):
    (found,) = written(STAYED, "We stayed", [cost])
    assert found == (text, pytest.approx(math.log(share) / 3), True)  # The score has no cost.


def test_an_output_goes_on_from_its_start_and_leaves_the_others_alone():
    prompt = Prompt("We stayed", "We stayed", "reword", ordered=False)
    attempts = [Attempt(prompt, start=start) for start in ("Oslo", "", "We remained")]
    (found,) = GreedyDecoder(STAYED, CODEC, 1).write([Task(attempts)])
    assert [(x.text, x.finished) for x in found] == [
        (text, True) for text in ("Oslo stayed", "We stayed", "We remained")
    ]


def test_a_word_costs_nothing_after_another_word_than_in_the_source():
    assert written(STAYED, "I stayed", [10])[0].text == "We stayed"


def test_protected_words_are_copied_at_no_cost():
    assert written(STAYED, "We stayed", [10], protected=["stayed"])[0].text == "We stayed"


@pytest.mark.parametrize(
    ("slot", "text"),
    [
        ({"▁Oslo": 0.6, "▁Rome": 0.4}, "We Oslo"),
        ({".": 0.6, "▁stayed": 0.4}, "We."),
        ({"▁stayed": 0.6, ",": 0.4}, "We stayed"),
    ],
)
def test_names_and_punctuation_do_not_give_way_and_a_word_only_to_a_word(slot, text):
    assert written(Slots({"▁We": 1}, slot), text, [10])[0].text == text


def test_outputs_avoid_one_another_and_the_known_ones():
    assert [x.text for x in written(STAYED, "I hung out", [10, 10])] == ["We stayed", "We remained"]
    assert written(STAYED, "I hung out", [10], known=["We stayed"])[0].text == "We remained"
    again = written(STAYED, "I hung out", [0], repeats=10, known=["We stayed"])
    assert again[0].text == "We remained"


def test_a_runaway_output_is_not_finished():
    (found,) = written(Slots(*[{"▁rain": 1}] * 200), "We stayed", [0])
    assert not found.finished and 2 < len(found.text.split()) < 50


@pytest.fixture(scope="module")
def network(taught):
    network = ReapNetwork(BaseModel(taught["model"]["base"]), 16)
    network.load(load_weights(taught["pretrained"], "reap"))
    return network


def decoder(network, int8=True, threads=1):
    return GreedyDecoder(load_t5(network, int8), network.codec, threads)


def test_without_costs_float32_agrees_with_transformers(network):
    prompts = [prompt for prompt, _ in PAIRS]
    found = [x for (x,) in decoder(network, False).write([Task([Attempt(p)]) for p in prompts])]
    wanted = [own for (own,) in BeamDecoder(network)(prompts, 1)]
    assert [x.text for x in found] == [x.text for x in wanted] == [text for _, text in PAIRS]
    assert [x.score for x in found] == pytest.approx([x.score for x in wanted], abs=1e-4)
    assert all(own.finished for own in found)


@pytest.mark.parametrize(("threads", "room"), [(1, 10**6), (1, 1), (3, 500)])
def test_outputs_depend_on_neither_the_batch_nor_the_workers(network, threads, room):
    tasks = [
        Task([Attempt(prompt, copy_cost=4 * i) for prompt, _ in PAIRS[5 * i :][: 1 + i]])
        for i in range(7)
    ]
    alone = [decoder(network).write([task])[0] for task in tasks]
    together = decoder(network, threads=threads)
    together.room = room
    assert together.write(tasks * 2) == alone * 2


def test_a_large_task_keeps_its_attempts_in_order(network):
    task = Task([Attempt(prompt) for prompt, _ in PAIRS[:10] * 5])
    nothing, found = decoder(network).write([Task([]), task])
    assert nothing == [] and [own.text for own in found] == [text for _, text in PAIRS[:10] * 5]
