"""Call the detector's method that is named, with the JSON arguments on standard input.

It runs as a script, with the package of any release on its path.
"""

import json
import resource
import sys
import time
from dataclasses import asdict
from typing import Any

import spacy


def main() -> None:
    nlp = spacy.load("en_core_web_sm")
    detector: Any = nlp.add_pipe("amr_paraphrase_detector", config={"threads": 1})
    detector.match(["Is loading timed?"], ["Is the loading timed?", "Was loading timed?"])
    arguments, start = json.load(sys.stdin), time.process_time()
    result = getattr(detector, sys.argv[1])(*arguments)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(
        json.dumps({"result": result, "seconds": seconds, "gigabytes": gigabytes}, default=asdict)
    )


if __name__ == "__main__":
    main()
