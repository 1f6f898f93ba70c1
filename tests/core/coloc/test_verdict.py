from dataclasses import replace

import numpy as np
import pytest

from locuslens.core import ColocPriors, Locus, Refusal, colocalize
from locuslens.core.coloc.colocalize import COLOC_METHODS
from locuslens.core.data.region import Region
from locuslens.core.data.trait import Trait
from locuslens.core.model import narrowed
from tests.helpers import ROWS, base, codes, peak


def other(z):
    return base(z, name="other")


def test_one_variant_is_shared_and_two_are_distinct():
    assert colocalize(base(), other(peak(100))).verdict.call == "shared"
    assert colocalize(base(), other(peak(110))).verdict.call == "distinct"


@pytest.mark.parametrize(("sign", "word"), [(1, "raises"), (-1, "lowers")])
def test_the_direction_is_named(sign, word):
    assert f"The risk allele {word} the risk of other." in colocalize(base(), other(sign * peak(100))).verdict.reasons


def test_the_direction_follows_the_alleles_not_the_signs():
    first, second = base(), other(-peak(100))
    first.variants[["effect_allele", "other_allele"]] = "A", "G"
    second.variants[["effect_allele", "other_allele"]] = "G", "A"
    assert colocalize(first, second).verdict.deciding.direction == 1


def test_a_trait_without_a_signal_is_named():
    verdict = colocalize(base(), other(peak(100, 3))).verdict
    assert verdict.call == "cannot_tell"
    assert "other has no clear signal" in " ".join(verdict.reasons)


def test_a_shared_second_signal_is_found_whichever_method_is_listed():
    first, second = base(peak(30, 12) + peak(100)), other(peak(170, 12) + peak(100) + peak(60, 7))
    coloc = colocalize(first, second, "abf")
    assert coloc.results[0].posterior["H3"] > 0.99
    assert coloc.verdict.call == "shared"
    assert len(coloc.of("susie")) == 2 * 3


def test_signals_lost_in_the_merge_cannot_be_compared():
    coloc = colocalize(base().take(ROWS <= 101), other(peak(104)).take(ROWS >= 101))
    assert coloc.verdict.call == "cannot_tell"
    assert coloc.verdict.kind == "missing_variants"
    assert "the other trait lacks" in coloc.verdict.reasons[0]


def test_priors_are_scaled_on_a_window_too_wide_for_them():
    padded = Locus.from_arrays(z=np.append(peak(100), np.zeros(50_000)), se=0.02)
    coloc = colocalize(padded, padded)
    assert "priors_scaled" in codes(coloc)
    assert coloc.verdict.call == "shared"


def test_p12_moves_h4_as_in_coloc():
    second = other(peak(100, 3.3))
    h4 = [
        colocalize(base(), second, priors=ColocPriors(p12=p12)).results[0].posterior["H4"] for p12 in (1e-6, 1e-5, 1e-4)
    ]
    assert h4 == pytest.approx([0.17, 0.68, 0.95], abs=0.005)


def test_a_borderline_pair_shows_where_p12_tips_it():
    second = other(peak(102, 4.8))
    coloc = colocalize(base(), second)
    tip, call = coloc.judge.tipping_points[-1]
    assert (coloc.verdict.call, call, 1e-5 < tip < 1e-3) == ("cannot_tell", "shared", True)
    below, above = (colocalize(base(), second, priors=ColocPriors(p12=tip * by)).verdict for by in (0.98, 1.02))
    assert (below.call, above.call) == ("cannot_tell", "shared")
    assert above.summary == "Shared with other, because of the priors."


def test_a_trait_without_a_signal_is_not_shared_under_any_p12():
    verdict = colocalize(base(), other(peak(100, 3.3)), priors=ColocPriors(p12=1e-3)).verdict
    assert (verdict.call, verdict.kind, verdict.direction) == ("cannot_tell", "no_signal", 0)


