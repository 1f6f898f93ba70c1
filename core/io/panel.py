"""LD panels: PLINK genotypes, or a correlation matrix."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.arrays import Floats, Indices
from locuslens.core.findings import Refusal
from locuslens.core.io.table import MISSING, SPACES, Layout, find_layout, numbers, open_text, reading, words
from locuslens.core.ld import LD, MAX_MATRIX_VARIANTS
from locuslens.core.locus import variant_table
from locuslens.core.region import chromosome_name

BED_MAGIC = b"\x6c\x1b\x01"
# A .bed byte holds four people, two bits each, low bits first. The codes count the .bim's first allele.
_CODE_COUNTS = np.array([2, np.nan, 1, 0], dtype=np.float32)
_BYTE_COUNTS = _CODE_COUNTS[np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3]


@dataclass(frozen=True)
class Panel:
    path: Path
    ld: LD
    variants: pd.DataFrame | None
    """None for a bare matrix, which can only follow the order of the statistics."""


def read_panel(path: str | Path, near: pd.DataFrame, *, in_sample: bool = False, size: int | None = None) -> Panel:
    """Open a PLINK fileset (by its prefix or any of its files) or a matrix. Only genotypes `near` these are loaded."""
    path = Path(path)
    prefix = path.with_suffix("") if path.suffix in (".bed", ".bim", ".fam") else path
    if prefix != path or (not path.is_file() and Path(f"{prefix}.bed").exists()):
        variants, genotypes = _read_plink(prefix, near)
        with reading(path):
            return Panel(path, LD.from_genotypes(genotypes, in_sample=in_sample), variants)
    labels = _companion_labels(path)
    with reading(path):
        matrix, names = (_read_npy(path), None) if path.suffix == ".npy" else _read_text_matrix(path)
        ld = LD.from_matrix(matrix, in_sample=in_sample, panel_size=size)
        if labels is None and names:
            labels = variant_table({"id": names})
        if labels is not None and len(labels) != len(ld):
            raise Refusal(f"the matrix has {len(ld):,} rows, but {len(labels):,} variants are listed for it.")
    return Panel(path, ld, labels)


def _read_plink(prefix: Path, near: pd.DataFrame) -> tuple[pd.DataFrame, Floats]:
    bed, fam = Path(f"{prefix}.bed"), Path(f"{prefix}.fam")
    with reading(bed), bed.open("rb") as file:
        if file.read(3) != BED_MAGIC:
            raise Refusal("this is not a PLINK 1 genotype file (its first three bytes are wrong).")
    variants = _read_bim(Path(f"{prefix}.bim"))
    with reading(fam), open_text(fam) as lines:
        people = sum(1 for line in lines if line.strip())
    with reading(bed):
        shape = (len(variants), -(-people // 4))
        if (size := bed.stat().st_size) != (expected := 3 + shape[0] * shape[1]) or not people:
            raise Refusal(
                f"it has {size:,} bytes, but {len(variants):,} variants of {people:,} people take {expected:,}."
            )
        rows = _rows_near(variants, near)
        packed = np.memmap(bed, dtype=np.uint8, mode="r", offset=3, shape=shape)[rows]
    counts = _BYTE_COUNTS[packed].reshape(len(rows), -1)[:, :people]
    frequency = np.nansum(counts, axis=1) / (2 * np.isfinite(counts).sum(axis=1).clip(1))
    return variants.iloc[rows].assign(frequency=frequency), counts.T


def _rows_near(variants: pd.DataFrame, near: pd.DataFrame) -> Indices:
    on_chromosome = variants["chromosome"].isin(near["chromosome"].unique())
    rows = np.flatnonzero(
        (on_chromosome & variants["position"].isin(near["position"])) | variants["id"].isin(near["id"])
    )
    if not len(rows):
        raise Refusal(unmatched(variants, near))
    return rows


def unmatched(panel: pd.DataFrame, statistics: pd.DataFrame) -> str:
    def span(table: pd.DataFrame) -> str:
        if not table["chromosome"].iloc[0]:
            return f"ids such as {table['id'].iloc[0]}"
        first = table[table["chromosome"] == table["chromosome"].iloc[0]]
        return f"chr{first['chromosome'].iloc[0]}:{first['position'].min():,.0f}–{first['position'].max():,.0f}"

    return (
        f"its variants ({span(panel)}) do not match those of the statistics ({span(statistics)}). "
        "Check that both cover the same region in the same genome build, GRCh37 or GRCh38."
    )


def _read_bim(path: Path) -> pd.DataFrame:
    with reading(path):
        rows = Layout(path, 0, SPACES, [""] * 6).rows(header=False)
        if rows.empty or (rows[5] == "").any():
            raise Refusal("each line of a .bim file needs six fields: chromosome, id, cM, position and two alleles.")
        return variant_table(
            {
                "id": rows[1],
                "chromosome": rows[0].map({name: chromosome_name(name) for name in rows[0].unique()}),
                "position": numbers(rows[3], "the position", whole=True),
                "effect_allele": rows[4].str.upper(),
                "other_allele": rows[5].str.upper(),
            }
        )


def _companion_labels(path: Path) -> pd.DataFrame | None:
    """PLINK 1.9 leaves a matrix's variants in a .bim of the same name, and PLINK 2 in a .vars file."""
    plain = path.with_suffix("") if path.suffix == ".gz" else path
    if plain.name and (bim := plain.with_suffix(".bim")).is_file():
        return _read_bim(bim)
    if (names := Path(f"{plain}.vars")).is_file():
        with reading(names), open_text(names) as text:
            return variant_table({"id": text.read().split()})
    return None


