"""REAP's outputs for each kind of word order, as the paper takes them: none is dropped or retried.

The kinds of order, or systems, are the source's, random ones, SOW's, and the true order of the
reference. REAP treats them all alike, so the differences show what SOW's orders are worth.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from ...components.annotators import pipes_made_by
from ...components.targets import get_target
from ...errors import SettingError
from ...paraphrase.masking import mask
from ...paraphrase.plan import Request
from ...paraphrase.sentences import Sentence
from ...paraphrase.thresholds import MIN_ENTAILMENT
from ...paraphrase.verification import as_checked
from ...paraphrase.verifier import entailment_checker
from ...reap.beams import BeamDecoder
from ...reap.codecs import Prompt
from ...reap.decoders import Attempt, Hypothesis, Task
from ...results import Kind, Reordering
from ...syntax.constituents import Constituent
from ...syntax.projection import project_dependencies
from ...text.literals import glued_tokens
from ...text.orders import keep_together
from ...text.typography import follow_punctuation, follow_words, plain
from ...text.words import fingerprint, realised_order, realised_tau

SYSTEMS = ["source", "random", "sow", "true"]

_Order = tuple[int, ...]
_Key = tuple[int, _Order, int]  # This is a Doc's index, an order and a number of outputs.


def source_order(sentence: Span) -> list[Reordering]:
    """Return the unchanged order as a sentence's only proposal."""
    return [Reordering(list(range(len(sentence))), 0.0)]


def random_orders(sentence: Span, k: int = 10, max_rules: int = 3) -> list[Reordering]:
    """Return up to `k` orders: the source's, then some that shuffle up to `max_rules` phrases."""
    rng, tree = random.Random(sentence.text), project_dependencies(sentence)
    if tree is None:
        return source_order(sentence)
    phrases = [node for node in tree.walk() if node.children]
    words = [i for i, token in enumerate(sentence) if not token.is_punct]

    def flatten(node: Constituent, shuffled: list[Constituent]) -> list[int]:
        children = list(node.children)
        if node in shuffled:
            rng.shuffle(children)
        return [i for child in children for i in flatten(child, shuffled)] or [node.start]

    orders = {tuple(words): list(range(len(sentence)))}
    for _ in range(10 * k):
        shuffled = rng.sample(phrases, min(len(phrases), rng.randint(1, max_rules)))
        order = keep_together(flatten(tree, shuffled), glued_tokens(sentence))
        orders.setdefault(tuple(i for i in order if i in words), order)
    return [Reordering(order, 0.0) for order in list(orders.values())[:k]]


class _Decoded(NamedTuple):
    text: str
    finished: bool


class Output(NamedTuple):
    """One of REAP's texts for an order, `rejected` if it is cut off or changes the meaning."""

    text: str
    order: list[int]
    compliance: float | None
    rejected: bool


def _styled(source: str, text: str) -> str:
    return follow_punctuation(source, follow_words(source, plain(text)))


def _compliance(tokens: list[str], text: str, order: _Order) -> float | None:
    """Return how well a text follows an order.

    A text with under two of the source's words would suit every order, and gets None.
    """
    return realised_tau(tokens, text, order)[0] if len(realised_order(tokens, text)) > 1 else None


