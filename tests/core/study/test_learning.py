"""The learners and the summaries, on sufficient statistics drawn straight from their models."""

import numpy as np
import pandas as pd
import pytest

from locuslens.core.data.region import Region
from locuslens.core.study.priors.learn import learn, rank_cell_types
from locuslens.core.study.records import LocusResult, Site, SufficientStatistics, TileResult
from locuslens.core.study.summary import hierarchical, mixture, shared_loci

CLASSES = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
SHARES = np.array([0.81, 0.09, 0.09, 0.01])
LABELS = ["real", "decoy"]


def drawn(fold, seed=0, loci=160):
    """Each signal is split evenly between its cause and four proxies."""
    rng, results, tiles = np.random.default_rng(seed), [], []
    for number in range(loci):
        region = Region(str(1 + number % 4), 1, 2)
        weights = fold ** CLASSES[:, 0]
        cause = rng.multinomial(1, SHARES * weights / (SHARES @ weights))
        sizes = {"classes": CLASSES.tolist(), "sizes": (1000 * SHARES).tolist()}
        signal = ((cause + rng.multinomial(4, SHARES)) / 5).tolist()
        qtl = SufficientStatistics(**sizes, sure=cause.tolist(), unlikely=sizes["sizes"])
        site = Site(region=region, position=1, log10p=9)
        results.append(
            LocusResult(site=site, statistics=SufficientStatistics(**sizes, signals=[signal]), qtl_statistics=[qtl])
        )
        scores = rng.poisson(20 * SHARES, (200, 4))
        terms = np.column_stack([scores, np.ones(200), (1 + 0.02 * scores @ weights) * rng.chisquare(1, 200) - 1])
        tiles.append(
            TileResult(region=region, statistics=SufficientStatistics(**sizes, products=(terms.T @ terms).tolist()))
        )
    return results, tiles


def folds(prior, chromosome):
    base, decoy, real, _ = np.exp(prior.log_weights[chromosome])
    return real / base, decoy / base


def test_planted_enrichments_fall_inside_their_intervals():
    inside = []
    for seed in range(60):
        real, decoy = (
            learn(LABELS, [r.model_copy(update={"qtl_statistics": []}) for r in drawn(8, seed, 60)[0]], [])
            .priors["paintor"]
            .effects
        )
        inside += [real.interval[0] < 8 < real.interval[1], decoy.interval[0] < 1 < decoy.interval[1]]
        assert real.interval[1] / real.interval[0] < 15
    assert np.mean(inside) >= 0.9


def test_each_learner_finds_the_annotation_that_matters():
    priors = learn(LABELS, *drawn(8)).priors
    assert len(priors) == 3
    for prior in priors.values():
        real, decoy = folds(prior, "1")
        assert real > 3 * max(decoy, 1)


def test_useless_annotations_give_no_prior():
    assert [prior.log_weights for prior in learn(LABELS, *drawn(1)).priors.values()] == [{}] * 3


def test_a_chromosomes_own_data_do_not_move_its_weights():
    (loci, tiles), (other_loci, other_tiles) = drawn(8), drawn(30, seed=1)
    before = learn(LABELS, loci, tiles).priors
    loci[::4], tiles[::4] = other_loci[::4], other_tiles[::4]
    after = learn(LABELS, loci, tiles).priors
    for key in ("polyfun", "forest"):
        assert after[key].log_weights["1"] == pytest.approx(before[key].log_weights["1"])
        assert after[key].log_weights["3"] != pytest.approx(before[key].log_weights["3"])


def test_nothing_is_learned_from_a_few_loci():
    assert all("takes 10 loci" in prior.note for prior in learn(LABELS, *drawn(8, loci=3)).priors.values())


def test_the_cell_type_that_holds_the_causes_is_ranked_first():
    def with_cell_types(result):
        classes = np.pad(CLASSES, ((0, 0), (2, 4))).tolist()  # B is the real one, and NK the decoy
        return LocusResult(site=result.site, cell_statistics=result.statistics.model_copy(update={"classes": classes}))

    results = [*map(with_cell_types, drawn(30)[0])]
    best, *rest = rank_cell_types(results)
    assert (best.annotation, best.interval[0] > 1) == ("B", True)
    assert all(effect.interval[0] < 1 for effect in rest)
    assert rank_cell_types(results[:5]) == rank_cell_types(drawn(30)[0]) == []


def test_the_shares_of_pairs_and_of_loci_are_recovered():
    rng = np.random.default_rng(0)
    p = np.where(rng.random((400, 5)) < 0.5, rng.random((400, 5)), 1 - 0.05 * rng.random((400, 5)))
    p[:100, 0] = 1e-4
    assert mixture(p.ravel()) == pytest.approx((0.475, 0.05, 0.475), abs=0.025)
    low, high = shared_loci(pd.DataFrame({"locus": np.arange(2000) // 5, "jlim_p": p.ravel()}))
    assert 0.1 < low <= 0.25 <= high < 0.31 < (p.min(axis=1) <= 0.05).mean()


def test_gwas_pw_reads_an_ambiguous_pair_in_the_light_of_the_others():
    ambiguous, distinct, shared = [0, 0, 0, 20, 20], [0, 0, 0, 20, 0], [0, 0, 0, 0, 20]
    assert hierarchical(np.array([ambiguous] + [distinct] * 90 + [shared] * 10, float))[0, 4] == pytest.approx(
        0.1, abs=0.01
    )
