"""Run a method on the variants it can use, and carry its answer over to the whole locus."""

from dataclasses import dataclass, field, replace

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, fingerprint, log_sum
from locuslens.core.data.findings import Refusal, look_up
from locuslens.core.data.locus import Locus
from locuslens.core.finemapping.guests import admit
from locuslens.core.finemapping.methods import METHODS, Method
from locuslens.core.finemapping.model import Posterior, Problem
from locuslens.core.model.evidence import evidence_of
from locuslens.core.priors.annotations import FLOOR
from locuslens.core.priors.effect_size import EffectPrior

MAX_CAUSAL = 50


@dataclass(frozen=True, eq=False)
class Model:
    """Everything but the data that a posterior depends on."""

    method: str
    max_causal: int
    weights: Floats | None = None
    effect: EffectPrior = field(default_factory=EffectPrior)

    def __post_init__(self) -> None:
        look_up(METHODS, self.method, "fine-mapping method")
        if not isinstance(self.max_causal, int | np.integer) or not 1 <= self.max_causal <= MAX_CAUSAL:
            raise Refusal(
                f"The most causal variants allowed must be a whole number, 1 to {MAX_CAUSAL}; got {self.max_causal}."
            )

    @property
    def entry(self) -> Method:
        return METHODS[self.method]

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.method, self.max_causal, self.weights, self.effect)


def log_shares(weights: Floats | None, size: int) -> Floats:
    """Each variant's log share of the prior. None is ruled out."""
    if weights is None:
        return np.full(size, -np.log(size))
    if weights.shape != (size,) or not (np.isfinite(weights).all() and weights.min() >= 0 and weights.max() > 0):
        raise Refusal(f"Prior weights must be {size:,} numbers, one a variant, none negative and not all 0.")
    floored = np.maximum(weights / weights.max(), FLOOR)
    shares: Floats = np.log(floored / floored.sum())
    return shares


def infer(locus: Locus, model: Model) -> Posterior:
    method = model.entry
    if lacking := method.lacks(locus):
        message = f"{method.label} needs {lacking}, which {locus.trait.label} lacks. The method abf works without."
        raise Refusal(
            f"{locus.trait.label}: {locus.ld_problem}" if locus.ld_problem else message, {"Use ABF": {"method": "abf"}}
        )
    log_prior = log_shares(model.weights, len(locus))
    if method.single_signal or locus.has_ld.all():
        return method.fit(Problem(locus, log_prior, model.max_causal, model.effect))
    shares = log_prior[locus.has_ld]
    posterior = method.fit(Problem(locus.with_ld, shares - log_sum(shares), model.max_causal, model.effect))
    wide = _widen(posterior, np.flatnonzero(locus.has_ld), len(locus))
    signals = min(len(wide.alpha), len(evidence_of(locus.with_ld).anchors))  # SuSiE's near-empty effects take no room
    return admit(wide, locus, log_prior, room=signals < model.max_causal)


def _widen(posterior: Posterior, fitted: Indices, size: int) -> Posterior:
    def spread(values: Floats, fill: float) -> Floats:
        wide = np.full((*values.shape[:-1], size), fill)
        wide[..., fitted] = values
        return wide

    return replace(
        posterior,
        pip=spread(posterior.pip, np.nan),
        alpha=spread(posterior.alpha, 0.0),
        log_bf=spread(posterior.log_bf, np.nan),
        configurations=np.append(fitted, -1)[posterior.configurations],
        steps=np.append(fitted, -1)[posterior.steps],
    )