class Trials:
    """A callable that gives `n` outputs for each kind of order.

    Where a kind has fewer than `n` orders, they take turns. The paraphraser's own decoder writes
    the outputs, and varies them as it does for a user. With a `search`, they are as many of its
    hypotheses instead.
    """

    def __init__(
        self,
        nlp: Language,
        n: int,
        systems: Sequence[str] = SYSTEMS,
        search: BeamDecoder | None = None,
    ) -> None:
        paraphrasers = pipes_made_by(nlp, {"reap_paraphraser"})
        if not paraphrasers:
            raise SettingError(
                "The pipeline has no reap_paraphraser. Name the one that `assemble` writes."
            )
        self.n, self.paraphraser = n, paraphrasers[0]
        self.systems, self.search = systems, search
        self.reorderer = next(iter(pipes_made_by(nlp, {"reorder_sow"})), None)

    def _prompt(self, doc: Doc, order: _Order) -> Prompt:
        """Return the prompt for an order. The source's own order asks for a rewording.

        The kind of rewrite never comes from the reference.
        """
        moves = list(order) != sorted(order)
        kind: Kind = self.paraphraser.settings.kind or ("reorder" if moves else "reword")
        return mask(Sentence(doc[:], [])).prompt(Request(kind, order=order))

    def fits(self, doc: Doc) -> bool:
        """Say whether a sentence is short enough for the paraphraser."""
        return bool(self.paraphraser.planner().fits(Sentence(doc[:], [])))

    def _order_counts(self, docs: Sequence[Doc]) -> list[dict[str, Counter[_Order]]]:
        """Return, for each Doc and system, how many outputs each order must give."""
        if self.reorderer:
            proposed: Any = [orders for _, orders in self.reorderer.predict(docs)]
        else:
            proposed = self.paraphraser.search_orders([doc[:] for doc in docs])
        counts = []
        for doc, proposals in zip(docs, proposed, strict=True):
            unmoved = source_order(doc[:])
            orders = {
                "source": [r.order for r in unmoved],
                "random": [r.order for r in random_orders(doc[:], self.n)],
                "sow": [r.order for r in proposals or unmoved],
                "true": [get_target(doc).order or unmoved[0].order]
                if "true" in self.systems
                else [],
            }
            turns = {system: cycle(map(tuple, orders[system])) for system in self.systems}
            counts.append({system: Counter(islice(turns[system], self.n)) for system in turns})
        return counts

    def _write(self, prompts: Sequence[Prompt], count: int) -> list[list[Hypothesis]]:
        """Return `count` outputs for each prompt."""
        if self.search:
            return self.search(prompts, count)
        tasks = [Task([Attempt(prompt, repeats=i) for i in range(count)]) for prompt in prompts]
        return self.paraphraser.decoder(self.paraphraser.settings.seed).write(tasks)

    def _decode(self, docs: Sequence[Doc], keys: list[_Key]) -> dict[_Key, list[_Decoded]]:
        """Return each key's texts, in their source's typography."""
        decoded, by_count = {}, defaultdict(list)
        for key in dict.fromkeys(keys):
            by_count[key[2]].append(key)
        for count, batch in by_count.items():
            prompts = [self._prompt(docs[i], order) for i, order, _ in batch]
            for key, hypotheses in zip(batch, self._write(prompts, count), strict=True):
                source = plain(docs[key[0]].text)
                decoded[key] = [_Decoded(_styled(source, h.text), h.finished) for h in hypotheses]
        return decoded

    def _accepted(self, docs: Sequence[Doc], texts: list[list[str]]) -> list[set[str]]:
        """Return those of each Doc's texts that entail it and are entailed by it."""
        pipe = self.paraphraser
        groups = [
            (as_checked(doc.text), [as_checked(text) for text in outputs])
            for doc, outputs in zip(docs, texts, strict=True)
        ]
        checker = entailment_checker(pipe.judges.base, pipe.network.device)
        scores = checker.both_ways(groups, pipe.threads)
        return [
            {text for text, score in zip(*both, strict=True) if score >= MIN_ENTAILMENT}
            for both in zip(texts, scores, strict=True)
        ]

    def __call__(self, docs: Sequence[Doc]) -> list[dict[str, list[Output]]]:
        """Return each system's outputs for each Doc. The system "true" needs Docs with a target."""
        order_counts = self._order_counts(docs)
        keys = [
            (i, order, count)
            for i, by_system in enumerate(order_counts)
            for counts in by_system.values()
            for order, count in counts.items()
        ]
        decoded = self._decode(docs, keys)
        complete: list[set[str]] = [set() for _ in docs]
        for (i, _, _), texts in decoded.items():
            complete[i].update(text for text, finished in texts if finished and fingerprint(text))
        accepted = self._accepted(docs, [sorted(texts) for texts in complete])

        def outputs(i: int, system: str) -> list[Output]:
            tokens = [plain(token.text) for token in docs[i]]
            return [
                Output(text, [*order], _compliance(tokens, text, order), text not in accepted[i])
                for order, count in order_counts[i][system].items()
                for text, _ in decoded[i, order, count]
            ]

        return [{system: outputs(i, system) for system in self.systems} for i in range(len(docs))]
