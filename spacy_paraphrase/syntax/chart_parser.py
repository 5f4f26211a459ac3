"""benepar's chart parser, loaded so that it works on transformers 5 and its files run no code."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import pairwise
from pathlib import Path
from pickle import UnpicklingError
from types import SimpleNamespace
from typing import Any, NamedTuple

import torch
from spacy.tokens import Span, Token

from ..errors import ModelUnavailableError
from ..runtime.devices import current_device, one_thread
from ..runtime.hub import NO_REMOTE_CODE, quiet_loading
from ..runtime.loading import imported, loaded_property, loading
from .constituents import Bracket

_WEIGHTS = "benepar_model.bin"


class Fault(StrEnum):
    """Why a sentence has no tree, in the words of the warning about it."""

    TOO_LONG = "is too long for it"
    UNREADABLE = "has characters that its tokenizer cannot place"


class Parse(NamedTuple):
    """A sentence's phrases, and its tags by token. Indices count from the sentence's start."""

    brackets: list[Bracket]
    tags: dict[int, str]
    fault: Fault | None = None


@loading()
def _locate(model: str) -> Path:
    try:
        from benepar.integrations.downloader import locate_model
    except ImportError as error:
        raise ModelUnavailableError(
            f"The component 'benepar' needs benepar ({error}). "
            'Run: pip install "spacy-paraphrase[benepar]"'
        ) from error
    try:
        return Path(locate_model(str(Path(model).expanduser()))).resolve()
    except LookupError:
        raise ModelUnavailableError(
            f"The benepar model '{model}' is neither downloaded nor a path. Check the name, or "
            "get one with: python -c \"import benepar; benepar.download('benepar_en3')\""
        ) from None


def _retokenizer(name: str) -> Any:
    """Return benepar's mapping from words to the subwords of that transformer."""
    from benepar.retokenization import Retokenizer
    from transformers import AutoTokenizer

    class SafeRetokenizer(Retokenizer):
        """benepar's constructor calls a method of the tokenizer that transformers 5 has dropped."""

        def __init__(self, tokenizer: Any) -> None:
            self.tokenizer, self.retain_start_stop = tokenizer, True
            self.is_t5 = "T5Tokenizer" in type(tokenizer).__name__
            self.is_gpt2 = "GPT2Tokenizer" in type(tokenizer).__name__
            if self.is_gpt2:
                tokenizer.pad_token = tokenizer.eos_token
            # Special tokens stand for the sentence's edges. benepar adds one for T5 and GPT-2.
            is_special = tokenizer("a", return_special_tokens_mask=True)["special_tokens_mask"]
            before = is_special.index(0) + self.is_t5
            after = is_special[::-1].index(0) + self.is_gpt2
            if not tokenizer.is_fast or not before + after:
                raise ValueError("its tokenizer gives no offsets, or adds no special tokens")
            self.start_token_idx, self.stop_token_idx = before - 1, -after

    return SafeRetokenizer(AutoTokenizer.from_pretrained(name, trust_remote_code=False))


def _add_transformer(network: Any, hparams: dict[str, Any], folder: Path | None) -> None:
    """Give the network the transformer that an exported folder describes, or else `hparams` name.

    benepar's constructor would do this with transformers' defaults, which may fetch and run code.
    """
    from transformers import AutoConfig, AutoModel

    safely = {**NO_REMOTE_CODE, "dtype": torch.float32}
    name = str(folder or hparams["pretrained_model"])
    network.retokenizer = _retokenizer(name)
    if folder:
        del safely["use_kernels"]  # `from_config` has no such setting, and never uses them.
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        transformer = AutoModel.from_config(config, **safely)
    else:
        transformer = AutoModel.from_pretrained(name, weights_only=True, **safely)
    # Without its files, transformers makes up a tokenizer that knows no word.
    known, wanted = len(network.retokenizer.tokenizer), transformer.config.vocab_size
    if 2 * known < wanted:
        raise ValueError(f"its tokenizer has only {known} of {wanted} pieces")
    # benepar's encoder keeps half of its width for positions.
    width = hparams["d_model"] // 2 if hparams["use_encoder"] else hparams["d_model"]
    network.pretrained_model = transformer
    network.project_pretrained = torch.nn.Linear(transformer.config.hidden_size, width, bias=False)


