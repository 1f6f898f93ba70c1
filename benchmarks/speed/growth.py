"""How time and memory grow. Each measure runs in a process of its own, so that its peak is its own."""

import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path

import psutil

from benchmarks.speed.browser import ask, serving
from benchmarks.speed.timing import milliseconds, seconds, table
from locuslens.core import finemap, load_locus
from locuslens.core.runtime.jobs import watcher
from locuslens.core.study.scan import run
from locuslens.core.study.setting_up import set_up
from locuslens.core.study.simulated import StudyDesign, write_study


def resident(process):
    """The memory, in MB, that a process and its children hold together."""
    return sum(one.memory_info().rss for one in (process, *process.children(recursive=True))) / 1e6


def peak(work, pid=None):
    process, most = psutil.Process(pid), 0
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(work)
        while not running.done():
            with suppress(psutil.NoSuchProcess):
                most = max(most, resident(process))
            time.sleep(0.02)
        running.result()
    return most


def _fit(folder):
    def work():
        return finemap(load_locus(folder / "disease.tsv", ld=folder / "panel.bed")).credible_sets

    before = resident(psutil.Process())
    return before, peak(work), seconds(work, 3)


def apart(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def report(cases):
    row = table("Growth", "Variants", "Files to sets (ms)", "Memory added (MB)", "Server's peak, after every tab (MB)")
    for size, (case, *_) in cases.items():
        before, most, taken = apart(_fit, case.files)
        with serving(case.workspace) as (address, pid):
            queries = [f"locus={case.key}&tab={tab}" for tab in ("finemap", "coloc", "checks", "methods")]
            served = peak(lambda queries=queries: [filled(address, query) for query in queries], pid)
        row(f"{size:,}", milliseconds([taken]), f"{most - before:,.0f}", f"{served:,.0f}")


def filled(address, query):
    while ask(address, query)["pending"]:
        time.sleep(0.2)


def _scan(plan, folder):
    """The memory held as each locus ends."""
    held = []
    watcher.set(lambda doing, _: doing.startswith("Fine-mapping") and held.append(resident(psutil.Process())))
    run(set_up(plan, folder))
    return held


def report_scans(_):
    row = table("A scan's memory", "Loci done, of 300 variants each", "Most held by all its processes (MB)")
    with tempfile.TemporaryDirectory() as folder:
        plan = write_study(StudyDesign(loci=800, genes=1, cells=("cells",)), Path(folder)).plan
        held = apart(_scan, plan.model_copy(update={"polyfun": False}), Path(folder))
    for done in (50, 100, 200, 400, len(held)):
        row(done, f"{max(held[:done]):,.0f}")
