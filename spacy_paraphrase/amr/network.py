"""The AMR parser's network. It labels all tokens at once, then scores all edges at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..runtime.batching import in_batches, stack
from ..runtime.hub import BaseModel
from ..runtime.linear import speed_up
from ..runtime.network import LazyNetwork, mixed_precision
from .anchored import AnchoredGraph, Node, with_speakers_unaligned
from .decoding import connect, make_nodes
from .inputs import IGNORED, Sentence, edge_targets, token_targets
from .inventory import SPECIAL, Inventory
from .layers import Encoder, Heads, Int8Bert
from .negation import negative_pronouns, settled
from .roles import is_personal
from .words import Words

_BATCH_TOKENS = 400
_FORGET = 0.08  # This share of training tokens is treated as unseen words.
_ENCODER_RATE = 0.2  # The pretrained layers get this share of the learning rate.
# A token gets no primary node, or no secondary ones, when that is at least so likely.
_NO_PRIMARY, _NO_BUNDLE = 0.5, 0.5
# Uncorrected corpora expand "uncle" into a person with a role only some of the time, so a word's
# nodes would change with its place in the sentence. A bonus makes the expansion the rule.
_PERSON_BONUS = 3.0


def _choose(logits: Tensor, threshold: float) -> Tensor:
    """Return, for each row, column 0 if it is likely enough, or else the best of the others."""
    odds = logits.softmax(1)
    nothing = odds[:, 0] >= threshold
    odds[:, 0] = 0
    return odds.argmax(1).masked_fill(nothing, 0)


class AmrLayers(torch.nn.Module):
    """An encoder with the parser's heads. `corrected` is as in `GraphNetwork`."""

    def __init__(
        self, encoder: Any, inventory: Inventory, corrected: bool, tokenizer: Any = None
    ) -> None:
        super().__init__()
        self.corrected = corrected
        self.inventory, self.tokenizer, self.encoder = inventory, tokenizer, encoder
        self.heads = Heads(inventory, self.encoder.width)
        self.personal = [is_personal(bundle) for bundle in inventory.bundles]

    def read(
        self, batch: Sequence[Words], int8: bool = False
    ) -> tuple[list[Sentence], Tensor, Tensor, Tensor]:
        """Return the inputs, their states and paths, and a hidden row for each of the tokens."""
        sentences = [Sentence.of(words, self.tokenizer, self.inventory) for words in batch]
        states, paths = self.encoder(sentences, int8)
        real = stack([np.ones(len(words), int) for words in batch], states.device).bool()
        return sentences, states, paths, self.heads.hidden(states[real])

    @torch.inference_mode()
    def parse(self, batch: Sequence[Words], int8: bool = False) -> list[AnchoredGraph]:
        """Return the graphs of one batch of sentences."""
        batch = [replace(words, spaced_numbers=self.corrected) for words in batch]
        sentences, states, paths, hidden = self.read(batch, int8)
        graphs = self._connect(sentences, self._nodes(batch, hidden), states, paths)
        return list(map(with_speakers_unaligned, graphs)) if self.corrected else graphs

    def _clause_negations(self, words: Words) -> set[int]:
        """Return the tokens whose negation is the network's to decide, whatever their spelling."""
        return negative_pronouns(words) if self.corrected else set()

    def _nodes(self, batch: Sequence[Words], hidden: Tensor) -> list[list[Node]]:
        """Return each sentence's nodes, from its tokens' primary and secondary labels."""
        inventory = self.inventory
        options = [inventory.candidates(words, i) for words in batch for i in range(len(words))]
        tables = stack([option.table for option in options], hidden.device, fill=-1)
        picks = _choose(self.heads.primary_logits(hidden, tables), _NO_PRIMARY)
        label_ids = tables[range(len(picks)), picks, 0]
        bundle_logits = self.heads.bundle_logits(hidden, label_ids)
        if not self.corrected:
            nouns = [row[1] in ("NN", "NNS") for words in batch for row in words.features]
            worded = hidden.new_tensor(nouns) * (label_ids >= len(SPECIAL))
            bundle_logits += _PERSON_BONUS * worded[:, None] * hidden.new_tensor(self.personal)
        bundles = (inventory.bundles[i] for i in _choose(bundle_logits, _NO_BUNDLE).tolist())
        primary = (option.labels[i] for option, i in zip(options, picks.tolist(), strict=True))

        nodes = []
        for words in batch:
            chosen = [(next(primary), list(next(bundles))) for _ in words.texts]
            free = self._clause_negations(words)
            final = [
                labels if i in free else settled(words, i, *labels, inventory)
                for i, labels in enumerate(chosen)
            ]
            nodes.append(make_nodes(words, [x for x, _ in final], [x for _, x in final]))
        return nodes

    def _connect(
        self, sentences: list[Sentence], nodes: list[list[Node]], states: Tensor, paths: Tensor
    ) -> list[AnchoredGraph]:
        inventory, roles = self.inventory, self.inventory.roles
        rows = [
            s.node_table(members, inventory) for s, members in zip(sentences, nodes, strict=True)
        ]
        ends, codes, offsets, tops = self.heads.read_nodes(
            states, paths, stack(rows, states.device)
        )
        graphs = []
        for i, members in enumerate(nodes):  # one at a time, since padding costs its square here
            one, size = slice(i, i + 1), len(members)
            pairs = codes[one, :size, :size], offsets[one, :size, :size]
            logits = self.heads.edge_logits(ends[one, :size], *pairs)[0]
            odds = logits.softmax(2)[..., 1 : 1 + len(roles)].cpu().numpy()
            free = self._clause_negations(sentences[i].words)
            graphs.append(connect(members, odds, tops[i, :size].cpu().numpy(), roles, free))
        return graphs

    def losses(self, examples: Sequence[tuple[Words, AnchoredGraph]]) -> Tensor:
        """Return the losses per token for primary labels, secondary labels, edges and tops."""
        sentences, states, paths, hidden = self.read([words for words, _ in examples])
        device, inventory = states.device, self.inventory
        targets, rows = [], []
        for sentence, (words, graph) in zip(sentences, examples, strict=True):
            forget = (torch.rand(len(words), device="cpu") < _FORGET * self.training).numpy()
            targets += token_targets(words, graph, inventory, forget)
            rows.append(sentence.node_table(graph.nodes, inventory))
        label_ids = paths.new_tensor([t.table[max(t.right, 0), 0] for t in targets])
        tables = stack([t.table for t in targets], device, fill=-1)
        *pairs, tops = self.heads.read_nodes(states, paths, stack(rows, device))
        edges = self.heads.edge_logits(*pairs)
        wanted = stack([edge_targets(g, inventory.roles) for _, g in examples], device, IGNORED)

        def loss(logits: Tensor, right: Tensor | list[int]) -> Tensor:
            labels = torch.as_tensor(right, device=device)
            return cross_entropy(logits.float(), labels, reduction="sum")

        sums = [
            loss(self.heads.primary_logits(hidden, tables), [t.right for t in targets]),
            loss(self.heads.bundle_logits(hidden, label_ids), [t.bundle for t in targets]),
            loss(edges[wanted != IGNORED], wanted[wanted != IGNORED]),
            loss(tops, [graph.top for _, graph in examples]),
        ]
        return torch.stack(sums) / len(targets)


