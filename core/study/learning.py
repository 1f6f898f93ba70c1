"""Priors learned across loci: PAINTOR's enrichments, PolyFun's heritability, and EMS's forest."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec

import numpy as np
from scipy import linalg, optimize
from scipy.cluster import vq

from locuslens.core.arrays import Floats
from locuslens.core.findings import Refusal, count
from locuslens.core.jobs import progress
from locuslens.core.study.records import Effect, LearnedPrior, Learning, LocusResult, Tally, TileResult

LABELS = {"paintor": "PAINTOR", "polyfun": "PolyFun", "forest": "EMS forest"}
_FEWEST_LOCI, _FEWEST_SURE = 10, 15
_ENRICHMENT_SD = 3.0
_WIDEST_RATIO = 100
_BINS = 4
_PENALTIES = np.geomspace(1e-4, 100, 13)
_NEGATIVES_EACH = 20
# In log likelihood, over a flat prior. Less than this is what chance gives.
_LEAST_GAIN = 2.0
ByChromosome = dict[str, Floats]


@dataclass(frozen=True)
class _Pool:
    """Every tally of a study, over one list of classes."""

    labels: Sequence[str]
    classes: Floats
    chromosomes: list[str]
    """Of each signal."""
    posterior: Floats
    """Signals × classes, under a flat prior."""
    prior: Floats
    """Signals × classes: the share of its locus's variants."""
    loci: int
    training: ByChromosome
    """Sure and unlikely QTL variants × classes."""
    products: ByChromosome

    def likelihood(self, weights: Floats) -> float:
        """Of the signals under these weights, against a flat prior, in logs."""
        return float(np.log((self.posterior * weights).sum(axis=1) / (self.prior * weights).sum(axis=1)).sum())


def learn(labels: Sequence[str], loci: Sequence[LocusResult], tiles: Iterable[TileResult]) -> Learning:
    if not any(locus.tally for locus in loci):
        return Learning(priors={})
    pool, priors = _pooled(labels, loci, [tile for tile in tiles if tile.tally]), {}
    learners: dict[str, Callable[[_Pool], tuple[ByChromosome, list[Effect], str]]] = {
        "paintor": _paintor,
        "polyfun": _polyfun,
        "forest": _forest,
    }
    for key, learner in learners.items():
        progress(f"Learning {LABELS[key]}")
        try:
            if pool.loci < _FEWEST_LOCI:
                raise Refusal(f"It takes {_FEWEST_LOCI} loci with a credible set, and there are {pool.loci}.")
            weights, effects, note = learner(pool)
        except Refusal as refusal:
            priors[key] = LearnedPrior(note=str(refusal))
            continue
        if pool.likelihood(np.array([weights[name] for name in pool.chromosomes])) < _LEAST_GAIN:
            weights, note = {}, f"{note} It places the signals no better than a flat prior does, so it is not offered."
        logs = {name: np.log(values).tolist() for name, values in weights.items()}
        priors[key] = LearnedPrior(note=note, effects=effects, classes=pool.classes.tolist(), log_weights=logs)
    return Learning(priors=priors)


def _pooled(labels: Sequence[str], loci: Sequence[LocusResult], tiles: Sequence[TileResult]) -> _Pool:
    own = [(locus.site.region.chromosome, locus.tally) for locus in loci if locus.tally and locus.tally.signals]
    qtls = [(locus.site.region.chromosome, tally) for locus in loci for tally in locus.qtl_tallies]
    stretches = [(tile.region.chromosome, tile.tally) for tile in tiles if tile.tally]
    known = sorted({tuple(row) for _, tally in (*own, *qtls, *stretches) for row in tally.classes})
    place = {row: at for at, row in enumerate(known)}

    def places(tally: Tally) -> list[int]:
        return [place[tuple(row)] for row in tally.classes]

    def spread(tally: Tally, values: list[float]) -> Floats:
        return np.bincount(places(tally), values, len(known)).astype(np.float64)

    training: ByChromosome = {name: np.zeros((2, len(known))) for name, _ in qtls}
    for name, tally in qtls:
        training[name] += [spread(tally, tally.sure), spread(tally, tally.unlikely)]
    products: ByChromosome = {name: np.zeros((len(known) + 2,) * 2) for name in {name for name, _ in stretches}}
    for name, tally in stretches:
        products[name][np.ix_(*[[*places(tally), -2, -1]] * 2)] += tally.products
    signals = [
        (name, spread(tally, row), spread(tally, tally.sizes) / sum(tally.sizes))
        for name, tally in own
        for row in tally.signals
    ]
    posterior, prior = (np.array([signal[part] for signal in signals]) for part in (1, 2))
    return _Pool(
        labels, np.array(known), [name for name, *_ in signals], posterior, prior, len(own), training, products
    )


