"""benepar's chart parser, loaded so that it works on transformers 5 and its files run no code."""

from collections.abc import Sequence
from functools import partial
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
from ..runtime.loading import imported, loading
from .constituents import Bracket

_WEIGHTS = "benepar_model.bin"


class Parse(NamedTuple):
    """Indices count from the sentence's start. `fault` says why there is no tree."""

    brackets: list[Bracket]
    tags: dict[int, str]
    fault: str = ""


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


def _tokenizer(name: str, **_: Any) -> Any:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    probe = tokenizer("a", return_special_tokens_mask=True)
    ids, special = probe["input_ids"], probe["special_tokens_mask"]
    before, after = ids[: special.index(0)], ids[len(ids) - special[::-1].index(0) :]
    # benepar finds the special tokens with this method, which transformers 5 has dropped.
    tokenizer.build_inputs_with_special_tokens = lambda inner: [*before, *inner, *after]
    return tokenizer


def _load(path: Path) -> Any:
    """Read an exported folder or a training checkpoint, as `ChartParser.from_trained` would."""
    from unittest.mock import patch

    from benepar import nkutil, parse_chart, retokenization
    from transformers import AutoConfig, AutoModel

    read_config = partial(AutoConfig.from_pretrained, trust_remote_code=False)
    saved = torch.load(path / _WEIGHTS if path.is_dir() else path, "cpu", weights_only=True)
    if path.is_dir():
        settings, weights = {**read_config(path).benepar, "pretrained_model_path": str(path)}, saved
    else:
        settings, weights = saved["config"], saved["state_dict"]
    settings["hparams"] = nkutil.HParams(**{"force_root_constituent": True, **settings["hparams"]})

    # benepar's constructor takes no settings for transformers, so it is lent our own loaders.
    safely = {**NO_REMOTE_CODE, "dtype": torch.float32}
    built = {name: value for name, value in safely.items() if name != "use_kernels"}  # never on
    models = SimpleNamespace(
        from_config=partial(AutoModel.from_config, **built),
        from_pretrained=partial(AutoModel.from_pretrained, weights_only=True, **safely),
    )
    configs = SimpleNamespace(from_pretrained=read_config)
    tokenizers = SimpleNamespace(AutoTokenizer=SimpleNamespace(from_pretrained=_tokenizer))
    with (
        patch.multiple(parse_chart, AutoModel=models, AutoConfig=configs),
        patch.object(retokenization, "transformers", tokenizers),
        torch.random.fork_rng([]),
    ):
        network = parse_chart.ChartParser(**settings)
    if (base := network.pretrained_model) is not None:
        # Without its files, transformers makes up a tokenizer that knows no word.
        known, wanted = len(network.retokenizer.tokenizer), base.config.vocab_size
        if 2 * known < wanted:
            raise ValueError(f"its tokenizer has only {known} of {wanted} pieces")
    # transformers 4 saved this constant of BERT's with the weights.
    weights.pop("pretrained_model.embeddings.position_ids", None)
    network.load_state_dict(weights)
    return network.eval()


class ChartParser:
    """`model` is the name of a downloaded benepar model, or a path."""

    def __init__(self, model: str, batch_tokens: int) -> None:
        self.path, self.batch_tokens, self.device = _locate(model), batch_tokens, current_device()
        self._network: Any = None
        self.ready()

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_network": None}

    def ready(self) -> Any:
        if self._network is None:
            # Without this, torch warns at every parse.
            imported("torch_struct").TreeCRF.arg_constraints = {}
            try:
                with quiet_loading(), one_thread():
                    if self._network is None:
                        self._network = _load(self.path).to(self.device)
            except UnpicklingError:
                raise ModelUnavailableError(
                    f"The weights in '{self.path}' are damaged, or hold more than tensors and "
                    "plain data, which could run code. Get the model again from its publisher."
                ) from None
            except Exception as error:  # three libraries raise errors of their own here
                raise ModelUnavailableError(
                    f"Cannot load '{self.path}' as a benepar model ({error!r}). "
                    f"Name a folder with config.json, {_WEIGHTS} and a tokenizer, or get it again."
                ) from error
        return self._network

    def _is_word(self, token: Token) -> bool:
        """benepar fails on whitespace, and on a token that its tokenizer normalises away."""
        if token.is_space or (token.text.isascii() and token.text.isprintable()):
            return not token.is_space
        tokenizer = getattr(self.ready().retokenizer, "tokenizer", None)
        return tokenizer is None or bool(tokenizer.tokenize(token.text, verbose=False))

    def _fault(self, example: Any) -> str:
        network = self.ready()
        timing = network.add_timing
        try:
            with quiet_loading():
                network.encode(example)
        except (AssertionError, StopIteration):
            return "has characters that its tokenizer cannot place"
        except ValueError:
            return "is too long for it"
        fits = timing is None or len(example.words) + 2 <= len(timing.timing_table)
        return "" if fits else "is too long for it"

    @one_thread()
    def __call__(self, sentences: Sequence[Span]) -> list[Parse]:
        from benepar.integrations.spacy_plugin import SentenceWrapper

        results, examples = [], {}
        for i, sentence in enumerate(sentences):
            words = [token for token in sentence if self._is_word(token)]
            example = SentenceWrapper(_spaced(words))
            results.append(Parse([], {}, self._fault(example) if words else ""))
            if words and not results[i].fault:
                examples[i] = example, [token.i - sentence.start for token in words]
        network = self.ready()
        outputs = network.parse(
            [example for example, _ in examples.values()],
            return_compressed=True,
            subbatch_max_tokens=self.batch_tokens,
        )
        for (i, (_, places)), output in zip(examples.items(), outputs, strict=True):
            spans = zip(output.starts, output.ends, strict=True)
            bounds = [(places[start], places[end - 1] + 1) for start, end in spans]
            bounds[0] = 0, len(sentences[i])  # the root takes in the whitespace around it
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
    """The words as benepar reads them, with one space where tokens were left out."""
    spaces = [a.idx + len(a) < b.idx for a, b in pairwise(words)] + [False]
    return [
        SimpleNamespace(text=word.text, whitespace_=" " * space)
        for word, space in zip(words, spaces, strict=False)
    ]
