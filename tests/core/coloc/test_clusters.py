import json
from dataclasses import replace

import numpy as np
import pytest

from locuslens.core import Refusal, colocalize
from locuslens.core.coloc import effects_at
from tests.helpers import ROWS, R, base, base_table, peak, write


def groups(*zs):
    return [sorted(cluster.traits) for cluster in colocalize(*map(base, zs)).clusters]


def test_traits_are_grouped_signal_by_signal():
    zs = peak(40, 10) + peak(160, 10), peak(40, 9), peak(160, 9), -peak(40, 9), peak(100, 9), np.zeros(200)
    assert groups(*zs) == [[0, 1, 3], [0, 2], [4]]


def test_a_cluster_need_not_hold_the_first_trait():
    assert groups(peak(40), peak(160), peak(160)) == [[1, 2], [0]]


def test_a_trait_between_two_distinct_ones_does_not_chain_them():
    clusters = colocalize(*map(base, (peak(100, 16), peak(101, 4.8), peak(102, 16)))).clusters
    assert [[*cluster.haplotype] for cluster in clusters] == [[0, 1], [0, 1, 2], [1, 2]]
    assert not any({0, 2} <= set(cluster.traits) for cluster in clusters)


def test_the_joint_set_is_narrower_than_any_members():
    (cluster,) = colocalize(*[base(peak(100, 5.5))] * 4).clusters
    assert next(iter(cluster.credible_set)) == "s100"
    assert len(cluster.credible_set) < min(len(member.signal.variants) for member in cluster.members)


def test_a_variant_that_one_member_lacks_stays_in_the_joint_set():
    (cluster,) = colocalize(base(peak(100, 5.5)), base(peak(100, 5.5)).take(ROWS != 100)).clusters
    assert len(cluster.members) == 2
    assert "s101" in cluster.credible_set


def test_effects_are_put_on_the_allele_that_raises_the_first_trait():
    loci = [base(-peak(100)), base(-peak(100, 10)), base(-peak(100, 9))]
    for locus, alleles in zip(loci, ("AG", "AG", "GA"), strict=True):
        locus.variants[["effect_allele", "other_allele"]] = tuple(alleles)
    (cluster,) = colocalize(*loci).clusters
    variant, allele, effects = effects_at(cluster)
    assert (variant, allele, [cluster.direction(at) for at in range(3)]) == ("s100", "G", [1, 1, -1])
    assert [effects[at][0] for at in range(3)] == pytest.approx([0.16, 0.2, -0.18], abs=0.005)


def test_an_unresolved_neighbour_is_linked_but_no_member():
    ours, _ = colocalize(base(peak(100, 6)), base(-peak(101, 6))).clusters
    assert ([*ours.traits], [*ours.haplotype], ours.direction(1)) == ([0], [0, 1], -1)


def test_each_trait_needs_its_weights():
    with pytest.raises(Refusal, match="3 traits, but weights for 2"):
        colocalize(base(), base(), base(), weights=(None, None))


def test_the_command_takes_any_number_of_traits(cli, tmp_path):
    zs = {"disease": peak(100), "near": -peak(100), "far": peak(30)}
    files = [write(base_table(z), tmp_path / f"{name}.tsv") for name, z in zs.items()]
    np.save(ld := tmp_path / "r.npy", R)
    told = json.loads(cli("coloc", *files, "--ld", ld, "--json", "--method", "abf")[1])
    assert (told["verdict"], told["kind"], told["direction"], told["probability"] > 0.9) == ("shared", None, -1, True)
    assert [(one["lead_1"], one["lead_2"]) for one in told["signals"]] == [("s100", "s100")]
    assert [(one["trait"], one["verdict"]) for one in told["comparisons"]] == [("near", "shared"), ("far", "distinct")]
    assert told["clusters"][0]["members"] == [{"trait": "disease", "direction": 1}, {"trait": "near", "direction": -1}]
    _, out, err = cli("coloc", *files, "--ld", ld, "--method", "abf")
    assert [line.split("\t")[0] for line in out.splitlines()] == ["trait", "near", "far"]
    assert "One variant is shared by disease (+), near (−)." in err


def with_alleles(z, r=R):
    locus = base(z, r=r)
    return replace(locus, variants=locus.variants.assign(effect_allele="A", other_allele="G"))


@pytest.mark.parametrize("strengths", [(9, 12), (8, 20)])
def test_the_joint_set_keeps_a_cause_that_one_trait_lacks__whatever_the_order(strengths):
    places = ROWS - 0.7 * (ROWS >= 100)
    r = 0.95 ** np.abs(places[:, None] - places)
    lacking = with_alleles(strengths[0] * r[99], r).take(ROWS != 99)
    whole = [with_alleles(sign * strengths[1] * r[99], r) for sign in (1, -1)]
    for loci in ([lacking, *whole], [*whole, lacking]):
        (cluster,) = colocalize(*loci).clusters
        assert len(cluster.members) == 3
        assert next(iter(cluster.credible_set)) == "s100"


def test_a_first_trait_that_is_unfit_or_has_no_alleles_does_not_spoil_the_others():
    rising, falling = with_alleles(peak(100, 9)), with_alleles(-peak(100, 9))
    (cluster,) = colocalize(replace(rising, unfit="It was cut."), rising, falling).clusters
    assert sorted(cluster.traits) == [1, 2]
    blank = replace(rising, variants=rising.variants.assign(effect_allele="", other_allele=""))
    (cluster,) = colocalize(blank, rising, falling).clusters
    assert cluster.direction(1) * cluster.direction(2) == -1


def test_traits_in_a_list_are_refused():
    with pytest.raises(Refusal, match="an argument of its own"):
        colocalize(base(), [base(), base()])
