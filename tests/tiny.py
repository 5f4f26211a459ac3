"""Tiny T5s: random ones, and one that has learnt a few rewrites by heart."""

import json
import re

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from spacy_paraphrase.reap.codecs import Prompt
from spacy_paraphrase.reap.network import ReapNetwork
from spacy_paraphrase.runtime.hub import BaseModel, quiet_loading

RAIN, PORTER, SHOES = (
    "We stayed at home because it rained.",
    "The porter carried our bags upstairs.",
    "Can I return the shoes today?",
)
LESSONS = {
    RAIN: {
        "reorder": "Because it rained, we stayed at home.",
        "reword": "We remained indoors because it rained.",
        "recast": "The rain made us stay at home.",
        "casual": "We hung out at home because it rained.",
        "formal": "We remained at home owing to the rain.",
    },
    PORTER: {
        "reorder": "Our bags were carried upstairs by the porter.",
        "reword": "The porter took our luggage upstairs.",
        "recast": "Our bags went upstairs with the porter.",
        "casual": "The porter lugged our stuff upstairs.",
        "formal": "The porter conveyed our baggage upstairs.",
    },
    SHOES: {
        "reorder": "Today, can I return the shoes?",
        "reword": "May I bring back the shoes today?",
        "recast": "Is a return of the shoes possible today?",
        "casual": "Can I take the shoes back today?",
        "formal": "Am I permitted to return the footwear today?",
    },
}
FRONTED = Prompt(RAIN, "because it rained We stayed at home", "reorder")
PAIRS = [
    *(
        (Prompt(source, source[:-1], kind, ordered=False, distant=distant), text)
        for source, rewrites in LESSONS.items()
        for kind, text in rewrites.items()
        for distant in (False, True)
    ),
    (FRONTED, LESSONS[RAIN]["reorder"]),
    (Prompt(RAIN, RAIN[:-1], "reword"), LESSONS[RAIN]["reword"]),
]
CNN = {  # a tiny `tok2vec` layer
    "@architectures": "spacy.HashEmbedCNN.v2",
    **{"width": 32, "depth": 1, "embed_size": 300, "window_size": 1, "maxout_pieces": 2},
    **{"subword_features": True, "pretrained_vectors": None},
}
_CONTROL_WORDS = "order reverse word replace again different casual chat formal official low high"


def small_tokenizer(text=""):
    """Return one like T5's, with the words of the lessons and of `text`, and with no braces."""
    words = sorted(set(re.findall(r"\w+", f"{LESSONS} {_CONTROL_WORDS} {text}")))
    marks = ["<pad>", "</s>", "<unk>"]
    letters = sorted(set("▁.,?[]" + "".join(words)))
    pieces = [*marks, *letters, *(f"▁{word}" for word in words), "name"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=2))
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    tokenizer.add_special_tokens(marks)
    return tokenizer


def edit_tensors(folder, change):
    path = folder / "model.safetensors"
    tensors = {name: tensor.clone() for name, tensor in load_file(path).items()}
    save_file(change(tensors), path, {"format": "pt"})


def write_t5(folder, tokenizer, *, gated=True, tied=False, width=32, layers=1):
    """Write a random T5. The first T5s are tied and have no gates, and flan-t5 is the opposite."""
    from transformers import T5Config, T5ForConditionalGeneration

    rows = tokenizer.get_vocab_size() + 8  # T5 has rows to spare.
    settings = {
        "d_model": width,
        "d_kv": width // 2,
        "d_ff": 2 * width,
        "num_layers": layers,
        "num_heads": 2,
        "vocab_size": rows,
        "feed_forward_proj": "gated-gelu" if gated else "relu",
        "tie_word_embeddings": tied,
    }
    with torch.random.fork_rng(), quiet_loading():
        torch.manual_seed(0)
        T5ForConditionalGeneration(T5Config(**settings)).save_pretrained(folder)
        head = {} if tied else {"lm_head.weight": torch.randn(rows, width) / 5}
    edit_tensors(folder, lambda own: own | head)
    (folder / "config.json").write_text(json.dumps(settings | {"model_type": "t5"}))
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def started(folder, rank=4, *, kinds=True, **arguments):
    """Return a network with a new adapter. Without `kinds`, it is one of format 1."""
    network = ReapNetwork(BaseModel(str(folder)), rank, **arguments)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network.start(network.fresh_settings([]) if kinds else {"rank": rank})
    return network


def disturbed(network):
    """Move every trained tensor at random, since a new adapter changes nothing."""
    generator = torch.Generator().manual_seed(0)
    for parameter in network.parameters():
        if parameter.requires_grad:
            parameter.data += torch.randn(parameter.shape, generator=generator) / 10
    network.changed()
    return network.eval()


def teach(network, pairs, loss=0.02):
    """Train until no pair's loss is above `loss`."""
    trained = [parameter for parameter in network.parameters() if parameter.requires_grad]
    optimizer = torch.optim.Adam(trained, 0.005, betas=(0.9, 0.98))
    for _ in range(1000):
        if (losses := network(pairs)).max() < loss:
            network.changed()
            return network
        optimizer.zero_grad()
        losses.mean().backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
    raise AssertionError(f"The tiny model does not learn: its loss is {losses.max():.3f}.")
