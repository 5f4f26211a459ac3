import io
from types import SimpleNamespace

import pytest

from spacy_paraphrase.cli.inputs import open_source
from spacy_paraphrase.cli.options import Input, Output
from spacy_paraphrase.formats.base import Copy
from spacy_paraphrase.formats.writing import check_output, write_records


def reworded(example):
    """Stands for the paraphraser: "Well", and then the spans from last to first."""
    stretches = []
    for start, end in sorted(example["spans"]):
        if stretches and start < stretches[-1][1]:
            stretches[-1][1] = max(end, stretches[-1][1])
        else:
            stretches.append([start, end])
    text, steps = "Well", {}
    for start, end in reversed(stretches):
        text += " then "
        steps |= dict.fromkeys(range(start, end), len(text) - start)
        text += example["text"][start:end]
    return Copy(text, [(a + steps[a], b + steps[a]) for a, b in example["spans"]])


@pytest.fixture
def rewrite(tmp_path):
    """Reads a file and writes it again, with a copy after each row or without the rows `drop`."""

    def run(name, data, *, copies=True, drop=(), to=None, added=None, **options):
        (path := tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        records, texts, faults = [], [], []
        with open_source(Input(path, **options), Output()) as source:
            check_output(source, to or source.format)
            for record in source:
                if record.line not in drop:
                    records.append(record.extended(added) if added else record)
                if record.fault:
                    faults.append(record.fault)
                elif record.row:
                    texts += source.texts_of(record)
                    try:
                        if copies:
                            records.append(source.copy(record, reworded(source.example(record))))
                    except ValueError as error:
                        faults.append(str(error))
            file = io.BytesIO()
            guarded = write_records(records, file, source, to or source.format, [*(added or ())])
        data = file.getvalue()
        text = data.decode(errors="replace")
        return SimpleNamespace(data=data, text=text, texts=texts, faults=faults, guarded=guarded)

    return run
