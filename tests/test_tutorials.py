"""Runs what the manual shows. Each line shown must be in the output; `...` is any text."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return "".join(re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE))


def pages_with(language):
    pages = [path.relative_to(ROOT / "docs").as_posix() for path in ROOT.glob("docs/**/*.md")]
    return [page for page in [*sorted(pages), "../README.md"] if blocks(page, language)]


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    _, *steps = re.split(r"^\$ vcdim ", blocks(page, "console"), flags=re.MULTILINE)
    assert steps
    for step in steps:
        line, *shown = step.splitlines()
        command, _, saved = line.partition(" > ")
        ran = cli(*shlex.split(command))
        is_refusal = bool(shown) and shown[0].startswith("vcdim: ")
        assert ran.status == 2 * is_refusal, (line, ran.err)
        printed = ran.err if is_refusal else ran.out
        if saved:
            Path(saved).write_text(ran.out, encoding="utf-8")
        for written in re.findall(r"--(?:html|plot|checkpoint) (\S+)", command):
            assert Path(written).stat().st_size
        for expected in shown:
            pattern = ".*".join(map(re.escape, expected.split("...")))
            if command.startswith("assess"):  # the fit depends on scikit-learn's release
                pattern = re.sub(r"\d+(\\\.\d%| errors)", r"\\d+(\\.\\d%| errors?)", pattern)
            assert re.search(f"^{pattern}$", printed, re.MULTILINE), (line, expected, printed)


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python(page):
    examples = doctest.DocTestParser().get_doctest(blocks(page, "pycon"), {}, page, page, 0)
    failed, tried = doctest.DocTestRunner(verbose=False).run(examples)
    assert tried
    assert not failed
