"""What a coding variant does to the protein. Either allele may be the reference one: the sequence says which."""

from functools import cache
from itertools import product

from locuslens.core.data.genes import Change, Transcript

_CODE = dict(
    zip(
        map("".join, product("TCAG", repeat=3)),
        "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG",
        strict=True,
    )
)
_COMPLEMENT = str.maketrans("ACGT", "TGCA")
_LOOK_AHEAD = 150
"""Bases past an indel, within which its first changed amino acid is sought."""


def reverse_complement(bases: str) -> str:
    return bases.translate(_COMPLEMENT)[::-1]


def translate(bases: str) -> str:
    return "".join(_CODE.get(bases[at : at + 3], "X") for at in range(0, len(bases) - 2, 3))


def is_spelled(*alleles: str) -> bool:
    """Whether these are bases, and not blanks or symbols such as I and D."""
    return all(allele and not allele.strip("ACGT") for allele in alleles)


def trimmed(first: str, second: str) -> tuple[int, str, str]:
    """How many bases two alleles start with in common, and what is left of each without their common ends."""
    skipped = _same_start(first, second)
    first, second = first[skipped:], second[skipped:]
    tail = _same_start(first[::-1], second[::-1])
    return skipped, first[: len(first) - tail], second[: len(second) - tail]


@cache
def chance_of_altering(place: int, first: str, second: str) -> float:
    """That swapping these bases at this place of a codon, from 0, changes its amino acid. Every codon counts alike."""
    swaps = [(first, second)] if is_spelled(first, second) else [(a, b) for a in "ACGT" for b in "ACGT" if a != b]
    pairs = [
        (_CODE[codon], _CODE[codon[:place] + new + codon[place + 1 :]])
        for old, new in swaps
        for codon in _CODE
        if codon[place] == old
    ]
    changed = [before != after for before, after in pairs if "*" not in (before, after)]
    return sum(changed) / len(changed)


def change_in(
    gene: str, transcript: Transcript, sequence: str, position: int, alleles: tuple[str, str]
) -> Change | None:
    """None if the sequence has neither allele, or one of them runs past the end of its exon."""
    skipped, *parts = trimmed(*alleles)
    sites, longest = transcript.coding_positions, max(map(len, parts))
    along = int(sites.searchsorted(position + skipped))
    if not longest or along + longest > len(sites) or sites[along + longest - 1] != position + skipped + longest - 1:
        return None
    changes = []
    # An indel has two readings where the longer allele fits: a deletion, or a duplication of the same bases.
    for old, new, allele in ((parts[0], parts[1], alleles[1]), (parts[1], parts[0], alleles[0])):
        start = along if transcript.is_forward else len(sites) - along - len(old)
        old, new = (bases if transcript.is_forward else reverse_complement(bases) for bases in (old, new))
        if sequence.startswith(old, start):
            changes.append(_replaced(gene, sequence, start, old, new, allele))
    if len(changes) < 2:
        return changes[0] if changes else None
    earlier = min(changes, key=lambda change: change.codon or 0)
    label = f"{earlier.protein_change}".removesuffix("ins").removesuffix("del")
    return Change(gene, earlier.consequence, earlier.codon, label if label.endswith("fs") else f"{label}del/dup")


def _replaced(gene: str, sequence: str, start: int, old: str, new: str, allele: str) -> Change:
    first, end = start - start % 3, start + len(old)
    before, after = (
        translate(sequence[first:start] + bases + sequence[end : end + _LOOK_AHEAD]) for bases in (old, new)
    )
    same = _same_start(before, after)
    if before == after and len(old) == len(new):
        codon = first // 3 + 1
        return Change(gene, "synonymous", codon, f"{before[0]}{codon}{before[0]}")
    same = min(same, len(before) - 1)
    codon, was = first // 3 + same + 1, before[same]
    if (len(new) - len(old)) % 3:
        return Change(gene, "frameshift", codon, f"{was}{codon}fs", allele)
    if len(old) != len(new):
        return Change(gene, "inframe_indel", codon, f"{was}{codon}{'del' * bool(old)}{'ins' * bool(new)}", allele)
    last = max(at for at in range(len(before)) if before[at] != after[at])
    was, now = before[same : last + 1], after[same : last + 1]
    kind = "stop_gained" if "*" in now else "stop_lost" if "*" in was else "start_lost" if codon == 1 else "missense"
    return Change(gene, kind, codon, f"{was}{codon}{now}", allele)


def _same_start(first: str, second: str) -> int:
    """How many letters they start with in common."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(first), len(second)))