def _read_npy(path: Path) -> Floats:
    try:
        matrix: Floats = np.load(path, mmap_mode="r", allow_pickle=False)
    except ValueError:
        raise Refusal("this is not a NumPy file of plain numbers.") from None
    if not isinstance(matrix, np.ndarray) or matrix.dtype.kind not in "fiu":
        raise Refusal("this is not a NumPy file of plain numbers.")
    return matrix


def _read_text_matrix(path: Path) -> tuple[Floats, list[str] | None]:
    """A square of numbers, with or without variant ids above it and down its side."""
    first = find_layout(path, _matrix_width, lines=20)
    fields = [field for field in first.fields if field]
    if len(fields) > MAX_MATRIX_VARIANTS + 1:
        raise Refusal(f"an LD matrix may hold {MAX_MATRIX_VARIANTS:,} variants; this one has {len(fields):,}.")
    labelled = not _is_number(fields[-1]) if fields else False
    with open_text(path) as text:
        cells = pd.read_csv(
            text,
            sep=first.separator,
            header=None,
            skiprows=first.line + labelled,
            na_values=MISSING,
            skipinitialspace=True,
            low_memory=False,
        )
    cells = cells.dropna(how="all") if len(cells) > cells.shape[1] else cells
    if cells.iloc[:, -1].isna().all() and cells.shape[1] > len(cells):  # a separator ends each line
        cells = cells.iloc[:, :-1]
    names = fields[-len(cells) :] if labelled else None
    if not _is_number(str(cells.iloc[0, 0])) or (labelled and cells.shape[1] == len(cells) + 1):
        names, cells = words(cells[0].astype(str)).tolist(), cells.iloc[:, 1:]
        if labelled:
            columns = {name: at for at, name in enumerate(fields[-cells.shape[1] :])}
            if lacking := [name for name in names if name not in columns]:
                raise Refusal(f"the matrix has a row for {lacking[0]!r}, but no column.")
            cells = cells.iloc[:, [columns[name] for name in names]].copy()
    cells.index += first.line + labelled + 1
    for column in cells.select_dtypes(exclude="number"):
        cells[column] = numbers(cells[column].fillna("").astype(str), "a correlation")
    return cells.to_numpy(dtype=np.float32), names


def _matrix_width(fields: list[str]) -> float:
    """A line of ids counts as much as a line of numbers, but a line cut at its decimal commas does not."""
    filled = [field for field in fields if field]
    rest = filled[1:]
    if any(len(field.replace(";", " ").split()) > 1 for field in rest):
        return 0
    return len(filled) - (bool(rest) and _is_number(rest[-1]) and not _is_number(filled[0]))


def _is_number(text: str) -> bool:
    try:
        float(text.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return text.lower() in MISSING
    return True
