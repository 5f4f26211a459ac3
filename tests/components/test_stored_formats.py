"""Results as format 1 stores them. Every later release must read these literals unchanged."""

import pytest
import spacy
from spacy.tokens import Doc

from spacy_paraphrase import (
    DataError,
    Difference,
    Paraphrase,
    ParaphraseStatus,
    Reordering,
    Verdict,
)

PARAPHRASE = {"text": "Go we", "score": 0.5, "order": (1, 0), "compliance": 1.0, "meaning": None}
FORMAT_1 = {
    "reorderings": {"results": ({"order": (1, 0), "score": -0.5, "rules": ("a rule",)},)},
    "paraphrases": {
        "results": (PARAPHRASE,),
        "status": {"code": "too_few", "requested": 2, "returned": 1, "dropped": {"copy": 3}},
    },
    "amr": {"text": "(g / go-02 :ARG0 (w / we))", "offsets": {"g": (3,), "w": (0,)}, "code": "ok"},
    "paraphrase_verdict": {
        "score": 0.25,
        "is_paraphrase": False,
        "smatch": 0.5,
        "status": "ok",
        "differences": ({"kind": "content", "message": "Why.", "first": (0, 2), "second": None},),
    },
}


def stored_doc(version):
    doc = spacy.blank("en")("We go")
    for name, entry in FORMAT_1.items():
        key = ("._.", f"spacy_paraphrase.{name}", 0, None)
        doc.user_data[key] = {"version": version, "characters": 5, **entry}
    return doc


def test_format_1_opens_whole():
    doc = stored_doc(1)
    assert doc._.reorderings == [Reordering([1, 0], -0.5, ["a rule"])]
    assert doc._.paraphrases == [Paraphrase("Go we", 0.5, [1, 0], 1.0)]
    assert doc._.paraphrase_status == ParaphraseStatus("too_few", 2, 1, {"copy": 3})
    assert (doc._.amr, doc._.amr_alignments) == (FORMAT_1["amr"]["text"], {"g": [1], "w": [0]})
    difference = Difference("content", "Why.", (0, 2), None)
    assert doc._.paraphrase_verdict == Verdict(0.25, False, 0.5, "ok", [difference])


@pytest.mark.parametrize("name", FORMAT_1)
def test_a_later_format_asks_for_an_upgrade(name):
    with pytest.raises(DataError, match="format 99.*--upgrade"):
        stored_doc(99)._.get(name)


def test_only_paraphrases_are_stored_in_format_2_and_they_keep_their_kind(fakes, nlp):
    doc = nlp("We left because it rained.")
    versions = {key[1]: entry["version"] for key, entry in doc.user_data.items()}
    assert versions == {"spacy_paraphrase.reorderings": 1, "spacy_paraphrase.paraphrases": 2}
    copy = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert copy._.paraphrases == doc._.paraphrases and all(p.kind for p in copy._.paraphrases)
