"""project.yml, the catalogue, the mix, the benchmarks and the docs name the same corpora."""

import re
from pathlib import Path

from weasel.cli.assets import convert_asset_url
from weasel.util import load_project_config

from benchmarks.data import SETS
from spacy_paraphrase.training.conversion import paranmt
from spacy_paraphrase.training.conversion.catalogue import CORPORA, SET_ASIDE
from spacy_paraphrase.training.conversion.reader import read_assets
from spacy_paraphrase.training.conversion.run import matches
from spacy_paraphrase.training.corpora.mix import Mix

ROOT = Path(__file__).parents[3]
FILES = {file for corpus in CORPORA.values() for file in corpus.files}


def test_every_asset_is_pinned_and_belongs_to_a_corpus():
    declared = load_project_config(ROOT)["assets"]
    found = read_assets(ROOT / "project.yml", CORPORA)
    assert list(found) == list(CORPORA)
    assert len({asset["dest"] for asset in declared}) == sum(map(len, found.values()))
    for asset in declared:
        assert re.fullmatch(r"https://.+/[0-9a-f]{40}(/.+)?", asset["url"])
        assert convert_asset_url(asset["url"]) == asset["url"]
        assert re.fullmatch(r"([0-9a-f]{32}){1,2}", asset.get("checksum") or asset["sha256"])


def test_the_declared_assets_give_the_catalogues_files(converted):
    assert set(converted.files) == set(converted.entries)
    assert set(converted.written()) == {*FILES, *SET_ASIDE.values(), "conversion.json"}


def test_the_mix_and_the_benchmarks_find_their_files():
    mix = Mix.read(ROOT / "configs/mix.yml")
    entries = [*mix.sources, *mix.graphs, *mix.labelled]
    read = [entry.files for entry in entries] + mix.plain_text + mix.rewritten + mix.lexicons
    patterns = [pattern for pattern in read if "/" in pattern] + [t.files for t in mix.held_out]
    for sets in SETS.values():
        patterns += [f"pairs/{name}.jsonl.gz" for names in sets.values() for name in names]
    assert [p for p in patterns if not any(matches(f, p) for f in [*FILES, paranmt.FILE])] == []
    assert not any(matches(file, pattern) for file in SET_ASIDE.values() for pattern in read)


def test_every_corpus_is_documented():
    page = (ROOT / "docs/data.md").read_text(encoding="utf-8")
    assert [name for name in CORPORA if f"| `{name}` |" not in page] == []
