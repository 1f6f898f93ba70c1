"""Broken inputs give the right answer, or a refusal that names the cause, under default settings."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from benchmarks.reference.simulated_loci import NEIGHBOURING, simulate
from locuslens.core import LD, Locus, Refusal, colocalize, decide, finemap, load_locus, prepare
from locuslens.core.finemapping.methods import METHODS
from tests.helpers import ROWS, R, base, base_table, codes, expected, peak, reference, sets_of, write

FLIPPED = np.where(ROWS == 100, -1, 1) * peak(100)


def named(fit, code):
    return next(finding.variants for finding in fit.findings if finding.code == code)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("in_sample", [True, False])
def test_a_flipped_allele_is_named_and_makes_no_false_set(method, in_sample):
    fit = finemap(base(FLIPPED, in_sample=in_sample), method)
    assert [found.lead for found in fit.credible_sets] == [99]
    assert named(fit, "allele_flip") == ("s101",)


def test_the_user_may_flip_drop_or_restore_it():
    locus = base(FLIPPED)
    assert finemap(decide(locus, flip=["s101"])).pip == pytest.approx(finemap(base()).pip)
    assert "s101" not in finemap(decide(locus, drop=["s101"])).locus.ids
    restored = finemap(decide(locus, keep=["s101"]))
    assert "allele_flip" not in codes(restored)
    with pytest.raises(Refusal, match="no variant called rs1"):
        decide(locus, flip=["rs1"])


@pytest.mark.parametrize("gene", ["SYNGR1", "CSF2RB"])
def test_the_flip_that_susier_flags_is_found_and_no_other(gene):
    case = expected(gene)["ld_check"]
    locus = reference(gene, case["trait"])
    z = np.where(np.arange(len(locus)) == case["flipped"], -locus.z, locus.z)
    assert prepare(replace(locus, variants=locus.variants.assign(z=z))).outliers.tolist() == case["flagged"]


def test_clean_loci_raise_no_alarm():
    for seed in range(20):
        truth = simulate(seed, 200, drift=NEIGHBOURING * (seed % 2))
        locus = Locus.from_arrays(z=truth.z, n=truth.n, ld=LD.from_genotypes(truth.panel_genotypes))
        assert not len(prepare(locus).outliers)


def test_r_squared_given_for_r_is_refused_but_abf_still_runs():
    locus = base(peak(100) * (-1) ** ROWS, R**2)
    with pytest.raises(Refusal, match="probably r², not r"):
        finemap(locus)
    assert "ld_unusable" in codes(finemap(locus, "abf"))


def test_r_squared_is_refused_even_where_close_proxies_agree_in_sign():
    z = peak(100, 12) * np.where(np.abs(ROWS - 99) > 8, -1, 1)
    with pytest.raises(Refusal, match="probably r², not r"):
        finemap(base(z, R**2))


@pytest.mark.parametrize("method", ["susie", "dap", "abf"])
def test_an_under_sampled_causal_variant_stays_a_candidate(method):
    fit = finemap(
        base(peak(100, 15) * np.where(ROWS == 99, 0.3**0.5, 1), n=np.where(ROWS == 99, 6_000, 20_000)), method
    )
    (only,) = sets_of(fit)
    assert "s100" in only
    assert named(fit, "under_sampled") == ("s100",)


def test_a_strong_variant_without_ld__leaves_no_false_signal_behind():
    cause = R[[89, 109]].sum(axis=0) / np.sqrt(2 + 2 * R[89, 109])  # as if it lay on both of two haplotypes
    r = R.copy()
    r[99] = r[:, 99] = np.nan
    assert sets_of(finemap(base(np.where(ROWS == 99, 18, 12 * cause), r))) == [{"s100"}]


def test_a_table_sorted_by_p_does_not_follow_a_bare_matrix(tmp_path):
    by_p = base_table().sort_values("p_value")
    np.save(tmp_path / "genomic.npy", R)
    np.save(tmp_path / "alike.npy", R[np.ix_(by_p.index, by_p.index)])
    with pytest.raises(Refusal, match="sorted some other way"):
        load_locus(write(by_p, tmp_path / "b.tsv"), ld=tmp_path / "genomic.npy")
    assert finemap(load_locus(tmp_path / "b.tsv", ld=tmp_path / "alike.npy")).pip[0] == pytest.approx(0.91, abs=0.01)


@pytest.mark.parametrize(("column", "slip"), [("standard_error", np.square), ("beta", np.exp)])
def test_a_mislabelled_column_is_caught_by_its_p_values(tmp_path, column, slip):
    table = base_table()
    locus = load_locus(write(table.assign(**{column: slip(table[column])}), tmp_path / "b.tsv"))
    assert locus.z == pytest.approx(peak(100))
    assert "column_repaired" in codes(locus)
    with pytest.raises(Refusal, match="10 times the z that p implies"):
        load_locus(write(table.assign(beta=10 * table["beta"]), tmp_path / "b.tsv"))


def test_strong_t_statistics_raise_no_alarm_and_give_the_sample_size(tmp_path):
    table = base_table(peak(100, 19)).assign(p_value=2 * stats.t.sf(peak(100, 19), 189)).drop(columns="n")
    locus = load_locus(write(table, tmp_path / "b.tsv"), type="quantitative")
    assert codes(locus) == {"sample_size_estimated"}
    assert locus.n == pytest.approx(191, abs=2)


def test_effects_in_unknown_units_are_refused_by_the_methods_that_need_them():
    with pytest.raises(Refusal, match="--sd"):
        finemap(Locus.from_arrays(z=peak(100), se=5), "abf")
    assert finemap(Locus.from_arrays(z=peak(100), se=5, sd=200), "abf").pip[99] > 0.85


def test_a_file_cut_at_a_p_value_is_unfit(tmp_path):
    cut = load_locus(write(base_table(peak(100, 20)).query("p_value < 0.001"), tmp_path / "cut.tsv"))
    with pytest.raises(Refusal, match="unfit"):
        finemap(cut, "abf")
    assert colocalize(base(), cut).verdict.call == "cannot_tell"


def test_real_nod2_is_unfit(shared):
    with pytest.raises(Refusal, match="unfit"):
        finemap(load_locus(shared / "published" / "NOD2" / "CD_FINNGEN_FILTERED_p_lt_1e-3.tsv"), "abf")


def test_real_card9_keeps_the_missense_variant_that_the_panel_lacks(shared):
    folder = shared / "published" / "CARD9"
    fit = finemap(load_locus(folder / "CARD9_CD_deLange_2017.sumstat", ld=folder / "1kg_eur405_b38", n=40_266))
    assert "rs4077515" in sets_of(fit)[0]
    assert "rs4077515" in named(fit, "without_ld")


def test_real_ctla4_opens_from_its_variant_ids(shared):
    folder = shared / "published" / "CTLA4"
    first, second = (
        load_locus(folder / name, ld=folder / "1kg_eur503_b38") for name in ("RA_sumstats.tsv", "CTLA_sumstats.tsv")
    )
    (result,) = colocalize(first, second, "abf").results
    assert first.region.chromosome == "2"
    assert result.posterior["H4"] == pytest.approx(0.993, abs=0.02)


def test_a_variant_flipped_in_only_some_cohorts_makes_no_signal():
    z = peak(100, 7)
    z[104] = -2
    fit = finemap(base(z))
    assert (sets_of(fit)[0] >= {"s100"}, len(fit.credible_sets)) == (True, 1)
    assert [finding.variants for finding in fit.findings if finding.code == "allele_flip"] == [("s105",)]


@pytest.mark.parametrize(("top", "share"), [(7, 0), (7, 0.3), (12, 0.2), (30, 0.45)])
def test_a_variant_far_weaker_than_its_proxies_makes_no_signal(top, share):
    z = peak(100, top)
    z[104] *= share
    fit = finemap(base(z))
    assert (sets_of(fit)[0] >= {"s100"}, len(fit.credible_sets), named(fit, "too_weak")) == (True, 1, ("s105",))
    assert "too_weak" not in codes(finemap(decide(base(z), keep=["s105"])))


def test_a_matrix_with_its_weak_pairs_set_to_0_is_refused_and_a_rounded_one_is_not_blamed_on_alleles():
    truth = simulate(3, 400)
    r = truth.panel_ld()
    exact, rounded, sparse = (
        Locus.from_arrays(z=truth.z, n=truth.n, ld=LD.from_matrix(one)) for one in (r, r.round(2), r * (r**2 > 0.05))
    )
    assert not prepare(rounded).findings
    assert [found.lead for found in finemap(rounded).credible_sets] == [s.lead for s in finemap(exact).credible_sets]
    with pytest.raises(Refusal, match="cannot all be true"):
        finemap(sparse)
    assert finemap(sparse, "abf").credible_sets


def test_a_small_eqtl_study__gives_its_size_by_its_standard_errors(tmp_path):
    genotypes = simulate(1, 200).panel_genotypes[:120].astype(float)
    spread, rng = genotypes.std(axis=0), np.random.default_rng(0)
    expression = 3 * genotypes[:, spread.argmax()] + rng.standard_normal(120)
    varied = genotypes[:, spread > 0]
    fits = [stats.linregress(column, stats.zscore(expression)) for column in varied.T]
    table = (
        base_table()[: len(fits)]
        .drop(columns=["n", "p_value"])
        .assign(
            beta=[fit.slope for fit in fits],
            standard_error=[fit.stderr for fit in fits],
            eaf=varied.mean(axis=0) / 2,
            gene="G",
        )
    )
    np.save(tmp_path / "r.npy", np.corrcoef(varied.T))
    assert load_locus(write(table, tmp_path / "q.tsv"), ld=tmp_path / "r.npy").n == pytest.approx(120, rel=0.25)


def test_a_variant_with_many_missing_calls__has_no_ld():
    genotypes = simulate(1, 200).panel_genotypes.astype(float)
    genotypes[:250, 3] = genotypes[:25, 4] = np.nan
    assert np.flatnonzero(~LD.from_genotypes(genotypes).known).tolist() == [3]
