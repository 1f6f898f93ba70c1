"""What commands print besides their tables."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict

from locuslens.core import (
    Finding,
)
from locuslens.core.runtime import watcher


def print_json(result: dict[str, object], findings: Iterable[Finding]) -> None:
    print(json.dumps(result | {"findings": [asdict(finding) for finding in findings]}, allow_nan=False))


def tell(findings: Iterable[Finding]) -> None:
    for finding in findings:
        print(f"{finding.severity}: {finding}", file=sys.stderr)


@contextmanager
def showing_progress() -> Iterator[None]:
    """On one line of a terminal. A log gets a line for each stage instead."""
    last = ""

    def show(doing: str, share: float | None) -> None:
        nonlocal last
        line = (
            f"{'' if share is None else f'{share:4.0%} '}{doing}"[:79] if sys.stderr.isatty() else doing.split(":")[0]
        )
        if line != last:
            print(
                f"\r{line:79}" if sys.stderr.isatty() else line,
                end="" if sys.stderr.isatty() else "\n",
                file=sys.stderr,
            )
        last = line

    token = watcher.set(show)
    try:
        yield
    finally:
        watcher.reset(token)
        if sys.stderr.isatty():
            print(f"\r{'':79}\r", end="", file=sys.stderr)
