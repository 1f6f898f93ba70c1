"""No signal goes unmentioned."""

import numpy as np
import pytest

from benchmarks.reference.simulated_loci import simulate
from locuslens.core import LD, Locus, finemap, open_dataset
from tests.helpers import ROWS, base, codes, peak, sets_of


def said(fit, code):
    return [finding for finding in fit.findings if finding.code == code]


@pytest.mark.parametrize("method", ["dap", "susie"])
def test_a_signal_that_a_strong_lead_hides__is_named(method):
    fit = finemap(base(peak(20, 100) + peak(180, 15), n=10**6), method)
    assert sets_of(fit) == [{"s20"}]
    assert [finding.variants for finding in said(fit, "unplaced_signal")] == [("s180",)]
    assert fit.headline == "One signal, narrowed to 1 variant. There may be more."


def test_a_strong_lead_alone__hints_at_nothing_more():
    assert finemap(base(peak(20, 100), n=10**6)).headline == "One signal, narrowed to 1 variant."


@pytest.mark.parametrize("seed", range(5))
def test_a_rare_signal_that_the_panel_lacks__has_its_own_set(seed):
    truth, rng = simulate(seed, 300), np.random.default_rng(seed)
    study = LD.from_genotypes(truth.study_haplotypes).values
    z = np.append(study @ (15 * study[truth.causal[0]] + rng.standard_normal(study.shape[1])), 12)
    locus = Locus.from_arrays(
        z=z,
        n=truth.n,
        frequency=np.append(truth.study_haplotypes.mean(axis=0), 0.01),
        position=np.append(truth.position, truth.position[truth.causal[0]] + 1),
        ld=LD.from_genotypes(np.column_stack([truth.panel_genotypes, np.zeros(500)])),
    )
    common, rare = (found.variants for found in finemap(locus).credible_sets)
    assert (truth.causal[0] in common, rare) == (True, [300])


def test_a_limit_at_its_top__is_not_to_be_raised():
    z = 12.0 * (ROWS % 16 == 0)
    top, low = (finemap(base(z, np.eye(200), in_sample=True), max_causal=limit) for limit in (10, 3))
    assert [said(fit, "limit_too_low")[0].remedy.split()[0] for fit in (top, low)] == ["Condition", "Raise"]
    assert "limit_too_low" not in codes(finemap(base(z, np.eye(200), in_sample=True), max_causal=15))


@pytest.mark.xdist_group("published")
def test_real_ctla4__names_westras_second_signal(installed):
    fit = finemap(open_dataset("CTLA4", installed).first.load())
    named = {name for finding in said(fit, "unplaced_signal") for name in finding.variants}
    assert "2:203764072:A:C" in named.union(*sets_of(fit))


def test_a_distant_variant_without_ld__does_not_take_over_a_signal():
    rows = np.arange(500)
    r = 0.95 ** np.abs(rows[:, None] - rows)
    z = np.where(rows == 400, 12, 8 * r[30])
    r[400] = r[:, 400] = np.nan
    fit = finemap(Locus.from_arrays(z=z, position=1000 * rows, ld=LD.from_matrix(r)))
    assert [found.lead for found in fit.credible_sets] == [400, 30]
