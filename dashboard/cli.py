"""The `locuslens` command. Tables go to standard output, findings to standard error, and a refusal exits with 2."""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

import pandas as pd

from locuslens.core import (
    Cache,
    ColocPriors,
    EffectPrior,
    Finding,
    Fit,
    JlimOptions,
    Locus,
    Refusal,
    assess,
    colocalize,
    combine,
    condition,
    decide,
    finemap,
    heterogeneity,
    load_locus,
)
from locuslens.core.arrays import Floats
from locuslens.core.findings import count
from locuslens.core.finemap.methods import usual_method
from locuslens.core.finemap.trust import Trust
from locuslens.core.io.export import as_gwas_ssf, coloc_records, fit_table, records, tsv
from locuslens.core.io.indexed import build_index
from locuslens.core.io.source import Source
from locuslens.core.io.sumstats import read_cohort_names, read_sumstats
from locuslens.core.io.tracks import read_genetic_map, read_pips, read_tracks, read_weights
from locuslens.core.priors.annotations import GENE_ANNOTATIONS, Annotation, Track, prior_weights
from locuslens.core.store.dataset import GIVEN_FILES, Dataset, TraitEntry, samples, with_companions
from locuslens.core.store.workspace import Workspace, scratch_folder
from locuslens.dashboard.arguments import number, parse
from locuslens.dashboard.downloads import run_build, run_download
from locuslens.dashboard.scanning import run_scan


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = parse(sys.argv[1:] if argv is None else argv)
        COMMANDS[arguments.command](arguments)
        sys.stdout.flush()
    except Refusal as refusal:
        print(f"locuslens: {refusal}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # as in `locuslens read FILE | head`; Python would else complain again on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def run_read(arguments: argparse.Namespace) -> None:
    statistics = read_sumstats(
        arguments.file, region=arguments.region, gene=arguments.gene, columns=dict(arguments.column)
    )
    sys.stdout.write(tsv(as_gwas_ssf(statistics.variants, signed=statistics.trait.signed)))
    _report(statistics.findings)


def run_import(arguments: argparse.Namespace) -> None:
    source = Source.open(arguments.file, columns=dict(arguments.column))
    with tempfile.TemporaryDirectory(dir=scratch_folder()) as scratch:
        if not (index := build_index(source, Path(scratch, "table.parquet"))).spans:
            raise Refusal(f"{arguments.file}: it has no positions, so no region can be cut from it.")
        index = Workspace(arguments.workspace).keep_table(index)
    hits = pd.DataFrame(
        map(astuple, index.hits), columns=["id", "chromosome", "position", "neg_log_10_p_value", "gene"]
    )
    sys.stdout.write(tsv(hits))
    print(
        f"{count(index.rows, 'row')} are in {index.path}. Give that file and a --region to any command.",
        file=sys.stderr,
    )


def run_finemap(arguments: argparse.Namespace) -> None:
    locus = decide(_load(arguments, arguments.file), flip=arguments.flip, drop=arguments.drop, keep=arguments.keep)
    locus = condition(locus, arguments.condition) if arguments.condition else locus
    method = arguments.method or usual_method(locus)
    with Cache() as cache:
        fit = finemap(
            locus,
            method,
            max_causal=arguments.max_causal,
            coverage=arguments.coverage,
            weights=_weights(arguments, locus),
            effect=EffectPrior(arguments.effect_prior, arguments.effect_sd),
            infer=cache.infer,
        )
        trust = [assess(fit, found, cache.infer) for found in fit.credible_sets]
    table = fit_table(fit)
    if arguments.pips:
        table["your_pip"] = table["id"].map(read_pips(arguments.pips, locus))
    table = (table.join(heterogeneity(locus)) if locus.cohorts else table).dropna(subset="pip")
    if arguments.json:
        _print_json({"method": method, "variants": records(table)} | _fit_summary(fit, trust), fit.findings)
    else:
        sys.stdout.write(tsv(table))
        print(f"{fit.model.entry.label}: {fit.headline}", file=sys.stderr)
        for place, verdict in enumerate(trust, 1):
            print(f"Set {place} is {verdict.level}.", *(reason.text for reason in verdict.reasons), file=sys.stderr)
    _report(fit.findings)


def run_coloc(arguments: argparse.Namespace) -> None:
    first, second = _load(arguments, arguments.file1, "1"), _load(arguments, arguments.file2, "2")
    with Cache() as cache:
        coloc = colocalize(
            first,
            second,
            arguments.method,
            priors=ColocPriors(arguments.p1, arguments.p2, arguments.p12),
            jlim=JlimOptions(arguments.resolution, arguments.lead, arguments.draws, arguments.seed),
            max_causal=arguments.max_causal,
            weights=(_weights(arguments, first), _weights(arguments, second)),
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
    if arguments.json:
        told = {"verdict": verdict.call, "reasons": verdict.reasons, "tipping_points": tipping}
        _print_json(told | {"results": rows}, findings)
    else:
        sys.stdout.write(tsv(pd.DataFrame(rows)) if rows else "")
        print(f"Verdict: {verdict.call.replace('_', ' ')}.", *verdict.reasons, coloc.judge.sensitivity, file=sys.stderr)
    _report(findings)


def run_serve(arguments: argparse.Namespace) -> None:
    workspace, datasets = Workspace(arguments.workspace), samples()
    workspace.sweep()
    _report(workspace.problems())
    if arguments.file:
        datasets = {GIVEN_FILES: _own_dataset(arguments)} | datasets
    elif arguments.ld or arguments.compare or arguments.track or arguments.weights:
        raise Refusal("--ld, --compare, --track and --weights go with a file of summary statistics. Name one first.")

    # Dash takes a second to import, and only this command and the next need it.
    from locuslens.dashboard.access import Access
    from locuslens.dashboard.engine import Engine
    from locuslens.dashboard.server import serve

    access = Access.of(arguments.host, arguments.url, read_only=arguments.read_only)
    with Cache() as cache:
        serve(Engine(datasets, cache, workspace, access), port=arguments.port, open_browser=not arguments.no_browser)


def run_report(arguments: argparse.Namespace) -> None:
    from locuslens.dashboard.engine import Engine
    from locuslens.dashboard.report.command import write_report

    with Cache() as cache:
        write_report(arguments.name, arguments.out, Engine(samples(), cache, Workspace(arguments.workspace)))


COMMANDS = {
    "read": run_read,
    "import": run_import,
    "finemap": run_finemap,
    "coloc": run_coloc,
    "scan": run_scan,
    "serve": run_serve,
    "report": run_report,
    "download": run_download,
    "build": run_build,
}


def _load(arguments: argparse.Namespace, path: Path, suffix: str = "") -> Locus:
    given = vars(arguments)
    options = {
        name: given[name] for name in ("in_sample", "panel_size", "samples", "population", "region", "build", "genes")
    }
    options |= {name: given[f"{name}{suffix}"] for name in ("gene", "n", "cases", "type", "sd", "chain")}
    options["columns"] = dict(given[f"column{suffix}"])
    options["ld"] = given.get(f"ld{suffix}") or arguments.ld
    options["phenotype"] = given.get(f"phenotype{suffix}")
    if suffix or not (arguments.cohort or arguments.by_cohort):
        return load_locus(path, **options)
    names = read_cohort_names(path) if arguments.by_cohort else [None]
    cohorts = [load_locus(path, cohort=name, **options) for name in names]
    for file, *more in arguments.cohort:
        size = number(more.pop()) if more and more[-1].replace(",", "").isdigit() else None
        if len(more) != bool(arguments.ld):
            raise Refusal(f"--cohort {file} takes its own panel if there is --ld, and then its sample size if need be.")
        own: dict[str, Any] = {"ld": more[0] if more else None, "n": size}
        cohorts.append(load_locus(file, **options | own))
    return combine(cohorts, path.stem if arguments.by_cohort else None)


def _weights(arguments: argparse.Namespace, locus: Locus) -> Floats | None:
    chosen: list[tuple[Annotation, float | None]] = [(GENE_ANNOTATIONS[key], fold) for key, fold in arguments.prior]
    chosen += [(track, fold) for path, fold in arguments.track for track in _tracks(arguments, path)]
    chosen += [(read_weights(arguments.weights), None)] if arguments.weights else []
    folds = {annotation: annotation.default_fold if fold is None else fold for annotation, fold in chosen}
    return prior_weights(locus, folds) if folds else None


def _tracks(arguments: argparse.Namespace, path: Path) -> list[Track]:
    given, suffix = vars(arguments), "" if "file" in arguments else "1"
    options = {"region": arguments.region, "gene": given[f"gene{suffix}"], "columns": dict(given[f"column{suffix}"])}
    return read_tracks(path, lambda: read_sumstats(given[f"file{suffix}"], **options))


def _own_dataset(arguments: argparse.Namespace) -> Dataset:
    loci = [_load(arguments, arguments.file), *(_load(arguments, path, "2") for path in arguments.compare)]
    annotations: list[Annotation] = [track for path in arguments.track for track in _tracks(arguments, path)]
    annotations += [read_weights(arguments.weights)] if arguments.weights else []
    pips = read_pips(arguments.pips, loci[0]) if arguments.pips else None
    named = [*vars(arguments).values(), *arguments.compare, *arguments.track]
    named += [Path(part) for cohort in arguments.cohort for part in cohort]
    return Dataset(
        files=lambda: with_companions(path for path in named if isinstance(path, Path)),
        title="Your files",
        traits={f"trait{k}": TraitEntry.of(locus, pips if k == 1 else None) for k, locus in enumerate(loci, 1)},
        annotations={f"file{k}": annotation for k, annotation in enumerate(annotations, 1)},
        recombination=read_genetic_map(arguments.recombination) if arguments.recombination else None,
    )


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


def _print_json(result: dict[str, object], findings: Iterable[Finding]) -> None:
    print(json.dumps(result | {"findings": [asdict(finding) for finding in findings]}, allow_nan=False))


def _report(findings: Iterable[Finding]) -> None:
    for finding in findings:
        print(f"{finding.severity}: {finding}", file=sys.stderr)
