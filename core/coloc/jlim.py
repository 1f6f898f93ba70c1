"""JLIM (Chun et al. 2017, as in version 2.5): does the second trait peak inside the LD block of the first's lead?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import scipy

from locuslens.core.coloc.jlim_null import KEPT_P, NullDesign, drawn
from locuslens.core.coloc.pair import MOST_DRAWS, Call, Pair
from locuslens.core.data.alignment import as_minor
from locuslens.core.data.arrays import Floats, Indices, Mask, fingerprint
from locuslens.core.data.findings import Refusal
from locuslens.core.data.ld import LD
from locuslens.core.data.locus import Locus
from locuslens.core.data.region import Region

WINDOW = 100_000
_LEAST_MAF, _LEAST_VARIANTS, _MOST_VARIANTS = 0.05, 50, 4_000
_SIGNAL_P = 0.05
_FIRST_DRAWS, _WHOLE_DRAWS, _ENOUGH_EXCEEDING = 1_000, 10_000, 20
SIGNIFICANT = 0.01


@dataclass(frozen=True, eq=False)
class Jlim:
    pair: Pair
    design: NullDesign
    rows: tuple[Indices, Indices]
    """The variants in the window, as rows of each trait."""
    lead: int
    """As a place in `rows`."""
    kept: Mask
    """Those with p ≤ 0.1 in either trait."""

    @cached_property
    def statistic(self) -> float:
        squares = np.where(self.kept, self.pair.loci[1].z[self.rows[1]] ** 2, -1)
        return float(self.design.statistic(squares[:, None], 0, drawn=False)[0])

    @cached_property
    def null(self) -> Floats:
        """The first draws, which are whole, and so show the shape of the null."""
        return np.concatenate([stage for total, stage in self._stages if total <= _WHOLE_DRAWS])

    @property
    def draws(self) -> int:
        return self._stages[-1][0]

    @property
    def p_value(self) -> float:
        return 1 / MOST_DRAWS if self._is_beyond_reach else (self._exceeding(self._stages) + 1) / (self.draws + 1)

    @property
    def is_bound(self) -> bool:
        """Whether no draw reached the statistic, so that p is at most `p_value`."""
        return not self._exceeding(self._stages)

    @cached_property
    def _stages(self) -> list[tuple[int, Floats]]:
        """Ten times more draws at each, until enough of them exceed the statistic."""
        options, stages, done = self.pair.options, list[tuple[int, Floats]](), 0
        most = min(options.draws, _WHOLE_DRAWS if self._is_beyond_reach else MOST_DRAWS)
        while done < most and self._exceeding(stages) < _ENOUGH_EXCEEDING:
            total = min(max(10 * done, _FIRST_DRAWS), most)
            floor = np.floor(2 * self.statistic) / 2 if total > _WHOLE_DRAWS else -np.inf
            stages.append((total, drawn(self.design, options.seed, done, done := total, floor)))
        return stages

    @property
    def _is_beyond_reach(self) -> bool:
        return self.design.tail_bound(self.statistic) < 0.1 / MOST_DRAWS

    def _exceeding(self, stages: list[tuple[int, Floats]]) -> int:
        return sum(int((stage >= self.statistic).sum()) for _, stage in stages)

    @property
    def call(self) -> Call:
        # A Λ just below 0 can beat most of the null, and still favours a variant outside the block.
        if self.p_value <= SIGNIFICANT and self.statistic > 0:
            return "shared"
        return "distinct" if self.p_value >= 1 - SIGNIFICANT else "cannot_tell"

    @property
    def window(self) -> Region:
        first = self.pair.loci[0]
        return Region(first.region.chromosome, *[int(first.position[self.rows[0][self.lead]])] * 2).widened(WINDOW)

    @property
    def neighbourhoods(self) -> tuple[Indices, Indices]:
        """The lead's, as rows of the first trait; and those of its members together, as rows of the second."""
        return self.rows[0][self.design.near], self.rows[1][self.design.blocks.any(axis=0)]

    def record(self) -> dict[str, object]:
        return {
            "lead_1": self.pair.loci[0].ids[self.rows[0][self.lead]],
            "variants": int(self.kept.sum()),
            "statistic": self.statistic,
            "p_value": self.p_value,
            "draws": self.draws,
            "null": "ld" if self.design.phenotype is None else "permutation",
        }


