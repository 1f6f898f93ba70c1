"""Summary statistics, from a file to the variant table."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from locuslens.core.findings import Finding, Refusal, count, some
from locuslens.core.io import formats
from locuslens.core.io.consistency import reconciled
from locuslens.core.io.containers import open_table
from locuslens.core.io.metadata import read_metadata
from locuslens.core.io.table import numbers, reading, words
from locuslens.core.locus import Trait, variant_table
from locuslens.core.region import Build, Region, build_named_in, chromosome_name
from locuslens.core.statistics import log10p_from_z, z_from_log10p

_LOCATOR = r"^(?:chr)?(\d{1,2}|[XY]|MT?)[:_](\d+)(?:[:_]([ACGT]+)[:_/]([ACGT]+))?"
CHOOSE_A_REGION = "Choose a stretch with --region, such as 22:39500000-39900000."
_INTERVAL_Z = 1.959964
_IDENTITY = ["chromosome", "position", "effect_allele", "other_allele"]
_WHOLE_NUMBERS = ("position", "n", "cases", "controls")
_RANGES: dict[str, tuple[float, float]] = {
    "p": (0, 1),
    "log10p": (0, np.inf),
    "frequency": (0, 1),
    "maf": (0, 1),
    "odds_ratio": (0, np.inf),
}
_RANGES |= dict.fromkeys((*_WHOLE_NUMBERS, "se"), (0, np.inf)) | dict.fromkeys(
    ("beta", "z", "ci_lower", "ci_upper", "p_mantissa", "p_exponent"), (-np.inf, np.inf)
)


@dataclass(frozen=True)
class SummaryStatistics:
    variants: pd.DataFrame
    """The usable rows. The index counts the trait's rows in the file, so an unlabelled LD matrix can follow it."""
    rows: int
    trait: Trait
    build: Build | None
    findings: tuple[Finding, ...]


def read_sumstats(
    path: str | Path,
    *,
    region: Region | None = None,
    gene: str | None = None,
    cohort: str | None = None,
    columns: Mapping[str, str] | None = None,
    most: float = np.inf,
) -> SummaryStatistics:
    """`columns` maps a meaning in `formats.COLUMNS` to the file's name for it, where the header does not tell.

    Reading stops, with a refusal, as soon as more than `most` rows are wanted.
    """
    path = Path(path)
    metadata = read_metadata(path)
    with reading(path):
        source = open_table(path)
        places = formats.understand(source.fields, cohort, columns or {})
        titles = {meaning: source.fields[at] for meaning, at in places.items()}
        constants = formats.counts_in_header(source.fields)
        parts, rows, genes = [], 0, dict[str, None]()
        for chunk in source.chunks():
            text = pd.DataFrame({meaning: chunk[at] for meaning, at in places.items()})
            if "test" in text:  # the other rows are covariates
                text = text[words(text["test"]).str.upper().str.match("ADD|$")]
            if "gene" in text:
                genes |= dict.fromkeys(words(text["gene"]).unique())
                text = text[words(text["gene"]) == gene] if gene else text
            row_numbers = pd.Series(range(rows, rows := rows + len(text)), index=text.index)
            text = text if region is None else text[_might_lie_in(text, region)]
            part = _interpret(text, titles, constants).set_axis(pd.Index(row_numbers[text.index]))
            parts.append(part if region is None else _within(part, region))
            if sum(map(len, parts)) > most:
                break
        genes.pop("", None)
        if genes and (gene not in genes if gene else len(genes) > 1):
            raise Refusal(f"it holds {count(len(genes), 'gene')} ({some(list(genes))}). Choose one with --gene.")
        table = pd.concat(parts)
        if len(table) > most:
            raise Refusal(f"a locus holds at most {most:,} variants, and it has more. {CHOOSE_A_REGION}")
        if table.empty:
            raise Refusal(f"no variants lie in {region}." if region and rows else "there are no rows under the header.")
        variants, findings = _usable(table, path.name)
        variants, repairs = reconciled(variants.fillna({"n": metadata.n or np.nan}), path.name)

    cases = (table["cases"] / table["n"]).dropna()
    is_binary = metadata.is_binary or len(cases) or table["has_odds"].any()
    trait = Trait(
        name=cohort or path.name.removesuffix(".gz").removesuffix(".bgz").rsplit(".", 1)[0],
        type="binary" if is_binary else "quantitative",
        case_fraction=float(cases.median()) if len(cases) else None,
        gene=gene or next(iter(genes), None),
        signed=bool((table["beta"].notna() | table["signed"]).any()),
    )
    build = metadata.build or build_named_in(table["locator"].iloc[0]) or build_named_in(path.name)
    return SummaryStatistics(variants, rows, trait, build, findings + repairs)


