"""Tasks with a program of their own, which is timed if it is on the PATH: CAVIAR, dap-g, or Rscript with jlimR."""

import importlib.util
import shutil
import subprocess
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from scipy import stats

from benchmarks.reference.simulated_loci import simulate
from benchmarks.speed.timing import milliseconds, ratio, seconds, table
from locuslens.core import LD, ColocPriors, EffectPrior, JlimOptions, Locus, Refusal, finemap
from locuslens.core.coloc import jlim_null
from locuslens.core.coloc.jlim import jlim
from locuslens.core.coloc.pair import Pair
from locuslens.core.simulate.genomes import REAL
from locuslens.core.simulate.repeats import repeat
from locuslens.core.simulate.scenario import Scenario
from locuslens.core.study import scan
from locuslens.core.study.loading import load_traits
from locuslens.core.study.setting_up import set_up
from locuslens.core.study.simulated import StudyDesign, write_study

FIRST_SEED = 3000
SUSIER_AND_COLOC = """
z <- as.matrix(read.table("z.txt")); R <- matrix(readBin("r.bin", "double", nrow(z)^2), nrow(z))
rownames(z) <- rownames(R) <- colnames(R) <- paste0("v", seq_len(nrow(z))); library(susieR); library(coloc)
cat("SECONDS", system.time({
  disease <- susie_rss(z[, 1], R, n = 60000)
  for (gene in 2:ncol(z)) try(coloc.susie(disease, susie_rss(z[, gene], R, n = 500)))
})[["elapsed"]])
"""
JLIM = """library(jlimR); taken <- system.time(jlimR:::run.jlim())[["elapsed"]]; cat("SECONDS", taken)"""


def ours(locus, make_ld, method, **options):
    def fit():
        return finemap(Locus.from_arrays(z=locus.z, n=locus.n, ld=make_ld()), method, **options).credible_sets

    return seconds(fit, repeats=3)


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def write_inputs(folder, z, r):
    (folder / "named_z.txt").write_text("".join(f"v{k} {value}\n" for k, value in enumerate(z)))
    np.savetxt(folder / "r.txt", r, fmt="%.6f")


def enumeration_times(seed, folder):
    locus = simulate(seed, 200)
    r = locus.study_ld()
    fit = partial(ours, locus, partial(LD.from_matrix, r, in_sample=True), "caviar", max_causal=3)
    times = {"ours, CAVIAR's prior": fit(effect=EffectPrior("original")), "ours, default prior": fit()}
    if shutil.which("CAVIAR"):
        write_inputs(folder, locus.z, r)
        times["CAVIAR"] = seconds(
            lambda: run(folder, "CAVIAR", "-z", "named_z.txt", "-l", "r.txt", "-c", "3", "-o", "out")
        )
    return times


def search_times(seed, folder):
    locus = simulate(seed, 1000)
    r = locus.study_ld()
    times = {
        f"ours, {name}": ours(locus, partial(LD.from_matrix, r, in_sample=True), name) for name in ("dap", "finemap")
    }
    if shutil.which("dap-g"):
        write_inputs(folder, locus.z, r)
        times["DAP-G"] = seconds(lambda: run(folder, "dap-g", "-d_z", "named_z.txt", "-d_ld", "r.txt"))
    return times


