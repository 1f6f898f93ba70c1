"""What a study's loci say together (Wang and Huang 2022, Table 1; Chun et al. 2017; Pickrell et al. 2016)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from locuslens.core.coloc.jlim import false_discovery_rates
from locuslens.core.coloc.verdict import UNWEIGHED
from locuslens.core.data.arrays import Floats, normalise
from locuslens.core.study.loading import pair_name
from locuslens.core.study.records import LocusResult

_UNIFORM = (0.1, 0.8)
"""Between these, JLIM's p-values are taken to come from pairs with no eQTL."""
_CUTOFFS = (0, 0.001, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05)
_COLUMNS = ["locus", "gene", "cells", "verdict", "kind", "probability", "h4", "jlim_p", "reasons"]
FEWEST_PAIRS = 20


def resolution(loci: Sequence[LocusResult]) -> dict[str, int]:
    smallest = [min(len(found.variants) for found in locus.credible_sets) for locus in loci if locus.credible_sets]
    return {
        "Loci": len(loci),
        "Analysed": sum(bool(locus.lead) for locus in loci),
        "With a credible set": len(smallest),
        "Resolved to five variants or fewer": sum(size <= 5 for size in smallest),
        "Resolved to one variant": sum(size == 1 for size in smallest),
    }


def locus_table(loci: Sequence[LocusResult]) -> pd.DataFrame:
    columns = ["region", "gene", "lead", "neg_log_10_p_value", "set_sizes", "trust", "shared_with", "warnings"]
    rows = [
        (
            locus.site.region.exact,
            locus.site.gene,
            locus.lead,
            locus.site.log10p,
            " ".join(str(len(found.variants)) for found in locus.credible_sets),
            " ".join(found.trust for found in locus.credible_sets),
            ", ".join(pair_name(pair.gene, pair.cells) for pair in locus.coloc if pair.verdict == "shared"),
            " ".join(found.message for found in locus.findings if found.severity == "warning" or not locus.lead),
        )
        for locus in loci
    ]
    return pd.DataFrame(rows, columns=columns)


def pair_table(loci: Sequence[LocusResult]) -> pd.DataFrame:
    """A row for each locus, by its place in `loci`, and gene and cell type."""
    pairs = [(at, pair) for at, locus in enumerate(loci) for pair in locus.coloc]
    table = pd.DataFrame(
        [(at, p.gene, p.cells, p.verdict, p.kind, p.chance, p.h4, p.jlim_p, " ".join(p.reasons)) for at, p in pairs],
        columns=_COLUMNS,
    )
    table = table.astype({"probability": float, "h4": float, "jlim_p": float})
    table["probability"] = table["probability"].mask(table["kind"].isin(UNWEIGHED))
    tested = table.dropna(subset="jlim_p")
    factors = {row: pair.log_factors for row, (_, pair) in enumerate(pairs) if pair.log_factors}
    shared = hierarchical(np.array([*factors.values()]))[:, 4] if len(factors) >= FEWEST_PAIRS else np.nan
    return table.assign(
        jlim_fdr=pd.Series(false_discovery_rates(tested["jlim_p"].tolist(), tested["cells"].tolist()), tested.index),
        jlim_bonferroni=(table["jlim_p"] * len(tested)).clip(upper=1),
        gwas_pw=pd.Series(shared, list(factors), dtype=float),
    )


def hierarchical(log_factors: Floats) -> Floats:
    """gwas-pw: each pair's H0 to H4, under priors that are fitted to all pairs by EM."""
    priors = np.full(5, 0.2)
    for _ in range(500):
        posterior = normalise(log_factors + np.log(priors))
        priors = (posterior.sum(axis=0) + 0.5) / (len(posterior) + 2.5)
    return posterior


def mixture(p_values: Floats) -> tuple[float, float, float]:
    """π0, π1 and π2: the shares of pairs with no eQTL, a shared variant, and distinct variants."""
    low, high = _UNIFORM
    null = min(float(((p_values > low) & (p_values < high)).mean()) / (high - low), 1)
    shares = np.array(
        [null, (p_values <= low).mean() - low * null, (p_values >= high).mean() - (1 - high) * null]
    ).clip(0)
    none, shared, distinct = (shares / shares.sum()).tolist()
    return none, shared, distinct


def shared_loci(pairs: pd.DataFrame) -> tuple[float, float] | None:
    """Bounds on the share of loci with a shared effect, among those that JLIM could test. None for too few pairs."""
    if len(tested := pairs.dropna(subset="jlim_p")) < FEWEST_PAIRS:
        return None
    null, shared, _ = mixture(tested["jlim_p"].to_numpy())
    best, genes = tested.groupby("locus")["jlim_p"].agg(["min", "size"]).to_numpy().T
    bounds = []
    # At most, distinct pairs give false hits as often as null pairs do. At least, they give none.
    for rate, side in ((1 - shared, -1), (null, 1)):
        false = variance = 0.0
        for earlier, cutoff in pairwise(_CUTOFFS):
            chance = 1 - ((1 - rate * cutoff) / (1 - rate * earlier)) ** genes[best > earlier]
            false, variance = false + chance.sum(), variance + (chance * (1 - chance)).sum()
        bounds.append(
            float(np.clip((best <= _CUTOFFS[-1]).sum() - false + side * 1.96 * variance**0.5, 0, len(best))) / len(best)
        )
    return bounds[0], bounds[1]
