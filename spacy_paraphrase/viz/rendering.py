"""`render`, which picks the view for what it is given.

The picture of a probe's report.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.util import is_in_jupyter

from ..amr.documents import checked
from ..components import extensions, graphs
from ..errors import SettingError
from ..probing.report import Prediction, ProbeReport, Trial
from ..results import Paraphrase, Verdict
from ..runtime.loading import english_tokenizer
from . import as_page, fill
from .graphs import draw_graphs
from .moves import draw_moves


class _Stretch(NamedTuple):
    """Words, each with whether it is new. They are an entity if there is a `label`."""

    words: list[tuple[str, bool]]
    label: str = ""
    has_changed: bool = False


def _stretches(own: Prediction, trial: Trial) -> Iterator[_Stretch]:
    known = set(re.findall(r"\w+", trial.original.text.casefold()))

    def words(text: str) -> list[tuple[str, bool]]:
        parts = re.findall(r"\w+|\W+", text)
        return [(part, part[0].isalnum() and part.casefold() not in known) for part in parts]

    done = 0
    for start, end, label in own.entities:
        has_changed = (own.text[start:end].casefold(), label) in trial.changed_mentions
        yield _Stretch(words(own.text[done:start]))
        yield _Stretch(words(own.text[start:end]), label, has_changed)
        done = end
    yield _Stretch(words(own.text[done:]))


def draw_probe(report: ProbeReport, title: str = "Probe", unit: str = "text") -> str:
    """Return the picture. `unit` says what the examples' row numbers count."""
    return fill("probe", report=report, title=title, unit=unit, stretches=_stretches)


def _graph(source: Any) -> str:
    if not isinstance(source, Doc | Span):
        return checked(source)
    if (found := graphs.get_text(source)) is None:
        raise SettingError(f"{source.text!r:.60} has no graph. Add 'amr_parser' to its pipeline.")
    return found


def _picture(first: Any, second: Any, paraphrases: Any, verdict: Verdict | None) -> str:
    if isinstance(first, str) and paraphrases is not None:
        first = english_tokenizer()(first)
    if isinstance(first, Doc | Span) and second is None:
        is_processed = extensions.get_status(first).code != "not_processed"
        if paraphrases is not None or is_processed:
            found = extensions.get_paraphrases(first) if paraphrases is None else paraphrases
            found = found if isinstance(found, list) else list(found)
            if not all(isinstance(p, Paraphrase) and len(p.order) == len(first) for p in found):
                raise SettingError("`paraphrases` are not this text's. Pass paraphrase(text).")
            return draw_moves(first[:], found)
        if graphs.get_text(first) is None:
            raise SettingError("There is nothing to draw. Add 'reap_paraphraser' or 'amr_parser'.")
    sources = [first] if second is None else [first, second]
    texts = [source.text if isinstance(source, Doc | Span) else "" for source in sources]
    return draw_graphs([_graph(source) for source in sources], texts, verdict=verdict)


def render(
    first: Any,
    second: Any = None,
    *,
    paraphrases: Sequence[Paraphrase] | None = None,
    verdict: Verdict | None = None,
    page: bool = False,
    jupyter: bool | None = None,
) -> str | None:
    """Draw a Doc's or Span's paraphrases, or else its graph; two graphs; or a `ProbeReport`.

    A graph is a Doc or Span that has one, PENMAN text or a `penman.Graph`. In a notebook the
    picture is shown. Elsewhere, or with `jupyter=False`, its HTML is returned: with `page`, as a
    whole document.
    """
    is_report = isinstance(first, ProbeReport)
    picture = draw_probe(first) if is_report else _picture(first, second, paraphrases, verdict)
    if jupyter or (jupyter is None and "IPython" in sys.modules and is_in_jupyter()):
        from IPython.display import HTML, display

        display(HTML(picture))
        return None
    return as_page([picture]) if page else picture
