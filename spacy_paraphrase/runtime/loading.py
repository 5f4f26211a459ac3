"""The package's one cache of loaded models, which is safe from any number of threads.

Loading changes state that the whole process shares: transformers fills in its lazy modules and
patches torch while it builds a model. So one re-entrant lock covers all of it, and two loaders can
never wait for each other. What is loaded already is returned without the lock, so that a thread
never waits for a model that it does not need. A loader must not wait for another thread that loads,
such as a worker of a thread pool.

The three ways to cache a model differ in how long it stays:

- `load_once` keeps it for the process, or until newer ones take its place.
- `loaded_property` keeps it for as long as the one object that holds it.
- `shared_model` keeps it for as long as any of the objects that use it.

>>> @load_once(keep=2)
... def vocabulary(name):
...     return set(name)
>>> vocabulary("abc") is vocabulary("abc")
True
"""

import ctypes
import importlib
import os
import platform
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar
from weakref import WeakKeyDictionary, WeakValueDictionary

_Arguments = ParamSpec("_Arguments")
_Loaded = TypeVar("_Loaded")

_LOCK = threading.RLock()
_MISSING: Any = object()

# The tables of `shared_model` live outside its users, which must pickle.
_MODEL_OF_USER: WeakKeyDictionary[Any, tuple[Hashable, Any]] = WeakKeyDictionary()
_MODEL_OF_KEY: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()

if hasattr(os, "register_at_fork"):
    # A child must inherit neither half a model nor a lock whose owner does not exist there.
    os.register_at_fork(
        before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release
    )


@contextmanager
def loading() -> Iterator[None]:
    """Keep every other thread from loading, for a block or, as a decorator, for a function."""
    with _LOCK:
        yield


def load_once(
    keep: int | None = None,
) -> Callable[[Callable[_Arguments, _Loaded]], Callable[_Arguments, _Loaded]]:
    """Cache a loader by its arguments, as `functools.cache` does, and run it under the lock.

    Only the `keep` results that were loaded last stay, or all of them with None. A failure is
    not remembered, so the next call tries again.
    """

    def decorate(load: Callable[_Arguments, _Loaded]) -> Callable[_Arguments, _Loaded]:
        loaded: dict[Hashable, _Loaded] = {}

        @wraps(load)
        def cached(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Loaded:
            key = args, frozenset(kwargs.items())
            if (result := loaded.get(key, _MISSING)) is _MISSING:
                with _LOCK:
                    if (result := loaded.get(key, _MISSING)) is _MISSING:
                        result = loaded[key] = load(*args, **kwargs)
                        if keep is not None and len(loaded) > keep:
                            del loaded[next(iter(loaded))]
            return result

        return cached

    return decorate


class loaded_property(Generic[_Loaded]):
    """Works like `functools.cached_property`, but makes the value once, under the lock."""

    def __init__(self, load: Callable[[Any], _Loaded]) -> None:
        self.load, self.name, self.__doc__ = load, load.__name__, load.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> _Loaded:
        if instance is None:
            return self  # type: ignore[return-value]
        with _LOCK:  # Once the instance has the value, Python no longer asks this descriptor.
            if self.name not in instance.__dict__:
                instance.__dict__[self.name] = self.load(instance)
            return instance.__dict__[self.name]


def shared_model(
    user: object, state: Hashable, key: Callable[[], Hashable], load: Callable[[], _Loaded]
) -> _Loaded:
    """Return the model of `user`, which it shares with all users that have an equal key.

    A key such as a checksum is slow to compute, so `key` is called only when the user's `state`
    has changed. The user then lets go of its earlier model.
    """
    held = _MODEL_OF_USER.get(user)
    if held is None or held[0] != state:
        with _LOCK:
            identity = key()
            if (model := _MODEL_OF_KEY.get(identity)) is None:
                model = _MODEL_OF_KEY[identity] = load()
            held = _MODEL_OF_USER[user] = state, model
    return held[1]


@load_once()
def imported(module: str) -> Any:
    """Return a module that is imported late because it is slow to import.

    Two threads that enter a package by different submodules can each see the other's half made.
    """
    return importlib.import_module(module)


@load_once()
def english_tokenizer() -> Any:
    """Return spaCy's English tokenizer, for text that comes without a pipeline."""
    return imported("spacy").blank("en").tokenizer


def release_free_memory() -> None:
    """Return the free pages of glibc's heap, which keeps those that lie between blocks in use.

    Loading a large model leaves most of a gigabyte of them. Other allocators need no help.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
