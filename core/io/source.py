"""A file of summary statistics whose columns have been understood, and whose values are still text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from locuslens.core.data.findings import Refusal, count, some
from locuslens.core.data.region import Build, Region, build_named_in
from locuslens.core.io import formats
from locuslens.core.io.cells import words
from locuslens.core.io.containers import Table, open_table
from locuslens.core.io.files import reading, stem
from locuslens.core.io.interpret import place
from locuslens.core.io.metadata import Metadata, read_metadata

CHOOSE_A_REGION = "Choose a region (--region 22:39500000-39900000)."
# A panel could place the variants that it has, but the causal one may be among those that it lacks.
NO_POSITIONS = "it gives no positions, so no region can be cut from it. Add them, or keep the rows of one locus."


@dataclass(frozen=True)
class Selection:
    text: pd.DataFrame
    """A column for each meaning. The index is the line number."""
    order: pd.Series
    """Each row's place among the trait's rows, which is what an unlabelled LD matrix follows."""
    rows: int
    gene: str | None


@dataclass(frozen=True)
class Source:
    path: Path
    table: Table
    stated: dict[str, str]
    places: dict[str, int]
    metadata: Metadata

    @classmethod
    def open(
        cls, path: Path, cohort: str | None = None, columns: Mapping[str, str] | None = None, table: Table | None = None
    ) -> Self:
        """`columns` maps a meaning in `formats.COLUMNS` to the file's name for it, where the header does not tell."""
        metadata = read_metadata(path)
        with reading(path):
            table = table or open_table(path)
            stated = table.about.get("columns", {}) | dict(columns or {})
            places = formats.understand(table.fields, cohort, stated)
        return cls(path, table, stated, places, Metadata(**table.about["metadata"]) if table.about else metadata)

    @property
    def name(self) -> str:
        return str(self.table.about.get("name", stem(self.path)))

    @property
    def known_as(self) -> Path:
        """For messages: an index has its original's lines, under a name that the user never gave it."""
        return Path(self.name) if self.table.about else self.path

    @property
    def titles(self) -> dict[str, str]:
        return {meaning: self.table.fields[at] for meaning, at in self.places.items()}

    def build(self, text: pd.DataFrame) -> Build | None:
        """As the metadata, the ids of these rows or the file's name spell it out."""
        ids = text["locator"].head(1).tolist() if "locator" in text else []
        return self.metadata.build or next(filter(None, map(build_named_in, [*ids, self.path.name])), None)

    def chunks(self, region: Region | None = None) -> Iterator[pd.DataFrame]:
        """With a region, some rows outside it may be left out."""
        return map(self.by_meaning, self.table.chunks(region, None))

    def by_meaning(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The table's numbered columns under their meanings, and without the rows of covariates."""
        constants = {meaning: f"{n:.0f}" for meaning, n in formats.counts_in_header(self.table.fields).items()}
        text = pd.DataFrame(constants | {m: rows[at] for m, at in self.places.items() if at in rows}, copy=False)
        return text[words(text.pop("test")).str.upper().str.match("ADD|$")] if "test" in text else text

    def inside(self, text: pd.DataFrame, region: Region | None) -> "pd.Series[bool]":
        if region is None:
            return pd.Series(True, index=text.index)
        chromosome, position = place(text, self.titles)
        return (chromosome == region.chromosome) & position.between(region.start, region.end)

    def select(self, region: Region | None, gene: str | None, most: float) -> Selection:
        """One trait's rows in a region. Reading stops, with a refusal, as soon as there are more than `most`."""
        parts, orders, rows, genes = [], [], 0, dict[str, None]()
        with reading(self.known_as):
            for text in self.chunks(region):
                inside = self.inside(text, region)
                if "gene" in text:
                    genes |= dict.fromkeys(words(text["gene"][inside]).unique())
                    own = words(text["gene"]) == gene if gene else slice(None)
                    text, inside = text[own], inside[own]
                order = pd.Series(np.arange(rows, rows := rows + len(text)), index=text.index)
                text, order = (text[inside], order[inside]) if region else (text, order)
                parts.append(text)
                orders.append(order)
                if sum(map(len, parts)) > most:
                    break
            genes.pop("", None)
            if genes and (gene not in genes if gene else len(genes) > 1):
                raise Refusal(f"it holds {count(len(genes), 'gene')} ({some(list(genes))}). Choose one (--gene).")
            if len(text := pd.concat(parts)) > most:
                rest = f", but {NO_POSITIONS}" if self._has_no_positions() else f". {CHOOSE_A_REGION}"
                raise Refusal(f"a locus holds at most {most:,} variants, and it has more{rest}")
            if text.empty and self._has_no_positions():
                raise Refusal(NO_POSITIONS)
            if text.empty:
                raise Refusal(f"no variants lie in {region}." if region else "there are no rows under the header.")
        return Selection(text, pd.concat(orders), rows, gene or next(iter(genes), None))

    def _has_no_positions(self) -> bool:
        first = next(filter(len, self.chunks()), None)
        return first is not None and bool(place(first, self.titles)[1].isna().all())
