"""Variants without LD. Each is taken to be linked to one other, by an r that frequency and distance make likely."""

import numpy as np

from locuslens.core.data.arrays import Floats, Indices, largest, log_sum
from locuslens.core.data.constants import CANDIDATES, LD_REACH, LEAST_LOSS, MARGIN_SDS, NEGLIGIBLE, TAG_ERROR
from locuslens.core.data.locus import Locus
from locuslens.core.model.samples import score_statistics


class Links:
    """The strongest variants without LD, and how each could have come by its z. Arrays are those × other variants."""

    def __init__(self, locus: Locus, z: Floats, candidates: Indices, margin: float) -> None:
        """`margin` is that of the likelihood."""
        # These variants' z could not be corrected, so they are set against the others' as it was measured too.
        self._locus = locus
        self._size: Floats = np.abs([z, score_statistics(locus)]).max(axis=0)
        lacking = np.flatnonzero(locus.covered & ~locus.has_ld & (self._size**2 > NEGLIGIBLE / 4))
        self.rows = lacking[largest(self._size[lacking], CANDIDATES[1] // 4)]
        self.size = self._size[self.rows, None]
        # Nothing can confirm such a variant's z, so its gaps to others count for less.
        self.noise = 1 + (self.size * np.sqrt(LEAST_LOSS) + margin / (6 * MARGIN_SDS) if margin else 0 * self.size)
        self.candidates = candidates
        # The variants with LD are many, and an even sample of them is enough to weigh distance by.
        with_ld = np.sort(locus.position[locus.has_ld])
        sample = with_ld[:: max(len(with_ld) // CANDIDATES[0], 1)]
        self._log_total = log_sum(self._nearness(sample)) + np.log(len(with_ld) / len(sample))

    def log_link(self, others: Indices, own: Floats, theirs: Floats) -> Floats:
        """The chance of being linked to each of these, times the density of the weaker z given the stronger.

        Most variants have a close proxy, so log(1 − r) is taken to be uniform, as far as frequencies allow.
        """
        high, low = np.maximum(own, theirs).clip(1), np.minimum(own, theirs).clip(0)
        possible = self._largest_r(others) * high
        impossible = np.maximum(low - possible, 0) ** 2 / (1 + 2 * TAG_ERROR * possible**2)
        density = -np.log(4 * (high - low) + 1) - impossible / 2
        link: Floats = self._nearness(self._locus.position[others]) - self._log_total[:, None] + density
        return link

    def log_tagging(self, others: Indices) -> Floats:
        """As `log_link`, if the variant is no cause but only a tag of the other. It then seldom outdoes it."""
        theirs = self._size[others]
        excess = np.maximum(self.size**2 - theirs**2, 0) / self.noise
        tagging: Floats = self.log_link(others, self.size, theirs) - excess / 2
        return tagging

    def log_noise(self) -> Floats:
        """The density of each one's z, if it tags nothing."""
        density: Floats = -(self.size**2 / self.noise + np.log(2 * np.pi * self.noise))[:, 0] / 2
        return density

    def log_density(self) -> Floats:
        """Of each one's z, if it is no cause."""
        density: Floats = np.logaddexp(log_sum(self.log_tagging(self.candidates)), self.log_noise())
        return density

    def excess(self) -> float:
        """By how much, in z², one that could be the cause of the panel's strongest variant outdoes it."""
        best = self.candidates[[self._size[self.candidates].argmax()]]
        could_cause = self.log_link(best, self.size, self._size[best]) + self._log_total[:, None] > -NEGLIGIBLE / 2
        return float(((self.size**2 - self._size[best] ** 2) * could_cause).max(initial=0))

    def _nearness(self, position: Indices) -> Floats:
        distance = np.abs(self._locus.position[self.rows, None] - position) / LD_REACH
        nearness: Floats = -3 * distance * (1 + distance)
        return nearness

    def _largest_r(self, others: Indices) -> Floats:
        """Variants of unlike frequency cannot be in tight LD. Standard errors show that too, less sharply."""
        maf, se = self._locus.column("maf"), self._locus.column("se")
        odds = np.where(maf > 0, maf / (1 - maf), np.nan)
        ratio = odds[self.rows, None] / odds[others]
        ratio = np.nan_to_num(np.where(np.isnan(ratio), (se[others] / se[self.rows, None]) ** 2, ratio), nan=1)
        largest_r: Floats = np.sqrt(np.minimum(ratio, 1 / ratio))
        return largest_r
