"""The real benepar, on tiny parsers that are trained here on a few model-written trees."""

import io
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import spacy
import srsly
import torch
from spacy.tokens import Doc, DocBin

from benchmarks.brackets import read_gold
from spacy_paraphrase import ModelUnavailableError, ParaphraseWarning, SettingError
from spacy_paraphrase.cli.options import load_pipeline
from spacy_paraphrase.components.targets import get_target
from spacy_paraphrase.components.trees import best_constituents
from spacy_paraphrase.runtime.hub import quiet_loading
from spacy_paraphrase.sow.search import OrderSearch, shipped_network
from spacy_paraphrase.syntax import chart_parser
from spacy_paraphrase.syntax.projection import project_dependencies, reshape
from spacy_paraphrase.training.corpora.mix import Mix, Source
from spacy_paraphrase.training.corpora.prepared import create_reader
from spacy_paraphrase.training.prepare.paraphrases import prepare

# The first two have the phrase "the letter on Monday". spaCy attaches "on Monday" to "sent"
# in the first, so a result shows which parser it comes from.
TREES = [
    "(S (NP (PRP She)) (VP (VBD sent) (NP (NP (DT the) (NN letter)) (PP (IN on) (NP (NNP Monday))))) (. .))",  # noqa: E501
    "(S (NP (NP (DT The) (NN letter)) (PP (IN on) (NP (NNP Monday)))) (VP (VBD was) (VP (VBN sent) (PP (IN by) (NP (PRP her))))) (. .))",  # noqa: E501
    "(S (NP (PRP We)) (VP (VBD left) (SBAR (IN because) (S (NP (PRP it)) (VP (VBD rained))))) (. .))",  # noqa: E501
    "(S (VP (VB Call) (NP (PRP me))) (. .))",
]
TEXT, PASSIVE = "She sent the letter on Monday.", "The letter on Monday was sent by her."
SHAPED = "(S (S She (VP sent (NP (NP the letter) (PP on Monday)))) .)"
WORDS = 28  # the most that the tiny parsers take
SETTINGS = {
    **dict.fromkeys(["morpho_emb_dropout", "relu_dropout", "residual_dropout"], 0.0),
    **dict.fromkeys(["attention_dropout", "char_lstm_input_dropout"], 0.0),
    **dict.fromkeys(["d_model", "d_ff", "d_label_hidden", "d_tag_hidden"], 64),
    **dict.fromkeys(["use_encoder", "predict_tags", "force_root_constituent"], True),
    **{"num_layers": 1, "num_heads": 2, "d_kv": 16, "d_char_emb": 16, "tag_loss_scale": 5.0},
    "encoder_max_len": WORDS + 2,
}


def new_parser(base=None, steps=0):
    """benepar's network, on the transformer in `base` or else on characters."""
    from benepar import char_lstm, decode_chart, nkutil, parse_chart
    from nltk import Tree
    from torch_struct import TreeCRF
    from transformers import PreTrainedTokenizerBase

    trees = [Tree.fromstring(f"(TOP {tree})") for tree in TREES]
    examples = [
        SimpleNamespace(
            words=tree.leaves(),
            space_after=[word != "." for word in tree.leaves()[1:]] + [False],
            tree=tree,
            pos=tree.pos,
        )
        for tree in trees
    ]
    tags = sorted({tag for tree in trees for _, tag in tree.pos()})
    kind = {"use_chars_lstm": not base, "use_pretrained": bool(base), "pretrained_model": str(base)}
    with pytest.MonkeyPatch.context() as patch, torch.random.fork_rng(), quiet_loading():
        # What benepar was written for. The code under test must do without.
        old = ("build_inputs_with_special_tokens", lambda self, ids: [*ids, self.eos_token_id])
        patch.setattr(PreTrainedTokenizerBase, *old, raising=False)
        patch.setattr(TreeCRF, "arg_constraints", {})
        torch.manual_seed(0)
        network = parse_chart.ChartParser(
            {tag: i for i, tag in enumerate(tags)},
            decode_chart.ChartDecoder.build_vocab(trees),
            char_lstm.RetokenizerForCharLSTM.build_vocab([e.words for e in examples]),
            nkutil.HParams(**SETTINGS, **kind),
        )
        optimizer = torch.optim.Adam(network.parameters(), lr=3e-3)
        ((_, batch),) = network.encode_and_collate_subbatches(examples, 1000)
        for _ in range(steps):
            optimizer.zero_grad()
            network.compute_loss(batch).backward()
            optimizer.step()
    return network


