"""Do sets hold up when variants differ in sample size or imputation quality? `python -m benchmarks.uneven`

Prints the table of docs/validation.md. All data is simulated, on real haplotypes.
"""

import argparse

import numpy as np

from benchmarks.reference.simulated_loci import score_sets, simulate
from locuslens.core import LD, Locus, finemap

# Each cohort's share of the people, and the chance that it lacks a variant.
META_ANALYSES = {
    "Even": [(1, 0)],
    "One cohort of two lacks 20%": [(0.7, 0), (0.3, 0.2)],
    "Nine of ten lack 15%": [(0.1, 0), *[(0.1, 0.15)] * 9],
    "A chip that has 8%": [(0.4, 0), (0.6, 0.92)],
}
IMPUTED = "Imputed, mean r² 0.89"
DESIGNS = [*META_ANALYSES, IMPUTED]
GIVEN = {"n for each variant": ["n"], "se and frequency": ["se", "frequency"], "se": ["se"], "z alone": []}


def study(truth, design, seed):
    """Columns for `Locus.from_arrays`."""
    rng, unit = np.random.default_rng(seed), LD.from_genotypes(truth.study_haplotypes).values
    r = unit[truth.causal] @ unit.T
    expected = np.linalg.lstsq(r[:, truth.causal], truth.z[truth.causal])[0] @ r

    def cohort(part):
        return part * expected + np.sqrt(part) * (unit @ rng.standard_normal(unit.shape[1], np.float32))

    if design == IMPUTED:
        share = rng.beta(8, 1, len(unit))
        z = np.sqrt(share) * cohort(1) + np.sqrt(1 - share) * rng.standard_normal(len(unit))
    else:
        parts, lacking = np.transpose(META_ANALYSES[design])
        has = rng.random((len(parts), len(unit))) >= lacking[:, None]
        share = parts @ has
        z = (has * [*map(cohort, parts)]).sum(axis=0) / np.sqrt(share)
    frequency, n = truth.study_haplotypes.mean(axis=0), truth.n * share
    se = (2 * frequency * (1 - frequency) * n) ** -0.5
    return {"z": z, "n": truth.n if design == IMPUTED else n, "se": se, "frequency": frequency}


def locus(truth, columns, given):
    known = {"z": columns["z"], "n": truth.n} | {name: columns[name] for name in given}
    return Locus.from_arrays(ld=LD.from_genotypes(truth.panel_genotypes), **known)


def scores(truths, studies, given):
    fits = (finemap(locus(truth, columns, given)) for truth, columns in zip(truths, studies, strict=True))
    return score_sets(truths, [[found.variants for found in fit.credible_sets] for fit in fits])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs=2, default=(1000, 1300), help="tune on other seeds than these")
    seeds = range(*parser.parse_args().seeds)
    truths = [simulate(seed, 600) for seed in seeds]
    print("| Study |", " | ".join(GIVEN), "|\n|---|---|---|---|---|")
    for design in DESIGNS:
        studies = [study(truth, design, seed) for truth, seed in zip(truths, seeds, strict=True)]
        cells = (scores(truths, studies, given) for given in GIVEN.values())
        print(f"| {design} |", " | ".join(f"{s['coverage']:.2f} / {s['power']:.2f}" for s in cells), "|", flush=True)


if __name__ == "__main__":
    main()
