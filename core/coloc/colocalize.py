"""Run the colocalization methods on two traits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Protocol

from numpy.typing import ArrayLike

from locuslens.core.coloc.ecaviar import ecaviar
from locuslens.core.coloc.hypotheses import coloc_abf, coloc_susie
from locuslens.core.coloc.jlim import jlim
from locuslens.core.coloc.pair import Call, ColocPriors, JlimOptions, Pair
from locuslens.core.coloc.smr import smr
from locuslens.core.coloc.verdict import Judge, Verdict
from locuslens.core.data.findings import Finding, Refusal, look_up
from locuslens.core.data.locus import Locus
from locuslens.core.finemapping.fit import Fit, Infer, finemap
from locuslens.core.finemapping.infer import infer
from locuslens.core.model.prepared import Prepared, prepare
from locuslens.core.priors.effect_size import EffectPrior

_SAID_ELSEWHERE = ("exact_proxies", "effect_allele_assumed")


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
    judge: Judge
    verdict: Verdict
    method: str | None
    _results: dict[str, Sequence[Result] | Refusal] = field(default_factory=dict)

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
        if all(locus.trait.type == "binary" for locus in self.pair.loci):
            yield Finding(
                "shared_controls",
                "note",
                "Studies of two diseases often share controls, which makes their noise alike. Every method here "
                "takes them to be independent, so weak evidence of sharing may be overstated.",
            )


def colocalize(
    first: Locus | Prepared,
    second: Locus | Prepared,
    method: str | None = None,
    *,
    priors: ColocPriors | None = None,
    jlim: JlimOptions | None = None,
    max_causal: int | None = None,
    weights: tuple[ArrayLike | None, ArrayLike | None] = (None, None),
    effect: EffectPrior | None = None,
    infer: Infer = infer,
) -> Colocalization:
    """Do two traits share a causal variant? `method` picks the results to list; the verdict does not depend on it."""
    both = prepare(first), prepare(second)
    unfit = [f"{one.locus.trait.label}: {one.locus.unfit}" for one in both if one.locus.unfit]
    unfit += [str(finding) for one in both for finding in one.locus.findings if finding.trust == "shaky"]
    # The sums can be done on a file that was cut at a p-value. It is the verdict that must not rest on them.
    loci = [replace(one, locus=replace(one.locus, unfit=None)) if one.locus.unfit else one for one in both]

    @cache
    def fit(side: int, name: str) -> Fit:
        return finemap(loci[side], name, max_causal=max_causal, weights=weights[side], effect=effect, infer=infer)

    pair = Pair((loci[0], loci[1]), priors or ColocPriors(), jlim or JlimOptions(), fit)
    judge = Judge(pair, tuple(unfit))
    coloc = Colocalization(judge, judge.verdict(pair.priors.p12), method)
    if method is not None and (obstacle := coloc.obstacle(method)):
        raise obstacle
    return coloc


def coloc_records(coloc: Colocalization) -> list[dict[str, object]]:
    return [{"method": method} | result.record() for method in coloc.methods for result in coloc.of(method)]