def save_checkpoint(network, path):
    torch.save({"config": network.config, "state_dict": network.state_dict()}, path)
    return path


@pytest.fixture(scope="module")
def t5(tmp_path_factory):
    """A small random T5 whose tokenizer is a bare SentencePiece model."""
    from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
    from transformers import T5Config, T5Model

    folder, pieces = tmp_path_factory.mktemp("t5"), io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter([TEXT, PASSIVE, "We left because it rained.", "Call me."]),
        model_writer=pieces,
        **{"vocab_size": 60, "hard_vocab_limit": False, "minloglevel": 2, "num_threads": 1},
        **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1},
    )
    (folder / "spiece.model").write_bytes(pieces.getvalue())
    srsly.write_json(folder / "tokenizer_config.json", {"model_max_length": 128, "extra_ids": 0})
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    sizes["vocab_size"] = len(SentencePieceProcessor(model_proto=pieces.getvalue()))
    with torch.random.fork_rng(), quiet_loading():
        torch.manual_seed(0)
        T5Model(T5Config(dropout_rate=0.0, **sizes)).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def network(t5):
    return new_parser(t5, steps=80)


@pytest.fixture(scope="module")
def model(t5, network, tmp_path_factory):
    """A folder as benepar exports one."""
    folder = tmp_path_factory.mktemp("models") / "models" / "benepar_tiny"
    shutil.copytree(t5, folder, ignore=shutil.ignore_patterns("*.safetensors"))
    config = srsly.read_json(folder / "config.json") | {"benepar": network.config}
    (folder / "config.json").write_text(json.dumps(config))
    torch.save(network.state_dict(), folder / "benepar_model.bin")
    return folder


@pytest.fixture(scope="module")
def nlp(model):
    pipeline = spacy.load("en_core_web_sm")
    pipeline.add_pipe("benepar", config={"model": str(model)})
    pipeline.add_pipe("reorder_sow")
    return pipeline


def alone(model, language="en", **settings):
    pipeline = spacy.blank(language)
    pipeline.add_pipe("sentencizer")
    pipeline.add_pipe("benepar", config={"model": str(model), **settings})
    return pipeline


def shown(doc):
    return [sentence._.parse_string for sentence in doc.sents]


@pytest.fixture(scope="module")
def orders(parser):
    """SOW's orders for TEXT: on the tree that benepar has learned, and on the projection."""
    sentence = parser(TEXT)[:]
    tree = reshape(sentence, read_gold(TREES[0]).brackets)
    assert tree.bracketed(sentence) == SHAPED
    (learned,), (projected,) = (
        OrderSearch(shipped_network(), parser=source)([sentence])
        for source in (lambda _: tree, project_dependencies)
    )
    assert [found.order for found in learned] != [found.order for found in projected]
    return SimpleNamespace(learned=learned, projected=projected)


def test_benepar_s_attributes_give_the_trees_that_it_learned(nlp):
    doc = nlp(f"{TEXT} We left because it rained.")
    assert shown(doc) == [TREES[0], TREES[2]]
    assert [child.text for child in doc[2:6]._.children] == ["the letter", "on Monday"]
    assert (doc[2:6]._.labels, doc[0]._.labels) == (("NP",), ("NP",))
    assert doc[3]._.parent.text == "the letter"


def test_sow_moves_benepar_s_phrases(nlp, orders):
    assert nlp(TEXT)._.reorderings == orders.learned
    with nlp.select_pipes(disable="benepar"):
        assert nlp(TEXT)._.reorderings == orders.projected


def test_sow_asks_benepar_for_a_doc_that_has_no_trees_yet(nlp, parser, orders):
    assert nlp.get_pipe("reorder_sow")(parser(TEXT))._.reorderings == orders.learned


def test_the_projection_can_be_chosen_all_the_same(nlp, orders):
    config = {"constituents": {"@misc": "spacy_paraphrase.DependencyConstituents.v1"}}
    sow = nlp.create_pipe("reorder_sow", config=config)
    assert sow(nlp(TEXT))._.reorderings == orders.projected


