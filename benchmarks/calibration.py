"""Do 95% sets hold a causal variant 95% of the time? `python -m benchmarks.calibration`

Prints the table of docs/validation.md and draws docs/calibration.png. All data is simulated, on real haplotypes.
"""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from matplotlib.figure import Figure

from benchmarks.reference.simulated_loci import DISTANT, NEIGHBOURING, score_sets, simulate
from locuslens.core import LD, Locus, finemap
from locuslens.core.finemapping.methods import METHODS
from locuslens.core.model.checks import checked

COMPARED = [name for name, method in METHODS.items() if not method.needs_priors]
SEARCHES = ("finemap", "dap", "mcmc")
MCMC_EVERY = 5  # it takes longer than all the others together
SOURCES = ("The study's own LD", "A 500-person panel", "A neighbouring population's", "A distant population's")
BARE = ("standard errors but no frequencies", "z alone")
EDGES = np.array([0.01, 0.1, 0.3, 0.5, 0.7, 0.9, 1.001])


def fit_all(seed):
    """The true variants, and for each source of LD and each method, the sets and the PIPs."""
    locus = simulate(seed, 600)
    panels = [
        locus.panel_genotypes,
        *(simulate(seed, 600, drift=far).panel_genotypes for far in (NEIGHBOURING, DISTANT)),
    ]
    frequency = locus.study_haplotypes.mean(axis=0)
    lds = (LD.from_matrix(locus.study_ld(), in_sample=True), *map(LD.from_genotypes, panels))
    results, alarms = {}, []
    methods = [method for method in COMPARED if method != "mcmc" or seed % MCMC_EVERY == 0]
    for source, ld in zip(SOURCES, lds, strict=True):
        given = Locus.from_arrays(z=locus.z, n=locus.n, ld=ld, frequency=frequency)
        alarms.append(checked(given) is not given)
        for method in methods:
            fit = finemap(given, method)
            results[source, method] = [found.variants for found in fit.credible_sets], fit.pip
    quality = np.random.default_rng(seed).beta(8, 0.5, 600)  # of imputation
    for name, se in zip(BARE, ((2 * frequency * (1 - frequency) * locus.n * quality) ** -0.5, None), strict=True):
        fit = finemap(Locus.from_arrays(z=locus.z, n=locus.n, ld=lds[-1], se=se))
        results[name, "susie"] = [found.variants for found in fit.credible_sets], fit.pip
    small = simulate(seed, 200)
    given = Locus.from_arrays(z=small.z, n=small.n, ld=LD.from_genotypes(small.panel_genotypes))
    exact = finemap(given, "caviar", max_causal=3).pip
    gaps = {
        method: np.abs(finemap(given, method, max_causal=3).pip - exact).max()
        for method in SEARCHES
        if method in methods
    }
    return SimpleNamespace(causal=locus.causal, results=results, gaps=gaps, alarms=alarms)


def fitted_by(method, loci):
    return [locus for locus in loci if (SOURCES[0], method) in locus.results]


def cell(loci, source, method):
    own = fitted_by(method, loci)
    score = score_sets(own, [locus.results[source, method][0] for locus in own])
    return f"{score['coverage']:.3f} / {score['power']:.3f} / {score['mean_size']:.1f}"


def print_table(loci):
    print("| Method |", " | ".join(SOURCES), "|\n|---|---|---|---|---|")
    for method in COMPARED:
        print(f"| `{method}` |", " | ".join(cell(loci, source, method) for source in SOURCES), "|")
    for name in BARE:
        print(f"\nSuSiE on the distant panel, from {name}:", cell(loci, name, "susie"))
    print("\nLoci with a false alarm from the data checks:", *np.sum([locus.alarms for locus in loci], axis=0))
    for method in SEARCHES:
        gaps = np.array([locus.gaps[method] for locus in fitted_by(method, loci)])
        print(f"{method} against exact: largest gap in a PIP {gaps.max():.3f}, over 0.02 in {(gaps > 0.02).sum()} loci")


def draw(loci, path):
    figure = Figure(figsize=(13, 3.7), layout="constrained")
    colours = ("#000000", "#999999", "#e69f00", "#56b4e9", "#009e73", "#0072b2", "#d55e00", "#cc79a7")
    for source, axes in zip(SOURCES, figure.subplots(1, len(SOURCES), sharey=True), strict=True):
        axes.plot([0, 1], [0, 1], color="#cccccc", linestyle="--")
        for method, colour in zip(COMPARED, colours, strict=True):
            own = fitted_by(method, loci)
            causal = np.concatenate([np.isin(np.arange(600), locus.causal) for locus in own])
            pip = np.concatenate([locus.results[source, method][1] for locus in own])
            bins = [inside for k in range(1, len(EDGES)) if (inside := np.digitize(pip, EDGES) == k).any()]
            axes.plot(
                [pip[b].mean() for b in bins],
                [causal[b].mean() for b in bins],
                "o-",
                color=colour,
                label=method,
                markersize=3,
            )
        axes.set(title=source, xlabel="Mean PIP in the bin")
    figure.axes[0].set(ylabel="Share that is causal")
    figure.axes[0].legend(fontsize=8, frameon=False)
    figure.suptitle(f"PIP calibration on {len(loci)} simulated loci")
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=(1000, 1500), help="tune on other seeds than these")
    parser.add_argument("--plot", type=Path, default=Path("docs/calibration.png"))
    arguments = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"  # for the workers, which already use every core
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        loci = list(pool.map(fit_all, range(*arguments.seeds)))
    print_table(loci)
    draw(loci, arguments.plot)


if __name__ == "__main__":
    main()
