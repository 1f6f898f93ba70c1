"""Compare a trait with one or more others: the verdict, the clusters, and each published method."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from locuslens.core.coloc.clusters import Cluster, clusters_of
from locuslens.core.coloc.ecaviar import ecaviar
from locuslens.core.coloc.hypotheses import coloc_abf, coloc_susie
from locuslens.core.coloc.jlim import jlim
from locuslens.core.coloc.pair import Call, ColocPriors, JlimOptions, Pair
from locuslens.core.coloc.shared_samples import noise_correlation
from locuslens.core.coloc.signals import Signals, signals_of
from locuslens.core.coloc.smr import smr
from locuslens.core.coloc.verdict import Judge, Verdict
from locuslens.core.data.findings import Finding, Refusal, look_up
from locuslens.core.data.locus import Locus
from locuslens.core.finemapping.fit import Fit, Infer, finemap
from locuslens.core.finemapping.infer import infer
from locuslens.core.finemapping.methods import DEFAULT_METHOD, METHODS
from locuslens.core.model.prepared import Prepared, prepare
from locuslens.core.priors.effect_size import EffectPrior

_SAID_ELSEWHERE = ("exact_proxies", "effect_allele_assumed")
_NOTABLE_CORRELATION = 0.1


class Result(Protocol):
    @property
    def call(self) -> Call:
        """What the method's own usual threshold says, which the verdict may overrule."""

    def record(self) -> dict[str, object]: ...


@dataclass(frozen=True)
class ColocMethod:
    label: str
    paper: str
    run: Callable[[Pair], Sequence[Result]]
    """Refuses where it cannot run, and says why."""


COLOC_METHODS = {
    "abf": ColocMethod("coloc", "Giambartolomei et al. 2014, PLoS Genet 10:e1004383", coloc_abf),
    "susie": ColocMethod("coloc + SuSiE", "Wallace 2021, PLoS Genet 17:e1009440", coloc_susie),
    "jlim": ColocMethod("JLIM", "Chun et al. 2017, Nat Genet 49:600", jlim),
    "ecaviar": ColocMethod("eCAVIAR", "Hormozdiari et al. 2016, Am J Hum Genet 99:1245", ecaviar),
    "smr": ColocMethod("SMR + HEIDI", "Zhu et al. 2016, Nat Genet 48:481", smr),
}


@dataclass(frozen=True, eq=False)
class Colocalization:
    """Of the first trait with the second."""

    judge: Judge
    verdict: Verdict
    method: str | None
    further: tuple[Colocalization, ...] = ()
    """Of the first trait with each one after the second."""
    _results: dict[str, Sequence[Result] | Refusal] = field(default_factory=dict)

    @property
    def comparisons(self) -> list[Colocalization]:
        """Of the first trait with each other."""
        return [self, *self.further]

    @cached_property
    def clusters(self) -> list[Cluster]:
        return clustered(self.comparisons)

    @property
    def pair(self) -> Pair:
        return self.judge.pair

    def of(self, method: str) -> Sequence[Any]:
        """This method's results, computed when first asked for. None if it cannot run."""
        return [] if self.obstacle(method) else self._results[method]  # type: ignore[return-value]

    def obstacle(self, method: str) -> Refusal | None:
        if method not in self._results:
            try:
                self._results[method] = look_up(COLOC_METHODS, method, "colocalization method").run(self.pair)
            except Refusal as refusal:
                self._results[method] = refusal
        return found if isinstance(found := self._results[method], Refusal) else None

    @property
    def methods(self) -> list[str]:
        return [self.method] if self.method else list(COLOC_METHODS)

    @property
    def results(self) -> list[Any]:
        """Those of the method that was asked for, or of all that can run."""
        return [result for method in self.methods for result in self.of(method)]

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(dict.fromkeys(self._findings()))

    def _findings(self) -> Iterator[Finding]:
        for side, locus in enumerate(self.pair.loci):
            found = self.pair.best_fit(side).findings if self.of("abf") else locus.findings
            yield from (f for f in found if f.code not in _SAID_ELSEWHERE and (f.code != "without_ld" or f.variants))
        if self.of("abf") and (whole := self.of("abf")[0]).prior_scale < 1:
            yield Finding(
                "priors_scaled",
                "note",
                f"On {whole.variants:,} variants, p1 and p2 would expect more than one causal variant, "
                f"so p1, p2 and p12 were multiplied by {whole.prior_scale:.2g}.",
            )
        if abs(self.judge.correlation) >= _NOTABLE_CORRELATION:
            yield Finding(
                "shared_samples",
                "note",
                f"The two studies' noise is taken to have a correlation of {self.judge.correlation:.2f}, as when they "
                "share people. The verdict allows for that, and the published methods do not.",
            )


