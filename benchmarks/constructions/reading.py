"""What the reader of constructions is told, and the figures that follow from the labels."""

from collections.abc import Mapping, Sequence

from ..blind.reading import LABELS, Labels, Pool

# "ys" is for a text that has the construction and is sound, and "nw" for one that is neither.
CODES = {
    f"{answer}{code}": f"{word} {label}"
    for answer, word in (("y", "has"), ("n", "lacks"))
    for code, label in LABELS.items()
}
SUCCESS = CODES["ys"]

INSTRUCTIONS = """\
Each SOURCE names a construction in brackets. For every numbered text under it, write a line such
as "12.3 ys". The first letter says whether the text has the construction, y or n:

  passive       an active clause of the source is now passive
  active        a passive clause of the source is now active
  cleft         it is a cleft: "It was X that ..." or "What ... was X"
  existential   it has an existential "there": "There is ..."
  dative        "gave X Y" is now "gave Y to X" (or "for X"), or the reverse
  possessive    "X's Y" is now "the Y of X", or the reverse
  clause_order  two clauses of the source have changed places

The second letter rates the text as a rewrite of the source, whatever its construction:

  s  sound: natural English that a careful person would accept in place of the source. Style and
     register may differ. A slip that the source has too does not count against it
  d  doubtful: understandable and close, but awkward, or it shifts a nuance or loses a small
     qualifier
  w  wrong: it is ungrammatical, uses a wrong sense, drops or adds a fact, changes who does what
     or what is asked, or answers the question
"""


def heading(construction: str, source: str) -> str:
    """Return a source as the sheet shows it."""
    return f"[{construction}] {source}"


def figures(outputs: Pool, labels: Labels) -> dict[str, float]:
    """Return percentages of the sources, empty ones included, and then of the outputs."""
    rated = [[labels[source, text] for text in texts] for source, texts in outputs.items()]
    flat = [label for own in rated for label in own]
    shares: Mapping[str, Sequence[bool]] = {
        "with a sound one that has it %": [SUCCESS in own for own in rated],
        "whose first is such %": [own[:1] == [SUCCESS] for own in rated],
        "with any %": [bool(own) for own in rated],
        "outputs that have it %": [label.startswith("has") for label in flat],
        **{f"{name} %": [label.endswith(name) for label in flat] for name in LABELS.values()},
    }
    found = {name: 100 * sum(own) / max(len(own), 1) for name, own in shares.items()}
    return found | {"returned": len(flat) / len(rated)}
