"""The JLIM paper's benchmark, on real haplotypes: `python -m benchmarks.colocalization [LOCI [FIRST_SEED]]`.

Each simulated locus has one disease and several eQTL cohorts: one without an eQTL, one for each h² that shares the
disease's variant, and one for each band of r² whose variant is another. Half the loci have a second disease signal.
Every method is given the same 500-person panel, which is neither study's own.
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import special, stats
from threadpoolctl import threadpool_limits

from benchmarks.reference.simulated_loci import _founders, _mosaics
from locuslens.core import LD, JlimOptions, Locus, colocalize
from locuslens.core.coloc.colocalize import COLOC_METHODS

VARIANTS, POPULATION, PANEL, COHORT, STUDY = 500, 3_000, 500, 250, 20_000
HERITABILITIES = (0.05, 0.1, 0.2)
EDGES = (0, 0.2, 0.4, 0.6, 0.7, 0.8, 0.95)
BANDS = [f"{low}–{high}" for low, high in pairwise(EDGES)]
OURS = "Our verdict"


def people(rng, founders, position, count):
    haplotypes = _mosaics(rng, founders, position, 2 * count)
    return (haplotypes[::2] + haplotypes[1::2]).astype(np.float32)


def unit(genotypes):
    centred = genotypes - genotypes.mean(axis=0)
    return centred / np.linalg.norm(centred, axis=0).clip(1e-9)


def simulate(seed):
    """The disease, and each eQTL with its kind: "none", "shared", or the band of its r² with the disease's variant."""
    rng = np.random.default_rng(seed)
    positions, all_founders = _founders()
    window = slice(start := rng.integers(len(positions) - VARIANTS), start + VARIANTS)
    position, founders = positions[window], all_founders[window]
    population, panel = (people(rng, founders, position, count) for count in (POPULATION, PANEL))
    scaled, frequency = unit(population), population.mean(axis=0) / 2
    common = np.abs(frequency - 0.5) < 0.4
    central = np.flatnonzero(common & (np.abs(np.arange(VARIANTS) - VARIANTS // 2) < VARIANTS // 4))
    causal = [rng.choice(central)]
    r2 = (scaled[:, causal[0]] @ scaled) ** 2
    close = common & (np.abs(position - position[causal[0]]) < 100_000)
    if seed % 2:
        causal.append(rng.choice(np.flatnonzero(common & (r2 < 0.2))))
        close &= (scaled[:, causal[1]] @ scaled) ** 2 < 0.2
    known = {"ld": LD.from_genotypes(panel), "chromosome": "22", "position": position, "frequency": frequency}

    effects = rng.uniform(5, 12, len(causal)) * rng.choice([-1, 1], len(causal))
    z = (scaled[:, causal] @ effects + rng.standard_normal(POPULATION)) @ scaled
    disease = Locus.from_arrays(z=z, n=STUDY, type="binary", **known)

    def eqtl(variant, heritability):
        while True:
            cohort = unit(people(rng, founders, position, COHORT))
            trait = np.sqrt(heritability * COHORT) * cohort[:, variant] + np.sqrt(
                1 - heritability
            ) * rng.standard_normal(COHORT)
            r = unit(trait[:, None])[:, 0] @ cohort
            t = r * np.sqrt((COHORT - 2) / (1 - r**2))
            if not heritability or np.abs(t).max() > stats.norm.isf(0.005):  # as in the paper, p < 0.01
                return Locus.from_arrays(z=t, n=COHORT, sd=1, **known)

    eqtls = [("none", 0, eqtl(0, 0)), *(("shared", h2, eqtl(causal[0], h2)) for h2 in HERITABILITIES)]
    for band, (low, high) in zip(BANDS, pairwise(EDGES), strict=True):
        if len(others := np.flatnonzero(close & (r2 >= low) & (r2 < high))):
            eqtls.append((band, h2 := rng.choice(HERITABILITIES), eqtl(rng.choice(others), h2)))
    return disease, eqtls


def scores(coloc):
    """Each method's evidence of sharing, as the paper ranks it. One that cannot run, or finds nothing, ranks last."""
    ranks = {
        "abf": lambda result: special.logit(result.posterior["H4"]),
        "susie": lambda result: special.logit(result.posterior["H4"]),
        "jlim": lambda result: -np.log(result.p_value) + 1e-6 * result.statistic,
        "ecaviar": lambda result: result.clpp,
        "smr": lambda result: result.statistic * (result.heidi_p is None or result.heidi_p >= 0.05),
    }
    return {COLOC_METHODS[name].label: max(map(rank, coloc.of(name)), default=-np.inf) for name, rank in ranks.items()}


def run(seed):
    with threadpool_limits(1):
        disease, eqtls = simulate(seed)
        rows = []
        for kind, heritability, eqtl in eqtls:
            coloc = colocalize(disease, eqtl, jlim=JlimOptions(draws=10_000))
            about = {"signals": 1 + seed % 2, "kind": kind, "h2": heritability, "call": coloc.verdict.call}
            calls = {
                f"calls {name}": any(result.call == "shared" for result in coloc.of(name)) for name in COLOC_METHODS
            }
            rows.append(about | scores(coloc) | {OURS: coloc.verdict.score} | calls)
        return rows


def auc(positive, negative):
    return (
        stats.mannwhitneyu(positive, negative).statistic / (len(positive) * len(negative)) if len(negative) else np.nan
    )


def markdown(table):
    lines = [["", *table.columns], ["---", *["--:"] * len(table.columns)]]
    lines += [[name, *(f"{value:.3f}" for value in row)] for name, row in table.iterrows()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n"


def report(pairs):
    methods = [*(method.label for method in COLOC_METHODS.values()), OURS]
    for signals, part in [("One or two", pairs), *pairs.groupby("signals")]:
        shared = part[part["kind"] == "shared"]
        rivals = {"Overall": part[part["kind"] != "shared"], "No eQTL": part[part["kind"] == "none"]}
        rivals |= {f"r² {band}": part[part["kind"] == band] for band in BANDS}
        table = pd.DataFrame({name: {m: auc(shared[m], rival[m]) for m in methods} for name, rival in rivals.items()})
        print(f"AUC. Disease signals: {signals}; {len(part):,} pairs\n\n{markdown(table)}")
    kinds = {f"Shared, h² {h2}": (pairs["kind"] == "shared") & (pairs["h2"] == h2) for h2 in HERITABILITIES}
    kinds |= {"No eQTL": pairs["kind"] == "none", "Distinct, r² < 0.8": pairs["kind"].isin(BANDS[:-1])}
    kinds |= {f"r² {band}": pairs["kind"] == band for band in BANDS}
    called = pairs[[f"calls {name}" for name in COLOC_METHODS]].set_axis(methods[:-1], axis=1)
    called = called.assign(**{OURS: pairs["call"] == "shared", "Ours: distinct": pairs["call"] == "distinct"})
    print(
        "Share called shared\n\n"
        + markdown(pd.DataFrame({name: called[rows].mean() for name, rows in kinds.items()}).T)
    )


def main(loci=400, first_seed=20_000):
    with ProcessPoolExecutor() as pool:
        report(pd.DataFrame([row for rows in pool.map(run, range(first_seed, first_seed + loci)) for row in rows]))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
