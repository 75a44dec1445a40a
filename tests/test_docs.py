"""The examples in the README and the docs, run in the order of their page.

In a console block only `blr` commands are run. Output that is shown must match, with ... for any text.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from blr_gui import cli
from blr_gui.model.spec import BASES

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (?:\.venv/bin/)?blr (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def run_console(block, capsys):
    for line, shown in COMMAND.findall(block.replace("\\\n", " ")):
        words, target = shlex.split(line, comments=True), None
        if words[-2:-1] == [">"]:
            *words, _, target = words
        capsys.readouterr()
        code, printed = cli.main(words), capsys.readouterr()
        assert code == 0, printed.err
        if target:
            Path(target).write_text(printed.out, encoding="utf-8")
        loosely = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        expected = re.sub(r"\s+\.\.\.\s*$", "...", shown).strip() or "..."
        assert doctest.OutputChecker().check_output(expected, printed.out, loosely), printed.out


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "resources" / "examples", tmp_path / "resources" / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    for language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            exec(compile(block, page.name, "exec"), names)
        else:
            run_console(block, capsys)


def test_the_posterior_format_gives_every_basis_a_formula():
    page = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
    assert [name for name in BASES if f"\n| `{name}` |" not in page] == []
