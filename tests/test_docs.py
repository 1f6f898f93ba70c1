"""The examples in the docs run."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "interfaces.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def at_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize("line", re.findall(r"^locuslens (.*)$", PAGE, re.MULTILINE))
def test_commands(cli, line):
    status, out, _ = cli(*shlex.split(line))
    assert status == 0
    assert "22:" in out


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL), ids=lambda code: code[-40:])
def test_python(code):
    assert "assert" in code
    exec(code, {})
