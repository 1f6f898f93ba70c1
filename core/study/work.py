"""The pieces that a scan is cut into. Each reads files and returns a result, so that it can run anywhere."""

import logging
import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from locuslens.core.coloc.colocalize import Colocalization, colocalize
from locuslens.core.coloc.constants import LEAST_KEPT
from locuslens.core.data.findings import Finding, Refusal
from locuslens.core.data.region import Region
from locuslens.core.finemapping.fit import finemap
from locuslens.core.finemapping.infer import Model, infer
from locuslens.core.finemapping.methods import usual_method
from locuslens.core.finemapping.problem import Posterior
from locuslens.core.finemapping.trust import assess
from locuslens.core.model.prepared import Prepared
from locuslens.core.priors.cell_types import cell_annotations
from locuslens.core.study.loading import annotations_of, load_traits
from locuslens.core.study.priors.sufficient import SURE, ld_score_sums, sufficient_statistics
from locuslens.core.study.records import LocusResult, PairResult, ScanPlan, SetResult, Site, TileResult

_LD_SCORE_FLANK = 500_000


def analyse(plan: ScanPlan, site: Site) -> LocusResult:
    if site.set_aside:
        return LocusResult(site=site, findings=[Finding("set_aside", "note", site.set_aside)])
    try:
        return _analysed(plan, site)
    except Exception as error:  # whatever is wrong with one locus, the others go on
        if not isinstance(error, Refusal):
            logging.getLogger(__name__).exception("The locus at %s failed", site.region)
        return LocusResult(
            site=site, findings=[Finding("locus_failed", "warning", _without_chain(str(error)) or repr(error))]
        )


def _without_chain(message: str) -> str:
    if not message:
        return ""
    return re.sub(r"(, or g| G)ive a chain file.*?\(--chain\)\.", "", message).rstrip(".") + "."


def _analysed(plan: ScanPlan, site: Site) -> LocusResult:
    traits, annotations, fitted = load_traits(plan, site), annotations_of(plan).values(), dict[object, Posterior]()

    def once(locus: Prepared, model: Model) -> Posterior:
        if (key := (locus, model.fingerprint)) not in fitted:
            fitted[key] = infer(locus, model)
        return fitted[key]

    fit = finemap(traits.first, usual_method(traits.first), infer=once)
    pairs, qtl_fits, refused = [], [fit] if site.gene else [], dict(traits.refused)
    for key, qtl in traits.qtls.items():
        try:
            coloc = colocalize(fit.prepared, qtl, infer=once)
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
        findings=[replace(finding, variants=finding.variants[:20]) for finding in fit.findings],
        statistics=sufficient_statistics(fit, annotations) if annotations else None,
        cell_statistics=sufficient_statistics(fit, cell_annotations().values()) if plan.build and sets else None,
        qtl_statistics=[
            sufficient_statistics(one, annotations) for one in qtl_fits if annotations and (one.pip > SURE).any()
        ],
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
        probability=coloc.verdict.probability,
        kind=coloc.verdict.kind,
        h4=next((whole.posterior["H4"] for whole in coloc.of("abf")), None),
        jlim_p=next((test.p_value for test in coloc.of("jlim")), None) if _suits_jlim(coloc) else None,
        log_factors=factors,
    )


def _suits_jlim(coloc: Colocalization) -> bool:
    """It would read a signal that the other trait's variants miss as a distinct one."""
    verdict = coloc.verdict
    kept = min(pair.kept[0] for pair in verdict.pairs)
    return verdict.kind != "missing_variants" and kept >= LEAST_KEPT


def regress(plan: ScanPlan, tile: Region) -> TileResult:
    """A stretch's part in LD score regression. One that the panel lacks has none."""
    with suppress(Refusal):
        site = Site(region=tile.widened(_LD_SCORE_FLANK), position=tile.start, log10p=0)
        locus = load_traits(plan.model_copy(update={"qtls": ()}), site).first
        if locus.has_ld.any():
            return TileResult(region=tile, statistics=ld_score_sums(locus.with_ld, tile, annotations_of(plan).values()))
    return TileResult(region=tile)
