"""Which rows to read where a column of tests gives each variant several: one for each term of a regression."""

from collections.abc import Iterable

import pandas as pd

from locuslens.core.data.findings import Refusal, some
from locuslens.core.io.cells import words

_ADDITIVE = ("ADD", "ADDITIVE", "TREND", "ALLELIC")
_OTHER_CODINGS = ("DOM", "REC", "HET", "HOM")


def term_names(column: pd.Series[str]) -> pd.Series[str]:
    """REGENIE adds its method, as in ADD-WGR-FIRTH, which may differ from row to row. ADD-INT_SNP is another term."""
    codes, written = column.factorize()
    names = words(pd.Series(written, dtype=str)).str.upper()
    names = names.mask(names.str.match("(ADD|DOM|REC)-") & ~names.str.contains("-INT_"), names.str[:3])
    return pd.Series(names.array.take(codes), index=column.index)


def chosen_test(columns: Iterable[pd.Series[str]]) -> tuple[str, list[str]]:
    """The variant's own effect, additive if there is such a one, and the other tests that were seen."""
    names: list[str] = []
    for column in columns:  # in a file that is sorted by p, the covariates come first
        names += [name for name in term_names(column).unique() if name and name not in names]
        if set(names) & {*_ADDITIVE, *_OTHER_CODINGS}:
            break
    chosen = next((name for name in (*_ADDITIVE, *_OTHER_CODINGS) if name in names), None)
    if chosen is None and len(names) > 1:
        raise Refusal(f"it holds the tests {some(names, 6)}, and none is the additive one, ADD. Keep the rows of one.")
    chosen = chosen or next(iter(names), "ADD")
    return chosen, [name for name in names if name != chosen]


def remarks_on_tests(chosen: str, others: list[str]) -> list[list[str]]:
    left_out = f" Those of {some(others)} were left out." if others else ""
    if chosen and chosen not in _ADDITIVE:
        caution = "LD is that of allele counts, so it fits such a test only roughly."
        return [
            ["test_chosen", "warning", f"its rows are of the {chosen} test, not the additive one.{left_out} {caution}"]
        ]
    return [["test_chosen", "note", f"the rows of the {chosen} test were read.{left_out}"]] if others else []
