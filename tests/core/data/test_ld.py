import numpy as np
import pytest

from benchmarks.reference.simulated_loci import simulate
from locuslens.core import LD, Locus, Refusal
from tests.helpers import R


@pytest.fixture
def genotypes():
    return np.random.default_rng(0).integers(0, 3, (60, 12))


@pytest.mark.parametrize("as_matrix", [False, True])
def test_both_forms_give_the_same_correlations(genotypes, as_matrix):
    r = np.corrcoef(genotypes, rowvar=False)
    ld = LD.from_matrix(r) if as_matrix else LD.from_genotypes(genotypes)
    for effects in (np.arange(12.0), np.eye(12)[3]):
        assert ld.times(effects) == pytest.approx(r @ effects, abs=1e-5)
    rows, signs = np.array([5, 2, 7]), np.array([1.0, -1, 0])
    taken = ld.take(rows, signs).r(slice(None))
    assert taken[:2, :2] == pytest.approx((r[np.ix_(rows, rows)] * np.outer(signs, signs))[:2, :2], abs=1e-6)
    assert np.isnan(taken[2]).all()


def test_genotypes__constant_variants_have_no_ld(genotypes):
    holed = genotypes.astype(float)
    holed[0, 0], holed[:, 1], holed[:, 2] = np.nan, 1, np.nan
    ld = LD.from_genotypes(holed)
    assert ld.known.tolist() == [True, False, False, *[True] * 9]


def test_genotypes__missing_calls_do_not_shrink_r():
    whole = simulate(0, 200).panel_genotypes.astype(float)
    holed = np.where(np.random.default_rng(0).random(whole.shape) < 0.15, np.nan, whole)
    ld, true_r = LD.from_genotypes(holed), np.corrcoef(whole, rowvar=False)
    tight = (np.abs(true_r) > 0.8) & ~np.eye(200, dtype=bool)
    assert np.nanmean(ld.r(slice(None))[tight] / true_r[tight]) > 0.97  # at the mean they would leave 0.85


def test_the_callers_array_is_left_alone(genotypes):
    given = genotypes.astype(np.float32)
    LD.from_genotypes(given)
    assert (given == genotypes).all()


@pytest.mark.parametrize(
    "stored", [np.tril(R), np.triu(R), np.tril(R) - np.eye(200) / 2, np.where(np.tri(200), R, np.nan)]
)
def test_matrix__one_triangle_is_enough(stored):
    assert LD.from_matrix(stored).r(slice(None)) == pytest.approx(R, abs=1e-6)


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        (R[:-1], "199 × 200"),
        (2 * R, "diagonal must be 1"),
        ([[1, 0.5], [0.1, 1]], "not symmetric"),
        ([[1, 3], [3, 1]], "outside −1 to 1"),
        ([[1, np.nan, 0.2], [np.nan, 1, 0.2], [0.2, 0.2, 1]], "row 1, column 2"),
        (np.broadcast_to(1.0, (20_001, 20_001)), "20,000 variants"),
    ],
)
def test_matrix__refusals(matrix, cause):
    with pytest.raises(Refusal, match=cause):
        LD.from_matrix(matrix)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"z": np.ones(199), "ld": LD.from_matrix(R)}, "200 variants, but trait has 199"),
        ({"z": [1, np.nan]}, "variant 2"),
        ({"beta": [1, 2]}, "both beta and se"),
        ({"beta": [1, 2], "se": [1, 0]}, "se cannot be 0"),
        ({"z": [1, 2], "ids": ["a", "a"]}, "1 different ids"),
    ],
)
def test_locus__refusals(arrays, cause):
    with pytest.raises(Refusal, match=cause):
        Locus.from_arrays(**arrays)
