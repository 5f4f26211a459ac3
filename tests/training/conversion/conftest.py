"""A model-written miniature of every asset that project.yml declares, in its publisher's format."""

import gzip
import hashlib
import io
import json
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
import srsly

from spacy_paraphrase.cli import main

ROOT = Path(__file__).parents[3]
SPLITS = ("train", "dev", "test")


def zipped(files, top=""):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(top + name, content)
    return packed.getvalue()


def tarred(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def amr(*sentences, name="x", first=1):
    graph = "(h / hum-01\n      :ARG0 (k / kettle))"
    blocks = enumerate(sentences, first)
    return "".join(f"# ::id {name}.{i} ::date 2020\n# ::snt {s}\n{graph}\n\n" for i, s in blocks)


def turn(text, city=None):
    start = text.find(city or text)
    spans = [{"slot": "city", "start": start, "exclusive_end": start + len(city)}] if city else []
    actions = [{"act": "INFORM", "slot": "city", "values": [city]}]
    frame = {"service": "Ferries_1", "slots": spans, "actions": actions}
    return {"speaker": "USER", "utterance": text, "frames": [frame]}


def mrpc(*rows):
    header = "\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String"
    return "".join(f"{line}\r\n" for line in (header, *rows))


def conllu(name, text):
    words = "".join(f"{i}\t{w}\t_\t_\t_\t_\t0\troot\t_\t_\n" for i, w in enumerate(text.split(), 1))
    return f"# sent_id = {name}-1\n# text = {text}\n{words}\n"


def paraphrase_files():
    verse = {"type": "paragraph text", "chapterNumber": 1, "verseNumber": 1}
    world = [
        {"type": "paragraph start"},
        {**verse, "value": "Yahweh sent rain to the dry hills."},
        {**verse, "value": "The herds drank all day long."},
    ]
    files = {
        "tatoeba/jpn-eng.zip": zipped(
            {"jpn.txt": "I am cold.\tA\tCC\nI feel cold.\tA\tCC\nShe is cold.\tA\tCC\n"}
        ),
        "tatoeba/deu-eng.zip": zipped({"deu.txt": "I feel cold.\tB\nI am cold.\tB\n"}),
        "tatoeba/fra-eng.zip": zipped({"fra.txt": "How many owls live here?\tC\nOwls?\tC\n"}),
        "tatoeba/spa-eng.zip": zipped({"spa.txt": "Go.\tD\nGo!\tD\n"}),
        "bible/bsb.zip": {
            "01GEN.usfm": "\\id GEN\n\\h Genesis\n\\c 1\n\\s1 Rain\n\\p\n\\v 1 The LORD sent rain "
            "\\f + \\ft Or dew\\f* on the dry hills. “All day long the herds drank.”\n"
        },
        "bible/web.zip": {"json/genesis.json": json.dumps(world)},
        "bible/oeb.txt": "Gen 1:1 ¶ The <c>Lord</c> sent rain on the dry hills, <br>\t and all "
        "day the herds drank.\n".encode("mac-roman"),
        "sgd/sgd.zip": {},
        "mlqe/data.tar.gz": tarred(
            {
                "ref-1.en": "The mill is old.\n\ufeffThe pond froze.\n",
                "ref-2.en": "It’s an old mill.\nIce covered the pond.\n",
                "mt.en": "Old is the mill.\nPond did ice.\n",
                "DA-z.scores": "0.9\n-1.2\n",
            }
        ),
    }
    advising = []
    for split, animal in (("train", "goats"), ("dev", "owls")):
        questions = [f"How many {animal} live here ?", f"Count the {animal}.", "Name a barn."]
        queries = ["SELECT count(*)", "select  count(*)", "SELECT name"]
        items = [
            {"db_id": "farm", "query": query, "SpiderQuestion": f"{split}: " * (i == 2) + question}
            for i, (query, question) in enumerate(zip(queries, questions, strict=True))
        ]
        files["spider/train_spider.json" if split == "train" else "spider/dev.json"] = json.dumps(
            items
        )
        turns = [turn("Sail to Oslo.", "Oslo"), turn("Cork is my goal.", "Cork"), turn("Thanks.")]
        files["sgd/sgd.zip"][f"{split}/dialogues_001.json"] = json.dumps([{"turns": turns}])
        sentences = [
            {"text": "Is a level0 -level class hard ?", "variables": {"level0": "200"}},
            {"text": "Are level0 -level classes tough ?", "variables": {"level0": "400"}},
        ]
        advising.append({"query-split": split, "sentences": sentences})
    files["advising/advising.json"] = json.dumps(advising)
    for name in ("wmt21-de-en", "wmt22-de-en", "wmt22-cs-en", "wmt23-he-en"):
        files[f"wmt/{name}.1.txt"] = f"Prices rose in {name}.\n"
        files[f"wmt/{name}.2.txt"] = f"In {name}, prices went up.\n"
    for split in ("valid", "test"):
        files[f"paranmt-small/{split}_src.txt"] = f"the {split} run is over .\n"
        files[f"paranmt-small/{split}_trg.txt"] = f"we finished the {split} run .\n"
    return files


def labelled_files():
    paws = "id\tsentence1\tsentence2\tlabel\n"
    tuning = "0\t3\t4\tBonds fell.\tBonds were flat."
    halves = '{"Play": [{"data": [{"text": "\ud83c\udfb5 on"}]}]}'
    query = [{"text": "play "}, {"text": "Blue Tin ", "entity": "album"}]
    files = {
        "paws/dev.tsv": f"{paws}1\tAnn , a vet , left .\tA vet , Ann , left .\t1\n2\tA b\tB a\t0\n",
        "paws/test.tsv": f"{paws}1\tTo Rome from Bern .\tTo Bern from Rome .\t0\n",
        "mrpc/msr_paraphrase_train.txt": mrpc(tuning, '1\t1\t2\t"No, he said.\tShares rose.'),
        "mrpc/bamboo-dev.txt": mrpc(tuning),
        "mrpc/msr_paraphrase_test.txt": mrpc("1\t5\t2\tShares gained.\tShares rose."),
        "qqp/quora-dev.csv": "\tid\tsentence1\tsentence2\tis_duplicate\n"
        "1\ta\tWhy is ice slick?\tWhat is tar?\t0.0\n"
        '2\tb\t"""Is """"tea"""" good?"""\tIs tea healthy?\t1.0\n'
        "3\tc\tWho won?\tWho lost?\t\n"
        "4\td\tWhy is ice slick?\tWhat makes ice slippery?\t1.0\n",
        "snips/snips.zip": {
            "2017-06-x/Play/train_Play_full.json": json.dumps({"Play": [{"data": query}]}),
            "2017-06-x/Play/validate_Play.json": halves.encode("utf-8", "surrogatepass"),
        },
        "banking77/train.csv": 'text,category\n"\nMy card, sadly, broke.",card\n'
        "Where is my PIN?,pin\n",
        "banking77/test.csv": "text,category\nwhere is my pin,pin\n",
        "gum/gum.zip": {
            "splits.md": "# Splits\n## dev\n * GUM_news_b\n## train\n * GUM_news_a\n",
            "dep/GUM_news_a.conllu": conllu("GUM_news_a", "Snow fell"),
            "dep/GUM_news_b.conllu": conllu("GUM_news_b", "Hail fell"),
        },
        "masc/masc.zip": {
            "x/Propbank/chZ.mrg": "( (S (NP-SBJ-1 (-NONE- *))\n (VP (VB Wait) (-RRB- -RRB-))))\n",
            "x/Propbank/chapter-10.mrg": "( (CODE <TURN>))\n( (VP (VB Wait)))\n( (VP (VB Run)))\n",
        },
    }
    for split in SPLITS:
        files[f"wnut17/{split}.conll"] = f"{split}\tO\nNew\tB-location\nBay\tI-location\n\t\n"
    return files


def sentence_files():
    clinc = {
        "train": [["dim the lamp", "lights"], ["Ring the vet!", "call"]],
        "oos_train": [["how tall is a yak", "oos"]],
        "val": [["lock the shed", "locks"]],
        "test": [["ring the vet", "call"]],
    }
    order = [{"utterances": [{"text": "One  mocha, please."}, {"text": "Coming up."}]}]
    question = [{"question": "Can eels knit?", "facts": ["Eels have no hands"]}]
    passage = {
        "original passage": "Dr. Ash left in 1901. Was it far? He met J. Orr. Nobody knew.",
        "original sentence": "Nobody knew.",
    }
    ratings = [
        ("It is cold out.", 90, 2),
        ("It is cold out.", 70, 2),
        ("It is cold out.", "", 0),
        ("Outside cold is.", 95, 2),
        ("Outside cold is.", 95, 1),
        ("It is warm out.", 20, 2),
        ("it's cold outside", 100, 2),
    ]
    declared = (entry["dest"] for entry in srsly.read_yaml(ROOT / "project.yml")["assets"])
    lists = [dest.removeprefix("assets/") for dest in declared if "/common-voice/" in dest]
    return {
        **dict.fromkeys(lists, "the gate’s open\n"),
        "common-voice/DNGros.txt": "The gate’s open.\r\n\r\nMind the step.",
        "requests/clinc150.json": json.dumps(clinc),
        "requests/nlupp.zip": {"nlupp/data/hotels/fold0.json": '[{"text": "Is there a lift?"}]'},
        **{f"requests/taskmaster4-{i}.json": json.dumps(order) for i in range(8)},
        "prose/strategyqa-train.json": json.dumps(question),
        "prose/strategyqa-dev.json": json.dumps(question),
        "prose/ntrex.txt": "The bridge reopened. Traffic eased.\r\n",
        "prose/condaqa.zip": {"data/condaqa_dev.json": f"{json.dumps(passage)}\n" * 2},
        "sts16/question-question.tsv": "4\tWhy wax skis?\tWhy are skis waxed?\n\tWho?\tWhen?\n",
        "sts16/answer-answer.tsv": '3\t"Oil it.\tGrease it.\n',
        "sts16/postediting.tsv": "\tTaxes fell.\tTaxes sank.\n",
        "multipit/multipit_expert.zip": zipped(
            {"test.csv": 'sentence1,sentence2,label\n"Snow , at last !",It is snowing .,1\n'},
            "multipit_expert/",
        ),
        "parabank-eval/ref.tsv": "ref_id\tref_sent\n7\tIt's cold outside.\n",
        "parabank-eval/candidates.tsv": "ref_id\tcandidate\thuman_score\tgm\n"
        + "".join(f"7\t{text}\t{score}\t{grammar}\n" for text, score, grammar in ratings),
    }


def graph_files():
    massive = [
        {"id": i, "partition": s, "utt": f"wake me {s}", "raw_amr": "(w / wake-01)", "intent": "a"}
        for i, s in enumerate(SPLITS)
    ]
    bamboo = {}
    for split in SPLITS:
        bamboo[f"para/orig.{split}.txt"] = mrpc("1\t7\t8\ta\tb")
        bamboo[f"sts/orig.{split}.txt"] = "news\tMSRpar\t2012\t0\t4.500\ta\tb\n"
        bamboo[f"sick/orig.{split}.txt"] = "pair_ID\tA\tB\tscore\tclass\n1\ta\tb\t3.6\tNEUTRAL\n"
        for folder, header in (("para", ["#1 String"]), ("sts", []), ("sick", ["sentence_A"])):
            for side in ("src", "tgt"):
                bamboo[f"{folder}/main/{side}.{split}.amr"] = amr(
                    *header, f"A {folder} {side} {split} hums.", "Empty line"
                )
    bamboo["para/main/tgt.train.amr"] = amr("#2 String", "Shares rose.")
    return {
        "lpp/amr-bank-struct-v3.0.txt": "# A release\n\n"
        + amr("One hums.", "Two hum.", name="lpp", first=145)
        + amr("Three hum.", name="lpp", first=289),
        "bio/dev.txt": amr("Cells hum.", name="a"),
        "bio/test.txt": amr("Genes hum.", name="b"),
        "bio/training.txt": amr("Mice hum.", "Rats hum.", name="c")[:-12],
        "bio/v3.0.txt": amr("Mice hum.", "Rats hum.", name="c"),
        "guidelines/amr-guidelines-1_2_5.txt": "# ::id 1\n# ::snt A hum.\n# ::snt Humming.\n"
        "(h / hum-01)\n",
        "massive/massive_amr.jsonl": "".join(f"{json.dumps(row)}\n" for row in massive),
        "wiser/amr_dialogue_corpus.penman": amr("I hum ."),
        "qald9/train.txt": "# ::snt Who hums?\n(h / hum-01)\n",
        "qald9/test.txt": "# ::snt What hums?\n(h / hum-01)\n",
        "scout/Standard-AMR-all.txt": amr("hum twice"),
        "bamboo/bamboo.zip": bamboo,
        "ukp/amr.src": amr("sentence_1", "Dams help.", "Dams help."),
        "ukp/amr.tgt": amr("sentence_2", "Dams harm."),
        "ukp/amr.concl.src": amr("Build dams.") + "dams are\n(e / serialize-error)\n",
        "ukp/amr.concl.tgt": amr("Ban dams."),
        "propbank/frames.zip": {
            "frames/hum.xml": '<frameset><roleset id="hum_along.02" name="sing"><aliases>'
            '<alias pos="v">hum_along</alias></aliases></example></roleset></frameset>',
            "AMR-UMR-91-rolesets.xml": '<roleset id="r.91"><alias pos="m">r&amp;d</alias>'
            "</roleset>",
        },
        "verbalization/verbalization-list-v1.06.txt": "# A list\nVERBALIZE hummer TO hum-01\n",
    }


class Project:
    """A folder with assets, and a project file that declares them as the real one does."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch
        self.assets, self.output = folder / "downloads", folder / "public"
        declared = srsly.read_yaml(ROOT / "project.yml")["assets"]
        self.entries = {entry["dest"].removeprefix("assets/"): dict(entry) for entry in declared}
        self.files = paraphrase_files() | labelled_files() | sentence_files() | graph_files()
        for name, content in self.files.items():
            self.put(name, content)
        self.mix = folder / "mix.yml"
        self.mix.write_text((ROOT / "configs/mix.yml").read_text().replace("last: 4000", "last: 1"))

    def put(self, name, content):
        """Write an asset, and declare its checksum. A dict holds a repository's files."""

        def encoded(text):
            return text.encode() if isinstance(text, str) else text

        if isinstance(content, dict):
            sums = (
                f"{hashlib.sha256(encoded(content[x])).hexdigest()}  {x}\n" for x in sorted(content)
            )
            self.entries[name]["sha256"] = hashlib.sha256("".join(sums).encode()).hexdigest()
            content = zipped({**content, "README": "Not read."}, "repository-commit/")
        else:
            self.entries[name]["checksum"] = hashlib.md5(encoded(content)).hexdigest()
        (self.assets / name).parent.mkdir(parents=True, exist_ok=True)
        (self.assets / name).write_bytes(encoded(content))

    def convert(self, *options):
        """The command's exit status: 0, or the message that it stops with."""
        project = self.folder / "project.yml"
        srsly.write_json(project, {"assets": list(self.entries.values())})
        arguments = [self.assets, self.output, "--project", project, "--mix", self.mix, *options]
        self.monkeypatch.setattr(sys, "argv", ["spacy-paraphrase", "convert", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code

    def text(self, file):
        return gzip.decompress((self.output / f"{file}.gz").read_bytes()).decode()

    def rows(self, file):
        return [json.loads(line) for line in self.text(f"{file}.jsonl").splitlines()]

    def written(self):
        paths = (path for path in self.output.rglob("*") if path.is_file())
        return {path.relative_to(self.output).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def project(tmp_path, monkeypatch):
    return Project(tmp_path, monkeypatch)


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    """Every corpus, converted. Tests must not change it."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        project = Project(tmp_path_factory.mktemp("converted"), monkeypatch)
        assert project.convert() == 0
    return project
