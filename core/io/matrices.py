"""LD matrices, with the variants that they describe where the files name them."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from locuslens.core.data.arrays import Floats
from locuslens.core.data.findings import Refusal, count
from locuslens.core.data.ld import MAX_MATRIX_VARIANTS
from locuslens.core.data.locus import variant_table
from locuslens.core.io.cells import MISSING, is_number, numbers, positions, refuse_any, words
from locuslens.core.io.files import LARGEST_FILE, check_archive, open_text, reading, refusing
from locuslens.core.io.genotypes import listed_variants, rows_near
from locuslens.core.io.plink import read_bim
from locuslens.core.io.table import Layout, column_key, find_layout, split


class Matrix(NamedTuple):
    values: Floats
    labels: pd.DataFrame | None
    problem: str | None = None
    """Why it can colour a plot, but not be fitted with."""


def read_matrix(path: Path, near: pd.DataFrame) -> Matrix:
    if path.suffix == ".npz":
        return _polyfun(path, near)
    listed = _companion_labels(path)
    with reading(path):
        matrix = Matrix(_npy(path), None) if path.suffix == ".npy" else _text(path)
        values, labels, problem = matrix
        if listed is None or problem or (labels is not None and len(labels) != len(listed)):
            return matrix
        if len(listed) != len(values):
            raise Refusal(f"the matrix has {len(values):,} rows, but {len(listed):,} variants are listed for it.")
    if labels is None or not labels["id"].isin(listed["id"]).all():
        return Matrix(values, listed if labels is None else labels)
    return Matrix(
        values, listed.drop_duplicates("id").set_index("id", drop=False).loc[labels["id"]].reset_index(drop=True)
    )


def _companion_labels(path: Path) -> pd.DataFrame | None:
    """PLINK 1.9 leaves a matrix's variants in a .bim of the same name, and PLINK 2 in a .vars file."""
    plain = path.with_suffix("") if path.suffix == ".gz" else path
    if plain.name and (bim := plain.with_suffix(".bim")).is_file():
        return read_bim(bim)
    if (names := Path(f"{plain}.vars")).is_file():
        with reading(names), open_text(names) as text:
            return variant_table({"id": [*filter(None, map(str.strip, text))]})
    return None


def _npy(path: Path) -> Floats:
    with refusing("this is not a NumPy file of plain numbers."):
        matrix: Floats = np.load(path, mmap_mode="r", allow_pickle=False)
    if not isinstance(matrix, np.ndarray) or matrix.dtype.kind not in "fiu" or not matrix.ndim:
        raise Refusal("this is not a NumPy file of plain numbers.")
    return matrix


def _polyfun(path: Path, near: pd.DataFrame) -> Matrix:
    """A sparse triangle over 3 Mb, with its variants in a .gz beside it. Only the locus's part is made dense."""
    with reading(names := path.with_suffix(".gz")):
        layout = find_layout(names, len, lines=1)
        if [column_key(field) for field in layout.fields] != ["rsid", "chromosome", "position", "allele1", "allele2"]:
            raise Refusal("PolyFun's variant list has the columns rsid, chromosome, position, allele1 and allele2.")
        rows = layout.rows()
        variants = listed_variants(rows[1], positions(rows[2]), rows[0], rows[3], rows[4])
    with reading(path):
        with refusing("this is not a SciPy sparse matrix, as PolyFun's LD files are."):
            check_archive(path, LARGEST_FILE)
            triangle = scipy.sparse.csr_array(scipy.sparse.load_npz(path))
        if triangle.shape != (len(variants),) * 2:
            raise Refusal(
                f"the matrix has {triangle.shape[0]:,} rows, but {names.name} lists {len(variants):,} variants."
            )
        wanted = rows_near(variants, near)
        _check_size(len(wanted))
    return Matrix(triangle[wanted][:, wanted].toarray(), variants.iloc[wanted])


