"""The import page's choices, which its URL holds, resolved against the files of its draft."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import cast

import pandas as pd

from locuslens.core import Refusal
from locuslens.core.data import BUILDS, MAX_VARIANTS, Build, Region, TraitType, find_region, some
from locuslens.core.io import (
    COLUMNS,
    NO_POSITIONS,
    ROLES,
    Header,
    Index,
    Source,
    Table,
    holds_genotypes,
    is_companion,
    likely_role,
    open_table,
    reading,
)
from locuslens.core.runtime import Job
from locuslens.core.workspace import Draft, LocusPlan, PanelFile, TraitFile, Workspace, write_locus
from locuslens.dashboard.pages.page import Visit

NONE = "none"
FLANKS = (50, 100, 250, 500, 1000)
_USUAL_GENES = 5


@dataclass(frozen=True, eq=False)
class File:
    key: str
    path: Path
    form: Form

    def choice(self, name: str) -> str:
        return self.form.visit.chosen.get(f"{name}.{self.key}", "")

    def number(self, name: str) -> float | None:
        text = self.choice(name)
        if text and not re.fullmatch(r"\d{1,10}", text):
            raise Refusal(f"{self.path.name}: {text!r} is not a number of people.")
        return float(text) if text else None

    @cached_property
    def role(self) -> str:
        return self.choice("role") if self.choice("role") in ROLES else _likely_role(self.path, self._version)

    @property
    def table(self) -> Table:
        return _head(self.path, self._version)[0]

    @property
    def head(self) -> pd.DataFrame:
        return _head(self.path, self._version)[1]

    @cached_property
    def stated(self) -> dict[str, str]:
        """The user's corrections, in the order made. A column holds one thing, and a thing is in one column."""
        fields, stated = self.table.fields, dict(self.table.about.get("columns", {}))
        for name, meaning in self.form.visit.chosen.items():
            if (found := re.fullmatch(rf"column\.{self.key}\.(\d+)", name)) and int(found[1]) < len(fields):
                held = Header(fields, dict(stated)).places
                stated |= {old: "" for old, at in held.items() if at == int(found[1]) and meaning == NONE}
                stated = {old: title for old, title in stated.items() if title != fields[int(found[1])]}
                stated |= {meaning: fields[int(found[1])]} if meaning in COLUMNS else {}
        return stated

    @cached_property
    def source(self) -> Source:
        return Source.open(self.path, columns=self.stated, table=self.table)

    @cached_property
    def own_build(self) -> Build | None:
        return self.source.build(self.source.by_meaning(self.head))

    @property
    def build(self) -> Build | None:
        chosen = self.choice("build")
        return self.own_build or (chosen if chosen in BUILDS else None)

    @property
    def name(self) -> str:
        return self.choice("name").strip() or self.source.name

    @property
    def panel(self) -> File | None:
        panels = {file.key: file for file in self.form.of_role("ld")}
        return None if self.choice("ld") == NONE else panels.get(self.choice("ld"), next(iter(panels.values()), None))

    @property
    def indexing(self) -> Job[Index]:
        return self.form.draft.index(self.source)

    @property
    def index(self) -> Index:
        return self.indexing.outcome.result()

    @property
    def is_large(self) -> bool:
        return self.index.rows > MAX_VARIANTS

    @property
    def _version(self) -> int:
        with reading(self.path):
            return self.path.stat().st_mtime_ns


