"""Whether a file's columns agree with each other, and what their agreement reveals."""

import numpy as np
import pandas as pd
from scipy import special

from locuslens.core.data.findings import Finding, Refusal
from locuslens.core.data.statistics import z_from_log10p

_ENOUGH = 10


def reconciled(variants: pd.DataFrame, name: str) -> tuple[pd.DataFrame, tuple[Finding, ...]]:
    """beta / se must give p. Judged on modest associations, where a t statistic is still close to z."""
    from_p = z_from_log10p(variants["log10p"].to_numpy())
    beta, se = variants["beta"].to_numpy(), variants["se"].to_numpy()
    judged = (from_p > 1) & (from_p < 4) & np.isfinite(beta / se)
    if judged.sum() < _ENOUGH:
        return variants, ()
    with np.errstate(invalid="ignore", divide="ignore"):
        readings = {
            "": (beta, se),
            "se holds variances": (beta, np.sqrt(se)),
            "beta holds odds ratios": (np.log(beta), se),
        }
        ratios = {slip: np.abs(b / s)[judged] / from_p[judged] for slip, (b, s) in readings.items()}
    typical = float(np.median(ratios[""]))
    for slip, (b, s) in readings.items():
        if slip and np.isfinite(b).all() and np.median(np.abs(ratios[slip] - 1)) < min(0.03, abs(typical - 1) / 2):
            message = f"{name}: beta / se does not give p, but does if {slip}, so the file was read that way."
            return variants.assign(beta=b, se=s, z=np.where(np.isfinite(s), b / s, variants["z"])), (
                Finding("column_repaired", "warning", message),
            )
    if not 2 / 3 < typical < 1.5:
        raise Refusal(
            f"beta / se is {typical:.2g} times the z that p implies, so one of those columns is not what its name says."
        )
    return variants, ()


def sample_size_from_t(variants: pd.DataFrame) -> float | None:
    """In a small study a strong t statistic has a larger p than a z would, and the gap gives the degrees of freedom."""
    strong = variants[(variants["z"].abs() > 3) & (variants["log10p"] < 300)].nlargest(200, "log10p")
    t, log10p = strong["z"].abs().to_numpy(), strong["log10p"].to_numpy()
    if len(t) < 5 or z_from_log10p(log10p)[0] > 0.98 * t[0]:
        return None
    freedom = np.geomspace(10, 5_000, 400)[:, None]
    misfit = np.abs(-np.log10(np.maximum(2 * special.stdtr(freedom, -t), 1e-305)) / log10p - 1).mean(axis=1)
    return round(float(freedom[misfit.argmin(), 0])) + 2 if misfit.min() < 0.005 else None


def sample_size_from_se(variants: pd.DataFrame) -> int | None:
    """In a linear regression, 1 / (se² p(1 − p)) goes with t² + n − 2. That shows where an effect is large."""
    precision = _precision(variants)
    square = variants["z"][precision.index] ** 2
    top = square > square.max() / 2
    if len(precision) < _ENOUGH or top.all():
        return None
    usual = precision[square <= square.median()].median()
    if (rise := precision[top].median() / usual - 1) < 0.5 or square.max() < 30:
        return None
    # Uneven samples make such a rise too, so it must agree with the size that a trait SD of about 1 implies.
    n = round(square[top].median() / rise) + 2
    return n if 1 / 3 < 2 * n / usual < 3 else None


def effective_sample_size(variants: pd.DataFrame) -> int | None:
    """Of a study with as many controls as cases whose log odds ratios would have these standard errors."""
    sizes = 2 * _precision(variants)
    return int(float(f"{sizes.median():.2g}")) if len(sizes) >= _ENOUGH and sizes.median() > 1_000 else None


def _precision(variants: pd.DataFrame) -> "pd.Series[float]":
    """1 / (se² p(1 − p)), for the common variants that have both."""
    frequency = variants["maf"].fillna(variants["panel_frequency"])
    return (1 / (frequency * (1 - frequency) * variants["se"] ** 2))[frequency.between(0.05, 0.95)].dropna()


def cut_at_a_p_value(variants: pd.DataFrame) -> str | None:
    """Any real stretch of genome has variants that show next to nothing. A cut file's weakest pile up at its edge."""
    largest = 10 ** -variants["log10p"].min()
    if len(variants) < 20 or largest > 0.011 or np.ptp(variants["position"].to_numpy()) < 50_000:
        return None
    # Beside a huge signal, even unlinked variants are significant.
    z = np.sort(z_from_log10p(variants["log10p"].to_numpy()))
    if z[0] < 0.1 * z[-1] and z[_ENOUGH] > 1.1 * z[0]:
        return None
    return (
        f"Every p is {largest:.1g} or less, so the file was cut at a threshold. It is unfit for fine-mapping and "
        "colocalization, which need every variant in the region."
    )
