"""Properties that hold whatever the method, and what sets each method apart."""

from functools import cache

import numpy as np
import pytest
from scipy import integrate, stats

from benchmarks.reference.simulated_loci import simulate
from locuslens.core import LD, EffectPrior, Locus, Refusal, assess, condition, finemap, load_locus
from locuslens.core.finemapping.compare import agreement
from locuslens.core.finemapping.methods import METHODS
from tests.helpers import IDS, ROWS, R, base, codes, expected, peak, reference, sets_of

every_method = pytest.mark.parametrize("method", METHODS)
several_signals = pytest.mark.parametrize("method", [name for name, m in METHODS.items() if not m.single_signal])
searches = pytest.mark.parametrize("method", ["finemap", "dap", "mcmc"])
simulated = cache(simulate)


def on_panel(z, genotypes, **ld):
    return Locus.from_arrays(z=z, n=50_000, ld=LD.from_genotypes(genotypes, **ld))


@every_method
@pytest.mark.parametrize("seed", range(3))
def test_order_and_allele_coding_change_no_pip(method, seed):
    locus, rng = simulated(seed, 150), np.random.default_rng(seed)
    order, flip, weights = rng.permutation(150), rng.random(150) < 0.5, rng.uniform(0.5, 2, 150)
    genotypes = np.where(flip, 2 - locus.panel_genotypes, locus.panel_genotypes)
    fit = finemap(on_panel(locus.z, locus.panel_genotypes), method, weights=weights)
    mixed = on_panel(np.where(flip, -locus.z, locus.z)[order], genotypes[:, order])
    assert finemap(mixed, method, weights=weights[order]).pip == pytest.approx(fit.pip[order], abs=1e-4)


@every_method
@pytest.mark.parametrize("seed", range(3))
def test_exact_proxies_get_equal_pips_with_z_of_60_and_singular_ld(method, seed):
    locus = simulated(seed, 150)
    lead = int(np.abs(locus.z).argmax())
    rows, signs = np.append(np.arange(150), [lead, lead]), np.append(np.ones(151), -1)
    genotypes = locus.panel_genotypes[:60, rows] * signs  # fewer people than variants
    z = (locus.z * 60 / abs(locus.z[lead]))[rows] * signs
    pip = finemap(on_panel(z, genotypes), method).pip
    assert np.nanmin(pip) >= 0
    assert np.nanmax(pip) <= 1
    assert pip[150:] == pytest.approx(pip[lead], abs=1e-4)


@searches
@pytest.mark.parametrize("seed", range(6))
def test_searches_match_exact_enumeration(method, seed):
    truth = simulated(seed, 120)
    locus = on_panel(truth.z, truth.panel_genotypes)
    weights = np.random.default_rng(seed).uniform(0.2, 5, 120)
    exact, found = (finemap(locus, name, max_causal=3, weights=weights) for name in ("caviar", method))
    assert found.pip == pytest.approx(exact.pip, abs=0.02)
    assert found.posterior.causal_count == pytest.approx(exact.posterior.causal_count, abs=0.03)
    assert found.posterior.converged


@pytest.mark.parametrize("gene", ["SYNGR1", "CSF2RB"])
def test_dap_agrees_with_dap_g(gene):
    fit = finemap(reference(gene, "gwas_shared"), "dap", effect=EffectPrior("original"))
    assert fit.pip == pytest.approx(expected(gene)["dap_g"]["pip"], abs=0.05)


@pytest.mark.parametrize("method", ["susie", "caviar", "finemap", "dap", "mcmc"])
def test_a_tag_between_two_causal_variants_is_seen_through(method):
    r = np.eye(30)
    r[:3, :3] = [[1, 0.72, 0.1], [0.72, 1, 0.72], [0.1, 0.72, 1]]
    locus = Locus.from_arrays(z=20 * (r[0] + r[2]), n=10**7, ld=LD.from_matrix(r, in_sample=True))
    assert locus.lead == 1
    assert sorted(found.variants for found in finemap(locus, method).credible_sets) == [[0], [2]]


@several_signals
@pytest.mark.parametrize("panel", [{}, {"panel_size": 500}, {"panel_size": 50_000}])
def test_ld_from_the_wrong_population_gives_one_set(method, panel):
    fit = finemap(base(25 * 0.8 ** np.abs(ROWS - 99), **panel), method)
    (only,) = sets_of(fit)
    assert "s100" in only
    assert "ld_mismatch" in codes(fit)


@pytest.mark.parametrize("method", ["susie", "finemap", "dap", "cojo"])
def test_real_irf5_has_two_signals(shared, method):
    folder = shared / "published" / "IRF5"
    options = {"ld": folder / "1kg_eur405_b38", "n": 14_267, "columns": {"position": "pos_b38"}}
    assert len(finemap(load_locus(folder / "SLE_Bentham2015.tsv", **options), method).credible_sets) == 2


@several_signals
def test_a_slip_between_exact_proxies_is_not_a_signal(method):
    rows = np.where(ROWS == 110, 109, ROWS)
    z = peak(100)[rows] * np.where(ROWS == 110, 0.3, 1)
    assert [found.lead for found in finemap(base(z, R[np.ix_(rows, rows)]), method).credible_sets] == [99]


def test_the_number_of_causal_variants_and_the_best_configuration():
    posterior = finemap(base(peak(30, 12) + peak(170, 12), in_sample=True), "finemap").posterior
    assert posterior.causal_count.sum() == pytest.approx(1)
    assert posterior.causal_count.argmax() == 2
    assert set(posterior.configurations[0]) - {-1} == {29, 169}


