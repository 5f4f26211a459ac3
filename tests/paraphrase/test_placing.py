from hypothesis import given
from hypothesis import strategies as st

from spacy_paraphrase.paraphrase.placing import Placed, place
from spacy_paraphrase.paraphrase.protection import Anchor

WORDS = st.lists(st.sampled_from("to from Oslo oslo Bo the a.b (x) é".split()), min_size=1)


def test_repeats_are_told_apart_by_their_neighbours():
    anchors = [Anchor(9, 13), Anchor(17, 21)]
    assert place("Fly from York to York", anchors, "To York fly from York").starts == [17, 3]


def test_an_anchor_that_is_lost_or_doubled_is_returned():
    for text in ("Fly there", "To York fly to York", "Fly to Yorkshire"):
        assert place("Fly to York", [Anchor(7, 11)], text) == Anchor(7, 11)


@given(WORDS, st.randoms(use_true_random=False))
def test_whatever_is_placed_is_the_sources_text(words, rng):
    source, anchors, start = " ".join(words), [], 0
    for word in words:
        anchors += [Anchor(start, start + len(word))] * (rng.random() < 0.4)
        start += len(word) + 1
    found = place(source, anchors, " ".join(rng.sample(words, len(words))))
    if isinstance(found, Placed):
        assert len(set(found.starts)) == len(anchors)
        for anchor, start in zip(anchors, found.starts, strict=True):
            assert found.text[start:].startswith(source[anchor.start : anchor.end])
    else:
        assert found in anchors
