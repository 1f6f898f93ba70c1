"""Clocks and tables."""

import time

import numpy as np


def seconds(work, repeats=1):
    """The median of so many runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def milliseconds(times):
    return "–" if not len(times) else f"{1000 * np.median(times):,.{int(np.median(times) < 0.01)}f}"


def ratio(theirs, ours):
    """The median over loci, and the worst."""
    ratios = np.divide(theirs, ours)
    return f"{np.median(ratios):.3g}" + f" ({ratios.min():.3g})" * (len(ratios) > 1)


def table(title, *columns):
    """Prints the head, and gives a function that prints a row."""

    def row(*cells):
        print("|", " | ".join(map(str, cells)), "|", flush=True)

    print(f"\n### {title}\n")
    row(*columns)
    row("---", *["--:"] * (len(columns) - 1))
    return row
