"""What moved between two fits. Variants are matched by id, and credible sets by the variants that they share."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from locuslens.core.finemapping.fit import Fit


@dataclass(frozen=True)
class SetChange:
    before: int | None
    """The set's number, or None where it does not exist."""
    after: int | None
    entered: list[str]
    left: list[str]


def set_changes(before: Mapping[int, list[str]], after: Mapping[int, list[str]]) -> list[SetChange]:
    shared = {(old, new): len({*before[old]} & {*after[new]}) for old in before for new in after}
    was: dict[int, int] = {}
    for (old, new), size in sorted(shared.items(), key=lambda entry: -entry[1]):
        if size and new not in was and old not in was.values():
            was[new] = old
    changes = []
    for new, members in after.items():
        earlier = before[was[new]] if new in was else []
        changes.append(SetChange(was.get(new), new, _without(members, earlier), _without(earlier, members)))
    return changes + [SetChange(old, None, [], members) for old, members in before.items() if old not in was.values()]


def pip_changes(before: Fit, after: Fit) -> pd.DataFrame:
    """The PIPs of the variants that both fitted, the largest change first."""
    pips = {name: pd.Series(fit.pip, fit.locus.ids) for name, fit in (("before", before), ("after", after))}
    table = pd.DataFrame(pips).dropna()
    return table.loc[(table["after"] - table["before"]).abs().sort_values(ascending=False, kind="stable").index]


def _without(names: list[str], others: list[str]) -> list[str]:
    taken = set(others)
    return [name for name in names if name not in taken]
