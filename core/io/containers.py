"""The kinds of file that a table of summary statistics comes in, all read as named columns of text."""

import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from locuslens.core.findings import Refusal
from locuslens.core.io.formats import implied_header, known_columns
from locuslens.core.io.table import CHUNK_ROWS, find_layout

_VCF_KEYS = ["ES", "SE", "LP", "AF", "SS", "EZ", "NC"]
_LARGEST_SHEET = 2**30


@dataclass(frozen=True)
class Table:
    fields: list[str]
    chunks: Callable[[], Iterator[pd.DataFrame]]
    """Columns are numbered, a missing value is "", and the index is the line number."""


def open_table(path: Path) -> Table:
    return {".parquet": _parquet, ".xlsx": _spreadsheet}.get(path.suffix.lower(), _text)(path)


def _text(path: Path) -> Table:
    layout = find_layout(path, known_columns)
    implied = implied_header(layout.fields) if known_columns(layout.fields) < 1 else None
    if implied and (len(implied) > 2 or ".z" in path.suffixes):  # two bare columns could as well be ids and p-values
        return Table(implied, lambda: layout.chunks(header=False))
    if layout.fields[8:9] != ["FORMAT"]:
        return Table(layout.fields, layout.chunks)
    if len(layout.fields) != 10:
        raise Refusal(f"a GWAS-VCF file must hold one study; this one has {len(layout.fields) - 9} sample columns.")
    return Table([*layout.fields, *_VCF_KEYS], lambda: map(_unpack_vcf, layout.chunks()))


def _unpack_vcf(rows: pd.DataFrame) -> pd.DataFrame:
    """Each row says in its FORMAT which values it holds, and that can change from row to row."""
    parts = [
        same[9].str.split(":", expand=True).rename(columns=dict(enumerate(str(keys).split(":"))))
        for keys, same in rows.groupby(8)
    ]
    values = pd.concat(parts or [pd.DataFrame()]).reindex(index=rows.index, columns=_VCF_KEYS).astype(str).fillna("")
    return rows.join(values.set_axis(range(10, 10 + len(_VCF_KEYS)), axis=1))


def _parquet(path: Path) -> Table:
    import pyarrow
    import pyarrow.parquet

    path.stat()
    try:
        fields = pyarrow.parquet.read_schema(path).names
    except pyarrow.ArrowInvalid:
        raise Refusal("this is not a Parquet file, or it is cut short.") from None

    def chunks() -> Iterator[pd.DataFrame]:
        line = 1
        with pyarrow.parquet.ParquetFile(path) as file:
            yield pd.DataFrame(columns=range(len(fields)), dtype=str)
            for batch in file.iter_batches(CHUNK_ROWS):
                columns = {at: column.to_pandas().astype(str).fillna("") for at, column in enumerate(batch.columns)}
                yield pd.DataFrame(columns).set_axis(range(line, line := line + len(batch)))

    return Table(fields, chunks)


def _spreadsheet(path: Path) -> Table:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _LARGEST_SHEET:
                raise Refusal("the workbook unpacks to over 1 GB. Save the sheet as text.")
        sheets = pd.read_excel(path, sheet_name=None, header=None, dtype=str, na_filter=False, engine="openpyxl")
    except (zipfile.BadZipFile, KeyError):
        raise Refusal("this is not an xlsx workbook, or it is cut short.") from None
    sheets = {name: cells.fillna("") for name, cells in sheets.items()}  # cells such as #N/A come as NaN
    ratings = {name: [*map(known_columns, cells.head(100).to_numpy().tolist())] for name, cells in sheets.items()}
    tables = [name for name, by_row in ratings.items() if max(by_row, default=0) > 1]
    if len(tables) != 1:
        raise Refusal(f"the workbook must have one sheet of summary statistics; it has {len(tables)}.")
    cells, header = sheets[tables[0]], ratings[tables[0]].index(max(ratings[tables[0]]))
    rows = cells.set_axis(cells.index + 1).iloc[header + 1 :]
    return Table([field.strip() for field in cells.iloc[header]], lambda: iter([rows[(rows != "").sum(axis=1) > 1]]))
