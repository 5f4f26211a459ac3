"""Anchoring a graph's nodes to the tokens of its sentence.

Names are found first. Each other token then gets at most one node, chosen by spelling, by what a
corpus associates with it, and by nearness to the node's neighbours. A node that is left over
becomes secondary, and shares a neighbour's tokens.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from os.path import commonprefix

import numpy as np

from ..english.negation import NEGATING_PREFIX
from ..english.numbers import MONTH_NUMBERS
from ..runtime.loading import imported
from .anchored import CONSTANT, NAME, AnchoredGraph, Node, constant, is_concept, unquoted
from .roles import bare_concept
from .words import FAR, PATH_STEPS, Words

Lexicon = Mapping[str, Collection[str]]  # This gives the concepts that a lemma can express.

_STRUCTURAL = re.compile(r".*-(91|quantity|entity|interval)|government-organization")
_PRONOUNS = {
    forms[0]: forms
    for forms in map(
        str.split,
        ["i me my mine myself", "you your yours yourself yourselves", "he him his himself"]
        + ["she her hers herself", "it its itself", "we us our ours ourselves"]
        + ["they them their theirs themselves"],
    )
}
_QUESTION_WORDS = "what who whom whose which where when why how".split()
_MIN_ASSOCIATION, _MIN_SEEN = 0.12, 2.0
_HOSTS = [":name", ":unit", ":value", ":ARG2", ":ARG0-of", ":ARG1-of", ":ARG2-of"]
_IMPLICIT = {"person", "thing", "you", "i", "now", "and", "more", "most", "multi-sentence"}
_CONTENT_TAGS = ("NN", "VB", "JJ", "RB")


def _is_structural(label: str) -> bool:
    """Return whether the concept only ever holds others together, and has no word of its own."""
    return bool(_STRUCTURAL.fullmatch(label)) and label != "include-91"


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _resembles(stem: str, word: str) -> bool:
    if stem[:3] != word[:3]:
        return False
    shared = len(commonprefix([stem, word]))
    return shared >= min(4, len(stem)) and (shared >= len(stem) - 2 or shared >= 6)


def _name_tokens(label: str, words: Words, taken: Collection[int]) -> tuple[int, ...]:
    """Return the longest run of free tokens that spells out the name or a part of it."""
    whole, best = _letters(label), tuple[int, ...]()
    parts = {_letters(part) for part in label[1:].split()}
    letters = ["?" if i in taken else _letters(text) for i, text in enumerate(words.texts)]
    for start in (i for i, spelling in enumerate(letters) if spelling):
        spelt = ""
        for end in range(start, len(words)):
            spelt += letters[end]
            if spelt not in whole:
                break
            if spelt == whole:
                return tuple(range(start, end + 1))
            partial = letters[start] in parts and letters[end] in parts and len(spelt) > 2
            if partial and not words.texts[start].islower() and end + 1 - start > len(best):
                best = tuple(range(start, end + 1))
    after = best[-1] + 1 if best else len(words)
    derived = after < len(words) and any(_resembles(part, letters[after]) for part in parts)
    return () if derived else best  # "South Korean" is no spelling of "South Korea"


def _concept_score(label: str, word: str, lemma: str, words: Words, lexicon: Lexicon) -> float:
    stem = bare_concept(label)
    if stem in (word, lemma):
        return 1.0
    if label in lexicon.get(lemma, ()) or label in lexicon.get(word, ()):
        return 0.85
    parts = stem.split("-")
    if len(parts) > 1:
        if stem != label:
            return 0.8 * (parts[0] in (word, lemma)) or 0.6 * _resembles("".join(parts), word)
        present = all(part in words.lowers or part in words.lemmas for part in parts)
        return 0.8 * (present and max(parts, key=len) in (word, lemma))
    if len(stem) < 3 or stem == "and":
        return 0.0
    return 0.6 * (_resembles(stem, word) or _resembles(stem, NEGATING_PREFIX.sub("", word)))


def _spelling_scores(label: str, words: Words, lexicon: Lexicon) -> np.ndarray:
    """Return how strongly each token's spelling suggests the label, from 0 to 1.

    For a name, this finds derived words such as "Chinese".
    """
    if _is_structural(label):
        return np.zeros(len(words))
    if label in _PRONOUNS:  # the first mention, so that a parser can learn which one has the node
        mentions = np.isin(words.lowers, _PRONOUNS[label])
        return np.where(mentions.cumsum() == 1, 1.0, 0.6) * mentions
    if label == "amr-unknown":
        return 0.9 * np.isin(words.lowers, _QUESTION_WORDS) + 0.5 * np.isin(words.lowers, ["?"])
    if label[0] == NAME:
        last = label.lower().split()[-1].lstrip(NAME) if label[1:].strip() else ""
        return np.array([0.6 * (len(last) > 3 and _resembles(last, w)) for w in words.lowers])
    if label[0] == CONSTANT:
        value = unquoted(label[1:]).lower()
        if value in ("-", "+", "imperative", "expressive"):
            return np.array([0.9 * (value == "-" and w in ("not", "no")) for w in words.lemmas])
        numbers = [words.number(i) for i in range(len(words))]
        return np.array(
            [
                float(value in (word, number and number[0], MONTH_NUMBERS.get(word)))
                for word, number in zip(words.lowers, numbers, strict=True)
            ]
        )
    pairs = zip(words.lowers, words.lemmas, strict=True)
    return np.array([_concept_score(label, word, lemma, words, lexicon) for word, lemma in pairs])


class Problem:
    """One graph and its sentence, with the evidence that needs no corpus."""

    def __init__(self, graph: AnchoredGraph, words: Words, lexicon: Lexicon) -> None:
        self.graph, self.words = graph, words
        self.labels = labels = [node.label for node in graph.nodes]
        self.names: dict[int, tuple[int, ...]] = {}
        taken: set[int] = set()
        for i in sorted(range(len(labels)), key=lambda i: -len(labels[i])):
            if labels[i][0] == NAME and (tokens := _name_tokens(labels[i], words, taken)):
                self.names[i] = tokens
                taken.update(tokens)

        paths, places = words.paths(), np.arange(len(words))
        steps = np.where(paths == FAR, 8, paths // PATH_STEPS + paths % PATH_STEPS)
        self.nearness = (0.7 * 0.6**steps + 0.3 * 0.7 ** abs(places[:, None] - places)).astype("f")
        links = np.zeros((len(labels), len(labels)), "f")
        for source, _, target in graph.edges:
            links[source, target] = links[target, source] = 1
        self.links = np.maximum(links, 0.3 * (links @ links > 0)) * (1 - np.eye(len(labels)))

        self.allowed = np.ones((len(labels), len(words)), bool)
        self.allowed[:, list(taken)] = False
        self.allowed[[i for i, x in enumerate(labels) if i in self.names or _is_structural(x)]] = 0
        self.spelling = (
            np.stack([_spelling_scores(label, words, lexicon) for label in labels]) * self.allowed
        )
        for source, role, target in graph.edges:
            if role == ":name":  # an entity's type has a word only if that stands by the name
                near = steps[words.focus(self.names[target])] <= 2 if target in self.names else 0
                self.spelling[source] *= near * (self.spelling[source] == 1)
                self.allowed[source] = self.spelling[source] > 0

    def support(self, beliefs: np.ndarray) -> np.ndarray:
        """Return, for each node and token, the mean nearness to where the node's neighbours lie."""
        beliefs = beliefs / beliefs.sum(1, keepdims=True).clip(min=1e-9)
        for i, tokens in self.names.items():
            beliefs[i, self.words.focus(tokens)] = 1
        weight = self.links @ beliefs.sum(1, keepdims=True)
        return np.asarray(self.links @ beliefs @ self.nearness / weight.clip(min=1e-9))

    def assign(self, evidence: np.ndarray) -> tuple[dict[int, int], np.ndarray]:
        """Return the token of each node that gets one, and the support under that choice."""
        beliefs = evidence**4
        for _ in range(3):
            gain = (evidence**2 + 0.4 * evidence * self.support(beliefs)) * (evidence > 0)
            rows, columns = imported("scipy.optimize").linear_sum_assignment(gain, maximize=True)
            beliefs = np.zeros_like(evidence)
            beliefs[rows, columns] = evidence[rows, columns] > 0
        chosen = {int(i): int(j) for i, j in zip(*beliefs.nonzero(), strict=True)}
        return chosen, self.support(beliefs)

    def remainder(self) -> tuple[list[str], list[str], np.ndarray]:
        """Return the labels and words that spelling leaves over, and their support."""
        chosen, support = self.assign(self.spelling)
        rows = [i for i in np.flatnonzero(self.allowed.any(1)) if i not in chosen]
        columns = sorted(set(np.flatnonzero(self.allowed.any(0))) - set(chosen.values()))
        weights = ((support + 0.02) * self.allowed)[rows][:, columns]
        return [self.labels[i] for i in rows], [self.words.lowers[j] for j in columns], weights


