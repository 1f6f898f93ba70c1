"""LDstore 2's binary matrices of r."""

import struct
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from locuslens.core.data.arrays import Floats, Indices
from locuslens.core.data.findings import Refusal
from locuslens.core.data.ld import MAX_MATRIX_VARIANTS
from locuslens.core.io.files import reading, refusing
from locuslens.core.io.genotypes import listed_variants, optional_library, rows_near
from locuslens.core.runtime.jobs import progress

_MAGIC = b"bcor1.1"
_DAMAGED = "the file is damaged or cut short."
_HEADER = struct.Struct("<7s12xIxQ")
_PAIRS_AT_ONCE = 2**20


def read_bcor(path: Path, near: pd.DataFrame) -> tuple[Floats, pd.DataFrame]:
    """r among the variants `near` these, and their table. A variant without LD has NaN for its r with the others."""
    with reading(path):
        _check_header(path)
        if sys.platform == "win32":
            raise Refusal("reading it takes ldcov, which Windows lacks. Convert it with LDstore's --bcor-to-text.")
        library = optional_library("ldcov.io.bcor_reader", "bcor")
        # The path is absolute, or the library could take it for an address.
        with refusing(_DAMAGED), library.BcorReader(str(path.absolute())) as reader:
            meta = reader.get_meta()
            # LDstore counts the second allele. Counting the first of every variant would give the same r.
            variants = listed_variants(
                meta["chromosome"], meta["position"].astype(np.float64), meta["rsid"], meta["allele2"], meta["allele1"]
            )
            if len(rows := rows_near(variants, near)) > MAX_MATRIX_VARIANTS:
                raise Refusal(f"an LD matrix may hold {MAX_MATRIX_VARIANTS:,} variants; this one has {len(rows):,}.")
            return _correlations(reader, rows, path), variants.iloc[rows]


def _check_header(path: Path) -> None:
    """The library sets memory aside for whatever the header claims."""
    with path.open("rb") as file:
        magic, variants, start_of_r = _HEADER.unpack(file.read(_HEADER.size).ljust(_HEADER.size, b"\0"))
    if magic != _MAGIC:
        raise Refusal("this is not a bcor file of LDstore 2 (format 1.1). Have its program write r as text.")
    if not variants or start_of_r + variants * (variants - 1) // 2 > path.stat().st_size:
        raise Refusal(_DAMAGED)


def _correlations(reader: Any, rows: Indices, path: Path) -> Floats:
    # The library reads a whole matrix far faster than it picks out pairs.
    if reader.n_snps <= min(4 * len(rows), MAX_MATRIX_VARIANTS):
        return np.asarray(reader.read_corr()[np.ix_(rows, rows)])
    r, step = np.empty((len(rows), len(rows)), dtype=np.float32), _PAIRS_AT_ONCE // len(rows)
    for at in range(0, len(rows), step):
        progress(f"Reading {path.name}", at / len(rows))
        block = reader.read_corr(rows[at : at + step].tolist(), rows[at:].tolist())
        r[at : at + step, at:], r[at:, at : at + step] = block, block.T
    return r