def test_a_wide_window_of_noise_has_no_signal():
    position = np.arange(1, 50_001) * 200
    first, second = (
        Locus.from_arrays(z=z, se=0.02, chromosome="1", position=position)
        for z in (np.append(peak(100), np.zeros(49_800)), np.random.default_rng(0).standard_normal(50_000).clip(-3, 3))
    )
    assert colocalize(first, second).verdict.kind == "no_signal"


def test_a_weak_eqtl_that_a_neighbour_could_explain_is_on_the_same_haplotype():
    coloc = colocalize(base(), other(-peak(103, 4.6)))
    assert coloc.of("abf")[0].posterior["H4"] > 0.8
    assert (coloc.verdict.call, coloc.verdict.kind, coloc.verdict.direction) == ("cannot_tell", "same_haplotype", -1)
    assert coloc.verdict.reasons[-1] == "The risk haplotype lowers the risk of other."


def test_weights_that_make_the_call_are_named():
    loci = base(peak(100, 6)), other(peak(101, 6))
    weights, theirs = (np.where(row == ROWS, 1000, 1) for row in (99, 100))
    flat, informed = colocalize(*loci).verdict, colocalize(*loci, weights=(weights, theirs)).verdict
    assert (flat.call, informed.summary) == ("cannot_tell", "Distinct from other, because of the priors.")
    assert f"{flat.probability:.3f}" in informed.reasons[-1]
    assert "priors" not in colocalize(base(), other(peak(100)), weights=(weights, weights)).verdict.summary


def bare(z, name="trait"):
    """Without LD, over 2 Mb."""
    return Locus.from_arrays(z=z, se=0.02, chromosome="1", position=10_000 * (ROWS + 1), name=name)


def test_without_ld_a_stronger_peak_far_away_does_not_hide_a_shared_one():
    def narrow(number, z):
        return z * (peak(number, 1) ** 4)

    coloc = colocalize(bare(narrow(20, 14) + narrow(150, 9)), bare(narrow(150, 9), "other"))
    assert coloc.of("abf")[0].call == "distinct"
    assert (coloc.verdict.call, coloc.verdict.deciding.first.name) == ("shared", "v150")
    assert colocalize(bare(narrow(20, 14)), bare(narrow(150, 9))).verdict.call == "distinct"


def test_without_ld_a_trait_that_shows_at_the_others_peak_is_not_distinct():
    loci = base(peak(100, 14)), other(peak(110, 14))
    assert colocalize(*loci).verdict.call == "distinct"
    verdict = colocalize(*(replace(locus, ld=None) for locus in loci)).verdict
    assert verdict.call == "cannot_tell"
    assert verdict.kind == "same_haplotype"


def test_unlinked_peaks_are_not_said_to_be_on_one_haplotype():
    verdict = colocalize(*(replace(locus, ld=None) for locus in (base(peak(80, 15)), other(peak(130, 15))))).verdict
    assert verdict.summary == "It would take LD to tell if shared with other."


def test_faint_coincidences_far_from_every_signal_do_not_make_a_call():
    def chance(far):
        return colocalize(bare(peak(30, 6) + far), bare(peak(31, 6) + far)).verdict.probability

    assert chance(3.0 * (ROWS == 180)) == pytest.approx(chance(0), abs=0.02)


def test_p_values_alone_give_a_verdict():
    loci = [Locus.from_arrays(z=peak(at, 9), chromosome="1", position=1000 * (ROWS + 1)) for at in (100, 100)]
    coloc = colocalize(*loci)
    assert (coloc.of("abf"), coloc.verdict.call) == ([], "shared")


def test_a_trait_without_ld_is_compared_with_each_signal_of_the_other():
    coloc = colocalize(base(peak(30, 14) + peak(100)), replace(other(peak(100)), ld=None))
    assert (coloc.of("abf")[0].call, coloc.of("susie"), coloc.verdict.call) == ("distinct", [], "shared")


@pytest.mark.parametrize("method", COLOC_METHODS)
def test_the_verdict_is_the_same_for_every_method(method):
    cases = {"cannot_tell": peak(100, 3), "shared": -peak(100), "distinct": peak(110)}
    assert {call: colocalize(base(), other(z), method).verdict.call for call, z in cases.items()} == {
        c: c for c in cases
    }


