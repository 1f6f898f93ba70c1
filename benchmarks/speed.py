"""Time LocusLens beside its peers on the same loci: `python -m benchmarks.speed`.

A peer is timed if it is installed: pysusie, and Rscript (with susieR), CAVIAR and dap-g on the PATH.
Peers are handed a finished LD matrix. Our times start from the raw genotypes or matrix, with nothing cached.
"""

import importlib.util
import shutil
import subprocess
import tempfile
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.reference.simulated_loci import simulate
from locuslens.core import LD, EffectPrior, Locus, finemap

FIRST_SEED = 2000
SUSIER = """
z <- scan("z.txt", quiet = TRUE); R <- matrix(readBin("r.bin", "double", length(z)^2), length(z))
library(susieR); cat(system.time(suppressMessages(susie_rss(z, R, n = {n})))[["elapsed"]])
"""


def seconds(work, repeats=1):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def ours(locus, make_ld, method, **options):
    def fit():
        return finemap(Locus.from_arrays(z=locus.z, n=locus.n, ld=make_ld()), method, **options).credible_sets

    return seconds(fit, repeats=3)


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False).stdout


def write_inputs(folder, z, r):
    (folder / "named_z.txt").write_text("".join(f"v{k} {value}\n" for k, value in enumerate(z)))
    np.savetxt(folder / "r.txt", r, fmt="%.6f")


def susie_times(seed, folder):
    locus = simulate(seed, 5000)
    r = locus.panel_ld()
    times = {
        "ours, 500-person panel": ours(locus, partial(LD.from_genotypes, locus.panel_genotypes), "susie"),
        "ours, dense matrix": ours(locus, partial(LD.from_matrix, r, panel_size=500), "susie"),
    }
    if importlib.util.find_spec("pysusie"):
        import pysusie

        with warnings.catch_warnings(action="ignore"):
            times["pysusie"] = seconds(lambda: pysusie.susie_rss(z=locus.z, R=r, n=locus.n))
    if shutil.which("Rscript"):
        np.savetxt(folder / "z.txt", locus.z)
        r.tofile(folder / "r.bin")
        if elapsed := run(folder, "Rscript", "-e", SUSIER.format(n=locus.n)):
            times["susieR"] = float(elapsed)
    return times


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


TASKS = {
    "SuSiE, 5,000 variants": (susie_times, 5),
    "Exact, 200 variants, 3 causal": (enumeration_times, 5),
    "Search, 1,000 variants": (search_times, 20),
}


def main():
    print("| Task | Program | Median (ms) | Range (ms) | Fastest peer ÷ this: median (range) |\n|---|---|--:|--:|--:|")
    for task, (measure, loci) in TASKS.items():
        with tempfile.TemporaryDirectory() as folder:
            runs = [measure(seed, Path(folder)) for seed in range(FIRST_SEED, FIRST_SEED + loci)]
        times = {name: 1000 * np.array([one[name] for one in runs]) for name in runs[0]}
        peers = [values for name, values in times.items() if not name.startswith("ours")]
        for name, values in times.items():
            ratio = ""
            if peers and name.startswith("ours"):
                ratios = np.min(peers, axis=0) / values
                ratio = f"{np.median(ratios):.3g} ({ratios.min():.3g}–{ratios.max():.3g})"
            spread = f"{values.min():,.0f}–{values.max():,.0f}"
            print(f"| {task} | {name} | {np.median(values):,.0f} | {spread} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
