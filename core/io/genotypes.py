"""Genotype files: the variants near a locus, and each person's count of their first allele."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.arrays import Floats
from locuslens.core.findings import Refusal
from locuslens.core.io.table import SPACES, Layout, numbers, open_text, reading
from locuslens.core.locus import variant_table
from locuslens.core.region import chromosome_name

BED_MAGIC = b"\x6c\x1b\x01"
# A .bed byte holds four people, two bits each, low bits first. The codes count the .bim's first allele.
_CODE_COUNTS = np.array([2, np.nan, 1, 0], dtype=np.float32)
_BYTE_COUNTS = _CODE_COUNTS[np.arange(256)[:, None] >> np.arange(0, 8, 2) & 3]


def read_plink(prefix: Path, near: pd.DataFrame, samples: Collection[str] | None) -> tuple[pd.DataFrame, Floats]:
    bed, fam = Path(f"{prefix}.bed"), Path(f"{prefix}.fam")
    with reading(bed), bed.open("rb") as file:
        if file.read(3) != BED_MAGIC:
            raise Refusal("this is not a PLINK 1 genotype file (its first three bytes are wrong).")
    variants = read_bim(Path(f"{prefix}.bim"))
    with reading(fam), open_text(fam) as lines:
        people = [fields[:2][-1] for fields in map(str.split, lines) if fields]
        chosen = _chosen(people, samples)
    with reading(bed):
        shape = (len(variants), -(-len(people) // 4))
        if (size := bed.stat().st_size) != (expected := 3 + shape[0] * shape[1]) or not people:
            raise Refusal(
                f"it has {size:,} bytes, but {shape[0]:,} variants of {len(people):,} people take {expected:,}."
            )
        placed = variants["chromosome"].isin(near["chromosome"].unique()) & variants["position"].isin(near["position"])
        if not len(rows := np.flatnonzero(placed | variants["id"].isin(near["id"]))):
            raise Refusal(unmatched(variants, near))
        packed = np.memmap(bed, dtype=np.uint8, mode="r", offset=3, shape=shape)[rows]
    counts = _BYTE_COUNTS[packed].reshape(len(rows), -1)
    return variants.iloc[rows], counts[:, : len(people)] if samples is None else counts[:, chosen]


def read_bim(path: Path) -> pd.DataFrame:
    with reading(path):
        rows = Layout(path, 0, SPACES, [""] * 6).rows(header=False)
        if rows.empty or (rows[5] == "").any():
            raise Refusal("each line of a .bim file needs six fields: chromosome, id, cM, position and two alleles.")
        return listed_variants(rows[0], numbers(rows[3], "the position", whole=True), rows[1], rows[4], rows[5])


def read_vcf(path: Path, near: pd.DataFrame, samples: Collection[str] | None) -> tuple[pd.DataFrame, Floats]:
    """A row for each alternate allele. A haploid call counts twice, as PLINK counts a male's X."""
    wanted, ids = set(zip(near["chromosome"], near["position"].astype(str), strict=True)), set(near["id"])
    sites, counts, ends = [], [], list[tuple[str, ...]]()
    with reading(path), open_text(path) as lines:
        header = next((line for line in lines if line.startswith("#CHROM")), "").split()
        if len(header) < 10:
            raise Refusal("this is not a VCF file with genotypes: it has no #CHROM line that names people.")
        chosen = _chosen(header[9:], samples)
        for line in filter(str.strip, lines):
            if len(site := line.split("\t", 9)) < 10 or not site[1].isdigit():
                raise Refusal(f"a line is cut short or not parted by tabs: {line[:40]!r}.")
            ends = [*ends[:1], (*site[:3], "", "")]
            if (chromosome_name(site[0]), site[1]) not in wanted and site[2] not in ids:
                continue
            calls = site[9].split()
            if len(calls) != len(header) - 9 or not site[8].startswith("GT"):
                raise Refusal(f"the variant at {site[0]}:{site[1]} does not have a GT call for each person.")
            calls = [call.partition(":")[0] for call in calls] if ":" in site[8] else calls
            for number, allele in enumerate(site[4].split(","), start=1):
                known = {call: _count(call, str(number)) for call in set(calls)}
                sites.append((*site[:3], allele, site[3]))
                counts.append(np.fromiter(map(known.get, calls), np.float32, len(calls))[chosen])
        if not ends:
            raise Refusal("it holds no variants.")
        table = pd.DataFrame(sites or ends, dtype=str)
        variants = listed_variants(table[0], table[1].astype(np.float64), table[2], table[3], table[4])
        if not sites:
            raise Refusal(unmatched(variants, near))
    return variants, np.array(counts)


def listed_variants(
    chromosome: "pd.Series[str]",
    position: "pd.Series[float]",
    ids: "pd.Series[str]",
    counted: "pd.Series[str]",
    other: "pd.Series[str]",
) -> pd.DataFrame:
    names = chromosome.map({name: chromosome_name(name) for name in chromosome.unique()})
    alleles = {"effect_allele": counted.str.upper(), "other_allele": other.str.upper()}
    return variant_table({"id": ids, "chromosome": names, "position": position} | alleles)


def unmatched(panel: pd.DataFrame, statistics: pd.DataFrame) -> str:
    def span(table: pd.DataFrame) -> str:
        if not table["chromosome"].iloc[0]:
            return f"ids such as {table['id'].iloc[0]}"
        first = table[table["chromosome"] == table["chromosome"].iloc[0]]
        return f"chr{first['chromosome'].iloc[0]}:{first['position'].min():,.0f}–{first['position'].max():,.0f}"

    return (
        f"its variants ({span(panel)}) do not match those of the statistics ({span(statistics)}). "
        "Check that both cover the same region in the same genome build, GRCh37 or GRCh38, or give --chain."
    )


def _count(call: str, allele: str) -> float:
    copies = call.replace("|", "/").split("/")
    if not all(copy == "." or copy.isdigit() for copy in copies):
        raise Refusal(f"{call[:20]!r} is not a genotype call.")
    return np.nan if "." in copies else 2 * copies.count(allele) / len(copies)


def _chosen(people: list[str], samples: Collection[str] | None) -> list[int]:
    chosen = [at for at, person in enumerate(people) if samples is None or person in samples]
    if samples is not None and len(chosen) < 3:
        raise Refusal(f"only {len(chosen)} of its people (such as {', '.join(people[:2])}) are in the list of samples.")
    return chosen
