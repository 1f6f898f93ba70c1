"""LD panels, whatever their format."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.findings import Refusal
from locuslens.core.io.genotypes import read_plink, read_vcf
from locuslens.core.io.matrices import read_matrix
from locuslens.core.io.table import open_text, reading
from locuslens.core.ld import LD


@dataclass(frozen=True)
class Panel:
    path: Path
    ld: LD
    variants: pd.DataFrame | None
    """None for a bare matrix, which can only follow the order of the statistics."""


def read_panel(
    path: str | Path,
    near: pd.DataFrame,
    *,
    in_sample: bool = False,
    size: int | None = None,
    samples: str | Path | None = None,
) -> Panel:
    """Genotypes or a matrix. Of a large file, only the variants `near` these are loaded."""
    path = Path(path)
    prefix = path.with_suffix("") if path.suffix in (".bed", ".bim", ".fam") else path
    if path.suffix in (".bcf", ".pgen"):
        raise Refusal(f"{path}: this format is not read. Convert it with PLINK 2's --make-bed.")
    if path.name.endswith((".vcf", ".vcf.gz", ".vcf.bgz")):
        variants, counts = read_vcf(path, near, _sample_names(samples))
    elif prefix != path or (not path.is_file() and Path(f"{prefix}.bed").exists()):
        variants, counts = read_plink(prefix, near, _sample_names(samples))
    elif samples:
        raise Refusal(f"{path}: samples can be chosen from genotypes, but not from a matrix.")
    else:
        matrix, labels = read_matrix(path, near)
        with reading(path):
            return Panel(path, LD.from_matrix(matrix, in_sample=in_sample, panel_size=size), labels)
    frequency = np.nansum(counts, axis=1) / (2 * np.isfinite(counts).sum(axis=1).clip(1))
    with reading(path):
        return Panel(path, LD.from_genotypes(counts.T, in_sample=in_sample), variants.assign(frequency=frequency))


def _sample_names(path: str | Path | None) -> set[str] | None:
    """Every word of the file, so that a plain list and PLINK's two columns both serve."""
    if path is None:
        return None
    with reading(Path(path)), open_text(Path(path)) as text:
        return set(text.read().replace(",", " ").split())
