"""Text files into tables of text, and text into numbers. Knows nothing of genetics."""

import csv
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from locuslens.core.findings import Refusal

MISSING = ("", ".", "-", "--", "?", "na", "n/a", "#na", "#n/a", "n.a.", "nan", "-nan", "null", "none", "<na>", "\\n")
SPACES = r"\s+"
_SEPARATORS = ("\t", ",", ";", "|", SPACES)
_LONGEST_LINE = 1_000_000
CHUNK_ROWS = 200_000


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong with a file into a refusal that names it."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from None
    except UnicodeDecodeError:
        raise Refusal(f"{path}: this is not UTF-8 text. Save it as UTF-8 text, such as 'CSV UTF-8'.") from None
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise Refusal(f"{path}: the file is damaged or cut short ({error}).") from None
    except OSError as error:
        raise Refusal(f"{path}: {error.strerror or error}.") from None
    except pd.errors.EmptyDataError:
        raise Refusal(f"{path}: the file holds no rows.") from None
    except (pd.errors.ParserError, csv.Error) as error:
        raise Refusal(f"{path}: the rows do not form a table ({str(error).split('error: ')[-1].strip()}).") from None


def open_text(path: Path) -> TextIO:
    if path.suffix.lower() in (".gz", ".bgz"):
        return gzip.open(path, "rt", encoding="utf-8-sig")
    return path.open(encoding="utf-8-sig")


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

    def chunks(self, *, header: bool = True) -> Iterator[pd.DataFrame]:
        """The rows as text, "" where missing. Columns are numbered, and the index is the line number."""
        skipped = self.line + header
        with open_text(self.path) as text:
            for _ in range(skipped):
                text.readline()
            # The spare column shows up rows with a field too many, which pandas would otherwise shift or trim.
            width = len(self.fields)
            for chunk in pd.read_csv(
                text,
                sep=self.separator,
                names=range(width + 1),
                dtype=str,
                na_filter=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                chunksize=CHUNK_ROWS,
            ):
                if not isinstance(chunk.index, pd.RangeIndex):
                    raise Refusal(f"line {skipped + 1} has more fields than the {width} that line {skipped} names.")
                chunk.index += skipped + 1
                repeats_header = (chunk.iloc[:, :width] == self.fields).all(axis=1) & header
                rows = chunk[~repeats_header]
                too_long = rows.index[rows[width].str.strip() != ""]
                if len(too_long):
                    raise Refusal(f"line {too_long[0]} has more than the {width} fields of line {self.line + 1}.")
                yield rows.iloc[:, :width][(rows != "").sum(axis=1) >= min(width, 2)]

    def rows(self, *, header: bool = True) -> pd.DataFrame:
        return pd.concat(self.chunks(header=header))


def find_layout(path: Path, score: Callable[[list[str]], float], lines: int = 500) -> Layout:
    """The first line, and the separator, whose fields `score` rates highest."""
    with open_text(path) as text:
        numbered = enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""))
        head = list(islice(((number, line) for number, line in numbered if not line.startswith("##")), lines))
    if any(len(line) == _LONGEST_LINE for _, line in head):
        raise Refusal(f"a line has over {_LONGEST_LINE:,} characters, so this is not a table.")
    best, best_score = None, -1.0
    for number, line in head:
        for separator in _SEPARATORS:
            if line.strip() and (separator == SPACES or separator in line):
                fields = split(line, separator)
                if (rating := score(fields)) > best_score:
                    best, best_score = Layout(path, number, separator, fields), rating
    if best is None:
        raise Refusal("the file is empty.")
    return best


def words(column: "pd.Series[str]") -> "pd.Series[str]":
    text = column.str.strip()
    return text.mask(text.str.lower().isin(MISSING), "")


def is_number(text: str) -> bool:
    try:
        float(text.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return text.lower() in MISSING
    return True


def numbers(column: "pd.Series[str]", name: str, *, whole: bool = False) -> "pd.Series[float]":
    """Floats, NaN where missing. Commas are decimal marks, except in `whole` numbers, which may group their digits."""
    text = words(column)
    if whole:
        grouped = text.str.fullmatch("[1-9][0-9]{0,2}([,.' \u00a0\u202f][0-9]{3})+")
        # A column of 358.000 and 358.000 is more likely padded than grouped; 358.000 and 357.120 the reverse.
        padded = text.str.fullmatch(r"(\d+\.000)?").all() and text.str.contains(r"^\d{3,}\.").any()
        text = text.mask(grouped & (not padded), text.str.replace(r"\D", "", regex=True))
    text = text.str.replace(",", ".").str.replace("\u2212", "-")
    values = pd.to_numeric(text, errors="coerce").astype(np.float64)
    wrong = values.isna() & (text != "")
    if wrong.any():
        line = int(column.index[wrong][0])
        raise Refusal(f"line {line} has {column[wrong].iloc[0][:40]!r} for {name}, which is not a number.")
    return values
