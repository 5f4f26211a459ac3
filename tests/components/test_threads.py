"""A web server's first requests: several threads at once, in a process that has loaded nothing."""

import json
import os
import subprocess
import sys

from spacy_paraphrase.runtime.parameters import CACHE_VARIABLE
from tests.tiny import PORTER, RAIN

PROGRAM = """
import json, sys, threading
from concurrent.futures import ThreadPoolExecutor
import spacy
from spacy.tokens import DocBin
from spacy_paraphrase.runtime.hub import BaseModel
from spacy_paraphrase.runtime.parameters import Parameters

loads, load = [], BaseModel.load

def counted(base, *args, **settings):
    found = load(base, *args, **settings)
    model = found[0] if isinstance(found, tuple) else found
    loads.append([base.name, model.use_kernels])
    return found

def counted_without_transformers(parameters, base, *args, start=Parameters.__init__):
    loads.append([base.name, False])
    start(parameters, base, *args)

BaseModel.load, Parameters.__init__ = counted, counted_without_transformers
nlp, count = spacy.load("pipeline"), int(sys.argv[1])
detector, start = nlp.get_pipe("amr_paraphrase_detector"), threading.Barrier(count)
assert not loads

def whole():
    doc = nlp(next(DocBin().from_disk("docs.spacy").get_docs(nlp.vocab)))
    return [doc._.amr, [x.text for x in doc._.paraphrases], [x.order for x in doc._.reorderings]]

calls = [
    whole,
    lambda: round(detector.compare("We left.", "We went away.").score, 4),
    lambda: detector.find_duplicates(["We left.", "It rains.", "We left."]),
]

def request(number):
    start.wait()
    found = {i % 3: calls[i % 3]() for i in range(number, number + 3)}  # each starts elsewhere
    return [found[i] for i in range(3)]

with ThreadPoolExecutor(count) as pool:
    print(json.dumps([list(pool.map(request, range(count))), sorted(loads)]))
"""


def first_requests(threads):
    command = [sys.executable, "-c", PROGRAM, str(threads)]
    env = os.environ | {CACHE_VARIABLE: f"cache-{threads}"}  # Each run makes its own export.
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_six_threads_get_what_one_gets_and_load_no_more_and_no_kernels(released):
    (alone,), loaded_alone = first_requests(1)
    answers, loaded = first_requests(6)
    assert answers == [alone] * 6 and loaded == loaded_alone
    assert len({name for name, _ in loaded}) == 3 and not any(kernels for _, kernels in loaded)


FIRST_PARAPHRASES = """
import json, sys, threading
from concurrent.futures import ThreadPoolExecutor
import spacy
from spacy_paraphrase.detection import deberta
from spacy_paraphrase.reap import loading

loads, load, build = [], deberta.build_model, loading._build_t5
deberta.build_model = lambda *args, **more: loads.append("checker") or load(*args, **more)
loading._build_t5 = lambda *args: loads.append("writer") or build(*args)
nlp, start = spacy.load("en_core_web_sm"), threading.Barrier(2)
paraphraser = nlp.create_pipe("reap_paraphraser", config=json.loads(sys.argv[1]))

def request(doc):
    start.wait()
    return [[x.text, x.score] for x in paraphraser.paraphrase(doc)]

with ThreadPoolExecutor(2) as pool:
    print(json.dumps([list(pool.map(request, [*nlp.pipe(sys.argv[2:])])), sorted(loads)]))
"""


def test_two_threads_first_paraphrases_load_each_model_once(taught, tiny_checks, tiny_nlp):
    command = [sys.executable, "-c", FIRST_PARAPHRASES, json.dumps(taught | tiny_checks)]
    done = subprocess.run([*command, RAIN, PORTER], capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    wanted = [[[p.text, p.score] for p in tiny_nlp(x)._.paraphrases] for x in (RAIN, PORTER)]
    loads = ["checker", "checker", "writer"]
    assert json.loads(done.stdout) == [wanted, loads] and all(wanted)
