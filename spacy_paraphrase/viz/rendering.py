"""`render`, which picks the view for what it is given."""

import sys
from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span
from spacy.util import is_in_jupyter

from ..amr.documents import checked
from ..components import extensions, graphs
from ..errors import SettingError
from ..probing.report import ProbeReport
from ..results import Paraphrase, Verdict
from ..runtime.loading import english_tokenizer
from . import as_page
from .graphs import draw_graphs
from .moves import draw_moves
from .probes import draw_probe


def _graph(source: Any) -> str:
    if not isinstance(source, Doc | Span):
        return checked(source)
    if (graph := graphs.get_text(source)) is None:
        raise SettingError(f"{source.text!r:.60} has no graph. Add 'amr_parser' to its pipeline.")
    return graph


def _picture(first: Any, second: Any, paraphrases: Any, verdict: Verdict | None) -> str:
    if isinstance(first, str) and paraphrases is not None:
        first = english_tokenizer()(first)
    if isinstance(first, Doc | Span) and second is None:
        is_processed = extensions.get_status(first).code != "not_processed"
        if paraphrases is not None or is_processed:
            shown = extensions.get_paraphrases(first) if paraphrases is None else paraphrases
            shown = shown if isinstance(shown, list) else list(shown)
            if not all(isinstance(p, Paraphrase) and len(p.order) == len(first) for p in shown):
                raise SettingError("`paraphrases` are not this text's. Pass paraphrase(text).")
            return draw_moves(first[:], shown)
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