def jlim(pair: Pair) -> list[Jlim]:
    (first, second), options = pair.loci, pair.options
    rows, lead = _tested(pair)
    if len(rows[0]) > _MOST_VARIANTS:
        raise Refusal(
            f"JLIM takes up to {_MOST_VARIANTS:,} common variants around the lead, and there are {len(rows[0]):,}. "
            "Give their positions, or narrow the window."
        )
    weak = [locus.column("log10p")[own] < -np.log10(KEPT_P) for locus, own in zip(pair.loci, rows, strict=True)]
    kept = ~(weak[0] & weak[1])
    if kept.sum() < _LEAST_VARIANTS:
        raise Refusal(
            f"JLIM needs {_LEAST_VARIANTS} common variants with p ≤ {KEPT_P} within 100 kb of the lead; there "
            f"are {kept.sum()}."
        )
    if second.column("log10p")[rows[1]].max() <= -np.log10(_SIGNAL_P):
        raise Refusal(
            f"JLIM has nothing to test: {second.trait.label} has no p under {_SIGNAL_P} within 100 kb of the lead."
        )

    ours, theirs = (_Window.of(pair, side, rows, lead) for side in (0, 1))
    near = np.flatnonzero(ours.ld.r(ours.rows[[lead]], ours.rows)[0] ** 2 >= options.resolution - 1e-6)
    (r, r_key), z = _correlations(theirs), first.z[rows[0]]
    permutes = second.phenotype is not None
    genotypes = second.ld.values[rows[1]] if permutes and second.ld else None
    phenotype = second.phenotype if permutes else None
    freedom = (len(phenotype) if phenotype is not None else max(second.n or 1e9, 10)) - 2
    key = fingerprint(z, weak[0], near, r_key, phenotype)
    return [
        Jlim(
            pair,
            NullDesign(key, z, ~weak[0], near, r, options.resolution, freedom, genotypes, phenotype),
            rows,
            lead,
            kept,
        )
    ]


def false_discovery_rates(p_values: Sequence[float], groups: Sequence[str]) -> Floats:
    """p N / #{P ≤ p} within each group, such as a cell type, and never above that of a larger p."""
    rates, names = np.array(p_values, dtype=np.float64), np.array(groups, dtype=str)
    for name in set(groups):
        rates[names == name] = scipy.stats.false_discovery_control(rates[names == name])
    return rates


def _tested(pair: Pair) -> tuple[tuple[Indices, Indices], int]:
    """The common variants that both traits and the LD have around the lead, in genomic order, one to a position."""
    first, (ours, theirs) = pair.loci[0], pair.overlap.rows
    sides = [(pair.loci[side], (ours, theirs)[side]) for side in (0, 1) if pair.ld_side(side) == side]
    sides = [(locus, rows) for locus, rows in sides if locus.has_ld.any()]
    if not sides or any(locus.ld_problem for locus, _ in sides):
        raise Refusal("JLIM needs LD, as genotypes or a whole matrix of r.")
    usable = np.all([locus.has_ld[rows] for locus, rows in sides], axis=0) & ~(_maf(*sides[0]) < _LEAST_MAF - 1e-9)
    order = np.flatnonzero(usable)[np.lexsort((-np.abs(first.z[ours[usable]]), first.position[ours[usable]]))]
    order = order[np.unique(first.position[ours[order]], return_index=True)[1]]
    ours, theirs = ours[order], theirs[order]
    if not len(ours):
        raise Refusal("JLIM needs variants with a MAF of 5% or more that both traits and the LD have.")
    lead = int(np.abs(first.z[ours]).argmax())
    if chosen := pair.options.lead:
        if chosen not in (names := [first.ids[row] for row in ours]):
            raise Refusal(
                f"JLIM cannot take {chosen} as its lead: that must be in both traits and the LD, with a MAF of 5% "
                "or more."
            )
        lead = names.index(chosen)
    position = first.position[ours]
    inside = np.abs(position - int(position[lead])) <= (WINDOW if first.region.chromosome else np.inf)
    return (ours[inside], theirs[inside]), int(inside[:lead].sum())


def _maf(locus: Locus, rows: Indices) -> Floats:
    panel = locus.column("panel_frequency")[rows]
    return np.where(np.isnan(panel), locus.column("maf")[rows], as_minor(panel))


@dataclass(frozen=True)
class _Window:
    """The LD that stands for one trait. Genes that were tested on the same variants have equal ones."""

    key: str
    lead: int
    ld: LD = field(compare=False)
    rows: Indices = field(compare=False)

    @classmethod
    def of(cls, pair: Pair, side: int, rows: tuple[Indices, Indices], lead: int) -> _Window:
        ld = pair.loci[side := pair.ld_side(side)].ld
        assert ld is not None
        return cls(fingerprint(ld.fingerprint, rows[side]), lead, ld, rows[side])


@lru_cache(maxsize=2)
def _correlations(window: _Window) -> tuple[Floats, str]:
    """Signed by the lead, so that the draws do not depend on which allele a file counts. Also its fingerprint."""
    r = window.ld.r(window.rows, window.rows)
    sign = np.where(r[window.lead] < 0, -1, 1)
    return (r := r * sign * sign[:, None] + 0.0), fingerprint(r)
