"""The examples in the README and the manual run as printed."""

import doctest
import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("name", ["README.md", "docs/commands.md", "docs/towers.md", "docs/fractal.md"])
def test_examples(name, cli):
    shutil.copytree(ROOT / "examples", "examples")
    text = (ROOT / name).read_text("utf-8")
    commands = re.findall(r"^\$ gridwright (.*)", text, re.MULTILINE)
    assert commands
    for command in commands:
        assert cli(*shlex.split(command)).status == 0, command
    sessions = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    assert not doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(sessions, {}, name, name, 0)).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_example_script(capsys):
    runpy.run_path(str(ROOT / "examples/top_towers.py"))
    assert "5x5: 13 top towers, optimal" in capsys.readouterr().out
