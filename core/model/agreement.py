"""Two tests of the statistics against the LD, made before the error model is fitted."""

import numpy as np

from locuslens.core.data.constants import EFFECT_VARIANCE, LEAST_LOSS, NEGLIGIBLE
from locuslens.core.data.statistics import GENOME_WIDE_Z
from locuslens.core.model.likelihood import Likelihood, regress, stepwise
from locuslens.core.model.measurements import Errors, Measurements, effect_covariance, leave_one_out


def as_given(data: Measurements) -> Errors | None:
    """Statistics that agree with the LD as closely as if it were their own need no correction."""
    added_error = (data.least_ld_error - data.ld.sampling_error) * (data.z**2).max()
    if not data.trusted.all() and (added_error > 1 or data.share.min() < 1 - LEAST_LOSS or data.ld.deficit):
        return None
    r, signals = data.ld.r_or_zero(slice(None)), stepwise(data.z, data.ld, 0, np.full(len(data.z), LEAST_LOSS))
    # LD that is said to be the study's own may explain the statistics by any effects of a plausible size.
    free = effect_covariance(r, data.z) if data.ld.in_sample else effect_covariance(signals.r, data.z[signals.variants])
    noise = LEAST_LOSS / 4 * (1 + data.z**2 / EFFECT_VARIANCE) + 2 * data.ld.deficit
    expected, variance, _, _ = leave_one_out(r + free, noise, data.z)
    worst = ((data.z - expected) ** 2 / (variance + noise))[~data.trusted].max(initial=0)
    if worst > (GENOME_WIDE_Z**2 if data.ld.in_sample else NEGLIGIBLE / 4):
        return None
    likelihood = Likelihood(data.z, data.ld, data.ld.sampling_error, signals.explained)
    return Errors(likelihood, expected, np.zeros(len(data.z)), is_exact=True)


def decay_error(data: Measurements) -> float:
    """r's error, if LD that fades faster or slower than the panel's explains the lead's tags better than a signal.

    In another population all of them are off in one direction, which would else pass for a signal on each flank.
    """
    lead = regress(data.z, data.ld, [int(np.abs(data.z).argmax())])
    r = lead.r[0]
    shapes = np.vstack([r * (1 - r**2), data.ld.r_or_zero(slice(None)) - r * r[:, None]])
    explained = (shapes @ lead.residual) ** 2 / (np.einsum("ij,ij->i", shapes, shapes) + 1e-4)
    left = lead.residual @ lead.residual - explained + len(r)
    return float(explained[0] / len(r) / lead.explained) if 4 * left[0] < left[1:].min() else 0.0
