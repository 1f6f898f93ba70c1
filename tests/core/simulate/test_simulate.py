from collections import Counter

import numpy as np
import pytest

from locuslens.core import Refusal, finemap
from locuslens.core.data.statistics import GENOME_WIDE
from locuslens.core.simulate import figure2
from locuslens.core.simulate.genomes import REAL, SYNTHETIC, population
from locuslens.core.simulate.repeats import repeat
from locuslens.core.simulate.scenario import Scenario
from tests.helpers import codes

SEEDS = range(100)


def groups(toy):
    return Counter(tuple(np.flatnonzero(row) + 1) for row in toy.carriers)


def recovers(locus, method, causal):
    return np.flatnonzero(finemap(locus, method, max_causal=3).pip > 0.9).tolist() == causal


def test_figure_2a_the_tag_wins_alone_and_loses_together():
    assert groups(figure2.tag_between()) == {(): 100, (1,): 10, (2,): 10, (3,): 10, (1, 2): 85, (2, 3): 85}
    loci = [Scenario(toy="2a", paired=85, seed=seed).draw_disease() for seed in SEEDS]
    assert all(locus.lead == locus.column("beta").argmax() == 1 for locus in loci)
    assert np.mean([recovers(locus, "caviar", [0, 2]) for locus in loci]) >= 0.95
    assert np.mean([recovers(locus, "susie", [0, 2]) for locus in loci]) >= 0.95
    assert np.mean([recovers(locus, "abf", [1]) for locus in loci]) >= 0.95


def test_figure_2b_two_effects_hide_alone_and_show_together():
    assert groups(figure2.masking()) == {(): 100, (1,): 10, (2,): 10, (1, 2): 80}
    loci = [Scenario(toy="2b", seed=seed).draw_disease() for seed in SEEDS]
    assert all(locus.column("log10p").max() < GENOME_WIDE for locus in loci)
    assert np.mean([recovers(locus, "caviar", [0, 1]) for locus in loci]) >= 0.95


def test_simulated_effects_are_those_asked_for():
    scenario = Scenario(causal=(100,), odds=(1.3,), eqtl=(50,), heritability=0.2, eqtl_n=1000)
    draws = [scenario.but(seed=seed) for seed in range(40)]
    assert np.mean([one.draw_disease().column("beta")[100] for one in draws]) == pytest.approx(np.log(1.3), abs=0.01)
    t = np.array([one.draw_expression().z[50] for one in draws])
    assert np.mean(t**2 / (t**2 + 998)) == pytest.approx(0.2, abs=0.01)


@pytest.mark.parametrize("ld", [*SYNTHETIC, *REAL])
def test_every_kind_of_ld_has_the_variants_asked_for(ld):
    assert [population(ld, 500, ancestry).size for ancestry in (0, 1)] == [500, 500]


def test_a_scenario_round_trips_through_its_key():
    scenario = Scenario(ld="TYMP", causal=(3, 7), odds=(1.25, 0.8), panel=100, foreign=True, seed=9)
    assert Scenario.parse(scenario.key) == scenario
    for bad in ("causal~999!odds~2", "causal~1", "ld~../x", "n~nan", "variants~99999", "what~1"):
        with pytest.raises(Refusal):
            Scenario.parse(f"simulated:{bad}")


def test_repeats_keep_the_promise_of_95_percent():
    record = repeat(Scenario(causal=(population("medium", 200).variant_with(6, 0.9),), odds=(1.2,)), "susie")
    assert (record.sets >= 100, record.coverage >= 0.9, record.size > 1) == (True, True, True)
    assert record.counted.sum() == 200 * 100


def test_the_ld_of_another_ancestry_does_not_pile_up_signals():
    scenario = Scenario(ld="TYMP", variants=400, causal=(200,), odds=(1.3,), n=60_000, panel=1000, foreign=True)
    fits = [finemap(scenario.but(seed=seed).draw_disease()) for seed in range(8)]
    assert all(len(fit.credible_sets) == 1 and "ld_mismatch" in codes(fit) for fit in fits)
