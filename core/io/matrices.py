"""LD matrices, with the variants that they describe where the files name them."""

import math
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from locuslens.core.data.arrays import Floats
from locuslens.core.data.findings import Refusal, count
from locuslens.core.data.ld import MAX_MATRIX_VARIANTS
from locuslens.core.data.locus import is_blank, variant_table
from locuslens.core.data.signs import CURE
from locuslens.core.io.bcor import read_bcor
from locuslens.core.io.cells import MISSING, is_number, numbers, positions, refuse_any, words
from locuslens.core.io.files import LARGEST_FILE, check_archive, is_packed, open_bytes, open_text, reading, refusing
from locuslens.core.io.genotypes import listed_variants, rows_near
from locuslens.core.io.interpret import place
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
    if path.suffix == ".bcor":
        return Matrix(*read_bcor(path, near))
    listed = _companion_labels(path)
    with reading(path):
        values, labels, problem = matrix = _BINARY.get(_unpacked(path).suffix, _text)(path)
        if labels is not None and is_blank(labels, "effect_allele") and listed is None:
            return matrix._replace(labels=_spelled_out(labels, near))
        if listed is None or problem or (labels is not None and len(labels) != len(listed)):
            return matrix
        if len(listed) != len(values):
            raise Refusal(f"the matrix has {len(values):,} rows, but {len(listed):,} variants are listed for it.")
    if labels is None:
        return Matrix(values, _spelled_out(listed, near) if is_blank(listed, "effect_allele") else listed)
    if not is_blank(labels, "effect_allele") or not labels["id"].isin(listed["id"]).all():
        return matrix
    return Matrix(
        values, listed.drop_duplicates("id").set_index("id", drop=False).loc[labels["id"]].reset_index(drop=True)
    )


def _companion_labels(path: Path) -> pd.DataFrame | None:
    """PLINK 1.9 leaves a matrix's variants in a .bim of the same name, and PLINK 2 in a .vars file."""
    plain = _unpacked(path)
    for names in (Path(f"{plain}.vars"), Path(f"{plain}.vars.zst")):
        if names.is_file():
            with reading(names), open_text(names) as text:
                return variant_table({"id": [*filter(None, map(str.strip, text))]})
    plain = plain.with_suffix("") if plain.name.endswith(".ld.bin") else plain
    if plain.name and (bim := plain.with_suffix(".bim")).is_file():
        return read_bim(bim).replace(dict.fromkeys(("chromosome", "effect_allele", "other_allele"), "."), "")
    return None


def _unpacked(path: Path) -> Path:
    return path.with_suffix("") if is_packed(path) else path


def _spelled_out(labels: pd.DataFrame, near: pd.DataFrame) -> pd.DataFrame:
    """ieugwasr's rs1_A_G and PLINK's rs1_A name the counted allele first, and 1:500 names a place."""
    if labels["id"].isin(near["id"]).any():
        return labels
    if (parts := labels["id"].str.extract(r"^(rs\d+)_([ACGT]+|[DI])(?:_([ACGT]+|[DI]))?$"))[0].notna().mean() > 0.5:
        named = {"id": parts[0].fillna(labels["id"]), "effect_allele": parts[1], "other_allele": parts[2]}
        return labels.assign(**{name: column.fillna("") for name, column in named.items()})
    chromosome, position = place(pd.DataFrame({"locator": labels["id"]}), {})
    return labels.assign(chromosome=chromosome.astype(str), position=position) if position.notna().all() else labels


