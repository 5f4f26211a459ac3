"""A sentence with its passive clauses made active, as a parsed text for the AMR parser to read.

AMR has no voice, but a network's choice between two near senses or roles sways with the word order.
Reading both voices as one makes their graphs agree. Unlike a paraphrase, this text is never shown,
and its quantifiers may change places, because AMR has no scope either.
"""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..inflection import inflect
from .clauses import SUBJECTS, child
from .freedom import is_time
from .voice import AS_OBJECT, AS_SUBJECT, agreeing, is_doer

_CLAUSE = {"aux", "auxpass", "neg", "advmod"}  # what may stand between the subject and the verb


class _Passive(NamedTuple):
    verb: Token
    thing: Span
    be: Token
    by: Token
    doer: Span


class _Word(NamedTuple):
    """A token of the source with what it becomes. `head` counts as `token.i` does."""

    token: Token
    text: str
    tag: str
    lemma: str
    dep: str
    head: int

    @classmethod
    def of(cls, token: Token) -> "_Word":
        return cls(token, token.text, token.tag_, token.lemma_, token.dep_, token.head.i)

    def cased(self, change: Callable[[str], str]) -> "_Word":
        """Only a function word changes, because the graph copies a name as it is spelt."""
        named = self.token.ent_type_ not in ("", "CARDINAL") or self.token.shape_.startswith("XX")
        if self.tag in ("DT", "PRP", "PRP$", "CD") and not named and self.text != "I":
            return self._replace(text=change(self.text))
        return self

    def verb(self, lemma: str, tag: str, text: str = "") -> "_Word":
        dep = self.dep.removesuffix("pass")
        return self._replace(text=text or inflect(lemma, tag), tag=tag, lemma=lemma, dep=dep)


def _whole(token: Token) -> Span | None:
    """The token's phrase, if it is unbroken and holds no punctuation that would need mending."""
    span = token.doc[token.left_edge.i : token.right_edge.i + 1]
    broken = len(span) != len(list(token.subtree))
    return None if broken or any(t.is_punct and t.text != "-" for t in span) else span


def _shares_its_subject(verb: Token) -> bool:
    joined = (t for t in verb.children if t.dep_ in ("conj", "advcl", "xcomp", "oprd"))
    return any(not child(t, *SUBJECTS) for t in joined)


def _may_refer_back(doer: Span) -> bool:
    """In "His dog bit John", the pronoun would no longer be read as John."""
    pronouns = (
        t for t in doer if t.tag_.startswith("PRP") and t.lower_ not in ("my", "our", "your")
    )
    return any(len(doer) > 1 or "sel" in t.lower_ for t in pronouns)  # "-self", "-selves"


def _has_a_doubtful_end(doer: Span) -> bool:
    """The parse can take in too much ("by a truck in the park"), or leave out a last noun."""
    tail, following = doer.doc[doer.root.i + 1 : doer.end], doer.doc[doer.end : doer.end + 1]
    if any(t.tag_.startswith("NN") and not is_time(t) for t in following):
        return True
    return any(t.dep_ in ("prep", "acl", "advmod") and t.lower_ != "of" for t in tail)


def _passives(sentence: Span) -> Iterator[_Passive]:
    # Only a parsed token may be asked for its children: on others spaCy can read stray memory.
    for by in (token for token in sentence if token.dep_ == "agent"):
        verb, agent = by.head, child(by, "pobj")
        done, be = child(verb, "nsubjpass"), child(verb, "auxpass")
        if not (done and be and agent) or be.lemma_ != "be" or verb.tag_ != "VBN":
            continue
        thing, doer = _whole(done), _whole(agent)
        if not thing or not doer or not done < be < verb < by or doer.start != by.i + 1:
            continue
        between = verb.doc[thing.end : verb.i]
        if (
            sentence.start <= thing.start < doer.end <= sentence.end
            and all(t.head == verb and t.dep_ in _CLAUSE for t in between)
            and not any(t.tag_.startswith("W") for t in (*thing, *doer))
            and not _may_refer_back(doer)
            and is_doer(agent)
            and not _has_a_doubtful_end(doer)
            and not _shares_its_subject(verb)
        ):
            yield _Passive(verb, thing, be, by, doer)


