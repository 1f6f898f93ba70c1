"""Text files into tables of text. Knows nothing of genetics."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv

from locuslens.core.data.findings import Refusal
from locuslens.core.io.files import open_bytes, open_text
from locuslens.core.runtime.jobs import ahead

SPACES = r"\s+"
_SEPARATORS = ("\t", ",", ";", "|", SPACES)
_LONGEST_LINE = 1_000_000
_BLOCK = 2**24
_CONVINCING, _LINES_PAST = 4, 50
TEXT = "text"


def column_key(name: str) -> str:
    """One spelling for `P-value`, `p_value` and `#P Value`."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


def split(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return next(csv.reader([re.sub(r"[ \t]+", " ", line.strip())], delimiter=" "), [])
    return [field.strip() for field in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


@dataclass(frozen=True)
class Layout:
    """Where a file's table starts, and how its fields are parted."""

    path: Path
    line: int
    separator: str
    fields: list[str]
    """Those of the line where it starts."""
    has_header: bool = True

    def chunks(self, only: Collection[int] | None = None) -> Iterator[pd.DataFrame]:
        """The rows as text, "" where missing. Columns are numbered, and the index is the line number.

        With `only`, other columns may be left unparsed. There is then one more, `TEXT`, which holds the whole line.
        """
        with open_bytes(self.path) as file:
            blocks, line = self._blocks(file), self.line + self.has_header + 1

            def parsed(block: bytes) -> pd.DataFrame:
                nonlocal line
                rows = self._all_rows(block, line, only)
                line += len(rows)
                return self._without_idle(rows)

            yield parsed(next(blocks))
            # Unpacking, parsing and the caller's own work go on side by side.
            with ahead(blocks) as unpacked, ahead(map(parsed, unpacked)) as rest:
                yield from rest

    def _blocks(self, file: BinaryIO) -> Iterator[bytes]:
        """The first is small, so that a preview is quick."""
        block, skipped = _whole_rows(file, _BLOCK // 32).removeprefix(codecs.BOM_UTF8), self.line + self.has_header
        while len(head := block.splitlines()) <= skipped and (more := _whole_rows(file, len(block))):
            block += more
        yield b"".join(line + b"\n" for line in head[skipped:])
        yield from iter(lambda: _whole_rows(file, _BLOCK), b"")

    def parse(self, block: bytes) -> pd.DataFrame:
        """The rows in these lines, which are numbered from 1."""
        return self._without_idle(self._all_rows(block, 1, None))

    def _all_rows(self, block: bytes, line: int, only: Collection[int] | None) -> pd.DataFrame:
        rows = self._even_rows(block, only)
        return self._ragged_rows(block, line) if rows is None else rows.set_axis(pd.RangeIndex(line, line + len(rows)))

    def _without_idle(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Less empty rows, notes and repeats of the header."""
        second = min(len(self.fields), 2) - 1
        if not (doubtful := rows[0].isin(["", "#", self.fields[0]]) | (rows[second] == "")).any():
            return rows
        cells = rows[doubtful].drop(columns=TEXT, errors="ignore")
        is_header = (cells == [self.fields[int(at)] for at in cells.columns]).all(axis=1) & self.has_header
        return rows.drop(cells.index[((cells != "").sum(axis=1) <= second) | is_header | (cells[0] == "#")])

    def _even_rows(self, block: bytes, only: Collection[int] | None) -> pd.DataFrame | None:
        """Arrow is several times faster than pandas, but only takes rows that all have every field."""
        if b'"' in block and b' "' in block and self.separator != SPACES:  # Arrow sees no quote after a space
            return None
        if not block.isascii():
            block.decode()  # or refuse
        names = [str(at) for at in range(len(self.fields))]
        wanted = [at for at in range(len(names)) if only is None or at in only or at < 2]
        try:
            table = pyarrow.csv.read_csv(
                pyarrow.py_buffer(_single_spaced(block) if self.separator == SPACES else block),
                pyarrow.csv.ReadOptions(column_names=names, block_size=2 * _BLOCK, use_threads=False),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator.replace(SPACES, " "),
                    quote_char=b'"' in block and '"',
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pyarrow.large_string()),
                    include_columns=[*map(str, wanted)],
                    check_utf8=False,
                ),
            )
        except pyarrow.ArrowInvalid:
            return None
        rows: pd.DataFrame = table.to_pandas(use_threads=False).set_axis(wanted, axis=1)
        if only is None:
            return rows
        ends = np.append(-1, np.flatnonzero(np.frombuffer(block, np.uint8) == 10)) + 1
        if len(ends) != len(rows) + 1:
            return self._even_rows(block, None)
        lines = pyarrow.Array.from_buffers(
            pyarrow.large_binary(), len(rows), [None, *map(pyarrow.py_buffer, (ends, block))]
        )
        return rows.assign(**{TEXT: pd.arrays.ArrowExtensionArray(lines)})

    def lines(self, rows: pd.DataFrame) -> Any:
        """An Arrow array of lines from which `parse` gets these rows back."""
        if TEXT in rows:
            return pyarrow.array(rows[TEXT])
        quoted = ['"' + column.str.replace('"', '""') + '"' for _, column in rows.items()]
        joined = reduce(lambda left, right: left + self.separator.replace(SPACES, " ") + right, quoted)
        return pyarrow.array(joined + "\n").cast(pyarrow.large_binary())

    def _ragged_rows(self, block: bytes, line: int) -> pd.DataFrame:
        # The spare column shows up rows with a field too many, which pandas would otherwise shift or trim.
        width = len(self.fields)
        rows = pd.read_csv(
            io.BytesIO(block),
            sep=self.separator,
            names=range(width + 1),
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
        if len(rows) and not isinstance(rows.index, pd.RangeIndex):
            raise Refusal(f"line {line} has more fields than the {width} that line {self.line + 1} names.")
        rows.index = pd.RangeIndex(line, line + len(rows))
        if len(too_long := rows.index[rows[width].str.strip() != ""]):
            raise Refusal(f"line {too_long[0]} has more than the {width} fields of line {self.line + 1}.")
        return rows.iloc[:, :width]

    def rows(self) -> pd.DataFrame:
        return pd.concat(self.chunks())


def find_layout(path: Path, score: Callable[[list[str]], float], lines: int = 500) -> Layout:
    """The first line, and the separator, whose fields `score` rates highest."""
    with open_text(path) as text:
        numbered = enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""))
        head = list(islice(((number, line) for number, line in numbered if not line.startswith("##")), lines))
    _check_length(max((line for _, line in head), key=len, default=""))
    best, best_score = None, -1.0
    for number, line in head:
        if best and best_score >= _CONVINCING and number > best.line + _LINES_PAST:
            break
        for separator in _SEPARATORS:
            if line.strip() and (separator == SPACES or separator in line):
                fields = split(line, separator)
                if (rating := score(fields)) > best_score:
                    best, best_score = Layout(path, number, separator, fields), rating
    if best is None:
        raise Refusal("the file is empty.")
    return best


def _whole_rows(file: BinaryIO, size: int) -> bytes:
    """At least `size` bytes, up to the end of a line that is not inside quotes."""
    parts = [file.read(size)]
    quotes = parts[0].count(b'"') if b'"' in parts[0] else 0
    while parts[-1] and len(parts) < 100 and (len(parts) == 1 or quotes % 2):
        parts.append(file.readline(_LONGEST_LINE))
        _check_length(parts[-1])
        quotes += parts[-1].count(b'"')
    return b"".join(parts)


def _check_length(line: str | bytes) -> None:
    if len(line) == _LONGEST_LINE:
        raise Refusal(f"a line has over {_LONGEST_LINE:,} characters, so this is not a table.")


def _single_spaced(data: bytes) -> bytes:
    """One space between fields, and none at either end of a line."""
    codes = np.frombuffer(b"\n" + data.replace(b"\t", b" ") + b" ", np.uint8)
    codes = codes[:-1][(codes[:-1] != 32) | (codes[1:] > 32)]
    return bytes(codes[1:][(codes[1:] != 32) | (codes[:-1] > 32)])
