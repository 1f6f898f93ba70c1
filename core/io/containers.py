"""The kinds of file that a table of summary statistics comes in, all read as named columns of text."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow
import pyarrow.parquet

from locuslens.core.data.findings import Refusal
from locuslens.core.data.region import Region
from locuslens.core.io import tabix
from locuslens.core.io.files import LARGEST_FILE, TOO_LARGE, check_archive, open_text, refusing
from locuslens.core.io.formats import implied_header, known_columns
from locuslens.core.io.table import TEXT, Layout, find_layout
from locuslens.core.runtime.jobs import progress

_VCF_KEYS = ["ES", "SE", "LP", "AF", "SS", "EZ", "NC"]
_LARGEST_SHEET = 2**30
_BATCH_ROWS = 200_000
INDEX_KEY = b"locuslens"
"""Marks the Parquet files that `indexed.build_index` writes."""


@dataclass(frozen=True)
class Table:
    fields: list[str]
    chunks: Callable[[Region | None, Collection[int] | None], Iterator[pd.DataFrame]]
    """As `Layout.chunks`. Given a region, a file that has an index leaves out most of the rows outside it."""
    separator: str = "\t"
    about: dict[str, Any] = field(default_factory=dict)
    """What an indexed file remembers of its original."""
    preamble: list[str] = field(default_factory=list)
    """The lines above the header."""


def open_table(path: Path) -> Table:
    return {".parquet": _parquet, ".xlsx": _spreadsheet}.get(path.suffix.lower(), _text)(path)


def _text(path: Path) -> Table:
    layout = find_layout(path, known_columns)
    implied = implied_header(layout.fields) if known_columns(layout.fields) < 1 else None
    if implied and (len(implied) > 2 or ".z" in path.suffixes):  # two bare columns could as well be ids and p-values
        layout = replace(layout, fields=implied, has_header=False)
    with open_text(path) as text:
        preamble = [line.strip() for line in islice(text, layout.line)]
    if layout.fields[8:9] == ["FORMAT"]:
        if len(layout.fields) != 10:
            raise Refusal(f"a GWAS-VCF file must hold one study; this one has {len(layout.fields) - 9} sample columns.")
        keys, unpack = _VCF_KEYS, _unpack_sample
    elif layout.fields[6:] == ["FILTER", "INFO"]:
        keys = list(dict.fromkeys(re.findall(r"(?:^|;)(\w+)=", ";".join(next(layout.chunks())[7].head(100)))))
        unpack = partial(_unpack_info, keys=keys)
    else:
        return Table(layout.fields, partial(_text_chunks, layout), layout.separator, preamble=preamble)
    return Table(
        [*layout.fields, *keys], lambda region, _: map(unpack, _text_chunks(layout, region, None)), preamble=preamble
    )


def _text_chunks(layout: Layout, region: Region | None, only: Collection[int] | None) -> Iterator[pd.DataFrame]:
    # An index that finds nothing may be on other columns than ours, so the whole file then has the last word.
    blocks = region and tabix.blocks_in(layout.path, region)
    return iter([layout.parse(b"".join(blocks))]) if blocks else layout.chunks(only)


def _unpack_info(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """DICE writes its statistics into a VCF's INFO, as in Gene=A;Pvalue=0.2."""
    values = {at: rows[7].str.extract(f"(?:^|;){key}=([^;]*)")[0].fillna("") for at, key in enumerate(keys, 8)}
    return rows.join(pd.DataFrame(values))


def _unpack_sample(rows: pd.DataFrame) -> pd.DataFrame:
    """Each row says in its FORMAT which values it holds, and that can change from row to row."""
    parts = [
        same[9].str.split(":", expand=True).rename(columns=dict(enumerate(str(keys).split(":"))))
        for keys, same in rows.groupby(8)
    ]
    values = pd.concat(parts or [pd.DataFrame()]).reindex(index=rows.index, columns=_VCF_KEYS).astype(str).fillna("")
    return rows.join(values.set_axis(range(10, 10 + len(_VCF_KEYS)), axis=1))


def _parquet(path: Path) -> Table:
    if (size := path.stat().st_size) > LARGEST_FILE:
        raise Refusal(f"{TOO_LARGE}; this one has {size / 2**30:.1f}.")
    with refusing("this is not a Parquet file, or it is cut short."):
        metadata = pyarrow.parquet.read_metadata(path)
    if metadata.num_rows > max(size, 10**6):
        raise Refusal(f"it packs {metadata.num_rows:,} rows into {size:,} bytes, which no real data does.")
    if about := (metadata.metadata or {}).get(INDEX_KEY):
        return _indexed(path, json.loads(about))
    fields = metadata.schema.to_arrow_schema().names

    def chunks(*_: object) -> Iterator[pd.DataFrame]:
        yield pd.DataFrame(columns=range(len(fields)), dtype=str)
        for first, batch in _batches(path):
            columns = {at: column.to_pandas().astype(str).fillna("") for at, column in enumerate(batch.columns)}
            yield pd.DataFrame(columns).set_axis(pd.RangeIndex(len(batch)) + first + 1)

    return Table(fields, chunks)


def _indexed(path: Path, about: dict[str, Any]) -> Table:
    """The original's lines, each with its place on the genome."""
    layout = Layout(path, 0, about["separator"], about["fields"])

    def chunks(region: Region | None, _: object) -> Iterator[pd.DataFrame]:
        batches = (batch for _, batch in _batches(path))
        if region:
            inside = [
                ("chromosome", "=", region.chromosome),
                ("position", ">=", region.start),
                ("position", "<=", region.end),
            ]
            batches = pyarrow.parquet.read_table(path, filters=inside).combine_chunks().to_batches(_BATCH_ROWS)
        yield layout.parse(b"")
        for batch in batches:
            rows = layout.parse(b"".join(batch[TEXT].to_pylist()))
            yield rows.set_axis(batch["line"].to_numpy()[rows.index - 1])

    return Table(layout.fields, chunks, layout.separator, about)


def _batches(path: Path) -> Iterator[tuple[int, Any]]:
    """Each with the number of rows before it."""
    with pyarrow.parquet.ParquetFile(path) as file:
        done = 0
        for batch in file.iter_batches(_BATCH_ROWS):
            progress(f"Reading {path.name}", done / file.metadata.num_rows)
            yield done, batch
            done += len(batch)


def _spreadsheet(path: Path) -> Table:
    with refusing("this is not an xlsx workbook, or it is cut short."):
        check_archive(path, _LARGEST_SHEET)
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl")
    sheets = {name: cells.fillna("") for name, cells in sheets.items()}  # cells such as #N/A come as NaN
    ratings = {name: [*map(known_columns, cells.head(100).to_numpy().tolist())] for name, cells in sheets.items()}
    tables = [name for name, by_row in ratings.items() if max(by_row, default=0) > 1]
    if len(tables) != 1:
        raise Refusal(f"the workbook must have one sheet of summary statistics; it has {len(tables)}.")
    cells, header = sheets[tables[0]], ratings[tables[0]].index(max(ratings[tables[0]]))
    rows = cells.set_axis(cells.index + 1).iloc[header + 1 :]
    return Table([field.strip() for field in cells.iloc[header]], lambda *_: iter([rows[(rows != "").sum(axis=1) > 1]]))
