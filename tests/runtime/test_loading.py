import multiprocessing
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from spacy_paraphrase.runtime.devices import one_thread
from spacy_paraphrase.runtime.loading import load_once, loaded_property, loading, shared_model


def together(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return [future.result(30) for future in [pool.submit(call) for call in calls]]


def test_threads_share_one_load_and_no_two_loads_overlap():
    events = []

    def slowly(name):
        events.append(name)
        time.sleep(0.02)
        events.append(name)
        return [name]

    class Owner:
        @loaded_property
        def model(self):
            return slowly("owned")

    load, owner = load_once()(slowly), Owner()
    found = together(*[lambda: load("a"), lambda: load(name="b"), lambda: owner.model] * 3)
    assert found == [["a"], ["b"], ["owned"]] * 3 and len(set(map(id, found))) == 3
    assert len(events) == 6 and events[::2] == events[1::2]


def test_a_loaded_model_is_served_while_another_loads():
    load = load_once()(list)
    first = load("ab")
    with loading():
        assert together(lambda: load("ab"))[0] is first


def test_a_failure_is_tried_again_and_only_the_latest_are_kept():
    calls = []

    @load_once(keep=2)
    def load(name):
        calls.append(name)
        if len(calls) == 1:
            raise OSError("not yet")

    with pytest.raises(OSError, match="not yet"):
        load("a")
    for name in "aabcba":
        load(name)
    assert "".join(calls) == "aabca"


def test_users_with_one_key_share_a_model_until_the_last_lets_go():
    class Thing:
        pass

    def model_of(user, name):
        return shared_model(user, state=name, key=lambda: name, load=Thing)

    first, second = Thing(), Thing()
    model = weakref.ref(model_of(first, "a"))
    assert model_of(second, "a") is model()
    assert model_of(first, "b") is not model() is not None
    del second
    assert model() is None


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_child_that_is_forked_during_a_load_can_load():
    begun = threading.Event()

    def load_slowly():
        with loading():
            begun.set()
            time.sleep(0.1)

    threading.Thread(target=load_slowly).start()
    begun.wait()
    child = multiprocessing.get_context("fork").Process(target=load_once()(list), daemon=True)
    child.start()
    child.join(20)
    assert child.exitcode == 0


def test_overlapping_calls_give_torch_its_threads_back():
    inside, left = threading.Event(), threading.Event()

    def later():
        with one_thread():
            inside.set()
            left.wait()

    torch.set_num_threads(3)
    try:
        with one_thread():
            (thread := threading.Thread(target=later)).start()
            inside.wait()
        left.set()
        thread.join()
        assert together(torch.get_num_threads) == [torch.get_num_threads()] == [3]
    finally:
        torch.set_num_threads(1)
