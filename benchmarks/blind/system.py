"""Paraphrase the JSON job on standard input, and print the outputs with the time and memory.

It runs as a script, with the package of any release on its path.
"""

import json
import resource
import sys
import time
from dataclasses import asdict

import spacy


def main() -> None:
    job = json.load(sys.stdin)
    nlp = spacy.load("en_core_web_sm")
    paraphraser = nlp.add_pipe("reap_paraphraser", config={"threads": 1, **job["config"]})
    nlp("The first call loads the models, so it is not timed.")
    start = time.process_time()
    docs = list(nlp.pipe(job["texts"], disable=["reap_paraphraser"]))
    if job["random_orders"]:
        from spacy_paraphrase.pipeline.extensions import store_reorderings
        from spacy_paraphrase.training.baselines import random_orders

        for doc in docs:
            store_reorderings(doc[:], random_orders(doc[:]))
    docs = list(paraphraser.pipe(docs, batch_size=len(docs)))  # type: ignore[attr-defined]
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    outputs = [[asdict(paraphrase) for paraphrase in doc._.paraphrases] for doc in docs]
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    json.dump({"outputs": outputs, "seconds": seconds, "megabytes": megabytes}, sys.stdout)


if __name__ == "__main__":
    main()
