"""Time LocusLens, beside whichever peers are installed: `python -m benchmarks.speed [PART ...]`."""

import argparse
import os
import tempfile
from pathlib import Path

from benchmarks.speed import browser, features, growth, programs, rivals
from benchmarks.speed.case import Case

PARTS = {
    "rivals": rivals.report,
    "programs": programs.report,
    "browser": browser.report,
    "growth": growth.report,
    "scans": growth.report_scans,
    "features": features.report,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default all")
    parser.add_argument("--sizes", type=int, nargs="+", default=[500, 5_000, 50_000])
    parser.add_argument("--loci", type=int, default=5, help="of each size, but only one of a size past 20,000")
    parser.add_argument("--seed", type=int, default=3000, help="the first; tune on other seeds than these")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["LOCUSLENS_CACHE"] = str(Path(scratch, "cache"))
        cases = {
            size: [
                Case(arguments.seed + at, size, Path(scratch)) for at in range(arguments.loci if size <= 20_000 else 1)
            ]
            for size in arguments.sizes
        }
        for name in arguments.parts or PARTS:
            PARTS[name](cases)


if __name__ == "__main__":
    main()
