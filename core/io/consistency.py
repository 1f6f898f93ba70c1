"""Whether a file's columns agree with each other, and what their agreement reveals."""

import numpy as np
import pandas as pd
from scipy import special

from locuslens.core.data.findings import Finding, Refusal
from locuslens.core.data.statistics import z_from_log10p

_ENOUGH = 10
_TINY_SAMPLE = 50


def holds_odds_ratios(number: pd.DataFrame, log10p: pd.Series[float], title: str) -> bool:
    """Whether the column taken for beta does. Only the file's own columns are asked, never an se made from them."""
    beta = number["beta"].dropna()
    if beta.empty or beta.min() <= 0 or number["odds_ratio"].notna().any():
        return False
    low, high = (number[side][beta.index] for side in ("ci_lower", "ci_upper"))
    if low.min() > 0 and ((np.sqrt(low * high) - beta) ** 2).sum() < (((low + high) / 2 - beta) ** 2).sum() / 4:
        return True  # an odds ratio lies at the middle of its interval only on the log scale
    if len(beta) < _ENOUGH or not 2 / 3 < beta.median() < 1.5:
        return False
    size = number["z"].abs().fillna(pd.Series(z_from_log10p(log10p.to_numpy()), log10p.index))[beta.index]
    if (null := beta[size < 1]).size:  # where there is no association, a beta is near 0 and an odds ratio near 1
        return bool(np.log(null).abs().median() < null.median() / 2)
    se = number["se"][beta.index]
    if (size * se).notna().any():
        return bool((np.log(beta).abs() / se - size).abs().median() < (beta / se - size).abs().median())
    if beta.min() > 1.1:
        return False
    raise Refusal(
        f"every value of {title} is above 0 and near 1, as odds ratios are. If they are, say so (--column "
        f"odds_ratio={title}). If not, add a column of p-values or z-scores, which would show it."
    )


def at_a_floor(log10p: pd.Series[float], z: pd.Series[float]) -> pd.Series[bool]:
    """Rows whose p is only the smallest that the program could write, as their different z-scores show."""
    is_least = (log10p == log10p.max()) & (log10p > 10)
    return is_least & (z[is_least].abs().max() > 1.01 * z[is_least].abs().min())


def reconciled(variants: pd.DataFrame, name: str) -> tuple[pd.DataFrame, tuple[Finding, ...]]:
    """z, or beta / se, must give p. Judged on modest associations, where a t statistic is still close to z."""
    from_p = z_from_log10p(variants["log10p"].to_numpy())
    z, se = variants["z"].to_numpy(), variants["se"].to_numpy()
    judged = (from_p > 1) & (from_p < 4) & variants["has_p"].to_numpy()
    if judged.sum() < _ENOUGH:
        return variants, ()
    typical = float(np.median(np.abs(z[judged]) / from_p[judged]))
    if_variances = np.where(np.isfinite(se), z * np.sqrt(se), z)
    if np.median(np.abs(np.abs(if_variances[judged]) / from_p[judged] - 1)) < min(0.03, abs(typical - 1) / 2):
        message = f"{name}: beta / se does not give p, but does if se holds variances, so the file was read that way."
        return variants.assign(se=np.sqrt(se), z=if_variances), (Finding("column_repaired", "warning", message),)
    if not 2 / 3 < typical < 1.5:
        statistic = "beta / se" if np.isfinite(se).any() else "its z"
        raise Refusal(
            f"{statistic} is {typical:.2g} times the z that p implies, so a column is not what its name says."
        )
    return variants, ()


def least_sample_size(variants: pd.DataFrame, *, has_odds: bool) -> float:
    """With fewer people than this, one variant would explain over 95% of the trait, or no se could be so small."""
    lead = variants.iloc[int(variants["z"].abs().argmax())]
    # Such a variant's t has a square of 19 n. In a tiny sample even a modest t shows, since its p is far from a z's.
    least = float(lead["z"] ** 2 / 19)
    if lead["has_p"]:
        least = max(least, min(float(z_from_log10p(lead["log10p"]) ** 2 / 3), _TINY_SAMPLE))
    # 1 / se² is n φ(1 − φ) 2p(1 − p), and φ(1 − φ) is at most 1/4. A fifth allows for n being an effective size.
    if has_odds and len(variants) >= _ENOUGH:
        spread = (2 * variants["maf"] * (1 - variants["maf"])).fillna(0.5).clip(0.1)
        return float(np.fmax(least, (4 / (spread * variants["se"] ** 2)).median() / 5))
    return least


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


def _precision(variants: pd.DataFrame) -> pd.Series[float]:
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
