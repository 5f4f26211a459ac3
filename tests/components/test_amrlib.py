"""The real amrlib, on a tiny model that has memorised one graph and one piece of nonsense."""

import json
import shutil
import subprocess
import sys

import amrlib
import pytest
import spacy
import torch
from safetensors.torch import load_file
from transformers import BartConfig, BartForConditionalGeneration, BartTokenizer

from spacy_paraphrase import ModelUnavailableError
from spacy_paraphrase.amr import smatch
from spacy_paraphrase.runtime.hub import quiet_loading

KNOWN, FAILING = "The cat sleeps.", "Birds sing."
LESSONS = {KNOWN: "( nap-01 :ARG0 ( cat ) )", FAILING: ") )"}
GRAPH = "(n / nap-01 :ARG0 (c / cat))"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("amrlib")
    letters = sorted(set("".join([*LESSONS, *LESSONS.values()]).replace(" ", "Ġ")))
    vocabulary = {x: i for i, x in enumerate(["<s>", "<pad>", "</s>", "<unk>", "<mask>", *letters])}
    tokenizer = BartTokenizer(vocab=vocabulary, merges=[])
    task = {"model_name_or_path": str(path), "max_in_len": 30, "max_out_len": 40}
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    config = BartConfig(
        vocab_size=len(vocabulary),
        d_model=48,
        dropout=0.0,
        task_specific_params={"parse_amr": task},
        **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
    )
    batch = tokenizer(
        list(LESSONS), text_target=list(LESSONS.values()), padding=True, return_tensors="pt"
    )
    with torch.random.fork_rng(), quiet_loading():
        torch.manual_seed(0)
        model = BartForConditionalGeneration(config)
        optimizer = torch.optim.Adam(model.parameters(), 3e-3)
        for _ in range(250):
            optimizer.zero_grad()
            model(**batch).loss.backward()
            optimizer.step()
        model.save_pretrained(path)
    tokenizer.save_pretrained(path)
    # The published models keep BART's settings for summaries in their config.
    (path / "generation_config.json").unlink()
    saved = json.loads((path / "config.json").read_text())
    (path / "config.json").write_text(json.dumps({**saved, "num_beams": 4, "early_stopping": True}))
    meta = {"inference_module": ".parse_xfm.inference", "inference_class": "Inference"}
    (path / "amrlib_meta.json").write_text(json.dumps({**meta, "model_fn": None}))
    return path


def pipeline(folder):
    nlp = spacy.blank("en")
    nlp.add_pipe("amr_parser", config={"amrlib_model": str(folder), "amrlib_beams": 1})
    return nlp


def test_amrlib_parses_and_its_failures_fall_back(folder):
    too_long = "The cat sleeps in the hall, and the cat sleeps in the attic."
    known, failed, cut = pipeline(folder).pipe([KNOWN, FAILING, too_long])
    assert [doc._.amr_status.code for doc in (known, failed, cut)] == ["ok", "fallback", "fallback"]
    assert smatch(known._.amr, GRAPH).f1 == 1
    assert known._.amr_alignments["c"] == [1]
    assert "sing-01" in failed._.amr and "attic" in cut._.amr


def test_amrlibs_own_extension_works_beside_ours(folder, monkeypatch):
    monkeypatch.setattr(amrlib, "stog_model", None)
    amrlib.setup_spacy_extension()
    amrlib.load_stog_model(str(folder), num_beams=1)
    sentence = pipeline(folder)(KNOWN)[:]
    assert smatch(sentence._.to_amr()[0], sentence._.amr).f1 == 1


def test_the_back_end_survives_saving_and_workers(folder, tmp_path):
    pipeline(folder).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    graphs = [nlp(KNOWN)._.amr, *(doc._.amr for doc in nlp.pipe([KNOWN] * 2, n_process=2))]
    assert [smatch(graph, GRAPH).f1 for graph in graphs] == [1, 1, 1]


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", None, "no config.json. Unpack"),
        ("config.json", "{}", "Cannot load.*get the model again"),
        ("model.safetensors", None, "loads no pickles.*convert it once"),
        ("model.safetensors", "damaged", "Cannot load.*get the model again"),
    ],
)
def test_a_bad_folder_names_the_remedy(folder, tmp_path, file, content, message):
    path = shutil.copytree(folder, tmp_path / "copy") / file
    path.write_text(content) if content else path.unlink()
    with pytest.raises(ModelUnavailableError, match=message):
        pipeline(path.parent)(KNOWN)


def test_a_missing_amrlib_names_the_extra(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "amrlib.models.parse_xfm.inference", None)
    with pytest.raises(ModelUnavailableError, match=r"spacy-paraphrase\[amrlib\]"):
        pipeline(folder)(KNOWN)


def test_the_conversion_that_the_error_gives_works(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    torch.save(load_file(copy / "model.safetensors"), copy / "pytorch_model.bin")
    (copy / "model.safetensors").unlink()
    with pytest.raises(ModelUnavailableError) as caught:
        pipeline(copy)(KNOWN)
    subprocess.run([sys.executable, "-c", str(caught.value).split('"')[1], copy], check=True)
    assert smatch(pipeline(copy)(KNOWN)._.amr, GRAPH).f1 == 1


def test_amrlibs_model_fetches_no_kernels(folder, no_kernels):
    no_kernels(pipeline(folder).get_pipe("amr_parser").amrlib._inference.model)
