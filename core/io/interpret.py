"""From columns of text, each named by its meaning, to the variant table."""

from collections.abc import Collection
from functools import partial

import numpy as np
import pandas as pd
import pyarrow
import pyarrow.compute

from locuslens.core.data.arrays import Floats, rounding
from locuslens.core.data.findings import Refusal
from locuslens.core.data.locus import variant_table
from locuslens.core.data.statistics import log10p_from_z, z_from_log10p
from locuslens.core.io.cells import chromosome_names, numbers, positions, refuse_any, words
from locuslens.core.io.consistency import at_a_floor, holds_odds_ratios

_LOCATOR = (
    r"^(?:CHR)?(?P<chromosome>\d{1,2}|[XY]|MT?)[:_](?P<position>\d+)(?:[:_](?P<ref>[ACGT]+)[:_/](?P<alt>[ACGT]+))?"
)
_INTERVAL_Z = 1.959964
_WHOLE_NUMBERS = ("n", "cases", "controls")
_RANGES: dict[str, tuple[float, float]] = {
    "p": (0, 1),
    "log10p": (0, np.inf),
    "correlation": (-1, 1),
    "frequency": (0, 1),
    "maf": (0, 1),
    "odds_ratio": (0, np.inf),
    "allele_count": (0, np.inf),
    "allele_number": (0, np.inf),
}
_RANGES |= dict.fromkeys((*_WHOLE_NUMBERS, "se"), (0, np.inf)) | dict.fromkeys(
    ("beta", "z", "ci_lower", "ci_upper", "p_mantissa", "p_exponent"), (-np.inf, np.inf)
)


def place(text: pd.DataFrame, titles: dict[str, str]) -> tuple[pd.Series[str], pd.Series[float]]:
    """Each row's chromosome (as a category) and position: from their own columns, or failing those from its id."""
    codes, written = _word(text, "chromosome", tidy=False).factorize()
    names = words(pd.Series(written, dtype=str))
    names = chromosome_names(names.where(names.str.match(r"\w"), ""))  # one published file has #CHR in every row
    chromosome = pd.Series(pd.Categorical(names).take(codes), index=text.index)
    position = positions(_word(text, "position", tidy=False), titles.get("position", "the position"))
    if "locator" in text and (lacking := (chromosome == "") | position.isna()).any():
        located = _located(text[lacking]).reindex(text.index, fill_value="")
        chromosome = (
            chromosome.astype(str).where(chromosome != "", chromosome_names(located["chromosome"])).astype("category")
        )
        position = position.fillna(numbers(located["position"], "the position", whole=True).where(lambda p: p < 2**31))
    return chromosome, position if position.min() > 0 else position.where(position > 0)


def telling(meanings: Collection[str]) -> Collection[str]:
    """The fewest of these columns from which `place` and `strength` can work."""
    enough = next((pick for pick in ({"log10p"}, {"p"}, {"z"}, {"beta", "se"}) if pick <= set(meanings)), meanings)
    return {"chromosome", "position", "locator", "test", *enough}.intersection(meanings)


def strength(text: pd.DataFrame, titles: dict[str, str], weakest: float = 1e-3) -> pd.Series[float]:
    """Roughly |z|, from the one column that gives it fastest. Past the `weakest` p it is 0, but for the best row."""
    if "log10p" in text or "p" in text:
        values, logged = _checked(text, "log10p" if "log10p" in text else "p", titles).to_numpy(), "log10p" in text
        order, enough = (values, -np.log10(weakest)) if logged else (-values, -weakest)
        z, strong = np.zeros(len(text)), np.flatnonzero(order >= np.fmin(enough, np.fmax.reduce(order, initial=-1)))
        z[strong] = z_from_log10p(values[strong] if logged else -np.log10(values[strong].clip(1e-320)))
        return pd.Series(z, index=text.index, copy=False)
    if "z" in text:
        return _checked(text, "z", titles).abs().fillna(0)
    if "beta" in text and "se" in text:
        return (_checked(text, "beta", titles) / _checked(text, "se", titles).where(lambda se: se > 0)).abs().fillna(0)
    return interpret(text, titles)["z"].abs().fillna(0)


def alleles(text: pd.DataFrame) -> tuple[pd.Series[str], pd.Series[str]]:
    """The effect allele and the other. One that has no column of its own comes from REF and ALT, or from the id."""
    located = _located(text)
    ref, alt = (_word(text, allele).str.upper() if allele in text else located[allele] for allele in ("ref", "alt"))
    effect, other = (_word(text, allele).str.upper() for allele in ("effect_allele", "other_allele"))
    if "effect_allele" not in text:
        effect = alt.where((alt != other) & (alt != ""), ref) if "other_allele" in text else alt
    if "other_allele" not in text:
        other = ref.where((ref != effect) & (ref != ""), alt.where(alt != effect, ""))
    return effect, other


