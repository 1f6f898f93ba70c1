"""A whole simulated study, as files: a GWAS, a panel, QTLs in two cell types, and two tracks of which one matters."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.data.arrays import Indices, Mask
from locuslens.core.data.locus import Locus
from locuslens.core.io.files import reading
from locuslens.core.io.genotypes import Genotypes
from locuslens.core.io.plink import write_bed_file
from locuslens.core.simulate.genomes import REAL, population
from locuslens.core.simulate.scenario import Scenario
from locuslens.core.study.records import ScanPlan

_CHROMOSOMES, _SPACING, _PANEL = 8, 4_000_000, 500
_START = 40_100_000  # past the MHC and the 8p23 inversion
_TRACKS = ("Enhancers (simulated)", "Decoy (simulated)")
_MARKED = 0.1


@dataclass(frozen=True)
class StudyDesign:
    loci: int = 40
    variants: int = 300
    genes: int = 2
    cells: tuple[str, ...] = ("T cells", "monocytes")
    shared: float = 0.25
    """The share of loci whose causal variant is also one gene's eQTL."""
    fold: float = 12
    """How much likelier a variant in an enhancer is to be causal."""
    ld: tuple[str, ...] = REAL
    seed: int = 1


@dataclass(frozen=True)
class Simulated:
    plan: ScanPlan
    causal: set[str]


def write_study(design: StudyDesign, folder: Path) -> Simulated:
    """The loci take turns at the same few stretches of LD, and lie at invented places."""
    rng = np.random.default_rng(design.seed)
    is_shared = rng.permutation(design.loci) < round(design.shared * design.loci)
    tables: dict[str, list[pd.DataFrame]] = {name: [] for name in ("gwas", *design.cells, *_TRACKS)}
    listed, counts, causal = [], [], set[str]()
    for number in range(design.loci):
        scenario = Scenario.model_construct(
            ld=design.ld[number % len(design.ld)], variants=design.variants, n=60_000, eqtl_n=500
        )
        source = population(scenario.ld, design.variants)
        listed.append(
            variants := _placed(
                number, design, source.position if source.position is not None else 100 * np.arange(source.size)
            )
        )
        counts.append(source.people(_PANEL, rng).T)
        marks: list[Mask] = [rng.random(source.size) < _MARKED for _ in _TRACKS]
        for name, marked in zip(_TRACKS, marks, strict=True):
            tables[name].append(
                variants[marked].assign(start=variants["position"] - 1)[["chromosome", "start", "position"]]
            )
        chance = np.where(marks[0], design.fold, 1.0) * source.ld.known
        chance /= chance.sum()
        cause, spread = int(rng.choice(source.size, p=chance)), np.sqrt(2 * source.frequency * (1 - source.frequency))
        odds = np.exp(rng.choice([-1, 1]) * rng.uniform(6.5, 11) * 2 / (spread[cause] * scenario.n**0.5))
        scenario = scenario.model_copy(update={"causal": (cause,), "odds": (odds,), "seed": int(rng.integers(2**30))})
        tables["gwas"].append(_table(scenario.draw_disease(), variants[source.ld.known]))
        causal.add(variants["id"].iloc[cause])
        apart = chance * (source.r2[cause] < 0.5)
        traits = [(gene, cells) for gene in range(1, design.genes + 1) for cells in design.cells]
        sharing = rng.integers(len(traits)) if is_shared[number] else None
        for at, (gene, cells) in enumerate(traits):
            eqtl = [cause]
            if at != sharing:
                other = int(rng.choice(source.size, p=apart / apart.sum()))
                eqtl = [other] if rng.random() < 0.6 else []
            drawn = scenario.model_copy(
                update={"eqtl": tuple(eqtl), "heritability": 0.2, "seed": int(rng.integers(2**30))}
            )
            tables[cells].append(
                _table(drawn.draw_expression(), variants[source.ld.known]).assign(
                    gene=f"GENE{number + 1}{chr(64 + gene)}"
                )
            )
    with reading(folder):
        folder.mkdir(parents=True, exist_ok=True)
        paths = {name: folder / f"{name}.{'bed' if name in _TRACKS else 'tsv'}" for name in tables}
        for name, parts in tables.items():
            pd.concat(parts).to_csv(paths[name], sep="\t", index=False, header=name not in _TRACKS)
        people = [f"person{number}" for number in range(_PANEL)]
        write_bed_file(
            Genotypes(pd.concat(listed), np.concatenate(counts).astype(np.float32), people), folder / "panel.bed"
        )
    plan = ScanPlan(
        title="Demonstration",
        gwas=paths["gwas"],
        ld=folder / "panel.bed",
        qtls=tuple(paths[cells] for cells in design.cells),
        tracks=tuple(paths[name] for name in _TRACKS),
        cases=30_000,
        polyfun=True,
        simulated=True,
    )
    return Simulated(plan, causal)


def _placed(number: int, design: StudyDesign, offsets: Indices) -> pd.DataFrame:
    per_chromosome = -(-design.loci // _CHROMOSOMES)
    chromosome, place = divmod(number, per_chromosome)
    # Variants that share a position would be told apart by their alleles, which are all alike here.
    position = _START + place * _SPACING + offsets - offsets[0] + np.arange(len(offsets))
    ids = [f"{chromosome + 1}:{at}:A:G" for at in position]
    return pd.DataFrame(
        {"id": ids, "chromosome": str(chromosome + 1), "position": position, "effect_allele": "G", "other_allele": "A"}
    )


def _table(locus: Locus, variants: pd.DataFrame) -> pd.DataFrame:
    statistics = {"beta": "beta", "standard_error": "se", "effect_allele_frequency": "frequency", "n": "n"}
    return variants.assign(**{title: locus.column(name).round(6) for title, name in statistics.items()})
