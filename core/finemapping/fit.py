"""A finished fine-mapping: the posterior, its credible sets, and what a reader should know about them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from locuslens.core.data.arrays import Floats
from locuslens.core.data.findings import Finding, Refusal, count, look_up, some
from locuslens.core.data.ld import EXACT_PROXY
from locuslens.core.data.locus import Locus
from locuslens.core.data.region import Region
from locuslens.core.data.statistics import GENOME_WIDE, p_text
from locuslens.core.finemapping.infer import Model, infer
from locuslens.core.finemapping.methods import DEFAULT_METHOD, METHODS
from locuslens.core.finemapping.problem import Posterior
from locuslens.core.finemapping.sets import MIN_PURITY, CredibleSet, credible_sets
from locuslens.core.finemapping.unplaced import Unplaced, unplaced
from locuslens.core.model.prepared import Prepared, prepare
from locuslens.core.priors.effect_size import EffectPrior

Infer = Callable[[Prepared, Model], Posterior]


@dataclass(frozen=True, eq=False)
class Fit:
    prepared: Prepared
    model: Model
    posterior: Posterior
    coverage: float = 0.95

    def __post_init__(self) -> None:
        if not 0 < self.coverage < 1:
            raise Refusal(f"Coverage must lie between 0 and 1, such as 0.95; got {self.coverage:g}.")

    @property
    def locus(self) -> Locus:
        """As it was read."""
        return self.prepared.locus

    @property
    def pip(self) -> Floats:
        """In the order of the locus. NaN past the ends of the LD, where a method that needs it cannot go."""
        return self.posterior.pip

    @cached_property
    def credible_sets(self) -> list[CredibleSet]:
        return [found for found in self._sets if not found.rejection]

    @cached_property
    def rejected_sets(self) -> list[CredibleSet]:
        """Less SuSiE's that span most of the locus, which are no more than the prior."""
        most = np.isfinite(self.pip).sum() / 2 if self.model.entry.purity_rule == "least" else np.inf
        return [found for found in self._sets if found.rejection and len(found) < most]

    @cached_property
    def region(self) -> Region:
        """The stretch that was fitted."""
        fitted = self.locus.position[np.isfinite(self.pip)]
        return Region(self.locus.region.chromosome, int(fitted.min()), int(fitted.max()))

    @cached_property
    def unplaced(self) -> list[Unplaced]:
        """Signals that the data show or hint at, but that have no credible set."""
        return unplaced(self.prepared, self.model, self.posterior, self._sets)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return (*self.locus.findings, *self.prepared.findings, *_about_the_input(self), *_about_the_result(self))

    @property
    def headline(self) -> str:
        sizes = [len(found) for found in self.credible_sets]
        if not sizes:
            significant = self.locus.column("log10p")[self.locus.lead] > GENOME_WIDE
            return "An association, but no credible set." if significant else "No signal strong enough to fine-map."
        if len(sizes) == 1:
            one = "One signal assumed" if self.model.entry.single_signal else "One signal"
            placed = f"{one}, narrowed to {count(sizes[0], 'variant')}."
        else:
            listed = some([f"{size:,}" for size in sizes], most=len(sizes))
            placed = f"{_NUMBERS.get(len(sizes), len(sizes))} signals, narrowed to {listed} variants."
        if not self.unplaced or self.model.entry.single_signal:
            return placed
        if self.unplaced[0].is_beyond_limit:
            return f"{placed} The limit hides more."
        if any(signal.is_certain for signal in self.unplaced):
            return f"{placed} There is more, which cannot be placed."
        return f"{placed} There may be more."

    @cached_property
    def _sets(self) -> list[CredibleSet]:
        return credible_sets(self.locus, self.posterior.alpha, self.coverage, self.model.entry.purity_rule)


_NUMBERS = dict(enumerate(["Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten"], start=2))


def finemap(
    locus: Locus | Prepared,
    method: str = DEFAULT_METHOD,
    *,
    max_causal: int | None = None,
    coverage: float = 0.95,
    weights: ArrayLike | None = None,
    effect: EffectPrior | None = None,
    infer: Infer = infer,
) -> Fit:
    """Fine-map a locus.

    `max_causal` defaults to the method's own limit, and `weights` (one a variant) to a flat prior.
    Pass `infer=Cache().infer` to reuse earlier posteriors.
    """
    entry = look_up(METHODS, method, "fine-mapping method")
    limit = entry.max_causal if max_causal is None or entry.single_signal else max_causal
    prior = None if weights is None else np.asarray(weights, dtype=np.float64)
    model = Model(method, limit, prior, effect or EffectPrior())
    prepared = prepare(locus)
    if prepared.locus.unfit:
        raise Refusal(f"{prepared.locus.trait.label}: {prepared.locus.unfit}")
    return Fit(prepared, model, infer(prepared, model), coverage)


def _about_the_input(fit: Fit) -> Iterator[Finding]:
    locus = fit.locus
    yield from locus.trait.assumptions
    if region := locus.region.long_range_ld(locus.build):
        message = (
            f"This locus lies in {region}, where LD reaches over megabases. "
            "A signal here may come from a variant far outside the window."
        )
        yield Finding("long_range_ld", "warning", message, trust="fair")
    if problem := fit.prepared.ld_problem:
        yield Finding("ld_unusable", "warning", problem)
    if fit.model.entry.single_signal:
        return
    if (outside := ~locus.covered).any():
        missed = locus.names(outside & (locus.column("log10p") > GENOME_WIDE))
        message = (
            f"The LD covers {fit.region}, so {count(int(outside.sum()), 'variant')} of {locus.trait.name} "
            "beyond it were not fitted."
        )
        if missed:
            best = p_text(float(locus.column("log10p")[outside].max()))
            message += f" They include {some(missed)}, with p down to {best}."
        remedy = "A wider panel would bring them in." if missed else ""
        yield Finding("beyond_panel", "warning" if missed else "note", message, missed, remedy)
    if (lacking := locus.covered & ~locus.has_ld).any():
        likely = locus.names(lacking & (fit.pip > 0.01))
        message = (
            f"There is no usable LD for {count(int(lacking.sum()), 'variant')}, so only their own statistics count "
            f"for them. Their PIPs sum to {fit.pip[lacking].sum():.2f}"
        )
        yield Finding("without_ld", "note", message + (f", led by {some(likely)}." if likely else "."), likely)
    if locus.n is None:
        message = f"{locus.trait.label} has no sample size, so it is taken to be large. That matters in a small study."
        yield Finding("no_sample_size", "note", message, remedy="Give it (--n, or --n1 and --n2).")


def _about_the_result(fit: Fit) -> Iterator[Finding]:
    locus, posterior = fit.locus, fit.posterior
    yield from (signal.finding for signal in fit.unplaced)
    if not posterior.converged:
        message = f"{fit.model.entry.label} stopped before it had settled, so its PIPs are approximate."
        yield Finding("not_converged", "warning", message)
    for found in fit.credible_sets:
        names = tuple(locus.ids[variant] for variant in found.variants)
        if len(found) > 1 and (found.purity or 0) > EXACT_PROXY and locus.has_ld[found.variants].all():
            message = (
                f"The signal at {names[0]} is certain, but its variant is not: the {len(found)} candidates are in "
                "perfect LD, so only a prior or another population can tell them apart."
            )
            yield Finding("exact_proxies", "note", message, names)
        elif fit.model.entry.single_signal and found.purity is not None and found.purity < MIN_PURITY:
            message = f"The set led by {names[0]} spans several blocks of LD, so one causal variant may be too few."
            yield Finding("impure_set", "warning", message, names, "Try a method that allows several.")