def test_the_direction_names_the_gene_and_its_cells():
    eqtl = replace(base(), trait=Trait("eQTL", gene="TNFSF15", cells="monocytes"))
    assert colocalize(base(-peak(100)), eqtl).verdict.reasons[-1] == "The risk allele lowers TNFSF15 in monocytes."


def noisy_pair(correlation, sizes=(20_000, 20_000)):
    noise = np.random.default_rng(1).multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], 200).T
    return [base(own + 9 * (ROWS == 99), np.eye(200), n) for own, n in zip(noise, sizes, strict=True)]


@pytest.mark.parametrize("correlation", [0, 0.6])
def test_shared_samples_are_estimated_from_null_variants(correlation):
    coloc = colocalize(*noisy_pair(correlation))
    assert coloc.judge.correlation == pytest.approx(correlation, abs=0.12)
    assert ("shared_samples" in codes(coloc)) == bool(correlation)


def test_a_small_study_cannot_share_much_noise_with_a_large_one():
    assert abs(colocalize(*noisy_pair(0.3, (200_000, 200))).judge.correlation) < 0.05


def test_with_shared_noise_a_gap_between_peaks_says_more():
    apart, overlapping = (colocalize(base(), other(peak(101)), correlation=r).verdict.probability for r in (0, 0.5))
    assert overlapping < apart - 0.05
    with pytest.raises(Refusal, match="between -1 and 1"):
        colocalize(base(), base(), correlation=1)


def test_a_prior_on_one_variant_favours_sharing_there():
    first, second, weights = base(peak(100, 6)), other(peak(104, 6)), np.where(ROWS == 101, 200, 1)
    flat, informed = (colocalize(first, second, "abf", weights=(w, w)).results[0] for w in (None, weights))
    assert informed.posterior["H4"] > flat.posterior["H4"] + 0.02


def test_traits_in_different_places_are_refused():
    with pytest.raises(Refusal, match="share no variant"):
        colocalize(base(), Locus.from_arrays(z=peak(100), se=0.02, chromosome="2", position=ROWS + 1))


def test_a_shared_signal_that_was_not_fitted_is_not_called_distinct():
    hidden = colocalize(base(peak(31, 45) + peak(171, 8)), other(peak(171, 12))).verdict
    limited = colocalize(base(peak(31, 12) + peak(151, 9)), other(peak(151, 12)), max_causal=1).verdict
    assert (hidden.call, limited.call) == ("cannot_tell", "cannot_tell")
    assert "s171" in hidden.reasons[1]


def test_a_window_that_cuts_a_signal_off_gives_no_verdict():
    window = Region("1", 1_110_000, 1_199_000)
    first, second = (narrowed(locus, window) for locus in (base(peak(100, 15)), other(peak(105, 15))))
    coloc = colocalize(first, second)
    assert coloc.results[0].posterior["H4"] > 0.99
    assert coloc.verdict.call == "cannot_tell"


def test_no_direction_is_claimed_without_alleles_or_ld():
    bare = Locus.from_arrays(z=peak(100), se=0.02)
    assert colocalize(bare, bare).verdict.deciding.direction == 0


def masked(at):
    """A signal that raises the trait, beside a stronger one that makes its variant seem to lower it."""
    return base(peak(at, 12) - peak(115, 35), name="other", in_sample=True)


@pytest.mark.parametrize("swapped", [False, True])
def test_the_direction_is_that_of_the_shared_signal_alone(swapped):
    loci = base(), masked(100)
    assert loci[1].z[99] < -4
    verdict = colocalize(*loci[:: -1 if swapped else 1]).verdict
    assert (verdict.call, verdict.deciding.direction) == ("shared", 1)


@pytest.mark.parametrize("at", [88, 97, 106])
def test_a_masked_signal_is_told_from_its_neighbours(at):
    assert [colocalize(base(peak(own, 14)), masked(at)).verdict.call for own in (at, 100)] == ["shared", "distinct"]
