from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_paraphrase.generation.candidates import Draft
from spacy_paraphrase.generation.edits import Editor, apart
from spacy_paraphrase.generation.mixing import Mixer
from spacy_paraphrase.generation.planning import Request
from spacy_paraphrase.generation.selection import NEAR, likeness
from spacy_paraphrase.models.decoders import Hypothesis

SOURCE = "The firm closed a large plant in Leeds on Friday because orders fell sharply."
MOVED = "On Friday, the firm closed a large plant in Leeds because orders fell sharply."


def singles(text):
    editor = Editor(SOURCE)
    return [editor.apply(SOURCE, [edit]) for edit in editor.edits(text)]


def draft(text, order=(0, 1)):
    return Draft(Request(list(order), "medium"), Hypothesis(text, -0.3, True))


def test_an_output_falls_into_its_edits():
    text = "The firm shut an enormous plant in Leeds on Friday since orders fell sharply."
    assert singles(text) == [
        SOURCE.replace("closed a large", "shut an enormous"),
        SOURCE.replace("because", "since"),
    ]


def test_an_edit_at_the_start_keeps_the_capitals_right():
    for source, text in permutations(["So we left.", "We left."]):
        editor = Editor(source)
        assert editor.apply(source, editor.edits(text)) == text


@pytest.mark.parametrize(
    "text", [SOURCE, MOVED, SOURCE.replace("large ", ""), SOURCE.replace("orders", "car orders")]
)
def test_moving_dropping_or_adding_content_is_no_edit(text):
    assert singles(text) == []


def test_an_edit_carries_over_to_another_order_where_it_has_a_place():
    editor = Editor(SOURCE)
    edits = list(editor.edits(SOURCE.replace("The firm", "A firm").replace("fell", "dropped")))
    assert len(edits) == 2
    assert editor.apply(MOVED, edits) == MOVED.replace("fell", "dropped")


WORDS = st.lists(st.sampled_from("the a cat dog ran sat , on it's 3.5".split()), max_size=9)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(WORDS, WORDS, WORDS)
def test_edits_add_only_the_outputs_words(source, output, base):
    editor = Editor(" ".join(source))
    edits = list(editor.edits(" ".join(output)))
    assert editor.apply(" ".join(base), []) == " ".join(base)
    for text in (source, base):
        assert set(editor.apply(" ".join(text), edits).split()) <= {*text, *output}


def edit(old, new):
    return Editor(SOURCE).replacing(SOURCE[: SOURCE.index(old)], old, new)


def mixer(allows=lambda text: True):
    return Mixer(draft(SOURCE), True, allows)


def test_an_edit_is_marked_where_it_lands_and_the_article_follows_it():
    edits = [edit("The firm", "the company"), edit("large", "enormous")]
    text, parts = Editor(SOURCE).marked(SOURCE, edits)
    assert text.startswith("The company closed an enormous plant")
    assert [text[part.start : part.stop] for part in parts] == ["The company", "enormous"]


def test_part_of_a_word_cannot_be_replaced():
    assert edit("close", "shut") is None


def test_edits_that_touch_go_into_different_groups():
    big, huge, site, sank = (
        edit(*pair.split()) for pair in ("large big", "large huge", "plant site", "fell sank")
    )
    assert apart([big, huge, site, sank], 7) == [[big, sank], [huge], [site]]
    assert apart([big, sank], 1) == [[big], [sank]]


def test_only_edits_in_doubt_are_tried_the_most_promising_first_and_each_once():
    own = mixer(lambda text: "Hull" not in text)
    own.trust(draft(SOURCE.replace("firm", "company")), 0.9)
    chances = {"firm company": 0.9, "closed opened": 0.2, "fell sank": 0.6, "Leeds Hull": 0.1}
    for pair, chance in chances.items():
        own.propose(edit(*pair.split()), chance)
    assert own.trials(1, 1) == [[edit("fell", "sank")]]
    assert own.trials(5, 7) == [[edit("closed", "opened")]]
    assert own.trials(5, 7) == []


def test_with_no_critic_only_promising_edits_are_trusted():
    own = mixer()
    for pair in ("fell sank", "fell sank", "closed opened"):
        own.propose(edit(*pair.split()), 0.5)
    own.presume(0.7)
    assert list(own.trusted) == [edit("fell", "sank")]


def test_mixtures_of_near_copies_are_no_near_copies():
    mixer = Mixer(draft(SOURCE), True, lambda text: True)
    swaps = {"firm": "company", "large": "big", "because": "since", "sharply": "steeply"}
    for old, new in swaps.items():
        assert likeness(SOURCE.replace(old, new), [SOURCE]) >= NEAR
        mixer.trust(draft(SOURCE.replace(old, new)), 0.9)
    mixer.propose(edit("closed", "opened"), 0.9)
    mixer.trust(draft(MOVED, (1, 0)), 0.9)
    found = list(mixer.mixtures(4, [], near_copies=False))
    texts = [own.output.text for own in found]
    assert len(texts) == 4 and "opened" not in " ".join(texts)
    assert all(likeness(text, [SOURCE, *texts[:i]]) < NEAR for i, text in enumerate(texts))
    assert {(x.request.moves, x.output.text[:2]) for x in found} == {(True, "On"), (False, "Th")}
