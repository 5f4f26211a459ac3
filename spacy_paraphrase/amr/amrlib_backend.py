"""Parsing with one of amrlib's `parse_xfm` models."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..errors import GraphError, ModelUnavailableError
from ..runtime.hub import NO_REMOTE_CODE
from ..runtime.loading import loaded_property
from .alignment import Problem, anchor
from .anchored import from_tree
from .documents import Amr
from .reading import read_tree
from .words import Words

_MODELS = "https://github.com/bjascob/amrlib-models"


@contextmanager
def _quiet() -> Iterator[None]:
    """Silence amrlib, which logs every beam that it cannot repair. The status reports failures."""
    loggers = [logging.getLogger(name) for name in ("amrlib", "penman")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def _aligned(text: str | None, words: Words) -> Amr | None:
    """Return amrlib's graph with alignments by spelling, or None if it is not valid."""
    try:
        graph, indices = from_tree(read_tree(text or ""))
    except GraphError:
        return None
    nodes = anchor(Problem(graph, words, {}), {}).nodes
    return Amr(str(text), {variable: list(nodes[i].tokens) for variable, i in indices.items()})


class AmrlibBackend:
    """The model in a folder, which is loaded on first use.

    Left to itself, amrlib would take the first GPU, whichever `device` spaCy has chosen.
    """

    def __init__(self, folder: str, beams: int, device: str) -> None:
        self.folder, self.beams, self.device = Path(folder).expanduser(), beams, device

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_inference"}

    @loaded_property
    def _inference(self) -> Any:
        """amrlib's parser. The model is loaded here, since amrlib's loader reads a pickle."""
        try:
            from amrlib.models.parse_xfm.inference import Inference
        except ImportError as error:
            raise ModelUnavailableError(
                f"`amrlib_model` needs amrlib ({error}). "
                'Run: pip install "spacy-paraphrase[amrlib]"'
            ) from error
        from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

        if not (self.folder / "config.json").is_file():
            raise ModelUnavailableError(
                f"'{self.folder}' is no amrlib model: it has no config.json. "
                f"Unpack a parse_xfm model from {_MODELS} and name its folder."
            )
        if not any(self.folder.glob("*.safetensors")):
            raise ModelUnavailableError(
                f"'{self.folder}' has no safetensors weights, and this package loads no pickles. "
                'If you trust it, convert it once: python -c "import sys, transformers as t; '
                "t.AutoModelForSeq2SeqLM.from_pretrained(sys.argv[1]).save_pretrained(sys.argv[1])"
                '" FOLDER'
            )
        try:
            tasks = json.loads((self.folder / "config.json").read_bytes())["task_specific_params"]
            settings = tasks.get("parse_amr") or tasks["translation_amr_to_text"]
            has_tokenizer = (self.folder / "tokenizer.json").is_file()
            name = settings.get("tok_name_or_path", settings["model_name_or_path"])
            tokenizer = AutoTokenizer.from_pretrained(
                self.folder if has_tokenizer else name, trust_remote_code=False
            )
            model = AutoModelForSeq2SeqLM.from_pretrained(
                self.folder, use_safetensors=True, **NO_REMOTE_CODE
            )
            model.generation_config.no_repeat_ngram_size = 0  # graphs do repeat themselves
            return Inference(
                model=model,
                tokenizer=tokenizer,
                config=settings,
                num_beams=self.beams,
                device=self.device,
            )
        except Exception as error:  # three libraries raise errors of their own here
            raise ModelUnavailableError(
                f"Cannot load '{self.folder}' as an amrlib parse_xfm model ({error!r}). "
                f"Check the connection to huggingface.co, or get the model again from {_MODELS}."
            ) from error

    def __call__(self, sentences: Sequence[Words]) -> list[Amr | None]:
        """Return each sentence's graph, or None if amrlib gives no valid one or would cut it."""
        with _quiet():
            inference = self._inference
            texts = [words.text(range(len(words))) for words in sentences]
            sizes = map(len, inference.tokenizer(texts, verbose=False)["input_ids"])
            fitting = [i for i, size in enumerate(sizes) if size <= inference.max_sent_len]
            graphs = inference.parse_sents([texts[i] for i in fitting], add_metadata=False)
        by_index = dict(zip(fitting, graphs, strict=True))
        return [_aligned(by_index.get(i), words) for i, words in enumerate(sentences)]