def test_cojo_drops_a_tag_once_the_true_pair_is_in():
    r = np.eye(30)
    r[:3, :3] = [[1, 0.65, 0], [0.65, 1, 0.65], [0, 0.65, 1]]
    fit = finemap(Locus.from_arrays(z=30 * (r[0] + r[2]), ld=LD.from_matrix(r, in_sample=True), se=0.01), "cojo")
    assert [sorted(set(step) - {-1}) for step in fit.posterior.steps.tolist()] == [[1], [0, 1], [0, 1, 2], [0, 2]]


def test_conditioning_matches_a_regression_on_the_people():
    rng = np.random.default_rng(0)
    genotypes = simulated(0, 150).panel_genotypes[:, ::10].astype(float)
    y = genotypes[:, 3] * 0.5 + genotypes[:, 9] * 0.4 + rng.standard_normal(500)
    fits = [stats.linregress(column, y) for column in genotypes.T]
    locus = Locus.from_arrays(
        beta=[f.slope for f in fits],
        se=[f.stderr for f in fits],
        n=500,
        ld=LD.from_genotypes(genotypes, in_sample=True),
    )
    left = condition(locus, ["v4"])
    kept = [locus.ids.index(name) for name in left.ids]
    design = np.column_stack([np.ones(500), genotypes[:, 3]])
    residual = np.column_stack([y, genotypes[:, kept]])
    residual -= design @ np.linalg.lstsq(design, residual)[0]
    partial = np.corrcoef(residual, rowvar=False)
    assert left.ld.r(slice(None)) == pytest.approx(partial[1:, 1:], abs=1e-4)
    assert left.z == pytest.approx(partial[0, 1:] * np.sqrt(497 / (1 - partial[0, 1:] ** 2)), rel=0.005)
    assert "v4" not in left.ids


def test_conditioning_on_an_unknown_variant_is_refused():
    with pytest.raises(Refusal, match="no LD for rs1"):
        condition(base(), ["rs1"])


def test_pics_follows_its_formula():
    fit = finemap(base(in_sample=True, n=10**9), "pics")
    strength = fit.locus.column("log10p")[99]
    tail = stats.norm.sf(strength, 0.95**2 * strength, np.sqrt((1 - 0.95**6.4) * strength) / 2)
    assert fit.pip[100] / fit.pip[99] == pytest.approx(tail / 0.5, rel=1e-4)
    assert (fit.pip[R[99] ** 2 < 0.5] < 1e-200).all()


@pytest.mark.parametrize("z", [0.5, 4, 45])
def test_the_laplace_prior_matches_its_integral(z):
    scale = 0.2 / np.sqrt(2) / 0.02
    area, _ = integrate.quad(
        lambda b: stats.norm.pdf(z - b) * stats.laplace.pdf(b, scale=scale), z - 12, z + 12, points=[0]
    )
    locus = Locus.from_arrays(z=[z, 9], se=0.02, type="binary")
    log_bf = finemap(locus, "abf", effect=EffectPrior("laplace")).posterior.log_bf[0, 0]
    assert log_bf == pytest.approx(np.log(area) - stats.norm.logpdf(z), abs=0.05)


@pytest.mark.parametrize("method", [name for name in METHODS if name != "pics"])
def test_a_small_effect_prior_blurs_every_method(method):
    assert (
        finemap(base(), method, effect=EffectPrior("laplace", 0.004)).pip[99] < finemap(base(), method).pip[99] - 0.05
    )


def test_reweighting_multiplies_each_effect_by_the_score():
    weights = np.where(ROWS == 100, 30, 1)
    flat, after = finemap(base(), "susie").pip, finemap(base(), "ems", weights=weights).pip
    assert after == pytest.approx(flat * weights / (flat @ weights), abs=1e-6)


def test_trust():
    def verdicts(fit):
        return [(t.level, t.reasons[0].text) for t in (assess(fit, found) for found in fit.credible_sets)]

    assert [level for level, _ in verdicts(finemap(base()))] == ["solid"]
    level, reason = verdicts(finemap(base(peak(30, 12) + peak(170)), max_causal=1))[0]
    assert (level, reason[:27]) == ("shaky", "The data hold more than the")
    (_, (level, _)) = verdicts(finemap(base(peak(30, 20) + peak(170, 7.5))))
    assert level != "solid"


def test_trust__compares_posteriors_and_not_filtered_sets():
    """DAP's set is rejected, though it puts its probability where SuSiE does."""
    locus = base(peak(100, 5.2))
    assert not finemap(locus, "dap", coverage=0.999).credible_sets
    fit = finemap(locus, "susie", coverage=0.9)
    assert any(reason.text.startswith("DAP agrees") for reason in assess(fit, fit.credible_sets[0]).reasons)


def test_the_mhc_is_named():
    locus = Locus.from_arrays(z=peak(100), ld=LD.from_matrix(R), chromosome="chr6", position=32_000_000 + ROWS, ids=IDS)
    assert "the MHC" in next(f.message for f in finemap(locus).findings if f.code == "long_range_ld")


def test_agreement_names_who_differs():
    locus = base(peak(30, 12) + peak(170))
    assert agreement({name: finemap(locus, name) for name in ("susie", "abf", "dap")}) == [
        "All 3 methods have a set at s30, and rank that variant first.",
        "All but abf have a set at s170, and rank that variant first.",
    ]


@searches
@pytest.mark.parametrize("shape", ["normal", "laplace", "original"])
def test_strong_signals_keep_their_sets_under_any_effect_prior(method, shape):
    noise = np.linalg.cholesky(R) @ np.random.default_rng(0).standard_normal((200, 3))
    for draw in noise.T:
        fit = finemap(base(peak(31, 9) + peak(101) + draw, in_sample=True), method, effect=EffectPrior(shape))
        assert len(fit.credible_sets) == 2