@dataclass(frozen=True, eq=False)
class Form:
    visit: Visit

    @cached_property
    def draft(self) -> Draft:
        return self.visit.engine.draft(self.visit.chosen.get("draft", ""))

    @cached_property
    def files(self) -> list[File]:
        """Less those that only go along with another."""
        return [File(key, path, self) for key, path in self.draft.files.items() if not is_companion(path)]

    def of_role(self, role: str) -> list[File]:
        return [file for file in self.files if file.path.exists() and file.role == role]

    def one(self, role: str) -> Path | None:
        if len(found := self.of_role(role)) > 1:
            raise Refusal(f"{some([file.path.name for file in found])} are each marked “{ROLES[role]}”. Keep one.")
        return found[0].path if found else None

    @cached_property
    def traits(self) -> list[File]:
        return self.of_role("statistics")

    @property
    def flank(self) -> int:
        """In kilobases."""
        return next((size for size in FLANKS if str(size) == self.visit.chosen.get("flank")), 250)

    @cached_property
    def region(self) -> Region | None:
        """None for the whole of a file that is one locus already. Else, unless one is asked for, its top hit."""
        first = self.traits[0]
        if where := self.visit.chosen.get("where", "").strip():
            return find_region(where, 1000 * self.flank, first.build, [partial(_find, first.index)])
        spans, hits = first.index.spans, first.index.hits
        if len(spans) <= 1 and not first.is_large:
            needs_cutting = any(file.is_large or len(file.index.spans) > 1 for file in self.traits)
            return spans[0] if spans and needs_cutting else None
        if not hits:
            raise Refusal(f"{first.path.name} has over {MAX_VARIANTS:,} rows, and {NO_POSITIONS}")
        return Region(hits[0].chromosome, hits[0].position, hits[0].position).widened(1000 * self.flank)

    @property
    def rows_in_region(self) -> int:
        first = self.plan.traits[0]
        return _rows(self.traits[0].index, self.region, first.gene)

    @cached_property
    def genes(self) -> dict[File, dict[str, bool]]:
        """For each file of QTLs: its genes in the region, and whether each is taken."""
        whole = LocusPlan("", [self._trait(file) for file in self.traits], self.region, self.one("chain"))
        found = {}
        for file, trait in zip(self.traits, whole.traits, strict=True):
            names = list(_genes(file.index, whole.region_of(trait)))
            asked = [name for name in file.choice("genes").split(",") if name in names] or names[:_USUAL_GENES]
            found[file] = {name: name in asked for name in names}
        return found

    @cached_property
    def plan(self) -> LocusPlan:
        return LocusPlan(
            self.visit.chosen.get("title", "").strip() or self.traits[0].name,
            [trait for file in self.traits for trait in self._traits(file)],
            self.region,
            self.one("chain"),
            [file.path for file in self.of_role("track")],
            [file.path for file in self.of_role("weights")],
            self.one("pips"),
            self.one("genes"),
            self.one("recombination"),
            self.one("consequences"),
        )

    def save(self, workspace: Workspace) -> None:
        if not self.traits:
            raise Refusal("Add a file of summary statistics first.")

        def work() -> str:
            with workspace.new_locus(self.plan.title) as (key, folder):
                write_locus(self.plan, folder)
            for file in filter(lambda file: file.is_large, self.traits):
                workspace.keep_table(file.index)
            self.draft.discard()
            return key

        self.draft.save(self.visit.query, work)

    def _traits(self, file: File) -> Iterator[TraitFile]:
        genes = self.genes[file]
        if len(genes) <= 1:
            yield self._trait(file)
        else:
            yield from (
                replace(self._trait(file), name=f"{gene} in {file.name}", gene=gene) for gene in genes if genes[gene]
            )

    def _trait(self, file: File) -> TraitFile:
        cases, controls, panel = file.number("cases"), file.number("controls"), file.panel
        if (cases is None) != (controls is None):
            raise Refusal(f"{file.path.name}: give both cases and controls, or the sample size alone.")
        return TraitFile(
            file.index.path if file.is_large else file.path,
            file.name,
            file.build,
            file.stated,
            n=cases + controls if cases and controls else file.number("n"),
            cases=cases,
            type=cast(TraitType, file.choice("type")) if file.choice("type") in ("binary", "quantitative") else None,
            ld=self._panel(panel) if panel else None,
            more={"in_sample": True} if panel and file.choice("own_ld") == "yes" else {},
        )

    def _panel(self, file: File) -> PanelFile:
        if not holds_genotypes(file.path):
            return PanelFile(file.path, size=int(file.number("size") or 0) or None)
        population = file.choice("population")
        return PanelFile(file.path, self.one("samples"), None if population in ("", NONE) else population)


# The page asks again at every keystroke, so whatever reads a file is remembered.
_find = lru_cache(maxsize=64)(Index.find)
_genes = lru_cache(maxsize=64)(Index.genes)


@lru_cache(maxsize=64)
def _rows(index: Index, region: Region | None, gene: str | None) -> int:
    try:
        return len(Source.open(index.path).select(region, gene, MAX_VARIANTS).text)
    except Refusal as refusal:
        raise Refusal(str(refusal).replace(str(index.path), index.name)) from None


@lru_cache(maxsize=64)
def _likely_role(path: Path, _version: int) -> str:
    return likely_role(path)


@lru_cache(maxsize=16)
def _head(path: Path, _version: int) -> tuple[Table, pd.DataFrame]:
    with reading(path):
        table = open_table(path)
        return table, next(filter(len, table.chunks(None, None)), pd.DataFrame()).head(3).copy()
