"""Find the same variant in two tables, and which way round its alleles are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from locuslens.core.arrays import Floats, Indices, Mask

_COMPLEMENT = {"A": "T", "C": "G", "G": "C", "T": "A"}
_CLEAR_STRAND = 0.98
_FREQUENCY_SLACK = 0.2
_TELLING_MAF = 0.4


@dataclass(frozen=True)
class Match:
    """For each of our variants, its row in the other table."""

    row: Indices
    """−1 where there is none."""
    sign: Floats
    """+1 where both tables count the same allele, −1 where they differ, and 0 where that is unknown."""
    by_id: bool
    has_alleles: bool

    @property
    def found(self) -> Mask:
        return self.row >= 0


def match(ours: pd.DataFrame, theirs: pd.DataFrame) -> Match:
    """Join by position and alleles or, where that finds few (another build, or no positions), by id and alleles."""
    placed = all((table["chromosome"] != "").any() for table in (ours, theirs))
    by_position = _match_on(["chromosome", "position"], ours, theirs) if placed else None
    if by_position and 2 * by_position.found.sum() > min(len(ours), len(theirs)):
        return by_position
    by_id = _match_on(["id"], ours, theirs)
    return by_position if by_position and by_position.found.sum() >= by_id.found.sum() else by_id


def _match_on(key: list[str], ours: pd.DataFrame, theirs: pd.DataFrame) -> Match:
    pairs = _side(ours, key).merge(_side(theirs, key), on=key, suffixes=("", "_theirs"))
    has_alleles = all((table["effect_allele"] != "").any() for table in (ours, theirs))
    if has_alleles:
        pairs = _orient(pairs)
    else:  # only an id can tell two variants at one position apart
        pairs = pairs.assign(sign=1.0, cost=(pairs["name"] != pairs["name_theirs"]).astype(float))
    best = pairs.sort_values("cost", kind="stable").drop_duplicates("row").drop_duplicates("row_theirs")
    row, sign = np.full(len(ours), -1), np.zeros(len(ours))
    row[best["row"]], sign[best["row"]] = best["row_theirs"], best["sign"]
    return Match(row, sign, key == ["id"], has_alleles)


def _side(table: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    columns = table[[*key, "effect_allele", "other_allele", "frequency"]]
    return columns.assign(row=np.arange(len(table)), name=table["id"])


def _orient(pairs: pd.DataFrame) -> pd.DataFrame:
    """Keep the pairs whose alleles agree, each with its sign and a cost that ranks rival pairs."""
    effect, other = pairs["effect_allele"], pairs["other_allele"]
    forward = _allele_sign(effect, other, pairs)
    reverse = _allele_sign(effect.map(_COMPLEMENT), other.map(_COMPLEMENT), pairs)
    palindromic = (forward != 0) & (reverse != 0)
    indel = (effect.str.len() != other.str.len()).to_numpy() & (other != "").to_numpy()
    plain = ((forward != 0) != (reverse != 0)) & ~indel
    sign = np.where(forward != 0, forward, reverse)

    reversed_share = (reverse[plain] != 0).mean() if plain.any() else 0.0
    strand_is_clear = max(reversed_share, 1 - reversed_share) >= _CLEAR_STRAND
    if reversed_share > 0.5:
        sign = np.where(palindromic, reverse, sign)

    ours, theirs = pairs["frequency"].to_numpy(), pairs["frequency_theirs"].to_numpy()
    gap = np.abs(ours - np.where(sign > 0, theirs, 1 - theirs))
    # Frequencies only get a say where they agree on the unambiguous variants: some files put the MAF in that column.
    if plain.any() and (gap[plain] < _FREQUENCY_SLACK).mean() < 0.9:
        gap = np.full(len(pairs), np.nan)
    telling = (np.minimum(ours, 1 - ours) < _TELLING_MAF) & (np.minimum(theirs, 1 - theirs) < _TELLING_MAF)
    telling &= np.isfinite(gap)
    contradicted = telling & ((ours < 0.5) != (np.where(sign > 0, theirs, 1 - theirs) < 0.5))
    compatible = sign != 0
    if strand_is_clear:
        sign = np.where((palindromic | indel) & contradicted, 0, sign)
    else:
        sign = np.where(palindromic, telling * np.where(contradicted, -sign, sign), sign * ~(indel & contradicted))

    # One allele of an indel, such as TC, is a deletion's reference as much as an insertion's alternative.
    their_indel = pairs["effect_allele_theirs"].str.len() != pairs["other_allele_theirs"].str.len()
    half_named = ((other == "") & their_indel & (pairs["other_allele_theirs"] != "")).to_numpy()
    sign = np.where(half_named & (contradicted | ~telling), 0, sign)

    # TG>T and T>TG read alike but for their order, so the frequency decides, and failing that the order.
    cost = 2 * (forward == 0) + np.nan_to_num(gap) + 0.05 * (forward < 0)
    return pairs.assign(sign=sign, cost=cost).iloc[np.flatnonzero(compatible)]


def _allele_sign(effect: "pd.Series[str]", other: "pd.Series[str]", pairs: pd.DataFrame) -> Floats:
    """A table that names only the effect allele agrees with any other allele."""

    def agree(a: "pd.Series[str]", b: "pd.Series[str]") -> Mask:
        return ((a == b) | ((a == "") & b.notna()) | ((b == "") & a.notna())).to_numpy(dtype=bool)

    their_effect, their_other = pairs["effect_allele_theirs"], pairs["other_allele_theirs"]
    same = (effect == their_effect).to_numpy(dtype=bool) & agree(other, their_other)
    swapped = agree(effect, their_other) & agree(other, their_effect)
    return np.where(same, 1.0, np.where(swapped, -1.0, 0.0))
