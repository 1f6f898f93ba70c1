from itertools import combinations

import numpy as np
import pytest

from locuslens.core import LD, EffectPrior, Locus, Refusal, assess, finemap
from locuslens.core.finemapping.methods import METHODS
from tests.helpers import ROWS, R, base, codes, peak, sets_of

every_method = pytest.mark.parametrize("method", METHODS)
bayesian = pytest.mark.parametrize("method", [name for name in METHODS if name != "pics"])
methods_with_ld = pytest.mark.parametrize("method", [name for name, m in METHODS.items() if not m.single_signal])


def without(*numbers):
    r = R.copy()
    rows = np.array(numbers) - 1
    r[rows] = r[:, rows] = np.nan
    return r


@bayesian
def test_one_clear_signal(method):
    fit = finemap(base(), method)
    assert fit.pip[99] == pytest.approx(0.91, abs=0.02)
    (only,) = sets_of(fit)
    assert {"s100"} < only <= {"s99", "s100", "s101"}
    assert not fit.findings


@every_method
def test_no_signal_gives_no_set(method):
    fit = finemap(base(np.random.default_rng(1).multivariate_normal(np.zeros(200), R)), method)
    assert not fit.credible_sets
    assert fit.headline == "No signal strong enough to fine-map."


@every_method
def test_z_of_45_stays_finite(method):
    fit = finemap(base(peak(100, 45)), method)
    assert sets_of(fit) == [{"s100"}]
    assert fit.locus.column("log10p")[99] == pytest.approx(441.47, abs=0.01)


@every_method
def test_weights_split_exact_proxies_in_proportion(method):
    rows = np.where(ROWS == 100, 99, ROWS)
    fit = finemap(
        base(peak(100)[rows], R[np.ix_(rows, rows)]), method, max_causal=1, weights=np.where(ROWS == 100, 10, 1)
    )
    assert fit.pip[100] / fit.pip[99] == pytest.approx(10, rel=1e-4)


@every_method
def test_fifty_copies_stay_together(method):
    rows = np.where((ROWS >= 75) & (ROWS < 125), 99, ROWS)
    fit = finemap(base(peak(100)[rows], R[np.ix_(rows, rows)]), method)
    assert fit.pip[75:125] == pytest.approx(fit.pip[99], rel=1e-4)
    assert [sorted(found.variants) for found in fit.credible_sets] == [list(range(75, 125))]
    assert "exact_proxies" in codes(fit)


@methods_with_ld
def test_a_limit_that_is_too_low_is_reported(method):
    assert "limit_too_low" in codes(finemap(base(peak(30) + peak(100) + peak(170)), method, max_causal=2))
    fit = finemap(base(peak(30) + peak(100) + peak(170)), method, max_causal=3)
    assert "limit_too_low" not in codes(fit)
    assert sorted(fit.locus.ids[found.lead] for found in fit.credible_sets) == ["s100", "s170", "s30"]


@methods_with_ld
def test_a_causal_variant_that_the_panel_lacks_is_still_found(method):
    fit = finemap(base(peak(100, 15), without(100)), method)
    assert fit.pip[99] > 0.99
    assert sets_of(fit) == [{"s100"}]
    assert next(f for f in fit.findings if f.code == "without_ld").variants == ("s100",)


def test_a_lone_signal_without_ld_is_still_found():
    assert sets_of(finemap(base(9.0 * (ROWS == 42), without(43)))) == [{"s43"}]


def test_variants_past_the_panels_end_are_not_fitted():
    fit = finemap(base(peak(50) + peak(190, 7), without(*range(141, 201))))
    assert np.isnan(fit.pip[150:]).all()
    assert np.isfinite(fit.pip[:140]).all()
    assert "s190" in next(f for f in fit.findings if f.code == "beyond_panel").variants


def test_a_peak_just_past_the_panel_does_not_make_its_tag_look_causal():
    assert sets_of(finemap(base(peak(100, 15), without(*range(91, 201))))) == [{"s100"}]


def test_panel_error_is_allowed_for_unless_the_ld_is_in_sample():
    z = peak(100, 40) + peak(20, 5)
    assert len(finemap(base(z, in_sample=True)).credible_sets) == 2
    assert len(finemap(base(z, panel_size=200)).credible_sets) == 1