def jlim_times(seed, folder):
    """10,000 draws, made whole, for one gene. JLIM is timed inside R, from its files to its result."""
    locus, rng = simulate(seed, 400), np.random.default_rng(seed)
    genotypes, position = locus.panel_genotypes, locus.position
    lead = int(np.abs(locus.z * (np.abs(genotypes.mean(axis=0) - 1) <= 0.9)).argmax())
    scaled = (genotypes - genotypes.mean(axis=0)) / genotypes.std(axis=0) / np.sqrt(len(genotypes))
    eqtl = (7 * scaled[:, lead] + rng.standard_normal(len(scaled))) @ scaled

    def test():
        jlim_null.remembered.cache_clear()
        known = {
            "ld": LD.from_genotypes(genotypes),
            "chromosome": "22",
            "position": position,
            "frequency": genotypes.mean(axis=0) / 2,
        }
        loci = Locus.from_arrays(z=locus.z, n=locus.n, **known), Locus.from_arrays(z=eqtl, n=500, **known)
        (found,) = jlim(Pair(loci, ColocPriors(), JlimOptions(), fit=None))
        return found.statistic, jlim_null.drawn(found.design, 0, 0, 10_000)

    try:
        times = {"ours": seconds(test, repeats=3)}
    except Refusal:
        return None
    if shutil.which("Rscript"):
        for name, z in (("disease", locus.z), ("eqtl", eqtl)):
            rows = (
                f"22 {at} v{at} {value} {2 * stats.norm.sf(abs(value))}\n"
                for at, value in zip(position, z, strict=True)
            )
            (folder / f"{name}.txt").write_text("CHR BP SNP STAT P\n" + "".join(rows))
        calls = ("\t".join(("A\tA", "A\tG", "G\tG")[count] for count in column) for column in genotypes.T)
        rows = (f"22\t{at}\tv{at}\tA\tG\t100\tPASS\t{text}\n" for at, text in zip(position, calls, strict=True))
        (folder / "panel.txt").write_text("".join(rows))
        files = "--maintr-file disease.txt --sectr-file eqtl.txt --ref-ld panel.txt --output-file out.txt"
        options = f"--index-snp 22:{position[lead]} --sectr-sample-size 500 --max-perm 10000"
        said = run(folder, "Rscript", "-e", JLIM, "--args", *f"{files} {options}".split())
        if "SECONDS" in said:
            times["JLIM"] = float(said.split("SECONDS")[1])
    return times


def repeat_times(seed, _):
    """The sandbox's 100 repeats, simulation included, against 10 fits by the peer."""
    causal = tuple(np.random.default_rng(seed).choice(500, 2, replace=False).tolist())
    scenario = Scenario(ld=REAL[seed % len(REAL)], variants=500, causal=causal, odds=(1.2, 0.85), seed=seed)
    locus = scenario.disease  # both sides start from finished LD
    times = {"ours": seconds(lambda: repeat(scenario, "dap"))}
    if importlib.util.find_spec("pysusie"):
        import pysusie

        r = locus.ld.r(slice(None))
        with warnings.catch_warnings(action="ignore"):
            times["pysusie, 10 fits"] = seconds(
                lambda: [pysusie.susie_rss(z=locus.z, R=r, n=locus.n) for _ in range(10)]
            )
    return times


def scan_times(seed, folder):
    """100 loci of 2,000 variants with 10 genes each, from the files. R's time is that of two loci, times 50."""
    design = StudyDesign(loci=100, variants=2_000, genes=10, cells=("cells",), ld=("medium", "short"), seed=seed)
    plan = write_study(design, folder).plan.model_copy(update={"polyfun": False, "tracks": ()})
    times = {"ours": seconds(lambda: scan.run(set_up(plan, folder)))}
    if shutil.which("Rscript"):
        study, taken = set_up(plan, folder), []
        for number in (1, 2):
            traits = load_traits(study.plan, study.locus(number).site)
            np.savetxt(folder / "z.txt", np.column_stack([one.z for one in (traits.first, *traits.qtls.values())]))
            traits.first.ld.r_or_zero(slice(None)).astype(np.float64).tofile(folder / "r.bin")
            taken.append(float(run(folder, "Rscript", "-e", SUSIER_AND_COLOC).split("SECONDS")[1]))
        times["susieR and coloc"] = design.loci * np.mean(taken)
    return times


TASKS = {
    "Exact, 200 variants, 3 causal": (enumeration_times, 3),
    "Search, 1,000 variants": (search_times, 20),
    "JLIM, 10,000 draws": (jlim_times, 6),
    "100 repeats, 500 variants": (repeat_times, 5),
    "Scan, 100 loci × 10 genes": (scan_times, 1),
}


def report(_):
    row = table("Against other programs", "Task", "Ours (ms)", "Peer (ms)", "Peer ÷ ours (worst locus)")
    for task, (measure, loci) in TASKS.items():
        with tempfile.TemporaryDirectory() as folder:
            runs = [*filter(None, (measure(seed, Path(folder)) for seed in range(FIRST_SEED, FIRST_SEED + loci)))]
        times = {name: [one[name] for one in runs] for name in runs[0]}
        peer = next((name for name in times if not name.startswith("ours")), None)
        for name in (name for name in times if name != peer):
            theirs = (f"{peer} {milliseconds(times[peer])}", ratio(times[peer], times[name])) if peer else "––"
            row(task + name.removeprefix("ours"), milliseconds(times[name]), *theirs)
