"""`locuslens finemap` and `locuslens coloc`."""

import argparse
import sys
from collections.abc import Iterable

import pandas as pd

from locuslens.core import (
    Cache,
    ColocPriors,
    EffectPrior,
    Finding,
    Fit,
    JlimOptions,
    assess,
    colocalize,
    condition,
    decide,
    finemap,
    heterogeneity,
    prior_weights,
)
from locuslens.core.coloc import coloc_records
from locuslens.core.finemapping import Trust, fit_table, usual_method
from locuslens.core.io import read_pips, records, tsv
from locuslens.dashboard.commands.inputs import given_locus, given_priors
from locuslens.dashboard.commands.terminal import print_json, tell


def run_finemap(arguments: argparse.Namespace) -> None:
    locus = decide(
        given_locus(arguments, arguments.file), flip=arguments.flip, drop=arguments.drop, keep=arguments.keep
    )
    locus = condition(locus, arguments.condition) if arguments.condition else locus
    method, folds = arguments.method or usual_method(locus), given_priors(arguments)
    with Cache() as cache:
        fit = finemap(
            locus,
            method,
            max_causal=arguments.max_causal,
            coverage=arguments.coverage,
            weights=prior_weights(locus, folds) if folds else None,
            effect=EffectPrior(arguments.effect_prior, arguments.effect_sd),
            infer=cache.infer,
        )
        trust = [assess(fit, found, cache.infer) for found in fit.credible_sets]
    table, findings = fit_table(fit), [*fit.findings, *(found for prior in folds for found in prior.findings(locus))]
    if arguments.pips:
        table["your_pip"] = table["id"].map(read_pips(arguments.pips, locus))
    table = (table.join(heterogeneity(locus)) if locus.cohorts else table).dropna(subset="pip")
    if arguments.json:
        print_json({"method": method, "variants": records(table)} | _fit_summary(fit, trust), findings)
    else:
        sys.stdout.write(tsv(table))
        print(f"{fit.model.entry.label}: {fit.headline}", file=sys.stderr)
        for place, verdict in enumerate(trust, 1):
            print(f"Set {place} is {verdict.level}.", *(reason.text for reason in verdict.reasons), file=sys.stderr)
    tell(findings)


def run_coloc(arguments: argparse.Namespace) -> None:
    first, second = given_locus(arguments, arguments.file1, "1"), given_locus(arguments, arguments.file2, "2")
    folds = given_priors(arguments)
    with Cache() as cache:
        coloc = colocalize(
            first,
            second,
            arguments.method,
            priors=ColocPriors(arguments.p1, arguments.p2, arguments.p12),
            jlim=JlimOptions(arguments.resolution, arguments.lead, arguments.draws, arguments.seed),
            max_causal=arguments.max_causal,
            weights=(prior_weights(first, folds), prior_weights(second, folds)) if folds else (None, None),
            effect=EffectPrior(arguments.effect_prior, arguments.effect_sd),
            infer=cache.infer,
        )
    rows = coloc_records(coloc)
    verdict = coloc.verdict
    skipped = [
        Finding("method_skipped", "note", str(why)) for method in coloc.methods if (why := coloc.obstacle(method))
    ]
    tipping = [{"p12": p12, "verdict": call} for p12, call in coloc.judge.tipping_points[1:]]
    findings = [*coloc.findings, *skipped]
    findings += [found for prior in folds for locus in (first, second) for found in prior.findings(locus)]
    if arguments.json:
        told = {"verdict": verdict.call, "reasons": verdict.reasons, "tipping_points": tipping}
        print_json(told | {"results": rows}, findings)
    else:
        sys.stdout.write(tsv(pd.DataFrame(rows)) if rows else "")
        print(f"Verdict: {verdict.call.replace('_', ' ')}.", *verdict.reasons, coloc.judge.sensitivity, file=sys.stderr)
    tell(findings)


def _fit_summary(fit: Fit, trust: list[Trust]) -> dict[str, object]:
    posterior = fit.posterior

    def named(variants: Iterable[int]) -> list[str]:
        return [fit.locus.ids[variant] for variant in variants if variant >= 0]

    return {
        "credible_sets": [
            {"variants": named(found.variants), "coverage": found.coverage, "purity": found.purity}
            | {"trust": verdict.level, "reasons": [reason.text for reason in verdict.reasons]}
            for found, verdict in zip(fit.credible_sets, trust, strict=True)
        ],
        "rejected_sets": [
            {"variants": named(found.variants), "reason": found.rejection} for found in fit.rejected_sets
        ],
        "causal_count": posterior.causal_count.tolist(),
        "configurations": [
            {"variants": named(members), "probability": float(probability)}
            for members, probability in zip(posterior.configurations, posterior.configuration_probability, strict=True)
        ],
        "steps": [named(step) for step in posterior.steps],
    }