def learn_associations(problems: Iterable[Problem]) -> dict[str, dict[str, float]]:
    """Return P(label | word) by label, among what spelling leaves over. This is IBM Model 1."""
    remainders = [problem.remainder() for problem in problems]
    seen = Counter(word for _, words, _ in remainders for word in words)
    table: dict[str, dict[str, float]] = {}
    for _ in range(5):
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for labels, words, weights in remainders:
            for label, row in zip(labels, weights, strict=True):
                odds = row * [table[label].get(word, 0) for word in words] if table else row
                shares = odds / (odds.sum() + 0.005)  # the rest goes to having no word
                for word, share in zip(words, shares.tolist(), strict=True):
                    counts[label][word] += share
        table = {x: {w: n / (seen[w] + 2) for w, n in ns.items()} for x, ns in counts.items()}
        table = defaultdict(dict, table)
    return {
        x: {w: p for w, p in row.items() if p >= _MIN_ASSOCIATION and counts[x][w] >= _MIN_SEEN}
        for x, row in table.items()
    }


def _evidence(problem: Problem, associations: dict[str, dict[str, float]]) -> np.ndarray:
    """Return (nodes, tokens) scores from spelling, association, or else nearness and word class."""
    words, (_, support) = problem.words, problem.assign(problem.spelling)
    tags = np.array([features[1][:3] for features in words.features])
    content = np.array([tag.startswith(_CONTENT_TAGS) for tag in tags])
    content &= ~np.isin(words.lemmas, ["be", "have", "do", "not"])
    evidence = problem.spelling.copy()
    for i, label in enumerate(problem.labels):
        association = np.array([associations.get(label, {}).get(word, 0) for word in words.lowers])
        association = association.clip(max=1) - 0.2 * (label in _IMPLICIT)
        guess = (
            (association > 0)
            * (0.2 + 0.35 * association)
            * ((support[i] > 0.12) | (association > 0.3))
        )
        if label not in _IMPLICIT and not evidence[i].any():
            kind = content if is_concept(label) else tags == "NNP"
            if label[0] == CONSTANT:
                kind = (tags == "CD") & label[1].isdigit()
            guess = np.maximum(guess, 0.1 * kind * (support[i] > 0.25))
        evidence[i] = np.maximum(evidence[i], guess * problem.allowed[i])
    return evidence


