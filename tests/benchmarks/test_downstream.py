import random

import spacy
from spacy.tokens import Span

from benchmarks.candidate_cache import CandidateCache
from benchmarks.downstream import TASKS, few_shots, noisy, split_docs, summary, train_and_score


def gold(text, start, intent):
    doc = spacy.blank("en")(text)
    doc.set_ents([Span(doc, start, start + 2, "CITY")])
    doc.cats = {name: float(name == intent) for name in ("fly", "rain")}
    return doc


def test_noise_changes_the_words_and_keeps_the_labels():
    doc, rng = gold("please fly me to New York now", 4, "fly"), random.Random(0)
    for copy in (noisy(doc, rng) for _ in range(20)):
        assert copy.text.split() != doc.text.split()
        assert ([ent.text for ent in copy.ents], copy.cats) == (["New York"], doc.cats)


def test_each_task_can_learn_its_examples(fakes):
    docs = [gold("fly me to New York", 3, "fly"), gold("is San Jose wet today", 1, "rain")]
    for task in TASKS.values():
        assert train_and_score(task._replace(updates=30, batch=2), docs, docs, 0) == 100


def test_the_development_split_shares_no_text_with_the_examples_or_the_test_set():
    docs = [gold(f"go to New York {n}", 2, ("fly", "rain")[n % 2]) for n in range(40)]
    pool, scored = split_docs(docs, docs[:8], "dev", 0)
    assert (len(pool), len(scored)) == (24, 8) and {*pool, *scored} == {*docs[8:]}
    assert few_shots(pool, 3, 0)[:4] == few_shots(pool, 2, 0) != few_shots(pool, 2, 1)


def test_the_summary_gives_the_worst_seed():
    line = summary({"none": [50, 60], "ours": [56, 58]})
    assert line == "none 55.0 ± 7.1 | ours 57.0 ± 1.4 | over none +2.0 (least -2.0)"


def test_candidates_are_written_once_for_the_same_settings(fakes, paraphraser, tmp_path):
    def read(doc, n):
        (found,) = CandidateCache(paraphraser, tmp_path, n=n)([doc])
        return [(x.text, x.score, x.value.ents[0].text, x.value.cats) for x in found]

    first = read(doc := gold("please fly me to New York now", 4, "fly"), 2)
    assert first and first[0][2:] == ("New York", doc.cats)
    fakes.writer.calls.clear()
    assert read(doc, 2) == first and not fakes.writer.calls
    assert read(doc, 1) and fakes.writer.calls