def read_cohort_names(path: str | Path) -> list[str]:
    with reading(Path(path)):
        names = formats.cohorts_in(open_table(Path(path)).fields)
        if len(names) < 2:
            raise Refusal("it does not have columns such as NAME_beta and NAME_se for two cohorts or more.")
    return names


def _interpret(text: pd.DataFrame, titles: dict[str, str], constants: dict[str, float]) -> pd.DataFrame:
    def word(meaning: str) -> "pd.Series[str]":
        return words(text[meaning]) if meaning in text else pd.Series("", index=text.index, dtype=str)

    number = pd.DataFrame({meaning: _checked(text, meaning, titles) for meaning in _RANGES}, index=text.index).fillna(
        constants
    )
    located = word("locator").str.upper().str.replace("CHR", "chr").str.extract(_LOCATOR).fillna("").astype(str)

    chromosome = word("chromosome").where(
        word("chromosome").str.contains(r"(?i)\d|^(?:chr)?(?:X|Y|XY|MT?)$"), located[0]
    )
    position = number["position"].fillna(numbers(located[1], "the position"))
    ref, alt = (word(m).str.upper() if m in text else located[at] for m, at in (("ref", 2), ("alt", 3)))
    effect = word("effect_allele").str.upper() if "effect_allele" in text else alt
    other = word("other_allele").str.upper() if "other_allele" in text else ref.where(effect != ref, alt)

    with np.errstate(divide="ignore", invalid="ignore"):
        beta = number["beta"].fillna(pd.Series(np.log(number["odds_ratio"])))
        log10p = number["log10p"].fillna(_log10p(number["p"], word("p")))
        log10p = log10p.fillna(-number["p_exponent"] - np.log10(number["p_mantissa"]))
        low, high = number["ci_lower"], number["ci_upper"]
        width = (high - low).where(number["odds_ratio"].isna(), pd.Series(np.log(high / low)))
        se = number["se"].fillna(width / (2 * _INTERVAL_Z)).where(lambda se: se > 0)
        signed_z = (beta / se).fillna(number["z"])
        size = pd.Series(z_from_log10p(log10p.to_numpy()), index=text.index)
        z = signed_z.fillna(size * np.sign(beta.fillna(1)))
        if (underflowed := (number["p"] == 0) & z.isna()).any():
            raise Refusal(
                f"line {text.index[underflowed][0]} has a p of 0, and nothing else gives the strength of what must be "
                "a top variant. Add a column of standard errors, z or −log10 p."
            )
        se = se.fillna((beta / z).where(beta != 0)).replace(np.inf, np.nan)
    table = variant_table(
        {
            "id": word("id").where(word("id") != "", word("locator")),
            "chromosome": chromosome.map({name: chromosome_name(name) for name in chromosome.unique()}).astype(str),
            "position": position.where(position > 0),
            "effect_allele": effect.replace("0", ""),
            "other_allele": other.replace("0", ""),
            "beta": beta,
            "se": se,
            "z": z,
            "log10p": log10p.fillna(pd.Series(log10p_from_z(z.to_numpy()), index=text.index)),
            "frequency": number["frequency"],
            "maf": 0.5 - (number["frequency"].fillna(number["maf"]) - 0.5).abs(),
            "n": number["n"].fillna(number["cases"] + number["controls"]).where(lambda n: n > 2),
        }
    )
    return table.assign(
        cases=number["cases"], has_odds=number["odds_ratio"].notna(), signed=signed_z.notna(), locator=word("locator")
    )


