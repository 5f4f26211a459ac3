"""`make demo`: paraphrase the text in DEMO_TEXT, or a few sentences of different kinds."""

import os
import sys

from spacy_paraphrase.cli import main

SENTENCES = [
    "If it keeps raining, I will stay at home.",
    "The committee rejected the proposal because it was too expensive.",
    "How can I change the delivery address after I have placed an order?",
    "Book a table for 4 at {restaurant} on Friday evening.",
    "Researchers in Kraków discovered a new species of beetle last spring.",
]

if __name__ == "__main__":
    text = os.environ.get("DEMO_TEXT")
    sys.argv[1:] = ["generate", "--", *([text] if text else SENTENCES)]
    main()
