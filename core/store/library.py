"""Any locus that the explorer can show, by the name that its address gives it."""

from pathlib import Path

from locuslens.core.findings import look_up
from locuslens.core.simulate.scenario import PREFIX, Scenario
from locuslens.core.store.dataset import Dataset, samples
from locuslens.core.store.workspace import Workspace


def open_dataset(key: str, workspace: str | Path | None = None) -> Dataset:
    if key.startswith(PREFIX):
        return Scenario.parse(key).dataset
    return look_up(samples() | Workspace(workspace).datasets(), key, "locus")