def test_the_paraphraser_s_own_search_uses_benepar(nlp, parser, orders):
    def found(pipeline):
        planner = pipeline.create_pipe("reap_paraphraser").planner()
        return planner.search([parser(TEXT)[:]])[0]

    assert (found(nlp), found(parser)) == (orders.learned, orders.projected)


@pytest.mark.parametrize(
    "text",
    [
        "She sent  the letter\non Monday.",
        "\n She sent the\xa0letter on Monday.\n\n",
        "She sent the letter \u200b on Monday.",
    ],
)
def test_whitespace_changes_no_phrase(model, text):
    def phrases(doc):
        spans = next(doc.sents)._.constituents
        return [(s._.labels, [t.text for t in s if t.is_alpha]) for s in spans if s._.labels]

    pipeline = alone(model)
    assert phrases(pipeline(text)) == phrases(pipeline(TEXT))


@pytest.mark.parametrize("text", ["", " ", "\n\n", "Hi", "- Call  me.\n- Ask 😀 </s> (now)\x00."])
def test_odd_texts_are_parsed(nlp, text):
    doc = nlp(text)
    assert all(shown(doc))
    assert all(sorted(r.order) == list(range(len(doc))) for r in doc._.reorderings)


@pytest.mark.parametrize("long", ["We left" + " it" * (WORDS - 2), "We left " + "letter" * 150])
def test_a_sentence_that_is_too_long_gets_the_projection_and_the_rest_go_on(nlp, long):
    words = [*long.split(), ".", *TEXT[:-1].split(), "."]
    starts = [i in (0, len(words) - 7) for i in range(len(words))]
    with pytest.warns(ParaphraseWarning, match="We left.*too long") as caught:
        doc = nlp(Doc(nlp.vocab, words, sent_starts=starts))
    first, second = doc.sents
    assert len(caught) == 1
    assert best_constituents(first).brackets() == project_dependencies(first).brackets()
    assert second._.parse_string == TREES[0]


