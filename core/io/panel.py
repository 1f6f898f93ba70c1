"""LD panels, whatever their format."""

import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.data.findings import Refusal
from locuslens.core.data.ld import LD
from locuslens.core.data.locus import is_blank
from locuslens.core.io.chain import lifted_variants, positions_before
from locuslens.core.io.files import reading
from locuslens.core.io.genotypes import Genotypes
from locuslens.core.io.matrices import read_matrix
from locuslens.core.io.people import People
from locuslens.core.io.plink import plink_roster, read_bed_file, read_pgen, write_bed_file, write_bim
from locuslens.core.io.vcf import read_vcf, vcf_roster

_MAIN_FILE = {".bim": ".bed", ".fam": ".bed", ".pvar": ".pgen", ".psam": ".pgen"}
_VCF_SUFFIXES = (".vcf", ".vcf.gz", ".vcf.bgz", ".bcf")


@dataclass(frozen=True)
class Panel:
    path: Path
    ld: LD
    variants: pd.DataFrame | None
    """None for a bare matrix, which can only follow the order of the statistics."""
    genotypes: Genotypes | None = None
    problem: str | None = None
    """Why it can colour a plot, but not be fitted with."""


def read_panel(
    path: str | Path,
    near: pd.DataFrame,
    *,
    in_sample: bool = False,
    size: int | None = None,
    people: People | None = None,
    chain: Path | None = None,
) -> Panel:
    """Genotypes or a matrix. Of a large file, only the variants `near` these are loaded. A `chain` lifts genotypes."""
    path, people = main_file(Path(path)), people or People()
    if chain and holds_genotypes(path):
        near = near.assign(position=positions_before(near["chromosome"].iloc[0], near["position"].to_numpy(int), chain))
        near = near[near["position"] > 0]
    if path.name.lower().endswith(_VCF_SUFFIXES):
        genotypes = read_vcf(path, near, people)
    elif path.suffix in (".bed", ".pgen"):
        genotypes = (read_bed_file if path.suffix == ".bed" else read_pgen)(path, near, people)
    elif people != People():
        raise Refusal(f"{path}: samples can be chosen from genotypes, but not from a matrix.")
    else:
        matrix = read_matrix(path, near)
        with reading(path):
            if matrix.problem:
                return Panel(path, LD.unchecked(matrix.values), matrix.labels, problem=matrix.problem)
            return Panel(path, LD.from_matrix(matrix.values, in_sample=in_sample, panel_size=size), matrix.labels)
    if chain:
        variants, kept = lifted_variants(genotypes.variants, chain)
        genotypes = replace(genotypes, variants=variants[kept], counts=genotypes.counts[kept])
    if is_blank(near, "effect_allele"):
        genotypes = _by_site(genotypes)
    counts = genotypes.counts
    frequency = counts.sum(axis=1, dtype=np.float64) / (2 * counts.shape[1])
    gapped = counts[has_gaps := np.isnan(frequency)]
    called = np.isfinite(gapped).sum(axis=1)
    frequency[has_gaps] = np.nansum(gapped, axis=1) / (2 * np.where(called, called, np.nan))
    with reading(path):
        ld = LD.from_genotypes(counts.T, in_sample=in_sample)
    return Panel(path, ld, genotypes.variants.assign(frequency=frequency), genotypes)


def _by_site(genotypes: Genotypes) -> Genotypes:
    """Statistics without alleles cannot say which alternate allele they mean, so a site counts them all together."""
    site = genotypes.variants.groupby(["chromosome", "position", "other_allele"], sort=False).ngroup().to_numpy()
    first = np.unique(site, return_index=True)[1]
    counts = genotypes.counts[first]
    for row in np.setdiff1d(np.arange(len(site)), first):
        counts[site[row]] = np.minimum(counts[site[row]] + genotypes.counts[row], 2)
    return replace(genotypes, variants=genotypes.variants.iloc[first], counts=counts)


def holds_genotypes(path: Path) -> bool:
    return path.name.lower().endswith((*_VCF_SUFFIXES, ".bed", ".pgen"))


def populations_in(path: Path, people: People) -> tuple[int, dict[str, int]]:
    """How many people can be used, and how many of them each population has."""
    roster = plink_roster(path) if path.suffix in (".bed", ".pgen") else vcf_roster(path)
    with reading(path):
        return len(people.among(roster)), people.populations(roster)


def write_panel(panel: Panel, prefix: Path) -> Path:
    """What was loaded of it, in files that `read_panel` reads back the same. Gives the one to name."""
    if panel.problem:
        suffix = ".ld.gz" if panel.path.suffix == ".gz" else ".ld"
        return Path(shutil.copyfile(panel.path, f"{prefix}{suffix}"))
    if panel.genotypes:
        write_bed_file(panel.genotypes, path := prefix.with_suffix(".bed"))
        return path
    np.save(path := prefix.with_suffix(".npy"), panel.ld.values)
    if panel.variants is not None and not all(is_blank(panel.variants, c) for c in ("chromosome", "effect_allele")):
        write_bim(panel.variants.fillna({"position": 0}), prefix.with_suffix(".bim"))
    elif panel.variants is not None:
        Path(f"{path}.vars").write_text("\n".join(panel.variants["id"]), encoding="utf-8")
    return path


def main_file(path: Path) -> Path:
    """PLINK's files may be named by any one of them, or by their prefix."""
    path = path.with_suffix("") if path.name.endswith(".pvar.zst") else path
    if path.suffix in _MAIN_FILE:
        return path.with_suffix(_MAIN_FILE[path.suffix])
    completed = (Path(f"{path}{suffix}") for suffix in ("", ".bed", ".pgen"))
    return next((found for found in completed if found.is_file()), path)
