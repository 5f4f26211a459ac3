"""Why a text has the paraphrases it has, and why an output was dropped.

Users see these strings as a `ParaphraseStatus`'s `code` and as the keys of its `dropped`, and Docs
store them, so none may be renamed.
"""

from typing import Literal

# Why a sentence is left alone, before anything is written for it.
SkipReason = Literal[
    "too_long", "not_english", "not_a_sentence", "front_not_found", "not_applicable"
]

Status = Literal["ok", "too_few", "empty", "not_processed", "not_needed", SkipReason]

# What became of a sentence of a page.
PageStatus = Literal["reworded", "no_safe_rewrite", "fragment", "markup", Status]

Reason = Literal[
    # The filters give these.
    "cut_off",
    "protected_changed",
    "copy",
    "length_changed",
    "literal_changed",
    "quotes_changed",
    "number_changed",
    "negation_changed",
    "name_lost",
    "name_added",
    "repetition",
    "wrong_article",
    "mood_changed",
    "not_fronted",
    "construction_missing",
    "near_copy",
    "content_dropped",
    "relation_reversed",
    "roles_swapped",
    "order_ignored",
    "duplicate",
    # The verifier and the judge give these.
    "low_quality",
    "meaning_changed",
    # A data set gives these.
    "in_data_set",
    "other_class",
    # A page gives these.
    "markup_changed",
    "opening_changed",
    "term_changed",
    "reference_changed",
    "voice_changed",
    "order_changed",
    # This counts the sentences that stay as they are in every paraphrase of a longer text.
    "sentence_unchanged",
]
