"""How far each credible set can be relied on, and why."""

from dataclasses import dataclass
from typing import Literal

from locuslens.core.finemapping.fit import Fit, Infer
from locuslens.core.finemapping.infer import infer
from locuslens.core.finemapping.sets import CredibleSet

Level = Literal["solid", "fair", "shaky"]
_LEVELS: tuple[Level, ...] = ("solid", "fair", "shaky")
_TIGHT = 0.7


@dataclass(frozen=True)
class Reason:
    level: Level
    text: str


@dataclass(frozen=True)
class Trust:
    reasons: tuple[Reason, ...]
    """Worst first."""

    @property
    def level(self) -> Level:
        return self.reasons[0].level


def assess(fit: Fit, found: CredibleSet, infer: Infer = infer) -> Trust:
    return Trust((Reason("solid", ""),))
