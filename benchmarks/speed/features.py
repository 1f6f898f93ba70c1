"""Every feature, through Python, the command line and the page. Nothing that is timed finds its answer in a cache."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from benchmarks.speed.browser import Tab, browser, serving
from benchmarks.speed.timing import milliseconds, seconds, table
from locuslens.core import (
    GENE_ANNOTATIONS,
    Cache,
    Refusal,
    assess,
    colocalize,
    condition,
    decide,
    finemap,
    load_locus,
    prepare,
    prior_weights,
    read_bed,
    read_weights,
)
from locuslens.core.coloc.colocalize import COLOC_METHODS
from locuslens.core.coloc.jlim_null import remembered
from locuslens.core.finemapping.methods import METHODS
from locuslens.core.io.sumstats import read_sumstats
from locuslens.core.study.records import ScanPlan
from locuslens.core.study.scan import run
from locuslens.core.study.setting_up import set_up
from locuslens.core.workspace.folder import Workspace
from locuslens.dashboard.engine import Engine
from locuslens.dashboard.exports import EXPORTS

LOCUS = "--ld panel.bed --build GRCh37"
FINEMAP = f"finemap disease.tsv {LOCUS} --type binary"


@dataclass(frozen=True)
class Feature:
    python: Callable
    """Takes the case, and its two traits as loaded."""
    command: str = ""
    view: str | None = None
    """What changes in the explorer's address."""


def fitting(method, case, disease, _):
    return finemap(disease, method).credible_sets


def with_prior(key, case, disease, _):
    files = {
        "peaks": partial(read_bed, case.files / "peaks.bed"),
        "weights": partial(read_weights, case.files / "weights.tsv"),
    }
    prior = GENE_ANNOTATIONS.get(key) or files[key]()
    return finemap(disease, weights=prior_weights(disease, {prior: prior.default_fold})).credible_sets


def comparing(method, case, disease, eqtl):
    return [result.record() for result in colocalize(disease, eqtl, method).results]


def trusting(case, disease, _):
    return [assess(fit, found) for fit in [finemap(disease)] for found in fit.credible_sets]


def reading(panel, case, *_):
    return load_locus(case.files / "disease.tsv", ld=case.files / panel)


def reporting(case, *_):
    with tempfile.TemporaryDirectory() as folder, Cache(folder) as cache:
        return EXPORTS["report.html"](f"locus={case.key}", Engine({}, cache, Workspace(case.workspace)))


def scanning(case, *_):
    plan = ScanPlan(gwas=case.files / "disease.tsv", ld=case.files / "panel.bed", qtls=(case.files / "eqtl.tsv",))
    with tempfile.TemporaryDirectory() as folder:
        run(set_up(plan, Path(folder)))


PRIORS = {key: f"--prior {key}" for key in GENE_ANNOTATIONS} | {
    "peaks": "--track peaks.bed",
    "weights": "--weights weights.tsv",
}
FEATURES = {
    **{
        f"Read {kind}": Feature(
            lambda case, *_, kind=kind: read_sumstats(case.files / f"disease.{kind}"), f"read disease.{kind}"
        )
        for kind in ("tsv", "tsv.gz", "parquet", "xlsx")
    },
    "Open with PLINK LD": Feature(partial(reading, "panel.bed"), view=""),
    "Open with VCF LD": Feature(partial(reading, "panel.vcf")),
    "Data checks": Feature(lambda case, disease, _: prepare(disease), view="tab=checks"),
    **{
        f"`{name}`": Feature(
            partial(fitting, name),
            f"{FINEMAP} --method {name}",
            f"method={name}&max_causal={min(method.max_causal, 9)}",
        )
        for name, method in METHODS.items()
    },
    "`dap` and trust": Feature(trusting),
    **{
        f"Prior `{key}`": Feature(partial(with_prior, key), f"{FINEMAP} {option}", f"priors={key}")
        for key, option in PRIORS.items()
    },
    "Drop a variant": Feature(
        lambda case, disease, _: finemap(decide(disease, drop=["rs9"])), f"{FINEMAP} --drop rs9", "drop=rs9"
    ),
    "Condition": Feature(
        lambda case, disease, _: finemap(condition(disease, "rs9")), f"{FINEMAP} --condition rs9", "given=rs9"
    ),
    **{
        f"coloc `{name}`": Feature(
            partial(comparing, name), f"coloc disease.tsv eqtl.tsv {LOCUS} --type1 binary --method {name}"
        )
        for name in COLOC_METHODS
    },
    "All colocalization": Feature(
        partial(comparing, None), f"coloc disease.tsv eqtl.tsv {LOCUS} --type1 binary", "tab=coloc&p12=5e-6"
    ),
    "Report": Feature(reporting, "report {key} --workspace {workspace} --out {scratch}/report.html"),
    "Scan": Feature(scanning, "scan disease.tsv --ld panel.bed --qtl eqtl.tsv --workspace {scratch}"),
}


def in_python(feature, case, loaded):
    remembered.cache_clear()
    try:
        return [seconds(lambda: feature.python(case, *(replace(locus) for locus in loaded)))]
    except Refusal:
        return []


def by_command(feature, case):
    with tempfile.TemporaryDirectory() as scratch:
        words = [
            word.format(key=case.key, workspace=case.workspace, scratch=scratch) for word in feature.command.split()
        ]
        command, ended = [Path(sys.executable).with_name("locuslens"), *words], []
        options = {"cwd": case.files, "env": os.environ | {"LOCUSLENS_CACHE": scratch}, "capture_output": True}
        taken = seconds(lambda: ended.append(subprocess.run(command, **options))) if words else None
    assert not ended or ended[0].returncode in (0, 2), ended[0].stderr
    return [taken] if ended and ended[0].returncode == 0 else []


def report(cases):
    """One locus of each size. The page's time runs from the change of address until all is filled in."""
    cells = {name: [] for name in FEATURES}
    for case in (group[0] for group in cases.values()):
        case.write_other_formats()
        shared = {"ld": case.files / "panel.bed", "build": "GRCh37"}
        loaded = (
            load_locus(case.files / "disease.tsv", type="binary", **shared),
            load_locus(case.files / "eqtl.tsv", **shared),
        )
        colocalize(*loaded, "smr")  # loads what is imported late
        with serving(case.workspace) as (address, _), browser() as page:
            tab = Tab(page, address)
            on_page = {
                name: tab.seconds_to_show(f"locus={case.key}&{feature.view}")
                for name, feature in FEATURES.items()
                if feature.view is not None
            }
        for name, feature in FEATURES.items():
            paths = in_python(feature, case, loaded), by_command(feature, case), on_page.get(name, [])
            cells[name].append(" / ".join(map(milliseconds, paths)))
    row = table("Python / command line / page (ms)", "Feature", *(f"{size:,} variants" for size in cases))
    for name, own in cells.items():
        row(name, *own)
