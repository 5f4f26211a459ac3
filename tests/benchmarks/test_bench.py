from benchmarks.__main__ import ROOT, commands


def test_make_bench_finds_a_command_for_every_benchmark():
    modules = [path for path in ROOT.glob("benchmarks/[!_]*.py") if "typer.run" in path.read_text()]
    documented = {word for words in commands() for word in words}
    missing = {path.stem for path in modules if f"benchmarks.{path.stem}" not in documented}
    assert missing == {"paper"} and "paper-table" in documented


def test_a_command_comes_with_the_one_that_it_needs():
    assert [words[1] for words in commands("paranmt-small")] == ["assemble", "evaluate"]
