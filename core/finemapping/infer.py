"""Run a method on the variants it can use, and carry its answer over to the whole locus."""

from dataclasses import dataclass, field, replace

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, fingerprint, log_sum
from locuslens.core.data.constants import LEAST_WEIGHT
from locuslens.core.data.findings import Refusal, look_up
from locuslens.core.data.ld import EXACT_PROXY
from locuslens.core.finemapping.methods import METHODS, Method
from locuslens.core.finemapping.problem import Posterior, Problem
from locuslens.core.finemapping.without_ld import with_variants_without_ld
from locuslens.core.model.prepared import Prepared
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
    floored = np.maximum(weights / weights.max(), LEAST_WEIGHT)
    shares: Floats = np.log(floored / floored.sum())
    return shares


def infer(prepared: Prepared, model: Model) -> Posterior:
    method, locus = model.entry, prepared.locus
    if lacking := method.lacks(prepared):
        message = f"{method.label} needs {lacking}, which {locus.trait.label} lacks. The method abf works without."
        if prepared.ld_problem:
            message = f"{locus.trait.label}: {prepared.ld_problem}"
        raise Refusal(message, {"Use ABF": {"method": "abf"}})
    if model.effect.shape == "original" and locus.ld and locus.ld.in_sample:
        prepared = prepared.at_its_word  # to reproduce the method's own program
    log_prior = log_shares(model.weights, len(locus))
    if method.single_signal:
        return method.fit(Problem(prepared, np.arange(len(locus)), log_prior, model.max_causal, model.effect))
    log_prior = log_prior - log_sum(log_prior[locus.covered])
    uses_all = prepared.likelihood is None or (prepared.is_exact and not method.searches)
    rows = np.flatnonzero(locus.has_ld) if uses_all else prepared.candidates
    problem = Problem(prepared, rows, log_prior[rows], model.max_causal, model.effect)
    posterior = method.fit(problem)
    if method.searches:
        posterior = _shared_among_exact_proxies(posterior, problem)
    return with_variants_without_ld(_widen(posterior, rows, prepared), prepared, log_prior, model.max_causal)


def _shared_among_exact_proxies(posterior: Posterior, problem: Problem) -> Posterior:
    """A search visits only some of the variants that no data can tell apart. They differ by their priors alone."""
    locus, rows = problem.prepared.locus, problem.rows
    assert locus.ld is not None
    likely = np.flatnonzero(posterior.pip > 1e-4)
    likely = likely[np.argsort(np.abs(locus.z[rows[likely]]))]
    columns = np.nan_to_num([np.abs(locus.z), np.abs(problem.prepared.z), locus.column("se")])[:, rows[likely]]
    alike = np.flatnonzero(np.isclose(columns[:, 1:], columns[:, :-1], rtol=1e-6, atol=0).all(axis=0))
    alike = alike[np.abs(locus.ld.r_pairwise(rows[likely[alike]], rows[likely[alike + 1]])) > EXACT_PROXY]
    if not len(alike):
        return posterior
    group = np.cumsum(~np.isin(np.arange(len(likely)), alike + 1)) - 1
    prior = np.exp(problem.log_prior[likely])
    values = np.vstack([posterior.pip, posterior.alpha])
    for row in values:
        row[likely] = (np.bincount(group, row[likely]) / np.bincount(group, prior))[group] * prior
    return replace(posterior, pip=values[0].clip(max=1), alpha=values[1:])


def _widen(posterior: Posterior, fitted: Indices, prepared: Prepared) -> Posterior:
    """A variant that was not fitted has no evidence for it, or is unknown if it lies past the ends of the LD."""
    nothing = np.where(prepared.locus.covered, 0.0, np.nan)

    def spread(values: Floats, fill: Floats | float) -> Floats:
        wide = np.zeros((*values.shape[:-1], len(nothing))) + fill
        wide[..., fitted] = values
        return wide

    return replace(
        posterior,
        pip=spread(posterior.pip, nothing),
        alpha=spread(posterior.alpha, 0.0),
        log_bf=spread(posterior.log_bf, nothing + posterior.log_bf.min(axis=1, keepdims=True, initial=0)),
        configurations=np.append(fitted, -1)[posterior.configurations],
        steps=np.append(fitted, -1)[posterior.steps],
    )
