"""`locuslens report`."""

import argparse
from pathlib import Path
from urllib.parse import urlencode

from locuslens.core import Cache, Refusal
from locuslens.core.data import some
from locuslens.core.io import reading, replacing
from locuslens.core.workspace import Workspace, samples
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.exports import EXPORTS


def run_report(arguments: argparse.Namespace) -> None:
    with Cache() as cache:
        _write(arguments.name, arguments.out, Engine(samples(), cache, Workspace(arguments.workspace)))


def _write(name: str, out: Path, engine: Engine) -> None:
    """`name` is the key or the title of a meeting or a locus."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise Refusal(f"A report is a web page, so --out must end in .html; got {out}.")
    titles = {("meeting", key): meeting.title for key, meeting in engine.meetings.all().items()}
    titles |= {("locus", key): dataset.title for key, dataset in engine.datasets.items()}
    found = [entry for entry in titles if entry[1] == name]
    found = found or [entry for entry, title in titles.items() if title.casefold() == name.strip().casefold()]
    if not found:
        raise Refusal(f"There is no meeting or locus called {name!r}. There are: {', '.join(titles.values())}.")
    if len(found) > 1:
        raise Refusal(f"Several are called {name!r}. Name one by its key: {some([key for _, key in found])}.")
    page = EXPORTS["report.html"](urlencode(found), engine)
    assert isinstance(page, str)
    with reading(out), replacing(out) as partial:
        partial.write_bytes(page.encode())
