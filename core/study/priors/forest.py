"""EMS (Wang et al. 2021): a random forest, trained on confidently fine-mapped QTLs."""

from importlib.util import find_spec

import numpy as np

from locuslens.core.data.arrays import Floats
from locuslens.core.data.findings import Refusal, count
from locuslens.core.runtime.jobs import progress
from locuslens.core.study.priors.pool import Learnt, Pool, average_effects, capped

_FEWEST_SURE = 15
_NEGATIVES_EACH = 20


def forest(pool: Pool) -> Learnt:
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
        weights[name] = capped(_forest_odds(pool.classes, sure, unlikely))
    total = int(sum(counts[0].sum() for counts in pool.training.values()))
    note = (
        f"From {count(total, 'QTL variant')} with a PIP above 0.9. Each chromosome is scored by a forest trained "
        "without it."
    )
    return weights, average_effects(pool, weights), note


def _forest_odds(classes: Floats, sure: Floats, unlikely: Floats) -> Floats:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression

    negatives = np.random.default_rng(0).multinomial(int(_NEGATIVES_EACH * sure.sum()), unlikely / unlikely.sum())
    rows = np.repeat(np.tile(np.arange(len(classes)), 2), np.concatenate([sure.astype(int), negatives]))
    is_sure = np.arange(len(rows)) < sure.sum()
    trees = RandomForestClassifier(40, min_samples_leaf=2 * _NEGATIVES_EACH, oob_score=True, random_state=0).fit(
        classes[rows], is_sure
    )
    # Calibrated on the rows that each tree did not see.
    unseen, scores = (
        np.log(votes[:, 1:] + 1e-3) for votes in (trees.oob_decision_function_, trees.predict_proba(classes))
    )
    odds: Floats = np.exp(scores[:, 0] * max(LogisticRegression().fit(unseen, is_sure).coef_.item(), 0))
    return odds