def _paintor(pool: _Pool) -> tuple[ByChromosome, list[Effect], str]:
    log_folds, errors = _enrichment(pool, pool.classes)
    clear = np.abs(log_folds) > 1.96 * errors
    effects = [
        Effect(
            annotation=label, fold=np.exp(value), interval=(np.exp(value - 1.96 * error), np.exp(value + 1.96 * error))
        )
        for label, value, error in zip(pool.labels, log_folds, errors, strict=True)
    ]
    weights = np.exp(pool.classes @ _enrichment(pool, pool.classes * clear)[0])
    note = (
        f"From {count(len(pool.chromosomes), 'signal')}. The prior uses the annotations whose 95% interval excludes 1."
    )
    return dict.fromkeys(pool.chromosomes, weights), effects, note


def _enrichment(pool: _Pool, marks: Floats) -> tuple[Floats, Floats]:
    """Log folds by EM, with one Newton step for each M-step, and their standard errors."""

    def moments(shares: Floats) -> tuple[Floats, Floats]:
        shares = shares * np.exp(marks @ log_folds)
        shares /= shares.sum(axis=1, keepdims=True)
        means = shares @ marks
        return means.sum(axis=0), (marks.T * shares.sum(axis=0)) @ marks - means.T @ means

    log_folds, ridge = np.zeros(marks.shape[1]), np.eye(marks.shape[1]) / _ENRICHMENT_SD**2
    for _ in range(1_000):
        (found, missing), (expected, information) = moments(pool.posterior), moments(pool.prior)
        step = np.linalg.solve(information + ridge, found - expected - ridge @ log_folds)
        log_folds += step / max(2 * np.abs(step).max(), 1)
        if np.abs(step).max() < 1e-6:
            break
    # Not knowing which variant is causal takes information away (Louis 1982). It cannot take the prior's.
    values, vectors = np.linalg.eigh(information - missing)
    return log_folds, np.sqrt(vectors**2 @ (1 / (values.clip(0) + _ENRICHMENT_SD**-2)))


def _polyfun(pool: _Pool) -> tuple[ByChromosome, list[Effect], str]:
    if not pool.products:
        raise Refusal("It reads the LD of the whole genome, so it runs only when asked for (--polyfun).")
    halves = [{name: sums for name, sums in pool.products.items() if _is_odd(name) == odd} for odd in (False, True)]
    if min(map(len, halves)) < 2:
        raise Refusal("It takes at least two odd chromosomes and two even ones.")
    design = np.column_stack([pool.classes, np.ones(len(pool.classes))])
    bins = [_binned(design @ _ridge(design, list(half.values()))) for half in halves]
    weights = {}
    for name in set(pool.chromosomes):
        members, rest = (
            bins[not _is_odd(name)],
            [sums for other, sums in halves[_is_odd(name)].items() if other != name],
        )
        gram, target = _normal_equations(members, np.sum(rest, axis=0))
        root = linalg.cholesky(gram + 1e-9 * np.trace(gram) * np.eye(len(gram)))
        weights[name] = _capped(members @ optimize.nnls(root, linalg.solve_triangular(root, target, trans="T"))[0])
    note = (
        "Each chromosome's variants are binned by a regression on those of the other parity, and the bins weighed "
        "without it."
    )
    return weights, _average_effects(pool, weights), note


def _is_odd(chromosome: str) -> bool:
    return not chromosome.isdigit() or int(chromosome) % 2 == 1


def _normal_equations(design: Floats, products: Floats) -> tuple[Floats, Floats]:
    """For χ² − 1 on the LD scores of the design's columns, with a free intercept taken out."""
    centred = products - np.outer(products[-2], products[-2]) / max(products[-2, -2], 1e-300)
    return design.T @ centred[:-2, :-2] @ design, design.T @ centred[:-2, -1]


