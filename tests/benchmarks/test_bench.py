from benchmarks.__main__ import commands
from benchmarks.labels import labelled_parts
from benchmarks.processes import ROOT


def test_make_bench_finds_a_command_for_every_benchmark():
    modules = [path for path in ROOT.glob("benchmarks/[!_]*.py") if "typer.run" in path.read_text()]
    documented = {word for words in commands(long=True) for word in words}
    missing = {path.stem for path in modules if f"benchmarks.{path.stem}" not in documented}
    assert missing == {"paper"} and "paper-table" in documented


def test_training_comparisons_run_only_when_asked_for():
    assert commands("fine_tuning", long=True) and not commands("fine_tuning")


def test_a_command_comes_with_the_one_that_it_needs():
    assert [words[1] for words in commands("paranmt-small", long=True)] == ["assemble", "evaluate"]


def test_a_copy_is_intact_only_with_its_numbers_and_addresses(parser):
    def parts(text):
        return labelled_parts(parser.make_doc(text))

    source = parts("Send 2.5 kg to @jo, see https://example.org/a.")
    assert source == parts("See https://example.org/a, and send @jo 2.5 kg")
    assert source != parts("Send 2.6 kg to @jo, see https://example.org/a.")
    assert source != parts("Send 2.5 kg to @joe, see https://example.org/a.")
    assert source != parts("Send 2.5 kg to @jo, see https://example.org/b.")
