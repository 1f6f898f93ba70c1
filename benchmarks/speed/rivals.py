"""The default fit, SuSiE and coloc, against each peer that is installed. Peers are handed a finished LD matrix."""

import shutil
import subprocess
import tempfile
import warnings
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from benchmarks.speed.case import EQTL_N
from benchmarks.speed.timing import milliseconds, ratio, seconds, table
from locuslens.core import LD, colocalize, finemap
from locuslens.core.data.ld import MAX_MATRIX_VARIANTS

DEFAULT, DENSE, SUSIE = "Default, panel", "Default, dense matrix", "SuSiE, panel"
ABF, COLOC, BOTH = "ABF", "coloc", "coloc + SuSiE"
IN_R = """
suppressMessages({{library(susieR); library(coloc)}})
t <- read.table("traits.txt"); p <- nrow(t); ids <- paste0("v", 1:p)
timed <- function(name, times, work) {{
  once <- function() {{began <- Sys.time(); suppressWarnings(work()); as.numeric(Sys.time() - began, units = "secs")}}
  taken <- replicate(times, once())
  cat("\\nSECONDS", name, median(taken), "\\n")
}}
first <- list(snp = ids, beta = t$V1 * t$V3, varbeta = t$V3^2, type = "cc")
second <- list(snp = ids, beta = t$V2 * t$V4, varbeta = t$V4^2, type = "quant", sdY = 1)
timed("abf", 5, function() finemap.abf(first)); timed("coloc", 5, function() coloc.abf(first, second))
if (file.exists("r.bin")) {{
  R <- matrix(readBin("r.bin", "double", p^2), p, dimnames = list(ids, ids))
  timed("susie", 1, function() fit <<- susie_rss(setNames(t$V1, ids), R, n = {n}))
  timed("rest", 1, function() try(coloc.susie(fit, susie_rss(setNames(t$V2, ids), R, n = {eqtl_n}))))
}}
"""


def ours(case):
    """From raw arrays, with the error model and the credible sets or the verdict."""

    def pair(method, ld=None):
        return colocalize(case.locus(0, ld), case.locus(1, ld), method).results

    tasks = {
        DEFAULT: lambda: finemap(case.locus(0, case.panel())).credible_sets,
        DENSE: lambda: finemap(case.locus(0, LD.from_matrix(case.r, panel_size=500))).credible_sets,
        SUSIE: lambda: finemap(case.locus(0, case.panel()), "susie").credible_sets,
        ABF: lambda: finemap(case.locus(), "abf").credible_sets,
        COLOC: lambda: pair("abf"),
        BOTH: lambda: pair("susie", case.panel()),
    }
    return {name: seconds(work, 3) for name, work in tasks.items() if name != DENSE or _has_matrix(case)}


@cache
def peers(case):
    """Each task's seconds, by peer."""
    times = defaultdict(dict)
    with warnings.catch_warnings(action="ignore"):
        for task, name, taken in (*_in_python(case), *_in_r(case)):
            times[task][name] = taken
    return dict(times) | (dict.fromkeys((DEFAULT, DENSE), times[SUSIE]) if SUSIE in times else {})


def _has_matrix(case):
    return case.size <= MAX_MATRIX_VARIANTS


def _in_python(case):
    fits, taken = [], []
    if find_spec("pysusie") and _has_matrix(case):
        import pysusie

        for z, n, r in zip(case.z, (case.n, EQTL_N), [case.r] * 2, strict=True):
            taken.append(seconds(lambda z=z, n=n, r=r: fits.append(pysusie.susie_rss(z=z, R=r, n=n))))
        yield SUSIE, "pysusie", taken[0]
    if find_spec("pycoloc"):
        import pycoloc

        kinds = {"type": "cc"}, {"type": "quant", "sdY": 1}
        first, second = (
            {"snp": case.ids, "beta": z * se, "varbeta": se**2, **kind}
            for z, se, kind in zip(case.z, case.se, kinds, strict=True)
        )
        yield ABF, "pycoloc", seconds(lambda: pycoloc.finemap_abf(first), 3)
        yield COLOC, "pycoloc", seconds(lambda: pycoloc.coloc_abf(first, second), 3)
    if fits:  # pycoloc's own step, on the finished fits, is left out in the peers' favour
        yield BOTH, "pysusie", sum(taken)


def _in_r(case):
    if not shutil.which("Rscript"):
        return
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder, "traits.txt"), np.column_stack([*case.z, *case.se]))
        if _has_matrix(case):
            case.r.tofile(Path(folder, "r.bin"))
        script = IN_R.format(n=case.n, eqtl_n=EQTL_N)
        said = subprocess.run(["Rscript", "-e", script], cwd=folder, capture_output=True, text=True).stdout
    taken = {line.split()[1]: float(line.split()[2]) for line in said.splitlines() if line.startswith("SECONDS")}
    for task, peer, parts in (
        (ABF, "coloc", ["abf"]),
        (COLOC, "coloc", ["coloc"]),
        (SUSIE, "susieR", ["susie"]),
        (BOTH, "susieR", ["susie", "rest"]),
    ):
        if taken.keys() >= set(parts):
            yield task, peer, sum(taken[part] for part in parts)


def report(cases):
    row = table("Against peers", "Task", "Variants", "Ours (ms)", "Peers (ms)", "Fastest peer ÷ ours (worst locus)")
    for size, group in cases.items():
        own, theirs = [*map(ours, group)], [*map(peers, group)]
        for task in own[0]:
            mine, by_peer = [one[task] for one in own], [one.get(task, {}) for one in theirs]
            listed = ", ".join(f"{name} {milliseconds([one[name] for one in by_peer])}" for name in by_peer[0])
            gain = ratio([min(one.values()) for one in by_peer], mine) if listed else "–"
            row(task, f"{size:,}", milliseconds(mine), listed or "–", gain)
