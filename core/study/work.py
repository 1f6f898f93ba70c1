"""The pieces that a scan is cut into. Each reads files and returns a result, so that it can run anywhere."""

import logging
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from locuslens.core.arrays import Floats, Indices
from locuslens.core.coloc.colocalize import Colocalization, colocalize
from locuslens.core.findings import Finding, Refusal
from locuslens.core.finemap.fit import Fit, finemap
from locuslens.core.finemap.infer import Model, infer
from locuslens.core.finemap.methods import usual_method
from locuslens.core.finemap.model import Posterior
from locuslens.core.finemap.trust import assess
from locuslens.core.locus import Locus
from locuslens.core.priors.annotations import Annotation
from locuslens.core.priors.learned import scores_of
from locuslens.core.region import Region
from locuslens.core.study.loading import annotations_of, load_traits
from locuslens.core.study.records import LocusResult, PairResult, Plan, SetResult, Site, Tally, TileResult

_SURE, _UNLIKELY = 0.9, 1e-4
_LD_SCORE_FLANK = 500_000
_ROWS_AT_ONCE = 1_000


def analyse(plan: Plan, site: Site) -> LocusResult:
    if site.set_aside:
        return LocusResult(site=site, findings=[Finding("set_aside", "note", site.set_aside)])
    try:
        return _analysed(plan, site)
    except Exception as error:  # whatever is wrong with one locus, the others go on
        if not isinstance(error, Refusal):
            logging.getLogger(__name__).exception("The locus at %s failed", site.region)
        return LocusResult(site=site, findings=[Finding("locus_failed", "warning", str(error) or repr(error))])


def _analysed(plan: Plan, site: Site) -> LocusResult:
    traits, annotations, fitted = load_traits(plan, site), annotations_of(plan).values(), dict[object, Posterior]()

    def once(locus: Locus, model: Model) -> Posterior:
        if (key := (locus.fingerprint, model.fingerprint)) not in fitted:
            fitted[key] = infer(locus, model)
        return fitted[key]

    fit = finemap(traits.first, usual_method(traits.first), infer=once)
    pairs, qtl_fits, refused = [], [fit] * bool(site.gene), dict(traits.refused)
    for key, qtl in traits.qtls.items():
        try:
            coloc = colocalize(traits.first, qtl, infer=once)
            pairs.append(_pair(*key, coloc))
            qtl_fits.append(coloc.pair.best_fit(1))
        except Refusal as refusal:
            refused[key] = refusal
    pairs += [
        PairResult(gene=gene, cells=cells, verdict="cannot_tell", reasons=(str(why),))
        for (gene, cells), why in refused.items()
    ]
    sets = [
        SetResult(
            variants=[fit.locus.ids[v] for v in found.variants],
            pip=fit.pip[found.variants].tolist(),
            coverage=found.coverage,
            purity=found.purity,
            trust=assess(fit, found, once).level,
        )
        for found in fit.credible_sets
    ]
    return LocusResult(
        site=site,
        lead=fit.locus.ids[fit.locus.lead],
        credible_sets=sets,
        coloc=pairs,
        findings=[Finding(f.code, f.severity, f.message, f.variants[:20], f.remedy) for f in fit.findings],
        tally=_tally(fit, annotations) if annotations else None,
        qtl_tallies=[_tally(one, annotations) for one in qtl_fits if annotations and (one.pip > _SURE).any()],
    )


def _pair(gene: str, cells: str, coloc: Colocalization) -> PairResult:
    factors = None
    for whole in coloc.of("abf"):
        size = whole.variants
        ways = np.log([1, size, size, max(size * (size - 1), 1), size])
        factors = np.maximum(whole.log_evidence - ways, -1e6).tolist() if whole.is_comparable else None
    return PairResult(
        gene=gene,
        cells=cells,
        verdict=coloc.verdict.call,
        reasons=coloc.verdict.reasons,
        h4=coloc.verdict.deciding.posterior["H4"] if coloc.verdict.deciding else None,
        jlim_p=next((test.p_value for test in coloc.of("jlim")), None),
        log_factors=factors,
    )


def _classes(locus: Locus, annotations: Iterable[Annotation]) -> tuple[Floats, Indices]:
    classes, member = np.unique(scores_of(locus, annotations), axis=0, return_inverse=True)
    return classes, member.ravel()


def _tally(fit: Fit, annotations: Iterable[Annotation]) -> Tally:
    classes, member = _classes(fit.locus, annotations)

    def summed(values: Floats) -> list[float]:
        return [float(total) for total in np.bincount(member, np.nan_to_num(values))]

    return Tally(
        classes=classes.tolist(),
        sizes=summed(1.0 * np.isfinite(fit.pip)),
        signals=[summed(fit.posterior.alpha[found.signal]) for found in fit.credible_sets],
        sure=summed(1.0 * (fit.pip > _SURE)),
        unlikely=summed(1.0 * (fit.pip < _UNLIKELY)),
    )


def regress(plan: Plan, tile: Region) -> TileResult:
    """A stretch's part in LD score regression. One that the panel lacks has none."""
    with suppress(Refusal):
        site = Site(region=tile.widened(_LD_SCORE_FLANK), position=tile.start, log10p=0)
        locus = load_traits(plan.model_copy(update={"qtls": ()}), site).first
        if locus.has_ld.any():
            return TileResult(region=tile, tally=_products(locus.with_ld, tile, annotations_of(plan).values()))
    return TileResult(region=tile)


def _products(locus: Locus, tile: Region, annotations: Iterable[Annotation]) -> Tally:
    assert locus.ld is not None
    classes, member = _classes(locus, annotations)
    belongs, people = np.eye(len(classes), dtype=np.float32)[member], locus.ld.panel_size or np.inf
    inside = np.flatnonzero((locus.position >= tile.start) & (locus.position <= tile.end))
    size = np.nan_to_num(locus.column("n") / (locus.n or 1), nan=1)
    products = np.zeros((len(classes) + 2,) * 2)
    for rows in np.array_split(inside, len(inside) // _ROWS_AT_ONCE + 1):
        squares = locus.ld.r_or_zero(rows) ** 2 @ belongs
        scores = squares - (belongs.sum(axis=0) - squares) / (people - 2)  # less what sampling alone gives
        # A variant in much LD is both counted many times over and noisier.
        terms = np.column_stack([scores * size[rows, None], np.ones(len(rows)), locus.z[rows] ** 2 - 1])
        terms /= np.maximum(scores.sum(axis=1, keepdims=True), 1)
        products += terms.T @ terms
    return Tally(classes=classes.tolist(), sizes=belongs[inside].sum(axis=0).tolist(), products=products.tolist())
