"""Run the colocalization methods on two traits."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from numpy.typing import ArrayLike

from locuslens.core.checks import checked
from locuslens.core.coloc.hypotheses import SignalPair, coloc_abf, coloc_susie
from locuslens.core.coloc.pair import ColocPriors, Pair
from locuslens.core.coloc.verdict import Verdict, decide
from locuslens.core.findings import Finding, Refusal, look_up
from locuslens.core.finemap.fit import Fit, Infer, finemap
from locuslens.core.finemap.infer import infer
from locuslens.core.finemap.methods import METHODS
from locuslens.core.locus import Locus
from locuslens.core.priors.effect_size import EffectPrior

COLOC_METHODS: dict[str, Callable[[Pair], list[SignalPair]]] = {"abf": coloc_abf, "susie": coloc_susie}


@dataclass(frozen=True, eq=False)
class Colocalization:
    pair: Pair
    by_method: dict[str, list[SignalPair]]
    """Every method that could run."""
    results: list[SignalPair]
    """Those of the method that was asked for."""
    verdict: Verdict

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(dict.fromkeys(self._findings()))

    def _findings(self) -> Iterator[Finding]:
        for side in (0, 1):
            fit = self.pair.fit(side, "susie" if "susie" in self.by_method else "abf")
            yield from (
                finding
                for finding in fit.findings
                if finding.code != "exact_proxies" and (finding.code != "without_ld" or finding.variants)
            )
        whole = self.by_method["abf"][0]
        if whole.prior_scale < 1:
            yield Finding(
                "priors_scaled",
                "note",
                f"On {whole.variants:,} variants, p1 and p2 would expect more than one causal variant, "
                f"so p1, p2 and p12 were multiplied by {whole.prior_scale:.2g}.",
            )


def colocalize(
    first: Locus,
    second: Locus,
    method: str | None = None,
    *,
    priors: ColocPriors | None = None,
    max_causal: int | None = None,
    weights: tuple[ArrayLike | None, ArrayLike | None] = (None, None),
    effect: EffectPrior | None = None,
    infer: Infer = infer,
) -> Colocalization:
    """Do two traits share a causal variant? `method` picks the results to list; the verdict weighs them all."""
    unfit = [f"{locus.trait.label}: {locus.unfit}" for locus in (first, second) if locus.unfit]
    unfit += [str(f) for locus in (first, second) for f in locus.findings if f.code == "signal_outside"]
    # The sums can be done on a file that was cut at a p-value. It is the verdict that must not rest on them.
    first, second = (checked(replace(locus, unfit=None) if locus.unfit else locus) for locus in (first, second))
    loci = first, second

    @cache
    def fit(side: int, name: str) -> Fit:
        return finemap(loci[side], name, max_causal=max_causal, weights=weights[side], effect=effect, infer=infer)

    def obstacle(name: str) -> str | None:
        lacking = ((locus, METHODS[name].lacks(locus)) for locus in loci)
        return next((f"coloc's {name} needs {what}, which {x.trait.label} lacks." for x, what in lacking if what), None)

    if method is not None:
        look_up(COLOC_METHODS, method, "colocalization method")
        if reason := obstacle(method):
            raise Refusal(f"{reason} The method abf works without.")
    pair = Pair(loci, priors or ColocPriors(), fit)
    by_method = {name: run(pair) for name, run in COLOC_METHODS.items() if not obstacle(name)}
    results = [result for name, found in by_method.items() if method in (None, name) for result in found]
    verdict = decide(pair, by_method["abf"][0], by_method.get("susie", []), unfit)
    return Colocalization(pair, by_method, results, verdict)
