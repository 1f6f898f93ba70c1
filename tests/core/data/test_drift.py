from dataclasses import replace

import numpy as np
import pytest

from benchmarks.reference.simulated_loci import DISTANT, score_sets, simulate
from locuslens.core import LD, Locus, finemap
from tests.helpers import codes


def study(truth, given):
    """With its frequencies, or with only the standard errors that they and uneven imputation lead to."""
    frequency = truth.study_haplotypes.mean(axis=0)
    quality = np.random.default_rng(0).beta(8, 0.5, len(frequency))
    columns = {"frequency": frequency, "se": (frequency * (1 - frequency) * truth.n * quality) ** -0.5}
    ld = LD.from_genotypes(truth.panel_genotypes)
    return Locus.from_arrays(z=truth.z, n=truth.n, ld=ld, **{name: columns[name] for name in given})


@pytest.fixture(scope="module")
def foreign():
    return [simulate(seed, 300, drift=DISTANT) for seed in range(5000, 5030)]


@pytest.fixture(scope="module")
def matched():
    return [simulate(seed, 300) for seed in range(5000, 5010)]


@pytest.mark.parametrize("given", ["frequency", "se"])
def test_another_populations_panel__gives_few_false_sets(foreign, given):
    def false_sets(*given):
        fits = [finemap(study(truth, given)) for truth in foreign]
        return score_sets(foreign, [[found.variants for found in fit.credible_sets] for fit in fits])["false_sets"]

    assert false_sets() >= 15
    assert false_sets(given) <= 5


def test_another_populations_panel__is_named_as_the_cause(foreign):
    fit = finemap(study(foreign[0], ["frequency"]))
    assert any(f.code == "ld_mismatch" and "allele frequencies of trait" in f.message for f in fit.findings)


@pytest.mark.parametrize("given", ["frequency", "se"])
def test_a_matching_panel__is_left_alone(matched, given):
    assert [study(truth, [given]).drift for truth in matched] == [0] * len(matched)


def test_columns_that_say_nothing_of_frequency__raise_no_alarm(matched):
    locus = study(matched[0], [])
    uneven = np.random.default_rng(0).uniform(0.01, 0.02, len(locus))
    for columns in ({"maf": 0.5}, {"se": 0.01}, {"se": uneven}):
        assert replace(locus, variants=locus.variants.assign(**columns)).drift == 0


def test_a_few_mismatched_variants__raise_no_alarm(matched):
    locus = study(matched[0], ["frequency"])
    maf = np.where(np.arange(len(locus)) % 40, locus.column("maf"), 0.5)
    assert "ld_mismatch" not in codes(finemap(replace(locus, variants=locus.variants.assign(maf=maf))))


def test_only_counts_of_two_alleles_give_the_panel_a_frequency(matched):
    counts = matched[0].panel_genotypes
    flipped = LD.from_genotypes(counts).take(np.array([3, 1]), np.array([-1.0, 1.0]))
    assert flipped.frequency == pytest.approx([1 - counts[:, 3].mean() / 2, counts[:, 1].mean() / 2])
    for other in (matched[0].study_haplotypes, counts - counts.mean(axis=0)):
        assert LD.from_genotypes(other).frequency is None
