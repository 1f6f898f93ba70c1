"""Are wrong LD matrices caught, and right ones left alone? `python -m benchmarks.matrices [FIRST_SEED [LOCI]]`

Each simulated locus is fitted with its panel's r, with r², and with r signed for the minor allele.
"""

import sys

import numpy as np
import pandas as pd

from benchmarks.reference import hard_loci
from locuslens.core import LD, Locus, Refusal, finemap


def outcomes(seed, design):
    truth = hard_loci.simulate(seed, design)
    with np.errstate(invalid="ignore", divide="ignore"):
        r = np.corrcoef(truth.panel_genotypes.T)
    minor = np.where(truth.panel_genotypes.mean(axis=0) > 1, -1, 1)
    matrices = {"r": r, "r²": r**2, "r for the minor allele": r * minor * minor[:, None]}
    for columns, given in {"with frequencies": {"frequency": truth.frequency}, "z alone": {}}.items():
        for name, matrix in matrices.items():
            row = {"design": design, "columns": columns, "matrix": name}
            try:
                fit = finemap(Locus.from_arrays(z=truth.z, n=np.median(truth.n), ld=LD.from_matrix(matrix), **given))
            except Refusal:
                yield row | {"refused": 1}
                continue
            hits = [bool(set(found.variants) & set(truth.causal)) for found in fit.credible_sets]
            resigned = any(finding.code == "ld_resigned" for finding in fit.findings)
            yield row | {"signed anew": resigned, "true sets": sum(hits), "false sets": len(hits) - sum(hits)}


def main(first_seed=1000, loci=30, designs=("matched", "meta_analysis")):
    rows = [
        row for design in designs for seed in range(first_seed, first_seed + loci) for row in outcomes(seed, design)
    ]
    print(pd.DataFrame(rows).groupby(["design", "columns", "matrix"], sort=False).sum().astype(int).to_string())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
