"""The parser's sentences a second, beside a bart-base that writes graphs of the same length."""

import random
import time
from pathlib import Path
from typing import Annotated, Any

import spacy
import torch
import typer
from spacy.util import minibatch

from spacy_paraphrase.reap.bases import BART
from spacy_paraphrase.runtime.batching import stack
from spacy_paraphrase.training.corpora.files import read_entries

_AMRLIB_BATCH = 12


@torch.inference_mode()
def bart_rate(sentences: list[str], graphs: list[str], beams: int) -> float:
    """bart-base is untrained for this, so it is made to write each batch's mean graph length.

    Graphs are counted in amrlib's own serialisation, which has no variables.
    """
    from amrlib.models.parse_xfm.penman_serializer import PenmanSerializer
    from transformers import GenerationConfig

    model, tokenizer = BART.load("BartForConditionalGeneration").eval(), BART.tokenizer()
    model.generation_config = GenerationConfig(
        bos_token_id=0, pad_token_id=1, eos_token_id=2, decoder_start_token_id=2
    )
    rows = [
        (tokenizer.encode(text).ids, len(tokenizer.encode(PenmanSerializer(g).get_graph_string())))
        for text, g in zip(sentences, graphs, strict=True)
    ]
    start = time.perf_counter()
    for batch in minibatch(sorted(rows, key=lambda row: len(row[0])), size=_AMRLIB_BATCH):
        inputs = stack([ids for ids, _ in batch], torch.device("cpu"), fill=1)
        length = sum(size for _, size in batch) // len(batch)
        lengths = {"min_new_tokens": length, "max_new_tokens": length}
        model.generate(input_ids=inputs, attention_mask=inputs != 1, num_beams=beams, **lengths)
    return len(rows) / (time.perf_counter() - start)


def main(
    data: Annotated[Path, typer.Argument(help="The data folder, with the sets in amr/.")],
    size: Annotated[int, typer.Option(help="Sentences for the parser.")] = 1000,
    bart_size: Annotated[int, typer.Option(help="How many of them bart-base gets.")] = 60,
) -> None:
    entries = list(read_entries(data / "amr" / "bamboo-mrpc.test.amr.gz"))
    sentences = [entry.sentence for entry in random.Random(0).sample(entries, size)]
    nlp = spacy.load("en_core_web_sm")
    parser: Any = nlp.add_pipe("amr_parser")
    nlp("The first call loads the model, so it is not timed.")

    start = time.perf_counter()
    with nlp.select_pipes(disable="amr_parser"):
        docs = list(nlp.pipe(sentences))
    middle = time.perf_counter()
    graphs = [doc._.amr for doc in parser.pipe(docs, batch_size=nlp.batch_size)]
    end = time.perf_counter()
    alone, whole = size / (end - middle), size / (end - start)
    print(f"amr_parser {alone:.0f} sentences a second, and {whole:.0f} with en_core_web_sm")
    for beams in (4, 1):
        rate = bart_rate(sentences[:bart_size], graphs[:bart_size], beams)
        print(
            f"bart-base, {beams} beams: {rate:.2f}; ratios {alone / rate:.0f}, {whole / rate:.0f}"
        )


if __name__ == "__main__":
    typer.run(main)
