"""A locus in miniature, as SVG: a gallery of Plotly figures would take seconds to draw."""

from functools import lru_cache

import numpy as np

from locuslens.core import Locus
from locuslens.core.data import GENOME_WIDE
from locuslens.dashboard.figures.association import ld_bins, thin
from locuslens.dashboard.figures.style import LIGHT

_WIDTH, _HEIGHT, _PAD = 300, 84, 4


@lru_cache(maxsize=256)
def thumbnail(locus: Locus) -> str:
    locus = locus.take(locus.covered) if locus.has_ld.any() else locus
    log10p, region = locus.column("log10p"), locus.region
    index = int(np.abs(locus.z * locus.has_ld).argmax())
    r2 = locus.ld.r_with(index) ** 2 if locus.ld else np.full(len(locus), np.nan)
    x = _PAD + (locus.position - region.start) / max(region.end - region.start, 1) * (_WIDTH - 2 * _PAD)
    y = _HEIGHT - _PAD - log10p / max(log10p.max(), GENOME_WIDE) * (_HEIGHT - 2 * _PAD)
    rows = thin(np.arange(len(locus)), x / 2, y / 2, r2, most=0)
    bins = ld_bins(r2[rows])
    dots = np.array([f"M{x[row]:.0f} {y[row]:.0f}h0" for row in rows])
    paths = (
        f'<path stroke="{colour}" d="{"".join(dots[bins == level])}"/>'
        for level, colour in enumerate([LIGHT.faint, *LIGHT.r2_bins])
    )
    style = 'stroke-width="3.6" stroke-linecap="round"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" {style}>{"".join(paths)}</svg>'
