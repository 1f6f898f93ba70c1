"""Find the same variant in two tables, and which way round its alleles are."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from locuslens.core.arrays import Floats, Indices, Mask

_USUAL_ALLELES = pd.Series(["", "A", "C", "G", "T"])
_UNNAMED, _NO_ALLELE = 0, -1
_COMPLEMENT = (_NO_ALLELE, 4, 3, 2, 1)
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
    # As numbers, since comparing text costs more than all the rest of a fit.
    columns = [pairs[f"{name}_allele{side}"] for side in ("", "_theirs") for name in ("effect", "other")]
    codes, names = pd.concat([_USUAL_ALLELES, *columns]).factorize()
    effect, other, *their_alleles = codes[len(_USUAL_ALLELES) :].reshape(4, -1)
    length, complement = names.str.len().to_numpy(), np.append(_COMPLEMENT, np.full(len(names), _NO_ALLELE))
    forward = _allele_sign(effect, other, *their_alleles)
    reverse = _allele_sign(complement[effect], complement[other], *their_alleles)
    palindromic = (forward != 0) & (reverse != 0)
    indel = (length[effect] != length[other]) & (other != _UNNAMED)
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
    their_indel = (length[their_alleles[0]] != length[their_alleles[1]]) & (their_alleles[1] != _UNNAMED)
    half_named = (other == _UNNAMED) & their_indel
    sign = np.where(half_named & (contradicted | ~telling), 0, sign)

    # TG>T and T>TG read alike but for their order, so the frequency decides, and failing that the order.
    cost = 2 * (forward == 0) + np.nan_to_num(gap) + 0.05 * (forward < 0)
    return pairs.assign(sign=sign, cost=cost).iloc[np.flatnonzero(compatible)]


def _allele_sign(effect: Indices, other: Indices, their_effect: Indices, their_other: Indices) -> Floats:
    """A table that names only the effect allele agrees with any other allele."""

    def agree(ours: Indices, theirs: Indices) -> Mask:
        fits: Mask = (ours == theirs) | (ours == _UNNAMED) | ((theirs == _UNNAMED) & (ours != _NO_ALLELE))
        return fits

    same = (effect == their_effect) & agree(other, their_other)
    swapped = agree(effect, their_other) & agree(other, their_effect)
    return np.where(same, 1.0, np.where(swapped, -1.0, 0.0))