def _ridge(design: Floats, chromosomes: list[Floats]) -> Floats:
    """With the penalty that best predicts each chromosome from the others. The last column, the base, has none."""
    parts = [_normal_equations(design, sums) for sums in chromosomes]
    gram, target = (np.sum([part[side] for part in parts], axis=0) for side in (0, 1))
    scale = np.diag([*np.diag(gram)[:-1], 0])

    def solved(penalty: float, without: tuple[Floats | int, Floats | int] = (0, 0)) -> Floats:
        found: Floats = np.linalg.lstsq(gram - without[0] + penalty * scale, target - without[1])[0]
        return found

    def error(penalty: float) -> float:
        return float(sum((fit := solved(penalty, part)) @ (part[0] @ fit - 2 * part[1]) for part in parts))

    return solved(min(_PENALTIES, key=error))


def _binned(values: Floats) -> Floats:
    """Classes × bins of similar value."""
    centres = vq.kmeans(values, np.linspace(values.min(), values.max(), _BINS))[0]
    members: Floats = np.eye(len(centres))[vq.vq(values, centres)[0]]
    return members


def _forest(pool: _Pool) -> tuple[ByChromosome, list[Effect], str]:
    if not find_spec("sklearn"):
        raise Refusal("It needs scikit-learn: install locuslens[forest].")
    weights = {}
    for name in sorted(set(pool.chromosomes)):
        progress("Learning EMS forest")
        sure, unlikely = sum(
            (counts for other, counts in pool.training.items() if other != name), np.zeros((2, len(pool.classes)))
        )
        if sure.sum() < _FEWEST_SURE or not unlikely.any():
            raise Refusal(
                f"It takes {_FEWEST_SURE} QTL variants with a PIP above 0.9 off each chromosome, and {name} has "
                f"{sure.sum():.0f}."
            )
        weights[name] = _capped(_forest_odds(pool.classes, sure, unlikely))
    total = int(sum(counts[0].sum() for counts in pool.training.values()))
    note = (
        f"From {count(total, 'QTL variant')} with a PIP above 0.9. Each chromosome is scored by a forest trained "
        "without it."
    )
    return weights, _average_effects(pool, weights), note


def _forest_odds(classes: Floats, sure: Floats, unlikely: Floats) -> Floats:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression

    negatives = np.random.default_rng(0).multinomial(int(_NEGATIVES_EACH * sure.sum()), unlikely / unlikely.sum())
    rows = np.repeat(np.tile(np.arange(len(classes)), 2), np.concatenate([sure.astype(int), negatives]))
    is_sure = np.arange(len(rows)) < sure.sum()
    forest = RandomForestClassifier(40, min_samples_leaf=2 * _NEGATIVES_EACH, oob_score=True, random_state=0).fit(
        classes[rows], is_sure
    )
    # Calibrated on the rows that each tree did not see.
    unseen, scores = (
        np.log(votes[:, 1:] + 1e-3) for votes in (forest.oob_decision_function_, forest.predict_proba(classes))
    )
    odds: Floats = np.exp(scores[:, 0] * max(LogisticRegression().fit(unseen, is_sure).coef_.item(), 0))
    return odds


def _capped(weights: Floats) -> Floats:
    return np.maximum(weights / weights.max(), 1 / _WIDEST_RATIO) if weights.any() else np.ones(len(weights))


def _average_effects(pool: _Pool, weights: ByChromosome) -> list[Effect]:
    """The mean weight of the variants that have each annotation, over that of the rest."""
    rows = np.array([weights[name] for name in pool.chromosomes])
    mass, sizes = (
        (pool.prior * rows / (pool.prior * rows).sum(axis=1, keepdims=True)).sum(axis=0),
        pool.prior.sum(axis=0),
    )
    return [
        Effect(annotation=label, fold=(mass[has].sum() / sizes[has].sum()) / (mass[~has].sum() / sizes[~has].sum()))
        for label, has in zip(pool.labels, pool.classes.T >= 0.5, strict=True)
        if sizes[has].any() and sizes[~has].any()
    ]
