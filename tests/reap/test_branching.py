"""The shipped REAP through the decoder that CPUs use by default."""

from itertools import permutations

import pytest
from sacrebleu import sentence_bleu
from spacy_paraphrase.models.branching import BranchingDecoder

from spacy_paraphrase.models.hub import BaseModel
from spacy_paraphrase.models.prompts import Prompt
from spacy_paraphrase.models.reap import BART, ReapNetwork
from spacy_paraphrase.models.weights import load_weights
from spacy_paraphrase.reap.beams import TorchDecoder
from spacy_paraphrase.reap.decoders import Task

LONG = "After years of debate, the council finally approved a plan to widen the northern road."
PROMPTS = [
    Prompt("A fox raided the henhouse.", "the henhouse raided A fox", "low"),
    Prompt("We sold the van because it leaked.", "because it leaked We sold the van", "medium"),
    Prompt("What are the names of all ships?", "What are the names of all ships", "high", True),
    Prompt("Zoë pays $40 to {name} in May.", "in May Zoë pays $40 to {name}", "low"),
    Prompt("Xylophonists met in Ouagadougou.", "in Ouagadougou Xylophonists met", "low"),
    Prompt(LONG, LONG.replace(",", "")[:-1], "medium"),
]


@pytest.fixture(scope="module")
def network():
    network = ReapNetwork(BART, 16)
    network.load(load_weights("default", "reap"))
    return network


def test_unsteered_float32_agrees_with_transformers(network):
    tasks = [Task([prompt], 1, pressure=0) for prompt in PROMPTS]
    found = [own for (own,), _ in BranchingDecoder(network, int8=False).write(tasks)]
    wanted = [own for (own,), _ in TorchDecoder(network).write(tasks)]
    assert [own.text for own in found] == [own.text for own in wanted]
    assert all(own.finished for own in found)
    assert [own.score for own in found] == pytest.approx([own.score for own in wanted], abs=0.05)


def test_outputs_depend_on_neither_the_batch_nor_the_workers(network):
    tasks = [
        Task([prompt, prompt._replace(novelty="high")], 1 + i % 3, pressure=1)
        for i, prompt in enumerate(PROMPTS * 3)
    ]
    alone = [BranchingDecoder(network, threads=1).write([task])[0] for task in tasks[:6]]
    assert BranchingDecoder(network, threads=2).write(tasks) == alone * 3


def test_outputs_differ_more_than_beams_do(network):
    def alike(decoder):
        texts = [own.text for own in decoder.write([Task(PROMPTS[-1:], 4, pressure=1)])[0].outputs]
        return sum(sentence_bleu(a, [b]).score for a, b in permutations(texts, 2))

    assert alike(BranchingDecoder(network)) < 0.8 * alike(TorchDecoder(network))


def test_a_known_output_is_avoided(network):
    decoder = BranchingDecoder(network)
    (first,) = decoder.write([Task(PROMPTS[-1:], 1)])[0].outputs
    (second,) = decoder.write([Task(PROMPTS[-1:], 1, [first.text], 1)])[0].outputs
    assert second.text != first.text


def test_a_large_task_keeps_its_prompts_in_order(network):
    prompts = [PROMPTS[2], PROMPTS[2]._replace(same_start=False, view="all ships the names")] * 2
    ((found, _),) = BranchingDecoder(network).write([Task(prompts, 24, pressure=1)])
    assert len(found) == 96
    assert all(own.text.startswith("What") for own in found[:24] + found[48:72])
    assert found[:48] == found[48:]


def test_probes_are_weighed_and_leave_the_outputs_alone(network):
    decoder, task = BranchingDecoder(network), Task(PROMPTS[-1:], 2, pressure=1)
    probes = [LONG.replace("debate", word) for word in ("discussion", "marmalade")]
    plain, probed = decoder.write([task, task._replace(probes=probes)])
    assert probed.weights[0] > probed.weights[1] + 3
    assert [own.text for own in probed.outputs] == [own.text for own in plain.outputs]


def test_only_equal_weights_share_a_model(tiny_bart):
    first, same, other = (ReapNetwork(BaseModel(str(tiny_bart)), 2) for _ in range(3))
    first.start({"rank": 2})
    other.start({"rank": 2})
    same.load(first.weights())
    models = [BranchingDecoder(network).model for network in (first, same, other)]
    assert models[0] is models[1] is not models[2]
    same.load(other.weights())
    assert BranchingDecoder(same).model is models[2]