def interpret(text: pd.DataFrame, titles: dict[str, str]) -> pd.DataFrame:
    word = partial(_word, text)
    number = pd.DataFrame({meaning: _checked(text, meaning, titles) for meaning in _RANGES}, index=text.index)
    chromosome, position = place(text, titles)
    effect, other = alleles(text)

    for name in ("frequency", "maf"):  # some files write 0 for unknown
        number[name] = number[name].where(number[name] % 1 > 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        log10p = number["log10p"].fillna(_log10p(number["p"], word("p")))
        log10p = log10p.fillna(-number["p_exponent"] - np.log10(number["p_mantissa"]))
        if is_mistitled := holds_odds_ratios(number, log10p, titles.get("beta", "beta")):
            number = number.assign(odds_ratio=number["beta"], beta=np.nan)
        beta = number["beta"].fillna(pd.Series(np.log(number["odds_ratio"])))
        low, high = number["ci_lower"], number["ci_upper"]
        width = (high - low).where(number["odds_ratio"].isna(), pd.Series(np.log(high / low))).where(beta.notna())
        se = number["se"].fillna(width / (2 * _INTERVAL_Z)).where(lambda se: se > 0)
        signed_z = (beta / se).fillna(number["z"])
        log10p = log10p.mask(at_a_floor(log10p, signed_z))
        size = pd.Series(z_from_log10p(log10p.to_numpy()), index=text.index)
        finer = number["z"].abs().fillna(size) * np.sign(beta)
        slack = _slack(number, finer.to_numpy())
        matters = (finer.abs() * slack / se).max() > 1  # as a change in a log Bayes factor
        is_finer = matters & ((beta - finer * se).abs() < slack)
        z = signed_z.mask(is_finer, finer).fillna(size * np.sign(beta.fillna(number["correlation"]).fillna(1)))
        if (underflowed := (number["p"] == 0) & z.isna()).any():
            raise Refusal(
                f"line {text.index[underflowed][0]} has a p of 0, and nothing else gives the strength of what must be "
                "a top variant. Add a column of standard errors, z or −log10 p."
            )
        se = se.fillna((beta / z).where(beta != 0)).replace(np.inf, np.nan)
    # The eQTL Catalogue's ac and an, which some of its releases have the wrong way round.
    called = number["allele_number"].fillna(2 * number["n"])
    fewer, every = (pick(number["allele_count"], called) for pick in (np.minimum, np.maximum))
    number = number.fillna({"frequency": pd.Series(fewer / every.clip(1)), "n": pd.Series(every / 2)})
    if "controls" in text and number["controls"].fillna(0).max() == 0:  # REGENIE counts everyone as a case then
        number = number.assign(n=number["n"].fillna(number["cases"]), cases=np.nan)
    people = number["cases"] + number["controls"]
    table = variant_table(
        {
            "id": word("id").where(word("id") != "", word("locator")),
            "chromosome": chromosome.astype(str),
            "position": position,
            "effect_allele": effect.replace("0", ""),
            "other_allele": other.replace("0", ""),
            "beta": beta,
            "se": se,
            "z": z,
            "log10p": log10p.fillna(pd.Series(log10p_from_z(z.to_numpy()), index=text.index)),
            "frequency": number["frequency"],
            "maf": 0.5 - (number["frequency"].fillna(number["maf"]) - 0.5).abs(),
            "n": number["n"].fillna(people).where(lambda n: n > 2),
        }
    )
    return table.assign(
        case_fraction=(number["cases"] / people.fillna(table["n"])).where(lambda share: share % 1 > 0),
        has_odds=number["odds_ratio"].notna(),
        is_mistitled=is_mistitled,
        has_p=log10p.notna(),
        signed=signed_z.notna() | number["correlation"].notna(),
    )


def _slack(number: pd.DataFrame, z: Floats) -> Floats:
    """How far rounding may have moved beta from z × se. Three decimals are enough to reorder a large study's hits."""

    def of(name: str, *, logged: bool = False) -> Floats:
        values = number[name].to_numpy()
        return np.where(np.isnan(values), 0, rounding(values) / (values if logged else 1))

    logged = bool(number["odds_ratio"].notna().any())
    of_interval = (of("ci_lower", logged=logged) + of("ci_upper", logged=logged)) / (2 * _INTERVAL_Z)
    of_se = np.where(number["se"].notna(), of("se"), of_interval)
    slack: Floats = np.where(number["beta"].notna(), of("beta"), of("odds_ratio", logged=True)) + np.abs(z) * of_se
    return slack


def _checked(text: pd.DataFrame, meaning: str, titles: dict[str, str]) -> pd.Series[float]:
    if meaning not in text:
        return pd.Series(np.nan, index=text.index)
    title = titles.get(meaning, meaning)
    column = numbers(text[meaning], title, whole=meaning in _WHOLE_NUMBERS)
    values, (low, high) = column.to_numpy(), _RANGES[meaning]
    refuse_any(text[meaning], title, (values < low) | (values > high))
    return column.mask(np.isinf(values)) if np.isinf(values).any() else column


def _log10p(p: pd.Series[float], text: pd.Series[str]) -> pd.Series[float]:
    """Below 1e-300 a float loses the value, so it is taken from the text. A plain 0 says nothing."""
    log10p = pd.Series(0.0 - np.log10(p))
    parts = text[p < 1e-300].str.extract(r"^([\d.,]+)[eE](-\d+)$").fillna("").astype(str)
    log10p[p < 1e-300] = -np.log10(numbers(parts[0], "p")) - numbers(parts[1], "p")
    return log10p.where(np.isfinite(log10p))


def _word(text: pd.DataFrame, meaning: str, *, tidy: bool = True) -> pd.Series[str]:
    if meaning not in text:
        return pd.Series("", index=text.index, dtype=str)
    return words(text[meaning]) if tidy else text[meaning]


def _located(text: pd.DataFrame) -> pd.DataFrame:
    """What the ids spell out. Arrow's regular expressions are many times faster than those of pandas."""
    parts = pyarrow.compute.extract_regex(pyarrow.array(_word(text, "locator").str.upper()), _LOCATOR)
    columns = {field.name: pyarrow.compute.struct_field(parts, field.name).fill_null("") for field in parts.type}
    located: pd.DataFrame = pyarrow.table(columns).to_pandas().set_axis(text.index)
    return located