def _text(path: Path) -> Matrix:
    """A square or a lower triangle of numbers, with or without variant ids above it and down its side."""
    first = find_layout(path, _matrix_width, lines=20)
    if {"snpa", "snpb"} <= set(map(column_key, first.fields)) or {"ida", "idb"} <= set(map(column_key, first.fields)):
        return _pairs(first)
    fields = [field for field in first.fields if field]
    _check_size(len(fields) - 1)
    with open_text(path) as text:
        if len(fields) > 1 and text.readline().strip() in ("1", "1.0"):  # a triangle whose rows grow by one
            _check_size(size := 1 + sum(1 for line in text if line.strip()))
            return Matrix(_triangle(Layout(path, 0, first.separator, [""] * size)), None)
    labelled = bool(fields) and not is_number(fields[-1])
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
    if not is_number(str(cells.iloc[0, 0])) or (labelled and cells.shape[1] == len(cells) + 1):
        names, cells = words(cells[0].astype(str).fillna("")).tolist(), cells.iloc[:, 1:]
        if labelled:
            columns = {name.lower(): at for at, name in enumerate(fields[-cells.shape[1] :])}
            if lacking := [name for name in names if name.lower() not in columns]:
                raise Refusal(f"the matrix has a row for {lacking[0]!r}, but no column.")
            cells = cells.iloc[:, [columns[name.lower()] for name in names]].copy()
    cells.index += first.line + labelled + 1
    for column in cells.select_dtypes(exclude="number"):
        cells[column] = numbers(cells[column].fillna("").astype(str), "a correlation")
    return Matrix(cells.to_numpy(dtype=np.float64), variant_table({"id": names}) if names else None)


def _triangle(layout: Layout) -> Floats:
    matrix = np.zeros((len(layout.fields),) * 2, dtype=np.float32)
    with open_text(layout.path) as text:
        for row, line in enumerate(filter(str.strip, text)):
            values = split(line.strip(), layout.separator)
            if len(values) != row + 1:
                raise Refusal(f"row {row + 1} of a triangle needs {row + 1} values; it has {len(values)}.")
            matrix[row, : row + 1] = numbers(
                pd.Series(values, index=[row + 1] * len(values), dtype=str), "a correlation"
            )
    return matrix


def _pairs(layout: Layout) -> Matrix:
    """PLINK's table of pairs. It leaves out distant and weak ones by default, and a missing pair is not r = 0."""
    keys = [column_key(field) for field in layout.fields]
    kind = next((f"{how}{r}" for r in ("r", "r2") for how in ("", "unphased", "phased") if f"{how}{r}" in keys), None)
    if kind is None:
        raise Refusal("a table of pairs needs a column of r or r².")
    rows = layout.rows()
    ends = pd.concat([rows[keys.index(f"snp{end}" if f"snp{end}" in keys else f"id{end}")] for end in "ab"])
    codes, names = pd.factorize(ends)
    _check_size(len(names))
    values = numbers(rows[keys.index(kind)], "r").to_numpy()
    refuse_any(rows[keys.index(kind)], "a correlation", np.abs(values) > 1.01)
    matrix = np.full((len(names), len(names)), np.inf, dtype=np.float32)
    first, second = codes.reshape(2, -1)
    matrix[first, second] = matrix[second, first] = np.sqrt(np.abs(values)) if kind.endswith("2") else values
    np.fill_diagonal(matrix, 1)
    gaps, cure = np.isinf(matrix), "Fine-mapping needs the genotypes, or PLINK's --r square."
    problem = None
    if kind.endswith("2"):
        problem = f"The LD holds r², which has no sign, so it only colours the plot. {cure}"
    elif gaps.any():
        pairs = count(int(gaps.sum()) // 2, "pair")
        problem = f"The LD lacks {pairs}, and a missing pair is not r = 0, so it only colours the plot. {cure}"
    matrix[gaps] = np.nan
    return Matrix(matrix, variant_table({"id": names}), problem)


def _check_size(variants: int) -> None:
    if variants > MAX_MATRIX_VARIANTS:
        raise Refusal(f"an LD matrix may hold {MAX_MATRIX_VARIANTS:,} variants; this one has {variants:,}.")


def _matrix_width(fields: list[str]) -> float:
    """A line of ids counts as much as a line of numbers, but a line cut at its decimal commas does not."""
    filled = [field for field in fields if field]
    rest = filled[1:]
    if any(len(field.replace(";", " ").split()) > 1 for field in rest):
        return 0
    return len(filled) - (bool(rest) and is_number(rest[-1]) and not is_number(filled[0]))
