"""The base class of the trainable components: their weights, training steps and saving."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, cast

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from ..errors import UPGRADE, ParaphraseError, WeightsError
from ..runtime.loading import loading
from ..runtime.weights import load_weights
from .architectures import network_of

FORMAT_VERSION = 1


class NetworkPipe(TrainablePipe):
    """A trainable component whose Thinc model wraps one torch network.

    Its weights come from a saved pipeline, from `initialize`, or else from `pretrained` when they
    are first needed. A subclass implements `register_extensions`, `training_items` and
    `fresh_settings`.
    """

    latest_format = FORMAT_VERSION  # This is the newest format of saved settings that it reads.
    items_seen = 0  # Some components vary how they present a training item by this count.

    def __init__(
        self, vocab: Vocab, model: Model, name: str, pretrained: str | None, scorer: Callable | None
    ) -> None:
        super().__init__(vocab, model, name, version=FORMAT_VERSION)
        self.pretrained, self.scorer = pretrained, scorer
        self.register_extensions()

    def use_threads(self, threads: int) -> None:
        """Compute with so many threads from now on, as a worker's share of the cores."""
        self.threads = threads

    def register_extensions(self) -> None:
        """Register the extension attributes that the component writes."""
        raise NotImplementedError

    def training_items(self, doc: Doc) -> list[Any]:
        """Return the items that the network learns from one training Doc."""
        raise NotImplementedError

    def example_items(self, example: Example) -> list[Any]:
        """Return the model's inputs for one example. Most models need only its reference."""
        return self.training_items(example.reference)

    def fresh_settings(self, get_examples: Callable[[], Iterable[Example]]) -> dict[str, Any]:
        """Return the settings of an untrained network for these examples."""
        raise NotImplementedError

    @property
    def network(self) -> Any:
        """Return the torch module, after loading its pretrained weights if it has none yet."""
        network = network_of(self.model)
        self._load_pretrained()
        if not network.has_weights:
            raise WeightsError(
                f"'{self.name}' has no weights, because `pretrained` is null. "
                'Set it to "default", or call nlp.initialize() and train.'
            )
        return network

    def _shipped_name(self) -> str:
        """Return the name of the weight file that `pretrained="default"` stands for."""
        return str(network_of(self.model).name)

    def _load_pretrained(self) -> None:
        """Load the weights that `pretrained` names, unless the network has weights already."""
        network = network_of(self.model)
        if not network.has_weights and self.pretrained is not None:
            with loading():
                if not network.has_weights:
                    network.load(load_weights(self.pretrained, network.kind, self._shipped_name()))

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Load the pretrained weights, or start from random ones if `pretrained` is None."""
        if self.pretrained is None:
            network_of(self.model).start(self.fresh_settings(get_examples))
        self._load_pretrained()

    def resume_after(self, items_seen: int) -> None:
        """Go on from a checkpoint, before which the component had seen so many items."""
        self.items_seen = items_seen

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Take one training step. `drop` has no effect: each network sets its own dropout."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        items = [item for example in examples for item in self.example_items(example)]
        if items:
            self.network.ready()
            scores, backprop = self.model.begin_update(items)
            loss, gradient = self.get_loss(examples, scores)
            backprop(gradient)
            if sgd not in (None, False):
                self.finish_update(sgd)
            losses[self.name] += loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        """Return the mean loss and its gradient. The model's outputs are already losses."""
        return float(scores.mean()), self.model.ops.xp.full_like(scores, 1 / len(scores))

    def finish_update(self, sgd: Optimizer) -> None:
        """Apply the gradients, each parameter at its share of the learning rate."""
        network = network_of(self.model)
        if network.layers is not None:

            def step(key: tuple[int, str], weights: Any, gradient: Any) -> Any:
                return sgd(key, weights, gradient, lr_scale=network.rate(key[1]))

            self.model.finish_update(cast(Optimizer, step))
            network.changed()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        """Serialise the component with its weights, which an upgrade then cannot change."""
        self._load_pretrained()
        return super().to_bytes(exclude=exclude)

    def to_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> None:
        """Save the component with its weights, which an upgrade then cannot change."""
        self._load_pretrained()
        super().to_disk(path, exclude=exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "NetworkPipe":
        """Load the component from what `to_bytes` returned."""
        with self._reading("the given bytes"):
            super().from_bytes(bytes_data, exclude=exclude)
        return self

    def from_disk(self, path: Any, *, exclude: Iterable[str] = ()) -> "NetworkPipe":
        """Load the component from what `to_disk` wrote."""
        with self._reading(f"'{path}'"):
            super().from_disk(path, exclude=exclude)
        return self

    @contextmanager
    def _reading(self, origin: str) -> Iterator[None]:
        """Raise a `WeightsError` if what is read is damaged or of a later format."""
        try:
            yield
        except ParaphraseError:
            raise
        except (OSError, ValueError, KeyError, TypeError, IndexError) as error:
            raise WeightsError(
                f"The saved '{self.name}' in {origin} is damaged or incomplete ({error}). "
                "Restore it from a good copy, or save the pipeline again."
            ) from error
        if self.cfg["version"] > self.latest_format:
            raise WeightsError(
                f"The saved '{self.name}' in {origin} comes from a later release. {UPGRADE}"
            )
