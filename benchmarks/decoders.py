"""The package's own T5 pass beside stock runtimes, with the same model and the same work.

Each writes a first round's number of outputs for every source, greedily and to a fixed length, on
one thread. The model has no adapter, since a merged one costs nothing.
"""

import importlib
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import torch
import typer
from transformers import AutoModelForSeq2SeqLM
from transformers.modeling_outputs import BaseModelOutput

from spacy_paraphrase.reap.bases import FLAN
from spacy_paraphrase.reap.t5 import T5
from spacy_paraphrase.runtime.parameters import build_model

from .blind.sources import sources
from .speed import T5_FILES

_OUTPUTS, _STEPS = 9, 20

Write = Callable[[list[list[int]]], Any]  # It takes each source's token ids.


def own() -> Write:
    """Return the package's pass, in int8."""
    model = build_model(T5, FLAN, None, True, torch.device("cpu"), cached=False)

    def write(inputs: list[list[int]]) -> None:
        memories = model.encode([[ids] for ids in inputs])
        states = [
            model.start(memory, [len(ids)], [0] * _OUTPUTS, _STEPS)
            for memory, ids in zip(memories, inputs, strict=True)
        ]
        tokens = [[0] * _OUTPUTS for _ in inputs]
        for _ in range(_STEPS):
            tokens = [logits.argmax(1).tolist() for logits in model.advance(states, tokens)]

    return write


def stock_transformers() -> Write:
    """Return `generate` in float32. Each source is encoded once, as in the package's pass."""
    model = AutoModelForSeq2SeqLM.from_pretrained(FLAN.fetch(T5_FILES), use_safetensors=True).eval()

    def write(inputs: list[list[int]]) -> None:
        ids = torch.nn.utils.rnn.pad_sequence([*map(torch.tensor, inputs)], batch_first=True)
        memory = model.get_encoder()(ids, ids != 0).last_hidden_state
        model.generate(
            encoder_outputs=BaseModelOutput(memory.repeat_interleave(_OUTPUTS, 0)),
            attention_mask=(ids != 0).repeat_interleave(_OUTPUTS, 0),
            min_new_tokens=_STEPS,
            max_new_tokens=_STEPS,
        )

    return write


def stock_ctranslate2() -> Write:
    """Return CTranslate2 in int8. It encodes a source again for each kind of rewrite."""
    runtime: Any = importlib.import_module("ctranslate2")
    with TemporaryDirectory() as folder:
        converter = runtime.converters.TransformersConverter(str(FLAN.fetch(T5_FILES)))
        converter.convert(folder, quantization="int8", force=True)
        model = runtime.Translator(folder, compute_type="int8", intra_threads=1)
    translate = partial(model.translate_batch, beam_size=1, min_decoding_length=_STEPS)
    piece = FLAN.tokenizer().id_to_token
    return lambda inputs: translate(
        [[*map(piece, ids)] for ids in inputs for _ in range(_OUTPUTS)], max_decoding_length=_STEPS
    )


@torch.inference_mode()
def _seconds(write: Write, inputs: list[list[int]]) -> float:
    write(inputs[:1])
    start = time.process_time()
    write(inputs)
    return time.process_time() - start


def main(
    data: Annotated[Path, typer.Argument(help="The folder of public corpora.")],
    every: Annotated[int, typer.Option(help="Take one in so many of the 150 test sources.")] = 20,
) -> None:
    """CTranslate2 is no dependency, and is timed only if it is installed."""
    torch.set_num_threads(1)
    inputs = [FLAN.tokenizer().encode(x).ids for x in list(sources(data, "test"))[::every]]
    systems = {"ours": own, "transformers": stock_transformers}
    systems |= {"CTranslate2": stock_ctranslate2} if find_spec("ctranslate2") else {}
    seconds = {name: _seconds(load(), inputs) for name, load in systems.items()}
    for name, taken in seconds.items():
        rate, ratio = _OUTPUTS * len(inputs) / taken, taken / seconds["ours"]
        print(f"{name} | {rate:.2f} outputs a second | {ratio:.2f} times our time")


if __name__ == "__main__":
    typer.run(main)