def _load(path: Path) -> Any:
    """Read an exported folder or a training checkpoint, as `ChartParser.from_trained` would."""
    from benepar import nkutil, parse_chart
    from transformers import AutoConfig

    folder = path if path.is_dir() else None
    saved = torch.load(folder / _WEIGHTS if folder else path, "cpu", weights_only=True)
    if folder:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        settings, weights = config.benepar, saved
    else:
        settings, weights = saved["config"], saved["state_dict"]
    hparams = {"force_root_constituent": True, **settings["hparams"]}
    without_transformer = nkutil.HParams(**hparams | {"use_pretrained": False})
    with torch.random.fork_rng([]):
        network = parse_chart.ChartParser(**settings | {"hparams": without_transformer})
        if hparams["use_pretrained"]:
            _add_transformer(network, hparams, folder)
    # transformers 4 saved this constant of BERT's with the weights.
    weights.pop("pretrained_model.embeddings.position_ids", None)
    network.load_state_dict(weights)
    return network.eval()


class ChartParser:
    """Parses sentences with benepar. `model` is the name of a downloaded model, or a path."""

    def __init__(self, model: str, batch_tokens: int) -> None:
        self.path, self.batch_tokens, self.device = _locate(model), batch_tokens, current_device()
        _ = self.network  # A model that cannot be loaded fails here, and not at the first text.

    def __getstate__(self) -> dict[str, Any]:
        """Leave the network out. A worker process reads it from its files."""
        return {name: value for name, value in vars(self).items() if name != "network"}

    @loaded_property
    def network(self) -> Any:
        """Return benepar's network."""
        # Without this, torch warns at every parse.
        imported("torch_struct").TreeCRF.arg_constraints = {}
        try:
            with quiet_loading(), one_thread():
                return _load(self.path).to(self.device)
        except UnpicklingError:
            raise ModelUnavailableError(
                f"The weights in '{self.path}' are damaged, or hold more than tensors and "
                "plain data, which could run code. Get the model again from its publisher."
            ) from None
        except Exception as error:  # Three libraries raise errors of their own here.
            raise ModelUnavailableError(
                f"Cannot load '{self.path}' as a benepar model ({error!r}). "
                f"Name a folder with config.json, {_WEIGHTS} and a tokenizer, or get it again."
            ) from error

    def _is_word(self, token: Token) -> bool:
        """Rule out whitespace and what the tokenizer normalises away, on which benepar fails."""
        if token.is_space or (token.text.isascii() and token.text.isprintable()):
            return not token.is_space
        tokenizer = getattr(self.network.retokenizer, "tokenizer", None)
        return tokenizer is None or bool(tokenizer.tokenize(token.text, verbose=False))

    def _fault(self, example: Any) -> Fault | None:
        network = self.network
        timing = network.add_timing
        try:
            with quiet_loading():
                network.encode(example)
        except (AssertionError, StopIteration):
            return Fault.UNREADABLE
        except ValueError:
            return Fault.TOO_LONG
        fits = timing is None or len(example.words) + 2 <= len(timing.timing_table)
        return None if fits else Fault.TOO_LONG

    @one_thread()
    def __call__(self, sentences: Sequence[Span]) -> list[Parse]:
        """Return each sentence's parse."""
        from benepar.integrations.spacy_plugin import SentenceWrapper

        results, examples = [], {}
        for i, sentence in enumerate(sentences):
            words = [token for token in sentence if self._is_word(token)]
            example = SentenceWrapper(_spaced(words))
            results.append(Parse([], {}, self._fault(example) if words else None))
            if words and not results[i].fault:
                examples[i] = example, [token.i - sentence.start for token in words]
        network = self.network
        outputs = network.parse(
            [example for example, _ in examples.values()],
            return_compressed=True,
            subbatch_max_tokens=self.batch_tokens,
        )
        for (i, (_, places)), output in zip(examples.items(), outputs, strict=True):
            spans = zip(output.starts, output.ends, strict=True)
            bounds = [(places[start], places[end - 1] + 1) for start, end in spans]
            bounds[0] = 0, len(sentences[i])  # The root takes in the whitespace around it.
            brackets = [
                Bracket(start, end, label)
                for (start, end), chain in zip(bounds, output.labels, strict=True)
                for label in network.decoder.label_from_index[chain].split("::")
                if label
            ]
            tags = [] if output.tags is None else map(network.tag_from_index.get, output.tags)
            results[i] = Parse(brackets, dict(zip(places, tags, strict=False)))
        return results


def _spaced(words: Sequence[Token]) -> list[SimpleNamespace]:
    """Return the words as benepar reads them, with one space where tokens were left out."""
    spaces = [a.idx + len(a) < b.idx for a, b in pairwise(words)] + [False]
    return [
        SimpleNamespace(text=word.text, whitespace_=" " * space)
        for word, space in zip(words, spaces, strict=False)
    ]
