"""Time the import of a gzipped, simulated GWAS against pandas.read_csv: python -m benchmarks.importing [ROWS [RUNS]]"""

import gzip
import io
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.csv
from scipy import stats

from locuslens.core import load_locus
from locuslens.core.io.indexed import build_index
from locuslens.core.io.source import Source

CHROMOSOMES = 20


def simulate(path: Path, rows: int) -> None:
    rng, size = np.random.default_rng(0), rows // CHROMOSOMES
    with gzip.open(path, "wb", compresslevel=4) as file:
        for chromosome in range(1, CHROMOSOMES + 1):
            z, se = rng.standard_normal(size), rng.uniform(0.01, 0.09, size).round(5)
            columns = {
                "chromosome": np.full(size, chromosome),
                "base_pair_location": np.cumsum(rng.integers(1, 500, size)),
                "effect_allele": rng.choice(["A", "C"], size),
                "other_allele": rng.choice(["G", "T"], size),
                "beta": (z * se).round(6),
                "standard_error": se,
                "effect_allele_frequency": rng.uniform(0, 1, size).round(4),
                "p_value": (2 * stats.norm.sf(abs(z))).astype(np.float32),
                "rsid": np.char.add("rs", (rng.permutation(size) + chromosome * size).astype(str)),
                "n": rng.integers(49_000, 50_000, size),
            }
            text, options = io.BytesIO(), {"delimiter": "\t", "quoting_style": "none", "include_header": False}
            pyarrow.csv.write_csv(pyarrow.table(columns), text, pyarrow.csv.WriteOptions(**options))
            file.write("\t".join(columns).encode() + b"\n" if chromosome == 1 else b"")
            file.write(text.getvalue())


def measure(task: str, path: Path) -> None:
    """In a process of its own, so that its peak memory is its own."""
    index, start = path.with_name("index.parquet"), time.perf_counter()
    if task == "pandas":
        pd.read_csv(path, sep="\t")
    elif task == "import":
        build_index(Source.open(path), index)
    else:
        load_locus(index, region="5:1-1000000")
    print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3)


def main(rows: int = 10_000_000, repeats: int = 5) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path, index = Path(folder, "gwas.tsv.gz"), Path(folder, "index.parquet")
        run = [sys.executable, "-m", "benchmarks.importing"]
        subprocess.run([*run, "simulate", path, str(rows)], check=True)
        found = {task: [] for task in ("pandas", "import", "region")}
        for _ in range(repeats):
            index.unlink(missing_ok=True)
            for task, runs in found.items():
                runs.append([*map(float, subprocess.check_output([*run, task, path]).split())])
        print(f"{rows:,} rows: {path.stat().st_size / 1e6:.0f} MB gzipped, {index.stat().st_size / 1e6:.0f} MB indexed")
    seconds = {task: statistics.median(taken for taken, _ in runs) for task, runs in found.items()}
    for task, runs in found.items():
        print(f"{task}: {seconds[task]:.2f} s, {max(memory for _, memory in runs):.0f} MB")
    print(f"import is {seconds['pandas'] / seconds['import']:.2f} times as fast as pandas")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["simulate", file, size]:
            simulate(Path(file), int(size))
        case ["pandas" | "import" | "region" as task, file]:
            measure(task, Path(file))
        case sizes:
            main(*map(int, sizes))
