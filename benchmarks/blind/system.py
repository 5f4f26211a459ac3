"""Paraphrase the JSON job on standard input, and print the outputs with the time and memory.

It runs as a script, with the package of any release on its path.
"""

import json
import resource
import sys
import time
from dataclasses import asdict
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc


def _in_one_order(nlp: Language, paraphraser: Any, doc: Doc, orders: str) -> list:
    """Return REAP's unchecked output for the first of SOW's orders, or of random ones."""
    from spacy_paraphrase.paraphrase.plan import varied_orders
    from spacy_paraphrase.paraphrase.sentences import find_sentences
    from spacy_paraphrase.training.evaluation.trials import random_orders

    is_random = orders == "random"
    proposed = (
        random_orders(doc[:]) if is_random else nlp.get_pipe("reorder_sow")(doc)._.reorderings
    )
    for order in varied_orders(find_sentences(doc[:], (), [doc[:]])[0], proposed):
        return paraphraser.paraphrase(doc, order=order, n=1, novelty="low", check=False)
    return []


def main() -> None:
    job = json.load(sys.stdin)
    nlp = spacy.load("en_core_web_sm")
    paraphraser = nlp.add_pipe("reap_paraphraser", config={"threads": 1, **job["config"]})
    nlp("The first call loads the models, so it is not timed.")
    if job["orders"]:
        nlp.add_pipe("reorder_sow")
    start = time.process_time()
    docs = list(nlp.pipe(job["texts"], disable=["reap_paraphraser"]))
    if job["orders"]:
        found = [_in_one_order(nlp, paraphraser, doc, job["orders"]) for doc in docs]
    else:
        docs = list(paraphraser.pipe(docs, batch_size=len(docs)))  # type: ignore[attr-defined]
        found = [doc._.paraphrases for doc in docs]
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    outputs = [[asdict(paraphrase) for paraphrase in own] for own in found]
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    json.dump({"outputs": outputs, "seconds": seconds, "megabytes": megabytes}, sys.stdout)


if __name__ == "__main__":
    main()
