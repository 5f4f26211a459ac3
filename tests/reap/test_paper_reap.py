"""The paper's REAP, on a made-up task: to write a few words in the order asked for."""

import random

import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_paraphrase import DataError
from spacy_paraphrase.components.architectures import build_paper_reap, network_of
from spacy_paraphrase.reap.beams import BeamDecoder, SamplingDecoder, TopK
from spacy_paraphrase.reap.codecs import END, make_prompt
from spacy_paraphrase.reap.paper import SubwordCodec, coverage_loss, learn_subwords

NLP = spacy.blank("en")
WORDS = "ant bee cow dog elk fox gnu hen jay owl pig rat".split()


def task(words, order):
    prompt = make_prompt(Doc(NLP.vocab, words)[:], order, "reorder")
    return prompt, " ".join(words[i] for i in order)


def tasks(rng, count):
    sizes = rng.choices([3, 4, 5], k=count)
    return [task(rng.sample(WORDS, size), rng.sample(range(size), size)) for size in sizes]


TESTS = tasks(random.Random(1), 60)
PROMPTS = [prompt for prompt, _ in TESTS]


def train(steps, **settings):
    """No test sentence is trained on, in any order."""
    network = network_of(build_paper_reap(width=48, heads=4, dropout=0, **settings)).eval()
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network.start(network.fresh_settings(WORDS * 2))
    optimizer, rng = torch.optim.Adam(network.parameters()), random.Random(0)
    held = {prompt.source for prompt in PROMPTS}
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = 0.005 * min((step + 1) / 20, 1 - step / steps)
        optimizer.zero_grad()
        network([pair for pair in tasks(rng, 32) if pair[0].source not in held]).mean().backward()
        optimizer.step()
    return network


@pytest.fixture(scope="module")
def learnt():
    return train(300)


@pytest.fixture(scope="module")
def untrained():
    return train(0)


def accuracy(decoder, prompts, beams=1):
    found = decoder(prompts, beams)
    return sum(own[0].text == text for own, (_, text) in zip(found, TESTS, strict=True)) / len(
        TESTS
    )


def test_it_learns_to_follow_orders(learnt):
    assert accuracy(BeamDecoder(learnt), PROMPTS) >= 0.95
    assert accuracy(BeamDecoder(learnt), PROMPTS, beams=3) >= 0.95
    assert accuracy(SamplingDecoder(learnt, 20, 0), PROMPTS) >= 0.85
    unranked = [prompt._replace(ranks=(0,) * len(prompt.ranks)) for prompt in PROMPTS]
    assert accuracy(BeamDecoder(learnt), unranked) < 0.2


def test_ranks_are_added_to_the_encoders_output(learnt):
    prompts = [task(WORDS[:3], order)[0] for order in ([2, 0, 1], [0, 1, 2])]
    (first, second), table = learnt.read(prompts)[0], learnt.layers.ranks.weight
    torch.testing.assert_close(first - table[[2, 3, 1, 0]], second - table[[1, 2, 3, 0]])


def test_rank_embeddings_start_as_sinusoids_and_rank_0_stays_zero(untrained, learnt):
    before, after = (network.layers.ranks.weight for network in (untrained, learnt))
    torch.testing.assert_close(before[1:9, 0], torch.arange(1.0, 9).sin())
    assert not torch.equal(before[1], after[1])
    assert not after[0].any()


def test_subwords_inherit_their_words_rank(untrained):
    doc = NLP("owl  Zoë, dog")
    prompt = make_prompt(doc[:], [4, 1, 2, 0], "reorder")  # the comma is left out
    codec = untrained.codec
    sizes = [len(codec.ids(text)) for text in ("owl", "Zoë", "dog")]
    assert sizes == [1, 5, 1]
    assert codec.ranks(prompt) == [3, *[2] * 5, 4, 1, 0]


