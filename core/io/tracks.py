"""What is known of variants beforehand: BED intervals, columns of weights or PIPs, and recombination maps."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.data.alignment import match
from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import Locus, variant_table
from locuslens.core.io.cells import chromosome_names, numbers, positions, refuse_any, words
from locuslens.core.io.containers import open_table
from locuslens.core.io.files import open_text, reading, stem
from locuslens.core.io.sumstats import SummaryStatistics
from locuslens.core.io.table import SPACES, column_key, find_layout, split
from locuslens.core.priors.annotations import GivenWeights, Track

WEIGHTS = ("weight", "weights", "priorweight", "prior", "snpvar", "ems", "score")
PIPS = ("pip", "prob", "posteriorprob", "causalpostprob", "snppp", "variableprob")
_VARIANT_COLUMNS = {
    "id": ("variantid", "rsid", "snp", "id", "variant", "snpid"),
    "chromosome": ("chromosome", "chrom", "chr"),
    "position": ("basepairlocation", "position", "pos", "bp"),
}
_NOT_MARKS = {"a1", "a2", "cm", "base", *(name for names in _VARIANT_COLUMNS.values() for name in names)}
MAP_COLUMNS = {
    "chromosome": _VARIANT_COLUMNS["chromosome"],
    "position": (*_VARIANT_COLUMNS["position"], "positionbp", "pposition"),
    "cM": ("cm", "mapcm", "geneticmapcm", "gposition"),
}


def read_bed(path: str | Path) -> Track:
    """BED counts from 0 and leaves out the end; a `Track` counts from 1 and includes it."""
    path = Path(path)
    with reading(path):
        with open_text(path) as text:
            lines = {
                number: fields[:3]
                for number, fields in enumerate(map(_bed_fields, text), start=1)
                if fields and not fields[0].startswith(("#", "track", "browser"))
            }
        if short := next((number for number, fields in lines.items() if len(fields) < 3), None):
            raise Refusal(f"line {short} lacks a chromosome, a start and an end, parted by tabs or spaces.")
        rows = pd.DataFrame.from_dict(lines, orient="index", columns=["chromosome", "start", "end"], dtype=str)
        rows = rows[~rows["start"].str.lower().isin(["start", "chromstart"])]
        if rows.empty:
            raise Refusal("the file holds no intervals.")
        start, end = (numbers(rows[side], f"the {side}", whole=True) for side in ("start", "end"))
        if (wrong := ~((start >= 0) & (end >= start) & (end < 2**31))).any():
            raise Refusal(f"line {wrong.idxmax()} does not have 0 ≤ start ≤ end.")
        chromosome = chromosome_names(rows["chromosome"])
        intervals = pd.DataFrame({"chromosome": chromosome, "start": start.astype(int) + 1, "end": end.astype(int)})
    return Track(stem(path), intervals)


def read_tracks(path: str | Path, statistics: Callable[[], SummaryStatistics] | None = None) -> list[Track]:
    """A BED file, or a track for each column of 0 and 1 in PolyFun's .annot or PAINTOR's .annotations."""
    if ".annot" in (path := Path(path)).suffixes:
        return _placed_marks(path)
    if path.suffix != ".annotations":
        return [read_bed(path)]
    if statistics is None:
        raise Refusal(f"{path}: PAINTOR's annotations follow the rows of one locus. Give BED files instead.")
    listed = statistics()
    with reading(path):
        layout = find_layout(path, len, lines=1)
        if len(rows := layout.rows()) != listed.rows:
            raise Refusal(f"it has {len(rows):,} rows, but the statistics have {listed.rows:,}.")
        marks = {
            name: numbers(rows[at], name).to_numpy()[listed.variants.index] > 0 for at, name in enumerate(layout.fields)
        }
    sites = listed.variants[["chromosome"]].assign(start=listed.variants["position"], end=listed.variants["position"])
    return [Track(name, sites[marked]) for name, marked in marks.items() if marked.any()]


def _placed_marks(path: Path) -> list[Track]:
    with reading(path):
        table = open_table(path)
        place = _columns_of(table.fields, {name: _VARIANT_COLUMNS[name] for name in ("chromosome", "position")})
        if len(place) < 2:
            raise Refusal("a table of annotations needs the columns CHR and BP.")
        marked = {
            at: list[pd.DataFrame]() for at, name in enumerate(table.fields) if column_key(name) not in _NOT_MARKS
        }
        for rows in table.chunks(None, None):
            position = positions(rows[place["position"]])
            sites = pd.DataFrame({"chromosome": chromosome_names(rows[place["chromosome"]]), "start": position})
            for at in list(marked):
                if (values := words(rows[at])).str.fullmatch(r"([01]([.,]0*)?)?").all():
                    marked[at].append(sites[values.str.startswith("1") & position.notna()].astype({"start": np.int64}))
                else:
                    del marked[at]
        tables = {table.fields[at]: pd.concat(parts) for at, parts in marked.items()}
        if not (tracks := [Track(name, one.assign(end=one["start"])) for name, one in tables.items() if len(one)]):
            raise Refusal("it has no column of 0 and 1 that marks a variant.")
    return tracks


def _bed_fields(line: str) -> list[str]:
    return split(line, "\t" if line.strip().count("\t") >= 2 else SPACES) if line.strip(" \t\n") else []


def read_weights(path: str | Path) -> GivenWeights:
    """A table with a `weight` column, and variant ids or positions."""
    return GivenWeights(Path(path).name, _read_values(Path(path), WEIGHTS, np.finfo(float).max))


def read_pips(path: str | Path, locus: Locus) -> pd.Series[float]:
    """Another program's PIPs, by the ids of the locus's variants. It has none for those that the file lacks."""
    table = _read_values(Path(path), PIPS, 1)
    matched = match(locus.variants, table)
    if not matched.found.any():
        raise Refusal(f"{path}: none of its variants, by id or by position, is in {locus.trait.label}.")
    return pd.Series(table["value"].to_numpy()[matched.row], index=locus.ids, name=Path(path).name)[matched.found]


def read_genetic_map(path: str | Path) -> pd.DataFrame:
    """Chromosome, position and cM, from the maps of HapMap, SHAPEIT and Eagle, or PLINK's headerless .map."""
    path = Path(path)
    with reading(path):
        layout = find_layout(
            path, lambda fields: len(_columns_of(fields, MAP_COLUMNS)) + (len(fields) == 4) / 2, lines=20
        )
        columns = _columns_of(layout.fields, MAP_COLUMNS)
        if not columns and len(layout.fields) == 4:
            layout, columns = replace(layout, has_header=False), {"chromosome": 0, "cM": 2, "position": 3}
        if len(columns) < 3:
            raise Refusal("a recombination map needs columns of chromosome, position and cM.")
        rows = layout.rows()
        table = (
            pd.DataFrame(
                {
                    "chromosome": chromosome_names(rows[columns["chromosome"]]),
                    "position": positions(rows[columns["position"]]),
                    "cM": numbers(rows[columns["cM"]], "cM"),
                }
            )
            .dropna()
            .sort_values(["chromosome", "position", "cM"])
        )
        refuse_any(
            rows.loc[table.index, columns["cM"]], "cM", (table.groupby("chromosome")["cM"].diff() < 0).to_numpy()
        )
        if table.empty:
            raise Refusal("it has no row with both a position and cM.")
    return table.astype({"position": np.int64})