def _raw(path: Path) -> Matrix:
    """PLINK's bin and bin4: bare floats, as a square or a lower triangle. The ones on the diagonal show which."""
    with open_bytes(path) as file:
        data = file.read(8 * MAX_MATRIX_VARIANTS**2 + 1)
    for width in (4, 8):
        values = np.frombuffer(data, f"<f{width}", len(data) // width)
        side, rows = math.isqrt(len(values)), np.arange(1, math.isqrt(2 * len(values)) + 1)
        if side**2 == len(values) and _are_ones(values[:: side + 1]):
            return Matrix(values.reshape(side, side), None)
        if rows.sum() == len(values) and _are_ones(values[rows.cumsum() - 1]):
            _check_size(len(rows))
            matrix = np.zeros((len(rows), len(rows)), np.float32)
            matrix[np.tri(len(rows), dtype=bool)] = values
            return Matrix(matrix, None)
    raise Refusal("this is not a matrix as PLINK's bin or bin4 writes it, or it is cut short.")


def _are_ones(diagonal: Floats) -> bool:
    """A variant that does not vary has NaN."""
    return bool((np.abs(diagonal - 1) < 1e-3).sum() > len(diagonal) / 2)


def _npy(path: Path) -> Matrix:
    with refusing("this is not a NumPy file of plain numbers."):
        matrix: Floats = np.load(path, mmap_mode="r", allow_pickle=False)
    if not isinstance(matrix, np.ndarray) or matrix.dtype.kind not in "fiu" or not matrix.ndim:
        raise Refusal("this is not a NumPy file of plain numbers.")
    return Matrix(matrix, None)


def _polyfun(path: Path, near: pd.DataFrame) -> Matrix:
    """A sparse triangle over 3 Mb, with its variants in a .gz beside it. Only the locus's part is made dense."""
    with reading(names := path.with_suffix(".gz")):
        layout = find_layout(names, len, lines=1)
        if " ".join(map(column_key, layout.fields)) not in (
            "rsid chromosome position allele1 allele2",
            "snp chr bp a1 a2",
        ):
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
        widths = [len(split(line.strip(), first.separator)) for line in islice(filter(str.strip, text), 3)]
        # A header of ids may be one short too, but then the next rows are alike.
        if fields and is_number(fields[-1]) and len(widths) > 1 and set(np.diff(widths)) in ({1}, {-1}):
            _check_size(size := len(widths) + sum(1 for line in text if line.strip()))
            return Matrix(_triangle(Layout(path, 0, first.separator, [""] * size), upper=widths[0] > 1), None)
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


def _triangle(layout: Layout, *, upper: bool) -> Floats:
    """Rows that grow by one, or that shrink by one as Hail exports them."""
    matrix = np.zeros((len(layout.fields),) * 2, dtype=np.float32)
    with open_text(layout.path) as text:
        for row, line in enumerate(filter(str.strip, text)):
            values = split(line.strip(), layout.separator)
            cells = matrix[row, row:] if upper else matrix[row, : row + 1]
            if len(values) != len(cells):
                raise Refusal(f"row {row + 1} of a triangle needs {len(cells)} values; it has {len(values)}.")
            cells[:] = numbers(pd.Series(values, index=[row + 1] * len(values), dtype=str), "a correlation")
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
    gaps = np.isinf(matrix)
    problem = None
    if kind.endswith("2"):
        problem = f"The LD holds r², which has no sign, so it only colours the plot. {CURE}"
    elif gaps.any():
        pairs = count(int(gaps.sum()) // 2, "pair")
        problem = f"The LD lacks {pairs}, and a missing pair is not r = 0, so it only colours the plot. {CURE}"
    matrix[gaps] = np.nan
    # PLINK 2 signs r for the major alleles, or with ref-based for the reference ones, and says which those are.
    counted = next((name for name in ("maj", "ref") if f"{name}a" in keys), None)
    labels = variant_table({"id": names})
    if counted and f"{counted}b" in keys:
        alleles = pd.concat([rows[keys.index(counted + end)] for end in "ab"]).str.upper()
        labels = labels.assign(effect_allele=alleles.array[np.unique(codes, return_index=True)[1]])
    return Matrix(matrix, labels, problem)


def _check_size(variants: int) -> None:
    if variants > MAX_MATRIX_VARIANTS:
        raise Refusal(f"an LD matrix may hold {MAX_MATRIX_VARIANTS:,} variants; this one has {variants:,}.")


def _matrix_width(fields: list[str]) -> float:
    """A line of ids counts as much as a line of numbers, but a line cut at its decimal commas does not."""
    filled = [field for field in fields if field]
    rest = filled[1:]
    if any(len(field.replace(";", " ").split()) > 1 or field.endswith(",") for field in rest):
        return 0
    return len(filled) - (bool(rest) and is_number(rest[-1]) and not is_number(filled[0]))


_BINARY = {".npy": _npy, ".bin": _raw}