@pytest.fixture(scope="module")
def codec():
    return SubwordCodec(learn_subwords(["Don't say café.", "A café?"] * 2, 300))


@given(st.text())
def test_any_text_can_be_spelt_and_ranked(codec, text):
    doc = NLP(f"{text} </s> café")
    prompt = make_prompt(doc[:], range(len(doc)), "reorder")
    ids, ranks = codec.encode(prompt), codec.ranks(prompt)
    assert codec.decode(ids) == prompt.source
    assert ids.count(END) == 1 and len(ranks) == len(ids)
    assert ranks[:-1] == sorted(ranks[:-1]) and ranks[0] == 1


def test_coverage_counts_attention_that_returns():
    attention = torch.tensor([[[1, 0, 0], [0, 1, 0], [0.25, 0.25, 0.5], [0, 0, 1]]])
    assert coverage_loss(attention).tolist() == [[0, 0, 0.5, 0.5]]


def test_the_coverage_loss_is_weighted_and_ignores_padding(untrained, monkeypatch):
    short, long = task(WORDS[:3], [2, 0, 1]), task(WORDS[:7], range(7))

    def losses(weight, pairs):
        monkeypatch.setattr(untrained, "coverage", weight)
        return untrained(pairs)

    added = losses(1, [short]) - losses(0, [short])
    assert 0 < added.item() < 1
    assert (losses(2, [short]) - losses(0, [short])).item() == pytest.approx(2 * added.item(), 1e-4)
    padded = losses(1, [short, long])[0] - losses(0, [short, long])[0]
    assert padded.item() == pytest.approx(added.item() * 4 / 6, 1e-4)  # over the mean length
    query = untrained.seq2seq().get_decoder().layers[-1].encoder_attn.q_proj.weight
    assert torch.autograd.grad(added.sum(), query)[0].abs().max() > 1e-4


def test_tokens_are_drawn_from_the_top_k_by_their_probability():
    logits = torch.tensor([[0.1, 0.6, 0.1, 0.2]]).log().repeat(2000, 1)
    drawn = TopK(2, list(map(str, range(2000))))(None, logits).argmax(1).bincount(minlength=4)
    assert (drawn / 2000).tolist() == pytest.approx([0, 0.75, 0, 0.25], abs=0.03)


def test_samples_depend_on_the_seed_alone(untrained):
    def texts(prompts, seed=0):
        return [[h.text for h in own] for own in SamplingDecoder(untrained, 20, seed)(prompts, 2)]

    prompts = [task(WORDS[i : i + 3], [1, 2, 0])[0] for i in range(3)]
    states = torch.get_rng_state(), random.getstate()
    found = texts(prompts)
    assert found == [texts([prompt])[0] for prompt in prompts]
    assert found != texts(prompts, seed=1)
    assert all(first != second for first, second in found)
    assert torch.equal(states[0], torch.get_rng_state()) and states[1] == random.getstate()


def test_samples_are_scored_by_the_model_best_first(learnt):
    found = SamplingDecoder(learnt, 20, 0)(PROMPTS[:10], 4)
    assert all(own == sorted(own, key=lambda h: -h.score) for own in found)
    assert found[0][0].score == pytest.approx(-learnt([TESTS[0]]).item(), abs=1e-4)


def test_a_pair_beyond_the_positions_is_named(untrained):
    with pytest.raises(DataError, match="starts 'zzz.*1024 positions. Remove it"):
        untrained([task(["z" * 1100], [0])])


def test_tensors_are_made_on_the_networks_device(learnt, monkeypatch):
    """With another default device, a tensor that is made without naming one breaks the run."""
    monkeypatch.setattr(learnt, "coverage", 1.0)

    def run():
        drawn = TopK(2, ["seed"])(None, torch.ones(1, 4, device=learnt.device)).tolist()
        return learnt(TESTS[:3]).tolist(), drawn

    wanted = run()
    with torch.device("meta"):
        assert run() == wanted
