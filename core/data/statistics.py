"""Conversions between z-scores and p-values, in logarithms so that z = 45 stays finite."""

import numpy as np
from scipy import special

from locuslens.core.data.arrays import Floats

GENOME_WIDE = -np.log10(5e-8)
GENOME_WIDE_Z = -float(special.ndtri(5e-8 / 2))


def log10p_from_z(z: Floats) -> Floats:
    """−log10 of the two-sided p-value."""
    log10p: Floats = np.maximum(-(special.log_ndtr(-np.abs(z)) + np.log(2)) / np.log(10), 0.0)
    return log10p


def z_from_log10p(log10p: Floats) -> Floats:
    """|z| for a two-sided −log10 p."""
    z: Floats = np.abs(special.ndtri_exp(-log10p * np.log(10) - np.log(2)))
    return z


def p_text(log10p: float, digits: int = 2) -> str:
    """A p-value in ordinary notation, also where it is too small for a float."""
    if log10p < 300:
        return f"{10**-log10p:.{digits}g}" if log10p < 3 else f"{10**-log10p:.{digits - 1}e}".replace("e-0", "e-")
    exponent = int(np.ceil(log10p))
    return f"{10 ** (exponent - log10p):.{digits - 1}f}e-{exponent}"