def colocalize(
    first: Locus | Prepared,
    second: Locus | Prepared,
    *more: Locus | Prepared | str | None,
    method: str | None = None,
    priors: ColocPriors | None = None,
    jlim: JlimOptions | None = None,
    max_causal: int | None = None,
    weights: Sequence[ArrayLike | None] | None = None,
    effect: EffectPrior | None = None,
    correlation: float | None = None,
    infer: Infer = infer,
) -> Colocalization:
    """Does the first trait share a causal variant with the second, and with any more that follow?

    `method`, which may also come after the traits, picks the results to list. The verdict does not depend on it.
    `weights` has an entry for each trait. `correlation` is that of the studies' noise; by default it is estimated.
    """
    method = next((one for one in more if isinstance(one, str)), method)
    loci = [first, second, *(one for one in more if one is not None and not isinstance(one, str))]
    if not all(isinstance(locus, Locus | Prepared) for locus in loci):
        raise Refusal("Give each trait as an argument of its own: colocalize(first, *others).")
    if weights is not None and len(weights) != len(loci):
        raise Refusal(f"There are {len(loci)} traits, but weights for {len(weights)}.")
    if correlation is not None and not -1 < correlation < 1:
        raise Refusal(f"The correlation of the studies' noise must lie between -1 and 1; got {correlation:g}.")
    chosen, fitter = priors or ColocPriors(), partial(finemap, max_causal=max_causal, effect=effect, infer=infer)
    ours, *others = (
        _Trait(prepare(locus), own, fitter)
        for locus, own in zip(loci, [None] * len(loci) if weights is None else weights, strict=True)
    )

    def judge(one: _Trait, other: _Trait, priors: ColocPriors) -> Judge:
        both = one, other
        pair = Pair((one.usable, other.usable), priors, jlim or JlimOptions(), lambda side, name: both[side].fit(name))
        is_usual = priors == ColocPriors() and one.weights is None and other.weights is None
        return Judge(
            pair,
            (one.signals, other.signals),
            correlation,
            (one.objections, other.objections),
            None if is_usual else lambda: judge(one.unweighted, other.unweighted, ColocPriors()),
        )

    judges = [judge(ours, other, chosen) for other in others]
    nearest, *further = (Colocalization(one, one.verdict(), method) for one in judges)
    for coloc in (nearest, *further):
        if method is not None and (obstacle := coloc.obstacle(method)):
            raise obstacle
    return replace(nearest, further=tuple(further))


@dataclass(frozen=True, eq=False)
class _Trait:
    """What is worked out once for a trait, however many others it is compared with."""

    prepared: Prepared
    weights: ArrayLike | None
    fitter: Callable[..., Fit]
    _fits: dict[str, Fit] = field(default_factory=dict, init=False)

    @cached_property
    def usable(self) -> Prepared:
        """The sums can be done on a file that was cut at a p-value. It is the verdict that must not rest on them."""
        locus = self.prepared.locus
        return replace(self.prepared, locus=replace(locus, unfit=None)) if locus.unfit else self.prepared

    @property
    def objections(self) -> list[str]:
        locus = self.prepared.locus
        unfit = [f"{locus.trait.label}: {locus.unfit}"] if locus.unfit else []
        return unfit + [str(finding) for finding in locus.findings if finding.trust == "shaky"]

    @cached_property
    def unweighted(self) -> _Trait:
        return self if self.weights is None else replace(self, weights=None)

    def fit(self, method: str) -> Fit:
        if method not in self._fits:
            self._fits[method] = self.fitter(self.usable, method, weights=self.weights)
        return self._fits[method]

    @cached_property
    def signals(self) -> Signals:
        fit = None if METHODS[DEFAULT_METHOD].lacks(self.usable) else self.fit(DEFAULT_METHOD)
        return signals_of(self.usable, fit, None if self.weights is None else np.asarray(self.weights, dtype=float))


def clustered(comparisons: Sequence[Colocalization]) -> list[Cluster]:
    """Of one trait, which is number 0, and those that it was compared with, which are numbered from 1."""
    judges = [coloc.judge for coloc in comparisons]
    traits = [judges[0].signals[0], *(judge.signals[1] for judge in judges)]
    priors, given = judges[0].pair.priors, judges[0].given_correlation
    objections = [judges[0].objections[0], *(judge.objections[1] for judge in judges)]
    usable = {
        at: one
        for at, one in enumerate(traits)
        if not objections[at] and not one.is_silent(priors.p2 if at else priors.p1)
    }

    @cache
    def correlation(one: int, other: int) -> float:
        return noise_correlation(traits[one], traits[other]) if given is None else given

    return clusters_of(usable, priors, correlation)


def coloc_records(coloc: Colocalization) -> list[dict[str, object]]:
    return [{"method": method} | result.record() for method in coloc.methods for result in coloc.of(method)]