def _verb_group(passive: _Passive) -> list[_Word]:
    """The auxiliaries, adverbs and verb: "has not been seen" gives "has not seen"."""
    verb, be, doer = passive.verb, passive.be, passive.doer.root
    group = {t.i: _Word.of(t) for t in verb.doc[passive.thing.end : verb.i + 1]}
    finite, lemma, tag = child(verb, "aux") or be, verb.lemma_, be.tag_
    if finite.i in group and finite.tag_ in ("VBD", "VBZ", "VBP"):  # a question's stays in front
        helper, past = "do" if finite == be else finite.lemma_, finite.tag_ == "VBD"
        agreed = "VBD" if past else "VBZ" if agreeing("do", False, doer) == "does" else "VBP"
        group[finite.i] = group[finite.i].verb(helper, agreed, agreeing(helper, past, doer))
        if finite == be:
            tag = "VB" if child(verb, "neg") and not _says_never(verb) else agreed
    if finite != be or tag != "VB":
        del group[be.i]
    same = tag == "VBN" or tag == "VBD" and verb.lower_.endswith("ed")
    group[verb.i] = group[verb.i].verb(lemma, tag, verb.text if same else "")
    return list(group.values())


def _says_never(verb: Token) -> bool:
    return any(t.lower_ == "never" for t in verb.lefts)


def _recast(span: Span, forms: dict[str, str], dep: str, verb: Token) -> list[_Word]:
    words = [_Word.of(token) for token in span]
    root = span.root.i - span.start
    text = forms.get(span.text.lower(), words[root].text)
    words[root] = words[root]._replace(text=text, dep=dep, head=verb.i)
    return words


def _active(passive: _Passive) -> list[_Word]:
    """What takes the place of the tokens from the subject to the doer."""
    verb, thing, _, by, doer = passive
    after = [_Word.of(token) for token in verb.doc[verb.i + 1 : by.i]]
    particle = int(bool(after) and after[0].dep == "prt")
    subject = _recast(doer, AS_SUBJECT, "nsubj", verb)
    done = _recast(thing, AS_OBJECT, "dobj", verb)
    if thing[0].is_sent_start:
        subject[0], done[0] = subject[0].cased(str.capitalize), done[0].cased(str.lower)
    return [*subject, *_verb_group(passive), *after[:particle], *done, *after[particle:]]


def in_active_voice(sentence: Span, locatives: Collection[int] = ()) -> tuple[Span, list[int]]:
    """Return the sentence to read, and each of its tokens' places in the given one.

    `locatives` has the index in the Doc of each "by" that leads to a place, and to no doer.
    """
    start, words = sentence.start, list[_Word]()
    spaces = {token.i: bool(token.whitespace_) for token in sentence}
    for passive in _passives(sentence):
        if passive.thing.start >= start and passive.by.i not in locatives:
            words += [*map(_Word.of, sentence.doc[start : passive.thing.start]), *_active(passive)]
            start = passive.doer.end
            spaces[start - 1], spaces[words[-1].token.i] = True, spaces[start - 1]
    if not words:
        return sentence, list(range(len(sentence)))
    words += map(_Word.of, sentence.doc[start : sentence.end])
    places = {word.token.i: i for i, word in enumerate(words)}
    doc = Doc(
        sentence.vocab,
        words=[word.text for word in words],
        spaces=[spaces[word.token.i] for word in words],
        tags=[word.tag for word in words],
        lemmas=[word.lemma for word in words],
        deps=[word.dep for word in words],
        heads=[places.get(word.head, i) for i, word in enumerate(words)],
        ents=[
            f"{w.token.ent_iob_}-{w.token.ent_type_}" if w.token.ent_type else "O" for w in words
        ],
    )
    return doc[:], [word.token.i - sentence.start for word in words]
