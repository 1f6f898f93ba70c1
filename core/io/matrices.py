"""LD matrices, with the variants that they describe where the files name them."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.arrays import Floats
from locuslens.core.findings import Refusal
from locuslens.core.io.genotypes import listed_variants, read_bim
from locuslens.core.io.table import (
    MISSING,
    Layout,
    column_key,
    find_layout,
    is_number,
    numbers,
    open_text,
    reading,
    split,
    words,
)
from locuslens.core.ld import MAX_MATRIX_VARIANTS
from locuslens.core.locus import variant_table

Labelled = tuple[Floats, pd.DataFrame | None]


def read_matrix(path: Path, near: pd.DataFrame) -> Labelled:
    if path.suffix == ".npz":
        return _polyfun(path, near)
    listed = _companion_labels(path)
    with reading(path):
        matrix, labels = (_npy(path), None) if path.suffix == ".npy" else _text(path)
        if listed is None or (labels is not None and len(labels) != len(listed)):
            return matrix, labels
        if len(listed) != len(matrix):
            raise Refusal(f"the matrix has {len(matrix):,} rows, but {len(listed):,} variants are listed for it.")
    if labels is None or not labels["id"].isin(listed["id"]).all():
        return matrix, listed if labels is None else labels
    return matrix, listed.drop_duplicates("id").set_index("id", drop=False).loc[labels["id"]].reset_index(drop=True)


def _companion_labels(path: Path) -> pd.DataFrame | None:
    """PLINK 1.9 leaves a matrix's variants in a .bim of the same name, and PLINK 2 in a .vars file."""
    plain = path.with_suffix("") if path.suffix == ".gz" else path
    if plain.name and (bim := plain.with_suffix(".bim")).is_file():
        return read_bim(bim)
    if (names := Path(f"{plain}.vars")).is_file():
        with reading(names), open_text(names) as text:
            return variant_table({"id": text.read().split()})
    return None


def _npy(path: Path) -> Floats:
    try:
        matrix: Floats = np.load(path, mmap_mode="r", allow_pickle=False)
    except ValueError:
        raise Refusal("this is not a NumPy file of plain numbers.") from None
    if not isinstance(matrix, np.ndarray) or matrix.dtype.kind not in "fiu" or not matrix.ndim:
        raise Refusal("this is not a NumPy file of plain numbers.")
    return matrix


def _polyfun(path: Path, near: pd.DataFrame) -> Labelled:
    """A sparse triangle over 3 Mb, with its variants in a .gz beside it. Only the locus's part is made dense."""
    from scipy import sparse

    with reading(names := path.with_suffix(".gz")):
        layout = find_layout(names, len, lines=1)
        if [column_key(field) for field in layout.fields] != ["rsid", "chromosome", "position", "allele1", "allele2"]:
            raise Refusal("PolyFun's variant list has the columns rsid, chromosome, position, allele1 and allele2.")
        rows = layout.rows()
        variants = listed_variants(rows[1], numbers(rows[2], "the position", whole=True), rows[0], rows[3], rows[4])
    with reading(path):
        try:
            triangle = sparse.csr_array(sparse.load_npz(path))
        except (ValueError, KeyError, zipfile.BadZipFile):
            raise Refusal("this is not a SciPy sparse matrix, as PolyFun's LD files are.") from None
        if triangle.shape != (len(variants),) * 2:
            raise Refusal(
                f"the matrix has {triangle.shape[0]:,} rows, but {names.name} lists {len(variants):,} variants."
            )
        wanted = np.flatnonzero(variants["position"].isin(near["position"]) | variants["id"].isin(near["id"]))
        wanted = wanted if len(wanted) else np.array([0, len(variants) - 1])  # enough to say where the file lies
        _check_size(len(wanted))
    return triangle[wanted][:, wanted].toarray(), variants.iloc[wanted]


def _text(path: Path) -> Labelled:
    """A square or a lower triangle of numbers, with or without variant ids above it and down its side."""
    first = find_layout(path, _matrix_width, lines=20)
    if {"snpa", "snpb"} <= set(map(column_key, first.fields)) or {"ida", "idb"} <= set(map(column_key, first.fields)):
        return _pairs(first)
    fields = [field for field in first.fields if field]
    _check_size(len(fields) - 1)
    with open_text(path) as text:
        if len(fields) > 1 and text.readline().strip() in ("1", "1.0"):  # a triangle whose rows grow by one
            _check_size(size := 1 + sum(1 for line in text if line.strip()))
            return _triangle(Layout(path, 0, first.separator, [""] * size)), None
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
        names, cells = words(cells[0].astype(str)).tolist(), cells.iloc[:, 1:]
        if labelled:
            columns = {name.lower(): at for at, name in enumerate(fields[-cells.shape[1] :])}
            if lacking := [name for name in names if name.lower() not in columns]:
                raise Refusal(f"the matrix has a row for {lacking[0]!r}, but no column.")
            cells = cells.iloc[:, [columns[name.lower()] for name in names]].copy()
    cells.index += first.line + labelled + 1
    for column in cells.select_dtypes(exclude="number"):
        cells[column] = numbers(cells[column].fillna("").astype(str), "a correlation")
    return cells.to_numpy(dtype=np.float32), variant_table({"id": names}) if names else None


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


def _pairs(layout: Layout) -> Labelled:
    """PLINK's table of pairs. It leaves out distant and weak ones by default, and a missing pair is not r = 0."""
    keys = [column_key(field) for field in layout.fields]
    value = next((keys.index(key) for key in ("r", "unphasedr", "phasedr") if key in keys), None)
    if value is None:
        raise Refusal("it holds r², which has no sign. Fine-mapping needs r: use PLINK's --r, or give the genotypes.")
    rows = layout.rows()
    ends = pd.concat([rows[keys.index(f"snp{end}" if f"snp{end}" in keys else f"id{end}")] for end in "ab"])
    codes, names = pd.factorize(ends)
    _check_size(len(names))
    matrix = np.full((len(names), len(names)), np.inf, dtype=np.float32)
    first, second = codes.reshape(2, -1)
    matrix[first, second] = matrix[second, first] = numbers(rows[value], "r")
    np.fill_diagonal(matrix, 1)
    if gaps := int(np.isinf(matrix).sum()) // 2:
        raise Refusal(
            f"it lacks {gaps:,} pairs of its {len(names):,} variants, and a missing pair is not r = 0. "
            "Use PLINK's --r square, or give the genotypes."
        )
    return matrix, variant_table({"id": names})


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
