"""Do whole-study results hold where the truth is known? `python -m benchmarks.studies`

Prints the tables of docs/validation.md. All data is simulated, on real haplotypes.
"""

import argparse
import tempfile
from pathlib import Path

import loky
import numpy as np

from locuslens.core import finemap, prior_weights
from locuslens.core.study import summary
from locuslens.core.study.loading import load_traits
from locuslens.core.study.priors.learn import PRIOR_LABELS
from locuslens.core.study.scan import run
from locuslens.core.study.setting_up import set_up
from locuslens.core.study.simulated import StudyDesign, write_study


def refitted(study, number):
    """A locus's credible sets under each prior that was learned, and under none."""
    locus = load_traits(study.plan.model_copy(update={"qtls": ()}), study.locus(number).site).first
    offered, sets = study.dataset(number).annotations, {}
    for key in ("flat", *PRIOR_LABELS):
        weights = prior_weights(locus, {offered[key]: np.e}) if key in offered else None
        fit = finemap(locus, weights=weights)
        sets[key] = [{fit.locus.ids[v] for v in found.variants} for found in fit.credible_sets]
    return sets


def report(design):
    with tempfile.TemporaryDirectory() as scratch:
        simulated = write_study(design, Path(scratch, "files"))
        run(study := set_up(simulated.plan, Path(scratch)))
        assert not any(locus.has_failed for locus in study.loci().values())
        loci, priors = {n: locus for n, locus in study.loci().items() if locus.lead}, study.learning().priors
        pool = loky.get_reusable_executor(env={"OPENBLAS_NUM_THREADS": "1"})
        fits = list(pool.map(refitted, [study] * len(loci), loci, chunksize=20))
    print(
        f"\nPlanted: {design.fold:g}-fold in enhancers, {design.shared:.0%} shared. {len(loci)} loci, seed "
        f"{design.seed}.\n"
    )
    print("| Prior | Offered | Coverage | Mean set size |\n|---|---|--:|--:|")
    for key in fits[0]:
        sets = [found for fit in fits for found in fit[key]]
        offered = "" if key == "flat" else "yes" if priors[key].log_weights else "no"
        held, size = np.mean([bool(found & simulated.causal) for found in sets]), np.mean([*map(len, sets)])
        print(f"| {PRIOR_LABELS.get(key, 'Flat')} | {offered} | {held:.3f} | {size:.2f} |")
    for effect in priors["paintor"].effects:
        print(
            f"\n{effect.annotation}: {effect.fold:.2f} ({effect.interval[0]:.2f} to {effect.interval[1]:.2f})", end=""
        )
    low, high = summary.shared_loci(summary.pair_table(list(loci.values()))) or (0, 1)
    called = np.mean([locus.is_shared for locus in loci.values()])
    print(
        f"\nShared loci: {low:.1%} to {high:.1%} by JLIM, {called:.1%} by the verdict.",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loci", type=int, default=300)
    parser.add_argument("--seed", type=int, default=3000)
    arguments = parser.parse_args()
    for at, fold in enumerate((12, 1)):
        report(StudyDesign(loci=arguments.loci, genes=1, fold=fold, seed=arguments.seed + at))


if __name__ == "__main__":
    main()
