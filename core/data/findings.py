"""What LocusLens has to say about an input or a result, as data that every front end shows alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Literal["note", "warning"]
    message: str
    variants: tuple[str, ...] = ()
    remedy: str = ""
    trust: Literal["fair", "shaky"] | None = None
    """The most that a result can be trusted, if this casts doubt on it."""

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}".strip()


class Refusal(ValueError):
    """An input or a request that cannot be answered. The message names the cause and, where there is one, the cure.

    `offers` maps a short label to the settings that would work instead.
    """

    def __init__(self, message: str, offers: Mapping[str, Mapping[str, object]] | None = None) -> None:
        super().__init__(message)
        self.offers = offers or {}


def look_up[Entry](entries: Mapping[str, Entry], name: str, what: str) -> Entry:
    if name not in entries:
        raise Refusal(f"There is no {what} called {name!r}. Choose from: {', '.join(entries)}.")
    return entries[name]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.{1 if 0 < size < 1e7 else 0}f} MB" if not 0 < size < 1e5 else "0.1 MB"


def some(names: Sequence[str], most: int = 3) -> str:
    """The first few names, as they would be listed in a sentence."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else list(names)
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"
