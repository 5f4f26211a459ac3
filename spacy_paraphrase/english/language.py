"""Telling English from other languages in one short sentence.

Language identifiers are unsure of a few words, and foreign names mislead them. This looks only at
words that are not names: at their script, and at which language's function words they are.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path

from ..runtime.loading import imported
from ..text.words import STOP_WORDS

_WORD = re.compile(r"[^\W\d_]+")

# These languages of spaCy's are written in Latin letters.
_LANGUAGES = "af ca cs da de es et eu fi hr hu id it lt nb nl pl pt ro sk sl sq sv tl tr vi".split()
# Importing spaCy's French takes seconds, in which it compiles its tokenizer.
_FRENCH = frozenset(
    """a ai ainsi alors après as assez au aucun aujourd auquel aura aurait aussi autre autres aux
    avais avait avant avec avez avoir avons beaucoup bien bonjour c car ce ceci cela celle celles
    celui ces cet cette ceux chaque chez combien comme comment contre d dans de déjà depuis dernier
    des deux devant doit doivent donc dont du elle elles en encore entre es est et étaient étais
    était été êtes être eu eux faire fais fait faut font hui ici il ils j jamais je jusqu l la là
    laquelle le lequel les leur leurs lorsque lui m ma maintenant mais me même merci mes moi moins
    mon n ne ni non nos notre nous on ont ou où oui par parce parfois parmi pas pendant personne peu
    peut peuvent peux plus plusieurs pour pourquoi pourrais pouvez puis qu quand que quel quelle
    quelles quelque quelques quels qui quoi rien s sa sans se selon sera serait ses seulement si
    soit sommes son sont sous souvent suis sur t ta tard te tes toi ton toujours tous tout toute
    toutes très trois trop tu un une va vais vers veut veux voici voilà vont vos votre voudrais vous
    y à ça""".split()
)


@cache
def _foreign_stop_words() -> list[frozenset[str]]:
    """Return the stop words of each other language that is written in Latin letters."""
    modules = (imported(f"spacy.lang.{code}.stop_words") for code in _LANGUAGES)
    return [_FRENCH, *(frozenset(module.STOP_WORDS) for module in modules)]


@cache
def english_words() -> frozenset[str]:
    """Return the lower-case words of four or more letters that are one token to GPT-2 and BART.

    The writer's own vocabulary will not do, because T5's also has German, French and Romanian.
    """
    return frozenset(Path(__file__).with_name("english_words.txt").read_text("utf-8").split())


def is_english(text: str) -> bool:
    """Say whether a sentence may be English.

    >>> is_english("Pierre Dubois is in Avignon."), is_english("Je ne sais pas où il est.")
    (True, False)
    """
    letters = [character for character in text if character.isalpha()]
    written = _WORD.findall(text)
    words = [word.lower() for i, word in enumerate(written) if not i or not word.istitle()]
    if not any(word in STOP_WORDS and len(word) > 1 for word in words):
        latin = sum(unicodedata.name(letter, "").startswith("LATIN") for letter in letters)
        if 2 * latin < len(letters):
            return False
    english = [w for w in words if w in STOP_WORDS or w in english_words()]
    unknown = [w for w in words if w not in english]
    accented = sum(not word.isascii() for word in unknown)
    for stop_words in _foreign_stop_words():
        foreign = sum(word in stop_words and len(word) > 1 for word in unknown)
        only_english = sum(word not in stop_words for word in english)
        if (
            foreign + accented > only_english
            and foreign + accented + len(unknown) / 2 >= 2 + only_english
        ):
            return False
    return True
