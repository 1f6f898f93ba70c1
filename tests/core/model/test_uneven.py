from dataclasses import replace

import numpy as np
import pytest

from benchmarks.reference.simulated_loci import simulate
from benchmarks.uneven import IMPUTED, locus, scores, study
from locuslens.core import combine, condition, finemap
from locuslens.core.model.checks import checked
from tests.helpers import ROWS, base, codes, peak, sets_of


@pytest.fixture(scope="module")
def truths():
    return [simulate(seed, 300) for seed in range(5000, 5025)]


@pytest.mark.parametrize(
    ("design", "given"),
    [
        ("Nine of ten lack 15%", ["n"]),
        ("A chip that has 8%", ["n"]),
        ("Nine of ten lack 15%", ["se"]),
        (IMPUTED, ["se", "frequency"]),
    ],
)
def test_uneven_samples__give_few_false_sets_and_more_true_ones(truths, design, given):
    studies = [study(truth, design, seed) for seed, truth in enumerate(truths)]
    blind, told = (scores(truths, studies, columns) for columns in ([], given))
    assert told["coverage"] >= 0.85 > blind["coverage"]
    assert told["power"] > blind["power"]


@pytest.mark.parametrize("given", [["n"], ["se"], ["se", "frequency"]])
def test_even_samples__keep_their_z(truths, given):
    for truth in truths[:8]:
        even = locus(truth, study(truth, "Even", 0), given)
        assert checked(even).z == pytest.approx(even.z, abs=0.3)


def test_a_perfect_proxy_with_half_the_people__gets_the_same_pip():
    r = base().ld.r(np.where(ROWS == 100, 99, ROWS), np.where(ROWS == 100, 99, ROWS))
    share = np.where(ROWS == 100, 0.5, 1)
    fit = finemap(base(12 * r[99] * np.sqrt(share), r, n=20_000 * share))
    assert fit.pip[100] == pytest.approx(fit.pip[99], abs=0.1)


def test_a_variant_without_proxies__keeps_its_z_and_is_set_aside():
    fit = finemap(base(8.0 * (ROWS == 99), np.eye(200), n=np.where(ROWS == 99, 5_000, 20_000)))
    assert (fit.locus.z[99], sets_of(fit)) == (pytest.approx(8), [{"s100"}])
    assert "too_few_samples" in codes(fit)


def test_z_is_filled_in_only_once():
    share = np.where(ROWS % 3, 1, 0.7)
    once = checked(base(peak(100, 15) * np.sqrt(share), n=20_000 * share))
    assert once.z[99] > 14.5
    assert np.array_equal(checked(replace(once)).z, once.z)


def test_what_conditioning_adds_to_the_se__is_not_taken_for_fewer_people(truths):
    whole = locus(truths[0], study(truths[0], "Even", 0), ["se", "frequency"])
    rest = condition(whole, [whole.ids[whole.lead]])
    assert np.array_equal(checked(rest).z, rest.z)


def test_a_file_without_signs__keeps_an_under_sampled_cause():
    share = np.where(ROWS == 99, 0.5, 1)
    signed = base(peak(100, 15) * np.sqrt(share), n=20_000 * share)
    assert "s100" in sets_of(finemap(replace(signed, trait=replace(signed.trait, signed=False)), "abf"))[0]


@pytest.mark.parametrize("method", ["susie", "abf"])
def test_a_cohorts_under_sampled_cause__is_kept_and_named(method):
    share = np.where(ROWS == 99, 0.4, 1)
    fit = finemap(combine([base(peak(100, 12) * np.sqrt(share), n=20_000 * share, name=name) for name in "ab"]), method)
    assert "s100" in sets_of(fit)[0]
    assert "under_sampled" in codes(fit)


def test_columns_that_only_look_uneven__change_no_z(truths):
    even = locus(truths[1], study(truths[1], "Even", 0), ["se", "frequency"])
    odds = np.exp(even.column("beta")).round(2)
    for columns in (
        {"se": 0.005},  # per SD of the genotype
        {"maf": 0.5},
        {"n": np.where(np.arange(len(even)) % 3, 450_000, 300_000)},  # a cohort of controls
        {"beta": np.log(odds), "se": np.where(odds != 1, np.log(odds) / even.z, np.nan)},
    ):
        assert checked(replace(even, variants=even.variants.assign(**columns))).z == pytest.approx(even.z, abs=0.3)