class GraphNetwork(LazyNetwork):
    """What the parser's architectures share. They differ in their encoders."""

    kind = "amr"
    _tuned_layers: int | None = None

    def limit_tuning(self, layers: int | None) -> None:
        """Let only the heads and so many of the encoder's top layers learn, or with None, all."""
        self._tuned_layers = layers

    @property
    def corrected(self) -> bool:
        """Whether it learnt from corrected graphs.

        Weights of format 1 did not. They are decoded as they were then, so that they keep giving
        their graphs.
        """
        return bool(self.settings.get("corrected"))

    def parse(
        self, sentences: Sequence[Words], threads: int = 0, int8: bool = False
    ) -> list[AnchoredGraph]:
        """Return the graphs of any number of sentences."""
        run = partial(self.frozen().parse, int8=int8)
        return in_batches(run, sentences, _BATCH_TOKENS, threads, self.device)

    def forward(self, examples: Sequence[tuple[Words, AnchoredGraph]]) -> Any:
        """Return the losses of a batch of sentences with their graphs."""
        with mixed_precision(self):
            return self.ready().losses(examples)


class AmrNetwork(GraphNetwork):
    """The default architecture, which has a BERT of its own."""

    def __init__(self, base: BaseModel) -> None:
        super().__init__()
        self.base = base

    def build(self) -> AmrLayers:
        """Return the pretrained BERT with untrained heads."""
        inventory, tokenizer = Inventory(self.settings["inventory"]), self.base.tokenizer()
        bert = self.base.load(
            "AutoModel",
            add_pooling_layer=False,
            attn_implementation="eager",
            attention_probs_dropout_prob=0.0,
        )
        bert.embeddings.requires_grad_(False)
        return AmrLayers(Encoder(bert, inventory), inventory, self.corrected, tokenizer)

    def freeze(self) -> AmrLayers:
        """Return a copy of the layers for inference, with an int8 BERT where that can run."""
        layers = super().freeze()
        if Int8Bert.suits(layers.encoder.bert):
            layers.encoder.int8 = Int8Bert(layers.encoder.bert)
        speed_up(layers)
        return layers

    def rate(self, parameter: str) -> float:
        """Return the share of the learning rate that a parameter gets."""
        return _ENCODER_RATE if ".bert." in parameter else 1.0

    def forward(self, examples: Sequence[tuple[Words, AnchoredGraph]]) -> Any:
        """Return the losses, with gradients for the tuned layers only."""
        with self._lower_layers_held():
            return super().forward(examples)

    @contextmanager
    def _lower_layers_held(self) -> Iterator[None]:
        """Record no gradient below the tuned layers. Outside the block they count as trained."""
        held = []
        if self._tuned_layers is not None:
            encoder = self.ready().encoder
            layers = list(encoder.bert.encoder.layer)
            lower = layers[: max(len(layers) - self._tuned_layers, 0)]
            held = [encoder.before, encoder.attention, *lower]
        try:
            for module in held:
                module.requires_grad_(False)
            yield
        finally:
            for module in held:
                module.requires_grad_(True)