def test_sets_grow_with_coverage_and_reach_it():
    sets = [finemap(base(peak(100, 6)), coverage=level).credible_sets[0] for level in (0.5, 0.9, 0.99)]
    assert len(sets[0]) < len(sets[1]) < len(sets[2])
    assert [found.coverage >= level for found, level in zip(sets, (0.5, 0.9, 0.99), strict=True)] == [True] * 3


def test_with_one_effect_and_one_prior_the_methods_agree():
    locus, effect = base(n=10**9, in_sample=True), EffectPrior("normal", 0.03)
    abf, susie, caviar = (finemap(locus, m, max_causal=1, effect=effect).pip for m in ("abf", "susie", "caviar"))
    assert susie == pytest.approx(abf, abs=1e-6)
    assert caviar == pytest.approx(abf, abs=1e-5)
    assert abf[99] < finemap(locus, "abf").pip[99] - 0.1


def test_enumeration_matches_the_formula_written_out():
    rng = np.random.default_rng(2)
    genotypes = rng.integers(0, 3, (6, 9))  # fewer people than variants, so R is singular
    r, z = np.corrcoef(genotypes, rowvar=False), rng.normal(0, 2, 9)
    pip, total = np.zeros(9), 1.0
    for members in (list(c) for k in range(1, 5) for c in combinations(range(9), k)):
        inner, eye = r[np.ix_(members, members)], np.eye(len(members))
        explained = z[members] @ np.linalg.solve(eye / 5.2 + inner, z[members])
        weight = np.exp(explained / 2) / np.sqrt(np.linalg.det(eye + 5.2 * inner)) / 99 ** len(members)
        pip[members] += weight
        total += weight
    locus = Locus.from_arrays(z=z, ld=LD.from_genotypes(genotypes, in_sample=True))
    assert finemap(locus, "caviar", max_causal=4, effect=EffectPrior("original")).pip == pytest.approx(
        pip / total, abs=1e-5
    )


def test_enumeration_past_its_budget_says_what_it_needs():
    with pytest.raises(Refusal, match="2,601,668,491 configurations") as refused:
        finemap(base(), "caviar", max_causal=5)
    assert list(refused.value.offers.values()) == [{"max_causal": 3}, {"method": "finemap"}]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"method": "magic"}, "Choose from: dap, susie"),
        ({"max_causal": 0}, "1 to 50"),
        ({"coverage": 95}, "between 0 and 1"),
        ({"weights": np.ones(3)}, "200 numbers"),
        ({"weights": -np.ones(200)}, "none negative"),
    ],
)
def test_bad_settings_are_refused(options, cause):
    with pytest.raises(Refusal, match=cause):
        finemap(base(), **options)


def test_without_ld_only_abf_runs():
    locus = Locus.from_arrays(z=peak(100), n=20_000)
    assert finemap(locus, "abf").credible_sets[0].lead == 99
    with pytest.raises(Refusal, match="needs LD"):
        finemap(locus)


def test_a_second_signal_keeps_its_causal_variant_without_ld():
    first, second = sets_of(finemap(base(peak(31, 20) + peak(151, 15), without(151))))
    assert first == {"s31"}
    assert "s151" in second


def test_a_rare_variant_without_ld_does_not_erase_a_common_signal():
    rare = ROWS == 20
    z, frequency = np.where(rare, 12, peak(100, 9)), np.where(rare, 0.01, 0.3)
    fit = finemap(Locus.from_arrays(z=z, n=20_000, frequency=frequency, ld=LD.from_matrix(without(21))))
    assert [found.lead for found in fit.credible_sets] == [20, 99]


def test_z_scores_alone_are_enough_for_susie_and_its_trust():
    fit = finemap(Locus.from_arrays(z=peak(100), ld=LD.from_matrix(R)))
    assert assess(fit, fit.credible_sets[0]).level == "solid"


@pytest.mark.parametrize("limit", [2, 3])
def test_a_signal_without_ld_counts_towards_the_causal_limit(limit):
    rare = ROWS == 20
    z, frequency = np.where(rare, 12, peak(100, 9) + peak(180)), np.where(rare, 0.01, 0.3)
    locus = Locus.from_arrays(z=z, n=20_000, frequency=frequency, ld=LD.from_matrix(without(21)))
    assert len(finemap(locus, max_causal=limit).credible_sets) == limit
