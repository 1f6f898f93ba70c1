"""Thirty simulated students change controls on one server: `python -m benchmarks.classroom [SECONDS]`.

Meanwhile one more visitor keeps the slowest method running on 5,000 variants.
"""

import hashlib
import json
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks.speed.browser import ask, serving
from benchmarks.speed.case import Case

STUDENTS, CHECKED, THINKING = 30, 150, 4.0
CONTROLS = {
    "locus": ["SYNGR1", "CSF2RB", "C1QTNF6", "TYMP", "MAPK1", "LIF"],
    "tab": ["finemap", "finemap", "coloc", "checks"],
    "method": ["susie", "abf", "dap", "finemap", "cojo", "pics"],
    "max_causal": range(1, 11),
    "coverage": range(50, 100),
    "priors": ["", "coding", "tss", "coding,promoter"],
    "fold.tss": range(2, 100),
    "window": [0, 0, 50, 100],
}


def digest(answer):
    return hashlib.sha256(json.dumps([answer["plot"], answer["slots"]["summary"]], sort_keys=True).encode()).hexdigest()


def student(address, number, end):
    """Each query, how long it took, and the answer's digest, or None for a failure."""
    rng, view, seen = np.random.default_rng(number), {}, []
    while time.sleep(rng.exponential(THINKING)) or time.monotonic() < end:
        control = rng.choice(list(CONTROLS))
        view[control] = rng.choice(CONTROLS[control])
        began, answer = time.monotonic(), ask(address, query := urlencode(view))
        seen.append((query, time.monotonic() - began, None if "failure" in answer else digest(answer)))
    return seen


def hog(address, key, end):
    done = 0
    while time.monotonic() < end:
        assert "slots" in ask(address, f"locus={key}&method=mcmc&priors=tss&fold.tss={2 + done}")
        done += 1
    return done


def main(duration=120):
    with tempfile.TemporaryDirectory() as scratch:
        case = Case(0, 5_000, Path(scratch))
        with serving(scratch) as (address, pid), ThreadPoolExecutor(STUDENTS + 1) as pool:
            end, memory = time.monotonic() + duration, []
            slow = pool.submit(hog, address, case.key, end)
            students = [pool.submit(student, address, number, end) for number in range(STUDENTS)]
            for _ in range(8):
                time.sleep(duration / 8)
                memory.append(round(psutil.Process(pid).memory_info().rss / 1e6))
            seen = [one for running in students for one in running.result()]
        with serving(scratch) as (address, _):
            sample = seen[:: max(len(seen) // CHECKED, 1)]
            wrong = sum(digest(ask(address, query)) != shown for query, _, shown in sample)
    median, slowest = np.quantile([taken for _, taken, _ in seen], [0.5, 0.95])
    print(f"{len(seen):,} changes, beside {slow.result()} slow fits: {sum(not shown for *_, shown in seen)} failed.")
    print(f"Answered in a median of {median:.2f} s, and 95% within {slowest:.2f} s.")
    print(f"{wrong} of {len(sample)} differ from what a lone visitor to a fresh server gets.")
    print(f"Memory every {duration / 8:g} s (MB):", *memory)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
