"""Three designs that nothing was tuned on. They are simulated, on the regions of `reference/hard_loci.py`."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np

from benchmarks.reference import hard_loci
from benchmarks.reference.hard_loci import Cohort, Design


def _simulate(seed, design):
    with patch.dict(hard_loci.DESIGNS, new=design):
        return hard_loci.simulate(seed, "new")


def chip_and_gwas(seed):
    """Most people were typed on a chip that has a fifth of the variants. The rest are imputed."""
    return _simulate(seed, Design((Cohort("north", 0.35, imputed=True), Cohort("south", 0.65, lacks=0.8))))


def pooled_panel(seed):
    """The panel mixes three populations, as all of the 1000 Genomes Project does, and 3% of its calls are missing."""
    locus = _simulate(seed, Design(panel=(("north", 250), ("south", 100), ("east", 150))))
    missing = np.random.default_rng([seed, 1]).random(locus.panel_genotypes.shape) < 0.03
    return replace(locus, panel_genotypes=np.where(missing, np.nan, locus.panel_genotypes))


def damaged_file(seed):
    """2% of alleles are flipped, 1% of rows hold another variant's effect, and beta and se have three decimals."""
    locus, rng = _simulate(seed, Design(n=20_000)), np.random.default_rng([seed, 2])
    size = len(locus.beta)
    z = np.where(rng.random(size) < 0.01, rng.permutation(locus.z), locus.z) * np.where(rng.random(size) < 0.02, -1, 1)
    return replace(locus, beta=(z * locus.se).round(3), se=locus.se.round(3))


DESIGNS = {design.__name__: design for design in (chip_and_gwas, pooled_panel, damaged_file)}