def _checked(text: pd.DataFrame, meaning: str, titles: dict[str, str]) -> "pd.Series[float]":
    if meaning not in text:
        return pd.Series(np.nan, index=text.index)
    values = numbers(text[meaning], titles[meaning], whole=meaning in _WHOLE_NUMBERS)
    low, high = _RANGES[meaning]
    wrong = (values < low) | (values > high)
    if meaning == "position":  # a spreadsheet's 3.95E+07 has lost its last digits; R's 1e+05 has not
        wrong |= (values % 1 > 0) | (values > 2**31) | text[meaning].str.contains(r"[.,]\d+E\+")
    if wrong.any():
        line = int(text.index[wrong][0])
        raise Refusal(f"line {line} has {text[meaning][line]!r} for {titles[meaning]}, which cannot be right.")
    return values.where(np.isfinite(values))


def _log10p(p: "pd.Series[float]", text: "pd.Series[str]") -> "pd.Series[float]":
    """Below 1e-300 a float loses the value, so it is taken from the text. A plain 0 says nothing."""
    log10p = pd.Series(0.0 - np.log10(p))
    parts = text[p < 1e-300].str.extract(r"^([\d.,]+)[eE](-\d+)$").fillna("").astype(str)
    log10p[p < 1e-300] = -np.log10(numbers(parts[0], "p")) - numbers(parts[1], "p")
    return log10p.where(np.isfinite(log10p))


def _might_lie_in(text: pd.DataFrame, region: Region) -> "pd.Series[bool]":
    """A quick first cut, so that of a whole genome only the region's rows are interpreted."""
    written = text["position"] if "position" in text else pd.Series("", index=text.index, dtype=str)
    plain = written.str.fullmatch("[0-9]{1,10}")
    return ~plain | written.where(plain, "0").astype("int64[pyarrow]").between(region.start, region.end).astype(bool)


def _within(table: pd.DataFrame, region: Region) -> pd.DataFrame:
    return table[(table["chromosome"] == region.chromosome) & table["position"].between(region.start, region.end)]


def _usable(table: pd.DataFrame, name: str) -> tuple[pd.DataFrame, tuple[Finding, ...]]:
    placed = table["position"].notna() & (table["chromosome"] != "")
    spelled = table["chromosome"] + ":" + table["position"].astype("Int64").astype(str)
    spelled += (":" + table["other_allele"] + ":" + table["effect_allele"]).where(table["other_allele"] != "", "")
    table = table.assign(id=table["id"].where((table["id"] != "") | ~placed, spelled))

    has_statistic = np.isfinite(table["z"])
    if (table["beta"].notna() | table["signed"]).any():
        has_statistic &= table["beta"].notna() | table["signed"]
    usable = has_statistic & (placed if placed.any() else table["id"] != "")
    if not usable.any():
        raise Refusal("no row has both a variant and a usable statistic.")
    findings = []
    if not usable.all():
        lost = tuple(table["id"][~usable])
        message = f"{name}: {count(len(lost), 'row')} without a position or a usable statistic were left out."
        findings.append(Finding("rows_unusable", "note", message, lost))
    table = table[usable]

    identity = _IDENTITY if placed.any() and (table["other_allele"] != "").any() else ["id", *_IDENTITY]
    table = table[~table.duplicated([*identity, "z"])]
    repeated = table.sort_values("n", ascending=False, kind="stable").duplicated(identity).sort_index()
    if repeated.mean() > 0.1:
        raise Refusal(
            f"{count(int(repeated.sum()), 'variant')}, such as {table['id'][repeated].iloc[0]}, come more than once "
            "with different statistics. Keep the rows of one trait and one test."
        )
    if repeated.any():
        message = f"{name}: {count(int(repeated.sum()), 'repeated row')} gave way to the row with the largest sample."
        findings.append(Finding("rows_repeated", "note", message, tuple(table["id"][repeated])))
    table = table[~repeated]

    # One rsID can name several variants, and each needs a name of its own.
    copy = table.groupby("id").cumcount()
    table = table.assign(id=table["id"].where(copy == 0, table["id"] + "#" + (copy + 1).astype(str)))
    if not placed.any():
        table = table.assign(chromosome="", position=table.index + 1)
    return table.drop(columns=["cases", "has_odds", "signed", "locator"]).astype({"position": np.int64}), tuple(
        findings
    )