def _host(graph: AnchoredGraph, i: int, nodes: dict[int, Node], upwards: bool) -> int | None:
    """Return the anchored neighbour whose tokens a secondary node shares: a child, or a parent."""
    children = [
        (_HOSTS.index(role) if role in _HOSTS else len(_HOSTS), nodes[target].tokens, target)
        for source, role, target in graph.edges
        if source == i and target in nodes and (target > i or upwards)
    ]
    parents = [source for source, _, target in graph.edges if target == i and source in nodes]
    if parents and upwards:
        return parents[0]
    return min(children)[2] if children else None


def anchor(problem: Problem, associations: dict[str, dict[str, float]]) -> AnchoredGraph:
    """Return the graph with every node's tokens. Names and numbers take the text's spelling."""
    graph, words = problem.graph, problem.words
    nodes = {i: Node(NAME + words.text(tokens), tokens) for i, tokens in problem.names.items()}
    for i, token in problem.assign(_evidence(problem, associations))[0].items():
        label, size = problem.labels[i], 1
        if label[0] == CONSTANT and label[-1].isdigit():
            value, size = words.number(token) or (label[1:], 1)
            label = constant(value)
        nodes[i] = Node(label, tuple(range(token, token + size)))
    if not nodes:
        nodes[graph.top] = Node(problem.labels[graph.top], (0,), secondary=True)
    for upwards in [False] + [True] * len(graph.nodes):
        for i in reversed(range(len(graph.nodes))):
            if i not in nodes and (host := _host(graph, i, nodes, upwards)) is not None:
                nodes[i] = Node(problem.labels[i], nodes[host].tokens, secondary=True)
    anchored = [nodes.get(i, Node(x, (0,), True)) for i, x in enumerate(problem.labels)]
    return AnchoredGraph(anchored, graph.edges, graph.top)