def _columns_of(fields: list[str], wanted: Mapping[str, tuple[str, ...]]) -> dict[str, int]:
    keys = [column_key(field) for field in fields]
    found = {meaning: [keys.index(name) for name in names if name in keys] for meaning, names in wanted.items()}
    return {meaning: places[0] for meaning, places in found.items() if places}


def _read_values(path: Path, names: tuple[str, ...], largest: float) -> pd.DataFrame:
    """A variant table with one more column, `value`."""
    wanted, what = _VARIANT_COLUMNS | {"value": names}, names[0]
    with reading(path):
        layout = find_layout(path, lambda fields: len(_columns_of(fields, wanted)))
        columns = _columns_of(layout.fields, wanted)
        placed = {"chromosome", "position"} <= columns.keys()
        if "value" not in columns or not (placed or "id" in columns):
            raise Refusal(f"it needs a column named {what}, and one named variant_id or both chromosome and position.")
        rows = layout.rows()
        value = numbers(rows[columns["value"]], f"the {what}")
        if (wrong := (value < 0) | (value > largest)).any():
            raise Refusal(f"line {wrong.idxmax()} has a {what} of {value[wrong].iloc[0]:g}, which cannot be right.")
        if not (value > 0).any():
            raise Refusal(f"no {what} is above 0.")
        known = {"id": words(rows[columns["id"]])} if "id" in columns else {}
        if placed:
            known["chromosome"] = chromosome_names(rows[columns["chromosome"]])
        position = positions(rows[columns["position"]]) if placed else np.nan
        return variant_table({**known, "position": position}, rows.index).assign(value=value).dropna(subset="value")
