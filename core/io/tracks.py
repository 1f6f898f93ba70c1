"""What is known of variants beforehand: BED intervals, and columns of weights."""

from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.findings import Refusal
from locuslens.core.harmonise import match
from locuslens.core.io.table import SPACES, column_key, find_layout, numbers, open_text, reading, split, words
from locuslens.core.locus import Locus, variant_table
from locuslens.core.priors.annotations import GivenWeights, Track
from locuslens.core.region import chromosome_name

_WEIGHTS = ("weight", "weights", "priorweight", "prior", "snpvar", "ems", "score")
_PIPS = ("pip", "prob", "posteriorprob", "causalpostprob", "snppp", "variableprob")
_VARIANT_COLUMNS = {
    "id": ("variantid", "rsid", "snp", "id", "variant", "snpid"),
    "chromosome": ("chromosome", "chrom", "chr"),
    "position": ("basepairlocation", "position", "pos", "bp"),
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
        chromosome = rows["chromosome"].map({name: chromosome_name(name) for name in rows["chromosome"].unique()})
        intervals = pd.DataFrame({"chromosome": chromosome, "start": start.astype(int) + 1, "end": end.astype(int)})
    return Track(path.name.removesuffix(".gz").rsplit(".", 1)[0], intervals)


def _bed_fields(line: str) -> list[str]:
    return split(line, "\t" if line.strip().count("\t") >= 2 else SPACES) if line.strip(" \t\n") else []


def read_weights(path: str | Path) -> GivenWeights:
    """A table with a `weight` column, and variant ids or positions."""
    return GivenWeights(Path(path).name, _read_values(Path(path), _WEIGHTS, np.finfo(float).max))


def read_pips(path: str | Path, locus: Locus) -> "pd.Series[float]":
    """Another program's PIPs, by the ids of the locus's variants. It has none for those that the file lacks."""
    table = _read_values(Path(path), _PIPS, 1)
    matched = match(locus.variants, table)
    if not matched.found.any():
        raise Refusal(f"{path}: none of its variants, by id or by position, is in {locus.trait.label}.")
    return pd.Series(table["value"].to_numpy()[matched.row], index=locus.ids, name=Path(path).name)[matched.found]


def _read_values(path: Path, names: tuple[str, ...], largest: float) -> pd.DataFrame:
    """A variant table with one more column, `value`."""

    def columns_of(fields: list[str]) -> dict[str, int]:
        keys = [column_key(field) for field in fields]
        found = {meaning: [keys.index(n) for n in known if n in keys] for meaning, known in wanted.items()}
        return {meaning: places[0] for meaning, places in found.items() if places}

    wanted, what = _VARIANT_COLUMNS | {"value": names}, names[0]
    with reading(path):
        layout = find_layout(path, lambda fields: len(columns_of(fields)))
        columns = columns_of(layout.fields)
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
            known["chromosome"] = rows[columns["chromosome"]].map(chromosome_name)
        position = numbers(rows[columns["position"]], "the position", whole=True) if placed else np.nan
        return variant_table({**known, "position": position}, rows.index).assign(value=value).dropna(subset="value")
