"""What the parser has learnt about labels, and the labels that it considers for each token.

A token's primary node is chosen among candidates: labels seen with its word or lemma, and labels
that suffix rules make from them, which is how unseen words get concepts and frames. Its secondary
nodes are chosen together, as one of the bundles seen in training.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from os.path import commonprefix
from typing import Any, NamedTuple

import numpy as np

from ..english.negation import NEGATING_PREFIX
from ..english.numbers import read_number
from .anchored import CONSTANT, NAME, AnchoredGraph, constant, is_concept, safe_concept
from .roles import forward
from .words import Words

# Labels that stand for what the text spells out. A name runs on through the tokens labelled MORE.
NOTHING, SPELT, MORE, NUMBER, STRING = SPECIAL = ["", "<name>", "<more>", "<number>", "<string>"]
UNKNOWN = "<unknown>"

_MIN_LABEL, _MIN_BUNDLE, _MIN_ROLE, _MIN_RULE = 5, 4, 8, 5
_MAX_RULES, _MAX_SEEN, _MAX_CANDIDATES = 150, 14, 32
_FIRST_RARE_RULE = 14  # rules are numbered from the commonest
_CACHE_SIZE = 50_000

_Rule = tuple[int, str, str]  # which base form, the suffix to remove, the suffix to add


class Candidates(NamedTuple):
    """The labels that a token may get.

    Each row of `table` holds a label's id, its rule's id (0 for none) and five counts: the label
    with this word, with this lemma and at all; the word; and the lemma.
    """

    labels: list[str]
    table: np.ndarray


def token_labels(words: Words, graph: AnchoredGraph) -> tuple[list[str], list[list[str]]]:
    """Return each token's primary label, and each token's secondary labels."""
    primary, bundles = [NOTHING] * len(words), [list[str]() for _ in words.texts]
    for label, tokens, secondary in graph.nodes:
        first = tokens[0]
        if secondary:
            bundles[first].append(label)
        elif label == NAME + words.text(tokens):
            primary[first : first + len(tokens)] = [SPELT] + [MORE] * (len(tokens) - 1)
        elif (number := words.number(first)) and label == constant(number[0]):
            primary[first] = NUMBER
        else:
            spelt = label.startswith(CONSTANT + '"') and label == constant(words.texts[first])
            primary[first] = STRING if spelt else label
    return primary, [sorted(bundle) for bundle in bundles]


def _bases(word: str, lemma: str) -> tuple[str, str, str]:
    positive = NEGATING_PREFIX.sub("", word)
    return lemma, word, positive if positive != word else ""


def _rule(word: str, lemma: str, label: str) -> _Rule | None:
    """Return the shortest suffix rule that makes the label from the word, if there is one."""
    rules = [
        (number, base[shared:], label[shared:])
        for number, base in enumerate(_bases(word, lemma))
        if (shared := len(commonprefix([base, label]))) >= min(3, len(base)) > 0
    ]
    return min(rules, key=lambda rule: len(rule[1] + rule[2]), default=None)


def _common(counts: Counter[Any], least: int) -> list[Any]:
    return [key for key, count in sorted(counts.items(), key=lambda e: -e[1]) if count >= least]


class Inventory:
    """The labels, roles and rules of a corpus, built from the `data` that `learn` returned."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.by_word, self.by_lemma = data["by_word"], data["by_lemma"]
        self.rules, self.roles = data["rules"], data["roles"]
        self.bundles = [tuple(bundle) for bundle in data["bundles"]]
        self.label_ids = {label: i for i, label in enumerate(data["labels"])}
        self.feature_ids = [{x: i for i, x in enumerate(values, 1)} for values in data["features"]]
        self._bundle_ids = {bundle: i for i, bundle in enumerate(self.bundles)}
        self._endings: dict[tuple[int, str], list[tuple[int, str]]] = defaultdict(list)
        for number, (base, removed, added) in enumerate(self.rules, 2):
            self._endings[base, removed].append((number, added))
        self._longest = max(len(removed) for _, removed in self._endings)
        self._totals: Counter[str] = Counter()
        for counts in self.by_word.values():
            self._totals.update(counts)
        self._cache: dict[tuple[str, str, bool], Candidates] = {}

    @staticmethod
    def learn(examples: Iterable[tuple[Words, AnchoredGraph]]) -> dict[str, Any]:
        """Return the counts and lists of a corpus, as data that can be stored as JSON."""
        by_word: dict[str, Counter[str]] = defaultdict(Counter)
        by_lemma: dict[str, Counter[str]] = defaultdict(Counter)
        labels, bundles, roles = Counter[str](), Counter[tuple[str, ...]](), Counter[str]()
        features = [Counter[str]() for _ in range(4)]
        worded = set()
        for words, graph in examples:
            primary, secondary = token_labels(words, graph)
            for word, lemma, label in zip(words.lowers, words.lemmas, primary, strict=True):
                by_word[word][label] += 1
                by_lemma[lemma][label] += 1
                if label not in SPECIAL and is_concept(label):
                    worded.add((word, lemma, label))
            labels.update(primary + [label for bundle in secondary for label in bundle])
            bundles.update(tuple(bundle) for bundle in secondary if bundle)
            roles.update(forward(*edge)[1] for edge in graph.edges)
            for counts, column in zip(features, zip(*words.features, strict=True), strict=True):
                counts.update(filter(None, column))
        rules = Counter(filter(None, (_rule(*entry) for entry in sorted(worded))))
        basic = [(0, "", ""), (0, "", "-01")]
        return {
            "by_word": by_word,
            "by_lemma": by_lemma,
            "rules": list(dict.fromkeys(basic + _common(rules, _MIN_RULE)))[:_MAX_RULES],
            "labels": list(dict.fromkeys([*SPECIAL, UNKNOWN, *_common(labels, _MIN_LABEL)])),
            "bundles": [(), *_common(bundles, _MIN_BUNDLE)],
            "roles": list(dict.fromkeys([":mod", ":name", *_common(roles, _MIN_ROLE)])),
            "features": [_common(counts, _MIN_LABEL) for counts in features],
        }

    @staticmethod
    def extend(data: dict[str, Any], new: dict[str, Any], recount: bool) -> dict[str, Any]:
        """Add the words' labels in `new`, which with `recount` replace those words' old labels.

        The lists stay, because the layers have their sizes.
        """
        merged = dict(data)
        for table in ("by_word", "by_lemma"):
            merged[table] = data[table] | {
                key: counts if recount else Counter(data[table].get(key, {})) + counts
                for key, counts in new[table].items()
            }
        return merged

    def label_id(self, label: str) -> int:
        """Return a label's id. Names, rare numbers and rare strings each share one."""
        kind = UNKNOWN
        if label and not is_concept(label):
            kind = SPELT if label[0] == NAME else STRING if label[1] == '"' else NUMBER
        return self.label_ids.get(label, self.label_ids[kind])

    def bundle_id(self, labels: list[str]) -> int:
        """Return the id of the bundle, or of what is left when its rarest labels are dropped."""
        labels = sorted(labels, key=lambda label: self.label_ids.get(label, len(self.label_ids)))
        while tuple(sorted(labels)) not in self._bundle_ids:
            labels.pop()
        return self._bundle_ids[tuple(sorted(labels))]

    def usual_concept(self, word: str) -> str:
        """Return the concept that the word most often had, or NOTHING if that was no concept."""
        counts = self.by_word.get(word, {})
        label = max(counts, key=counts.get, default=NOTHING)
        return label if label not in SPECIAL and is_concept(label) else NOTHING

    def candidates(self, words: Words, i: int, *, forget: bool = False) -> Candidates:
        """Return the candidates of token `i`, NOTHING first. With `forget`, it counts as unseen."""
        key = words.lowers[i], words.lemmas[i], forget
        candidates = self._cache.get(key)
        if candidates is None:
            if len(self._cache) > _CACHE_SIZE:
                self._cache.clear()
            candidates = self._cache[key] = self._candidates(*key)
        return candidates

    def _derived(self, word: str, lemma: str) -> list[tuple[int, str]]:
        """Return each rule's number and label. A rare rule finds only known concepts."""
        derived = []
        for base, form in enumerate(_bases(word, lemma)):
            for cut in range(max(min(self._longest, len(form) - 3), 0) + 1) if form else ():
                stem = form[: len(form) - cut]
                safe = stem.isalnum()  # and so is a rule's ending, which comes from a concept
                for number, added in self._endings.get((base, form[len(stem) :]), ()):
                    label = stem + added if safe else safe_concept(stem + added)
                    if number < _FIRST_RARE_RULE or label in self._totals:
                        derived.append((number, label))
        return sorted(derived)

    def _candidates(self, word: str, lemma: str, forget: bool) -> Candidates:
        with_word = {} if forget else self.by_word.get(word, {})
        with_lemma = {} if forget else self.by_lemma.get(lemma, {})
        rules = {label: 1 for label in SPECIAL if label != NUMBER or read_number([word], 0)}
        if word.isspace():
            rules = {NOTHING: 1}
        for number, label in self._derived(word, lemma) if any(map(str.isalnum, word)) else ():
            rules.setdefault(label, number)
        seen = _common(Counter(with_word) + Counter(with_lemma), 1)[:_MAX_SEEN]
        labels = list(dict.fromkeys([NOTHING, *seen, *rules]))[:_MAX_CANDIDATES]
        totals = sum(with_word.values()), sum(with_lemma.values())
        rows = [
            (self.label_id(x), rules.get(x, 0), with_word.get(x, 0), with_lemma.get(x, 0))
            + (self._totals[x], *totals)
            for x in labels
        ]
        return Candidates(labels, np.array(rows))