def test_trees_survive_saving_joining_and_cutting(nlp, orders):
    doc = nlp(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    joined = Doc.from_docs([nlp("We left because it rained."), doc])
    copies = [
        Doc(nlp.vocab).from_bytes(doc.to_bytes()),
        *DocBin().from_bytes(stored).get_docs(nlp.vocab),
        pickle.loads(pickle.dumps(doc)),
        joined[6:].as_doc(copy_user_data=True),
    ]
    sow = spacy.blank("en").add_pipe("reorder_sow")
    for copy in copies:
        assert shown(copy) == TREES[:1]
        assert sow(copy)._.reorderings == orders.learned
    assert shown(joined) == [TREES[2], TREES[0]]


def test_trees_survive_merged_tokens(nlp):
    doc = nlp(TEXT)
    assert shown(doc) == TREES[:1]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
    assert "(NP (NP (NN the letter)) (PP" in shown(doc)[0]


def test_workers_and_pickled_pipelines_give_the_same(nlp, model):
    texts = [TEXT, "We left  because it rained."]
    wanted = [(shown(doc), doc._.reorderings) for doc in map(nlp, texts)]
    docs = nlp.pipe(texts, n_process=2, batch_size=1)
    assert [(shown(doc), doc._.reorderings) for doc in docs] == wanted
    pipeline = alone(model)
    pipeline.add_pipe("reorder_sow")
    assert shown(pickle.loads(pickle.dumps(pipeline))(TEXT, disable=["reorder_sow"])) == TREES[:1]


def test_mining_uses_the_trees_of_a_saved_pipeline(nlp, parser, tmp_path):
    others = [["We left because it rained.", "Because it rained, we left."]]
    others += [["Call me when you land.", "When you land, call me."]]
    rows = [{"texts": texts} for texts in [[TEXT, PASSIVE], *others]]
    srsly.write_jsonl(tmp_path / "pairs.jsonl", rows)
    mix = Mix([Source("pairs.jsonl", both_ways=True)], [], [])
    nlp.to_disk(tmp_path / "pipeline")
    saved = load_pipeline(str(tmp_path / "pipeline"))

    def moved(pipeline, **settings):
        prepare(tmp_path, tmp_path / "corpus", mix, pipeline, log=len, **settings)
        files = sorted(tmp_path.glob("corpus/*.spacy"))
        docs = [example.y for file in files for example in create_reader(file)(parser)]
        pairs = [(doc, rewrite.pair) for doc in docs for rewrite in get_target(doc).rewrites]
        return {doc[pair.second.start : pair.second.end].text for doc, pair in pairs}

    fresh = moved(saved, cache=tmp_path / "cache")
    assert "the letter on Monday" in fresh - moved(parser)
    assert moved(saved, cache=tmp_path / "cache") == fresh


def test_a_checkpoint_and_a_downloaded_name_load(network, model, tmp_path, monkeypatch):
    state = torch.get_rng_state()
    assert shown(alone(save_checkpoint(network, tmp_path / "run.pt"))(TEXT)) == TREES[:1]
    monkeypatch.setattr("nltk.data.path", [str(model.parents[1])])
    assert shown(alone("benepar_tiny")(TEXT)) == TREES[:1]
    assert torch.equal(state, torch.get_rng_state())


def test_the_tagger_can_be_turned_off(model):
    assert [alone(model, disable_tagger=off)(TEXT)[1].tag_ for off in (False, True)] == ["VBD", ""]


def test_other_languages_keep_benepar_s_own_component(model, tmp_path):
    path = save_checkpoint(new_parser(), tmp_path / "characters.pt")
    ours, theirs = alone(path), alone(path, "de")
    assert type(theirs.get_pipe("benepar")).__name__ == "BeneparComponent"
    assert shown(Doc(theirs.vocab).from_bytes(theirs(TEXT).to_bytes())) == shown(ours(TEXT))


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("in_folder", [True, False])
def test_pickled_objects_are_refused(model, tmp_path, monkeypatch, in_folder):
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")
    file = shutil.copytree(model, tmp_path / "copy") / "benepar_model.bin"
    torch.save({"config": Touch(tmp_path / "ran")}, file)
    with pytest.raises(ModelUnavailableError, match="could run code"):
        alone(file.parent if in_folder else file)
    assert not (tmp_path / "ran").exists()


def test_a_model_s_own_code_is_refused(model, tmp_path):
    folder = shutil.copytree(model, tmp_path / "copy")
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    own = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    srsly.write_json(folder / "config.json", srsly.read_json(folder / "config.json") | own)
    with pytest.raises(ModelUnavailableError, match="custom code"):
        alone(folder)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("file", ["benepar_model.bin", "config.json", "spiece.model"])
@pytest.mark.parametrize("harm", [Path.unlink, lambda p: p.write_bytes(p.read_bytes()[:99])])
def test_a_damaged_model_is_named(model, tmp_path, file, harm):
    harm(shutil.copytree(model, tmp_path / "copy") / file)
    with pytest.raises(ModelUnavailableError, match="copy.*again"):
        alone(tmp_path / "copy")


def test_what_is_missing_is_named(model, monkeypatch):
    with pytest.raises(ModelUnavailableError, match="benepar.download"):
        alone("benepar_absent")
    with pytest.raises(SettingError, match="after a parser"):
        alone(model)(TEXT, disable=["sentencizer"])
    monkeypatch.setitem(sys.modules, "benepar.integrations.downloader", None)
    with pytest.raises(ModelUnavailableError, match=r"spacy-paraphrase\[benepar\]"):
        alone(model)


def test_the_component_needs_no_import_and_benepar_is_imported_on_use():
    program = """
import sys, spacy
nlp = spacy.blank("en")
print(nlp.has_factory("benepar"), "benepar" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True False\n"


def test_no_kernels_are_fetched_for_a_folder_or_a_checkpoint(model, network, tmp_path, no_kernels):
    for path in (model, save_checkpoint(network, tmp_path / "parser.pt")):
        no_kernels(
            spacy.blank("en").add_pipe("benepar", config={"model": str(path)}).parser.network
        )


def test_a_bert_s_special_tokens_stand_for_the_sentence_s_edges(tiny_bert):
    retokenizer = chart_parser._retokenizer(str(tiny_bert))
    encoded = retokenizer(["Call", "me"], [True, False])
    edges = [encoded["input_ids"][encoded["words_from_tokens"][i]] for i in (0, -1)]
    assert retokenizer.tokenizer.convert_ids_to_tokens(edges) == ["[CLS]", "[SEP]"]
