"""Array types, and the few numerical helpers that every method shares."""

from typing import Any, cast

import numpy as np
import xxhash
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


_LOWEST = -1e30


def exp(exponents: Floats) -> Floats:
    """exp, in place, and never quite 0: processors are many times slower where the result underflows."""
    floor = -80 if exponents.dtype == np.float32 else -690
    result: Floats = np.exp(np.maximum(exponents, floor, out=exponents), out=exponents)
    return result


def log_sum(log_values: Floats, axis: int = -1) -> Any:
    """log Σ exp. SciPy's version spends longer on its checks than a fit spends on a whole step."""
    top = log_values.max(axis=axis, keepdims=True)
    gaps = log_values - np.maximum(top, _LOWEST)
    return np.log(exp(gaps).sum(axis=axis)) + top.squeeze(axis)


def normalise(log_values: Floats) -> Floats:
    """Probabilities in proportion to exp(log_values), along the last axis."""
    weights = exp(log_values - log_values.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights


def largest(values: Floats, count: int) -> Indices:
    """Where the largest values are, in order, and the earlier first among equals. Only those are sorted."""
    least = np.partition(values, -count)[-count] if count < len(values) else -np.inf
    places = np.flatnonzero(values >= least)
    return places[np.argsort(-values[places], kind="stable")[:count]]


def quantile(values: Floats, share: float) -> float:
    """The nearest value by rank. NumPy's version spends ten times as long on its checks."""
    rank = round(share * (len(values) - 1))
    return float(np.partition(values, rank)[rank])


def rounding(values: Floats) -> float:
    """How far off these may be, if all were rounded to five decimals or fewer. Else 0."""
    known = values[np.isfinite(values)][:1_000]
    fitting = (10.0**-digits / 2 for digits in range(1, 6) if np.abs(known.round(digits) - known).max() < 1e-12)
    return next(fitting, 0.0) if len(known) and np.ptp(known) else 0.0


def fingerprint(*parts: object) -> str:
    """A content hash of numeric arrays and of values whose repr is complete."""
    digest = xxhash.xxh3_128()  # SHA-256 of a panel takes as long as a fit
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(f"{part.dtype}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).data)
        else:
            digest.update(repr(part).encode())
        digest.update(b"\0")
    return digest.hexdigest()


def inside(position: Indices, intervals: Indices) -> Mask:
    """Whether each lies in any of these rows of (start, end), both included."""
    begun = np.searchsorted(np.sort(intervals[:, 0]), position, side="right")
    ended = np.searchsorted(np.sort(intervals[:, 1]), position, side="left")
    return begun > ended


def merged[Spans: NDArray[Any]](spans: Spans, gap: int = 1) -> Spans:
    """Rows of (start, end) in order, with those joined whose start is no more than `gap` past another's end."""
    starts, ends = np.sort(spans, axis=0).T
    opens = np.append(True, starts[1:] > ends[:-1] + gap)[: len(starts)]
    return cast(Spans, np.column_stack([starts[opens], ends[np.roll(opens, -1)]]))
